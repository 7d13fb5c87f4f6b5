"""The lift chart, which shows how well a model parts low rates from high ones."""

from typing import Any, Self

import pandas as pd
from matplotlib.axes import Axes

from .base import RatesDisplay, draw_rates
from .rates import equal_bands, predictions_of, rate_rows, rates_by, rounded, table_and_interval


def lift_table(
    y: Any, y_pred: Any, exposure: Any, sample_weight: Any, n_bands: int
) -> pd.DataFrame:
    """Return the observed and predicted rate in each band of the predicted rate."""
    rows = rate_rows(y, {"predicted": y_pred}, exposure, sample_weight)
    bands = equal_bands(rounded(rows["predicted"]), rows["exposure"], n_bands)
    return rates_by(rows, bands).rename_axis("band")


class LiftDisplay(RatesDisplay):
    """Observed and predicted rates, in bands of equal exposure ordered by the predicted rate.

    Parameters
    ----------
    table : DataFrame
        The ``exposure``, and the ``observed`` and ``predicted`` rate, of each band.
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

    _legend_place = "upper left"  # The rates rise, and "best" would not avoid their error bars.

    @classmethod
    def from_predictions(
        cls,
        y: Any,
        y_pred: Any,
        *,
        exposure: Any = None,
        sample_weight: Any = None,
        n_bands: int = 10,
        ax: Axes | None = None,
    ) -> Self:
        """Plot observed and predicted totals.

        Parameters
        ----------
        y : array-like of shape (n_rows,)
            The observed total of each row.
        y_pred : array-like of shape (n_rows,)
            The predicted total of each row.
        exposure : array-like of shape (n_rows,), optional
            The exposure of each row. Without it, every row has 1.
        sample_weight : array-like of shape (n_rows,), optional
            Multiplies the exposure as the weight of a row's rate.
        n_bands : int, default=10
            The most bands to make. Equal values share a band, so there can be fewer.
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default a new figure is made.

        Returns
        -------
        LiftDisplay
            The display, already drawn.

        Raises
        ------
        ValueError
            If an amount is negative or not finite, or the lengths differ.
        """
        chart = lift_table(y, y_pred, exposure, sample_weight, n_bands)
        return cls(*table_and_interval(chart)).plot(ax)

    @classmethod
    def from_estimator(cls, estimator: Any, X: Any, y: Any, **options: Any) -> Self:
        """Plot a fitted model.

        Parameters
        ----------
        estimator : XGBTweedieRegressor
            A fitted model, or a pipeline or search that ends in one.
        X : frame, array or sparse matrix
            The features and the exposure.
        y : array-like of shape (n_rows,)
            The observed total of each row.
        **options
            The keyword arguments of :meth:`from_predictions`, apart from the exposure.

        Returns
        -------
        LiftDisplay
            The display, already drawn.

        Raises
        ------
        TypeError
            If the model is of another class.
        """
        y_pred, exposure = predictions_of(estimator, X)
        return cls.from_predictions(y, y_pred, exposure=exposure, **options)

    def _draw(self, axes: Axes) -> None:
        title = "Band of equal exposure, by predicted rate"
        draw_rates(axes, self._with_interval(), title, {"predicted": "Predicted"})
