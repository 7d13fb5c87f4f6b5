"""Observed and predicted rates by one feature, which show where a model is biased."""

from typing import Any, Self

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from pandas.api.types import is_numeric_dtype

from ..columns import as_series, read_series, read_table
from .bands import bands_of
from .base import MOST_MARKS, RatesDisplay, draw_rates
from .rates import predictions_of, rate_rows, rates_by, table_and_interval

# So many numbered levels may be ages or years. More are likelier to be codes, in no useful order.
_MOST_NUMBERED_LEVELS = 120
# Pale, and unlike the grey of the intervals.
_BAR_COLOUR = "#f3e6c4"


def feature_charts(
    y: Any, y_pred: Any, values: Any, exposure: Any, sample_weight: Any, n_bands: int
) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    """Return the rates of each level or band of a feature, and of fewer if those are too many."""
    rows = rate_rows(y, {"predicted": y_pred}, exposure, sample_weight)
    column = as_series(read_series(values))
    if len(column) != len(y):
        raise ValueError(f"The feature has {len(column)} values, for {len(y)} totals.")
    column = column.iloc[rows.index].set_axis(rows.index).infer_objects()
    bands = bands_of(column, rows["exposure"], n_bands)
    chart = rates_by(rows, column if bands is None else bands)
    levels = chart.index
    chart = chart.set_axis(["(missing)" if pd.isna(label) else label for label in levels])
    is_numbered = is_numeric_dtype(pd.Index(levels.dropna().tolist()))
    if bands is not None or len(chart) <= (_MOST_NUMBERED_LEVELS if is_numbered else MOST_MARKS):
        return chart, None

    largest = np.argsort(-chart["exposure"].to_numpy(), kind="stable")[: MOST_MARKS - 1]
    level = column.groupby(column, observed=True, dropna=False).ngroup()
    rest = rows[~level.isin(largest)]
    others = rates_by(rest, np.full(len(rest), f"({len(chart) - len(largest):,} others)"))
    # A bar of their whole exposure would dwarf the rest.
    return chart, pd.concat([chart.iloc[largest], others.assign(exposure=0.0)])


class ObservedPredictedDisplay(RatesDisplay):
    """Observed and predicted rates by one feature, over bars of the exposure behind them.

    A number or date with more than `n_bands` values is cut into bands of about equal exposure. Of a
    factor with too many levels to read, the chart shows the largest and pools the others. The table
    has them all.

    Parameters
    ----------
    table : DataFrame
        The ``exposure``, and the ``observed`` and ``predicted`` rate, of each level or band.
    name : str
        What the chart calls the feature.
    interval : DataFrame, optional
        The ``low`` and ``high`` end of each error bar.
    digest : DataFrame, optional
        What to draw in place of the table and the interval, with the columns of both.

    Attributes
    ----------
    table : DataFrame
        The numbers behind the chart.
    interval : DataFrame
        For each row of the table, the ``low`` and ``high`` end of a 95% interval for the true rate.
    ax_ : matplotlib.axes.Axes
        The axes of the last plot.
    figure_ : matplotlib.figure.Figure
        The figure that holds them.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        name: str,
        interval: pd.DataFrame | None = None,
        digest: pd.DataFrame | None = None,
    ) -> None:
        super().__init__(table, interval)
        self.name, self._digest = name, digest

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
            The feature's number, date or label in each row.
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
        chart, digest = feature_charts(y, y_pred, values, exposure, sample_weight, n_bands)
        table, interval = table_and_interval(chart)
        name = str(name or getattr(values, "name", None) or "Feature")
        return cls(table, name, interval, digest).plot(ax)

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
        chart, title = self._digest, f"{self.name}, from the most exposure down"
        if chart is None:
            chart, title = self._with_interval(), self.name
        draw_rates(axes, chart, title, {"predicted": "Predicted"}, joined=False)
        bars, exposure = axes.twinx(), chart["exposure"]
        if len(chart) > MOST_MARKS:
            bars.stairs(exposure, np.arange(len(chart) + 1) - 0.5, fill=True, color=_BAR_COLOUR)
        else:
            bars.bar(np.arange(len(chart)), exposure, color=_BAR_COLOUR)
        bars.set(ylabel="Exposure (bars)", ylim=(0, 3 * exposure.max()))
        axes.set_zorder(bars.get_zorder() + 1)
        axes.patch.set_visible(False)
