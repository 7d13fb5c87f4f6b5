"""The double lift chart, which compares two models where they disagree."""

from collections.abc import Sequence
from typing import Any, Self

import pandas as pd
from matplotlib.axes import Axes

from .base import RatesDisplay, draw_rates
from .rates import equal_bands, predictions_of, rate_rows, rates_by, rounded, table_and_interval


def double_lift_table(
    y: Any, first: Any, second: Any, exposure: Any, sample_weight: Any, n_bands: int
) -> pd.DataFrame:
    """Return the observed rate and both models' in each band of the first over the second."""
    rows = rate_rows(y, {"first": first, "second": second}, exposure, sample_weight)
    ratio = (rows["first"] / rows["second"]).fillna(1)
    return rates_by(rows, equal_bands(rounded(ratio), rows["exposure"], n_bands)).rename_axis(
        "band"
    )


class DoubleLiftDisplay(RatesDisplay):
    """Two models against the observed rates, in bands ordered by the ratio of their predictions.

    They differ the most at the ends. The better one is nearer the observed rates there.

    Parameters
    ----------
    table : DataFrame
        The ``exposure``, the ``observed`` rate and the ``first`` and ``second`` model's, by band.
    names : pair of str
        What the chart calls the models.
    interval : DataFrame, optional
        The ``low`` and ``high`` end of each error bar.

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
        self, table: pd.DataFrame, names: Sequence[str], interval: pd.DataFrame | None = None
    ) -> None:
        super().__init__(table, interval)
        self.names = names

    @classmethod
    def from_predictions(
        cls,
        y: Any,
        first: Any,
        second: Any,
        *,
        exposure: Any = None,
        sample_weight: Any = None,
        n_bands: int = 10,
        names: Sequence[str] = ("First", "Second"),
        ax: Axes | None = None,
    ) -> Self:
        """Plot observed totals and two models' predicted totals.

        Parameters
        ----------
        y : array-like of shape (n_rows,)
            The observed total of each row.
        first, second : array-like of shape (n_rows,)
            The total that each model predicts for each row.
        exposure : array-like of shape (n_rows,), optional
            The exposure of each row. Without it, every row has 1.
        sample_weight : array-like of shape (n_rows,), optional
            Multiplies the exposure as the weight of a row's rate.
        n_bands : int, default=10
            The most bands to make. Equal values share a band, so there can be fewer.
        names : pair of str, default=("First", "Second")
            What the chart calls the models.
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default a new figure is made.

        Returns
        -------
        DoubleLiftDisplay
            The display, already drawn.

        Raises
        ------
        ValueError
            If an amount is negative or not finite, or the lengths differ.
        """
        chart = double_lift_table(y, first, second, exposure, sample_weight, n_bands)
        table, interval = table_and_interval(chart)
        return cls(table, names, interval).plot(ax)

    @classmethod
    def from_estimators(cls, first: Any, second: Any, X: Any, y: Any, **options: Any) -> Self:
        """Plot two fitted models, by the exposure of the first.

        Parameters
        ----------
        first, second : XGBTweedieRegressor
            Two fitted models, or pipelines or searches that end in one.
        X : frame, array or sparse matrix
            The features and the exposure.
        y : array-like of shape (n_rows,)
            The observed total of each row.
        **options
            The keyword arguments of :meth:`from_predictions`, apart from the exposure.

        Returns
        -------
        DoubleLiftDisplay
            The display, already drawn.

        Raises
        ------
        TypeError
            If a model is of another class.
        """
        y_pred, exposure = predictions_of(first, X)
        other = predictions_of(second, X)[0]
        return cls.from_predictions(y, y_pred, other, exposure=exposure, **options)

    def _draw(self, axes: Axes) -> None:
        first, second = self.names
        title = f"Band of equal exposure, by {first} / {second}"
        draw_rates(axes, self._with_interval(), title, {"first": first, "second": second})
