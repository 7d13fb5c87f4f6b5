"""The calibration chart, which shows whether predicted quantiles hold."""

from typing import Any, Self

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy import stats

from ..columns import as_amounts, total_name
from ..estimator import unwrap
from .base import Display
from .intervals import CONFIDENCE

_LEVELS = np.array([0.001, 0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99, 0.999])
_TICKS = np.array([0.001, 0.01, 0.1, 0.5, 0.9, 0.99, 0.999])
# A level is shown if this many rows are expected beyond it. The middle three always are.
_LEAST_BEYOND = 3


def calibration_table(y: Any, distribution: Any, sample_weight: Any) -> pd.DataFrame:
    """Return the share of rows below each level's quantile, and the range that chance explains."""
    if not hasattr(distribution, "cdf"):
        raise TypeError(
            "Expected what predict_distribution returns, or a frozen distribution of SciPy, but "
            f"got {type(distribution).__name__}."
        )
    n_rows = np.size(distribution.mean())
    total = as_amounts(np.atleast_1d(y), total_name(y), n_rows if n_rows != 1 else None)
    weight = np.ones(len(total))
    if sample_weight is not None:
        weight = as_amounts(sample_weight, "sample_weight", len(total))
    if not weight.any():
        raise ValueError("There are no rows, or the sample weight is zero in all.")
    weight = weight / weight.sum()
    size = round(1 / np.sum(weight**2))
    beyond = np.minimum(_LEVELS, 1 - _LEVELS)
    levels = _LEVELS[(beyond * size >= _LEAST_BEYOND) | (beyond >= 0.25)]

    # A row on an atom covers a range of levels, and counts by the part of it below the level. That
    # is the average of placing it there at random.
    before, after = distribution.cdf(np.nextafter(total, -1)), distribution.cdf(total)
    width = np.maximum(after - before, 1e-300)
    observed = [weight @ np.clip((level - before) / width, 0, 1) for level in levels]
    low, high = np.divide(stats.binom.interval(CONFIDENCE, size, levels), size)
    return pd.DataFrame(
        {"observed": observed, "low": low, "high": high}, pd.Index(levels, name="level")
    )


class CalibrationDisplay(Display):
    """The share of totals below each predicted quantile, against the share that there should be.

    A calibrated model stays in the band around the diagonal. One that is too sure of itself
    lies above it on the left, and below it on the right. Draw several on one `ax` to compare them.

    Parameters
    ----------
    table : DataFrame
        By level, the ``observed`` share, and the ``low`` and ``high`` end of the range in which it
        falls 95% of the time if the model is right.
    name : str
        What the chart calls the model.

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
        distribution: Any,
        *,
        sample_weight: Any = None,
        name: str = "Model",
        ax: Axes | None = None,
    ) -> Self:
        """Plot observed totals against their predicted distributions.

        Parameters
        ----------
        y : array-like of shape (n_rows,)
            The observed total of each row.
        distribution : Distribution
            From ``predict_distribution`` or its ``total``, or a frozen distribution of SciPy.
        sample_weight : array-like of shape (n_rows,), optional
            How much each row counts. The exposure plays no part.
        name : str, default="Model"
            What the chart calls the model.
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default a new figure is made.

        Returns
        -------
        CalibrationDisplay
            The display, already drawn.

        Raises
        ------
        TypeError
            If `distribution` is not one.
        ValueError
            If an amount is negative or not finite, or the lengths differ.
        """
        return cls(calibration_table(y, distribution, sample_weight), name).plot(ax)

    @classmethod
    def from_estimator(cls, estimator: Any, X: Any, y: Any, **options: Any) -> Self:
        """Plot a fitted model, on rows that it was not trained on.

        Parameters
        ----------
        estimator : XGBTweedieRegressorCV
            A fitted model, or a pipeline or search that ends in one.
        X : frame, array or sparse matrix
            The features and the exposure.
        y : array-like of shape (n_rows,)
            The observed total of each row.
        **options
            The keyword arguments of :meth:`from_predictions`.

        Returns
        -------
        CalibrationDisplay
            The display, already drawn.

        Raises
        ------
        TypeError
            If the model predicts no distribution.
        """
        model: Any
        model, X = unwrap(estimator, X)
        if not hasattr(model, "predict_distribution"):
            raise TypeError(
                f"{type(model).__name__} predicts only means. XGBTweedieRegressorCV predicts "
                "distributions."
            )
        return cls.from_predictions(y, model.predict_distribution(X), **options)

    def _draw(self, axes: Axes) -> None:
        levels = self.table.index.to_numpy()
        # Logit axes give the tails room, but have no place for 0 and 1, which go on the edge.
        edge = levels[0] / 4
        shares = self.table.clip(edge, 1 - edge)
        if axes.get_xscale() == "logit":  # An earlier curve may reach further.
            edge = min(edge, axes.get_xlim()[0])
        axes.set(xscale="logit", yscale="logit", xlim=(edge, 1 - edge), ylim=(edge, 1 - edge))
        axes.plot(levels, levels, ":", color="grey")
        (line,) = axes.plot(levels, shares["observed"], "o-", ms=4, gid=self.name, clip_on=False)
        band = shares["low"], shares["high"]
        axes.fill_between(levels, *band, color=line.get_color(), alpha=0.15, linewidth=0)
        ticks = _TICKS[np.minimum(_TICKS, 1 - _TICKS) > edge]
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_ticks(ticks, [f"{100 * level:g}%" for level in ticks])
        axes.minorticks_off()
        axes.set(xlabel="Level of the predicted quantile", ylabel="Share of totals below it")
