"""Observed and predicted rates by one feature, which show where a model is biased."""

from typing import Any, Self

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from ..columns import as_series, read_series, read_table
from .base import Display
from .rates import equal_bands, predictions_of, rate_rows, rates_by


def _band_labels(bands: set[tuple[float, float]]) -> dict[float, str]:
    """Name each band, by its lower end, with the fewest decimals that tell the bands apart."""

    def text(value: float, digits: int) -> str:
        return f"{value:.0f}" if 10**digits <= abs(value) < 1e15 else f"{value:.{digits}g}"

    digits = next(d for d in range(3, 18) if len({text(low, d) for low, _ in bands}) == len(bands))
    ends = {low: dict.fromkeys([text(low, digits), text(high, digits)]) for low, high in bands}
    return {low: " to ".join(texts) for low, texts in ends.items()}


def feature_table(
    y: Any, y_pred: Any, values: Any, exposure: Any, sample_weight: Any, n_bands: int
) -> pd.DataFrame:
    """Return the observed and predicted rate for each level of a feature, or band of its values."""
    rows = rate_rows(y, {"predicted": y_pred}, exposure, sample_weight)
    column = as_series(read_series(values))
    if len(column) != len(y):
        raise ValueError(f"The feature has {len(column)} values, for {len(y)} totals.")
    column = column.iloc[rows.index].set_axis(rows.index).infer_objects()
    present = column.dropna()
    if is_numeric_dtype(column) and not is_bool_dtype(column):
        bands = equal_bands(present.to_numpy(float), rows["exposure"][present.index], n_bands)
        keys = bands if present.nunique() > n_bands else present
        low, high = (present.groupby(keys).transform(end) for end in ("min", "max"))
        labels = _band_labels(set(zip(low, high, strict=True)))
        table = rates_by(rows, low.reindex(rows.index).astype(float)).rename(index=labels)
    else:
        table = rates_by(rows, column)
    return table.set_axis(["(missing)" if pd.isna(label) else label for label in table.index])


class ObservedPredictedDisplay(Display):
    """Observed and predicted rates by one feature, over bars of the exposure behind them.

    A number with more than `n_bands` values is cut into bands of about equal exposure.

    Parameters
    ----------
    table : DataFrame
        The ``exposure``, and the ``observed`` and ``predicted`` rate, of each level or band.
    name : str
        What the chart calls the feature.

    Attributes
    ----------
    table : DataFrame
        The numbers behind the chart.
    ax_ : matplotlib.axes.Axes
        The axes of the last plot.
    figure_ : matplotlib.figure.Figure
        The figure that holds them.
    """

    def __init__(self, table: pd.DataFrame, name: str) -> None:
        super().__init__(table)
        self.name = name

    @classmethod
    def from_predictions(
        cls,
        y: Any,
        y_pred: Any,
        values: Any,
        *,
        exposure: Any = None,
        sample_weight: Any = None,
        n_bands: int = 10,
        name: str | None = None,
        ax: Axes | None = None,
    ) -> Self:
        """Plot observed and predicted totals by the `values` of a feature.

        Parameters
        ----------
        y : array-like of shape (n_rows,)
            The observed total of each row.
        y_pred : array-like of shape (n_rows,)
            The predicted total of each row.
        values : array-like of shape (n_rows,)
            The feature's number or label in each row.
        exposure : array-like of shape (n_rows,), optional
            The exposure of each row. Without it, every row has 1.
        sample_weight : array-like of shape (n_rows,), optional
            Multiplies the exposure as the weight of a row's rate.
        n_bands : int, default=10
            The most bands to make. Equal values share a band, so there can be fewer.
        name : str, optional
            What the chart calls the feature. By default it is the name that `values` has, if any.
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default a new figure is made.

        Returns
        -------
        ObservedPredictedDisplay
            The display, already drawn.

        Raises
        ------
        ValueError
            If an amount is negative or not finite, or the lengths differ.
        """
        table = feature_table(y, y_pred, values, exposure, sample_weight, n_bands)
        return cls(table, str(name or getattr(values, "name", None) or "Feature")).plot(ax)

    @classmethod
    def from_estimator(
        cls, estimator: Any, X: Any, y: Any, feature: str | int, **options: Any
    ) -> Self:
        """Plot a fitted model by any column of ``X``, which need not be one that it uses.

        Parameters
        ----------
        estimator : XGBTweedieRegressor
            A fitted model, or a pipeline or search that ends in one.
        X : frame, array or sparse matrix
            The features and the exposure.
        y : array-like of shape (n_rows,)
            The observed total of each row.
        feature : str or int
            The name of the column, or its position if ``X`` is an array.
        **options
            The keyword arguments of :meth:`from_predictions`, apart from the exposure.

        Returns
        -------
        ObservedPredictedDisplay
            The display, already drawn.

        Raises
        ------
        TypeError
            If the model is of another class.
        ValueError
            If ``X`` has no such column.
        """
        y_pred, exposure = predictions_of(estimator, X)
        table = read_table(X)
        names = table.names or list(map(str, range(table.shape[1])))
        if str(feature) not in names:
            raise ValueError(f"X has no column {feature!r}.")
        values = as_series(table.column(names.index(str(feature))))
        options = {"name": str(feature)} | options
        return cls.from_predictions(y, y_pred, values, exposure=exposure, **options)

    def _draw(self, axes: Axes) -> None:
        self._draw_rates(axes, self.name, {"predicted": "Predicted"}, joined=False)
        bars = axes.twinx()
        bars.bar(np.arange(len(self.table)), self.table["exposure"], color="0.88")
        bars.set(ylabel="Exposure (bars)", ylim=(0, 3 * self.table["exposure"].max()))
        axes.set_zorder(bars.get_zorder() + 1)
        axes.patch.set_visible(False)
