"""The Lorenz curve and its Gini index, which show how well a model ranks the rows."""

from typing import Any, Self

import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.axes import Axes

from .base import Display
from .intervals import DEVIATIONS
from .rates import predictions_of, rate_rows, rounded


def lorenz_table(
    y: Any, y_pred: Any, exposure: Any, sample_weight: Any
) -> tuple[pd.DataFrame, float]:
    """Return the shares of exposure and of the total that lie at or below each predicted rate.

    The number beside them is the standard error of their Gini index.
    """
    rows = rate_rows(y, {"predicted": y_pred}, exposure, sample_weight)
    if not rows["observed"].any():
        raise ValueError("Every total is 0, so there is no Lorenz curve.")
    level = np.unique(rounded(rows["predicted"]), return_inverse=True)[1]
    weights = {"exposure": rows["exposure"], "observed": rows["exposure"] * rows["observed"]}
    sums = {name: np.r_[0, np.bincount(level, weight).cumsum()] for name, weight in weights.items()}
    table = pd.DataFrame({name: values / values[-1] for name, values in sums.items()})

    # The variance is the sum of each row's squared influence. A row's total counts by the exposure
    # ranked below it, and its exposure by the total ranked above it.
    middle, centre = table.rolling(2).mean().iloc[level + 1], (1 + gini_of(table)) / 2
    shares = {name: weight.to_numpy() / weight.sum() for name, weight in weights.items()}
    influence = shares["observed"] * (middle["exposure"] - centre)
    influence += shares["exposure"] * (1 - middle["observed"] - centre)
    return table, 2 * float(np.linalg.norm(influence))


def gini_of(lorenz: pd.DataFrame) -> float:
    """Return twice the area between the diagonal and the curve."""
    heights = lorenz["observed"].rolling(2).mean()
    return float(1 - 2 * (heights * lorenz["exposure"].diff()).sum())


class LorenzDisplay(Display):
    """The share of the total against the share of exposure, from the lowest predicted rate up.

    Draw several on one `ax` to compare them.

    Parameters
    ----------
    table : DataFrame
        The cumulative shares, ``exposure`` and ``observed``.
    name : str
        What the chart calls the model.
    gini_error : float, default=NaN
        The standard error of the Gini index.

    Attributes
    ----------
    table : DataFrame
        The numbers behind the chart.
    gini : float
        Twice the area between the diagonal and the curve: 0 for a model that ranks no better than
        a constant. It is not divided by that of a perfect ranking.
    gini_interval : tuple of float
        A 95% interval for the Gini index that the model would have on endless such rows.
    ax_ : matplotlib.axes.Axes
        The axes of the last plot.
    figure_ : matplotlib.figure.Figure
        The figure that holds them.
    """

    def __init__(self, table: pd.DataFrame, name: str, gini_error: float = np.nan) -> None:
        super().__init__(table)
        self.gini, self.name = gini_of(table), name
        self._margin = DEVIATIONS * gini_error
        self.gini_interval = self.gini - self._margin, self.gini + self._margin

    @classmethod
    def from_predictions(
        cls,
        y: Any,
        y_pred: Any,
        *,
        exposure: Any = None,
        sample_weight: Any = None,
        name: str = "Model",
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
        name : str, default="Model"
            What the chart calls the model.
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default a new figure is made.

        Returns
        -------
        LorenzDisplay
            The display, already drawn.

        Raises
        ------
        ValueError
            If an amount is negative or not finite, the lengths differ, or every total is 0.
        """
        table, gini_error = lorenz_table(y, y_pred, exposure, sample_weight)
        return cls(table, name, gini_error).plot(ax)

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
        LorenzDisplay
            The display, already drawn.

        Raises
        ------
        TypeError
            If the model is of another class.
        """
        y_pred, exposure = predictions_of(estimator, X)
        return cls.from_predictions(y, y_pred, exposure=exposure, **options)

    def _draw(self, axes: Axes) -> None:
        axes.plot([0, 1], [0, 1], ":", color="grey")
        margin = "" if np.isnan(self._margin) else f" ± {self._margin:.3f}"
        name = f"{self.name} (Gini {self.gini:.3f}{margin})"
        axes.plot(self.table["exposure"], self.table["observed"], gid=name)
        axes.set(xlabel="Share of exposure, lowest predicted rate first", xlim=(0, 1))
        axes.set(ylabel="Share of the observed total", ylim=(0, 1))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(ticker.PercentFormatter(1))
