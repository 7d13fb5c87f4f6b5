"""Charts for a model review, in the manner of scikit-learn's displays."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from matplotlib import pyplot, ticker
from matplotlib.axes import Axes

from . import diagnostics
from .columns import as_series, read_table
from .estimator import unwrap

_MAX_TICKS = 40


def _predictions(estimator: Any, X: Any) -> tuple[Any, Any]:
    """Return the predicted totals and the exposure."""
    model, X = unwrap(estimator, X)
    return model.predict(X), model.exposure_of(X)


def _legend(axes: Axes) -> None:
    """List the lines that have a `gid`. Unlike a label, that may be any text."""
    lines = [line for line in axes.lines if line.get_gid()]
    legend = axes.legend(lines, [" "] * len(lines))
    for text, line in zip(legend.get_texts(), lines, strict=True):
        text.set(text=line.get_gid(), parse_math=False)


class _Display:
    """Holds its numbers in ``table``, and after :meth:`plot` its ``ax_`` and ``figure_``."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.table = table

    def plot(self, ax: Axes | None = None) -> Self:
        """Draw on `ax`, or in a new figure."""
        self.ax_ = ax or pyplot.subplots(layout="constrained")[1]
        self.figure_ = self.ax_.figure
        self._draw(self.ax_)
        _legend(self.ax_)
        return self

    def _draw(self, axes: Axes) -> None:
        raise NotImplementedError

    def _draw_rates(
        self, axes: Axes, title: str, names: dict[str, str], joined: bool = True
    ) -> None:
        x = np.arange(len(self.table))
        axes.plot(x, self.table["observed"], "o", color="black", gid="Observed", zorder=3)
        for column, name in names.items():
            style = {"marker": "."} if joined else {"marker": "_", "ls": "", "ms": 12, "mew": 2}
            axes.plot(x, self.table[column], gid=name, **style)
        every = -(-len(x) // _MAX_TICKS)
        labels = [str(label) for label in self.table.index[::every]]
        slanted: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
        crowded = sum(map(len, labels)) > 40
        axes.set_xticks(x[::every], labels, parse_math=False, **(slanted if crowded else {}))
        axes.set_xlabel(title, parse_math=False)
        axes.set_ylabel("Total per unit of exposure")
        axes.set_ylim(bottom=0)


class LiftDisplay(_Display):
    """Observed and predicted rates, in bands of equal exposure ordered by the predicted rate.

    Attributes
    ----------
    table : DataFrame
        The ``exposure``, and the ``observed`` and ``predicted`` rate, of each band.
    """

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
        """Plot observed and predicted totals."""
        return cls(diagnostics.lift_table(y, y_pred, exposure, sample_weight, n_bands)).plot(ax)

    @classmethod
    def from_estimator(cls, estimator: Any, X: Any, y: Any, **options: Any) -> Self:
        """Plot a fitted model, with the options of :meth:`from_predictions`."""
        y_pred, exposure = _predictions(estimator, X)
        return cls.from_predictions(y, y_pred, exposure=exposure, **options)

    def _draw(self, axes: Axes) -> None:
        self._draw_rates(
            axes, "Band of equal exposure, by predicted rate", {"predicted": "Predicted"}
        )


class DoubleLiftDisplay(_Display):
    """Two models against the observed rates, in bands ordered by the ratio of their predictions.

    They differ the most at the ends. The better one is nearer the observed rates there.

    Attributes
    ----------
    table : DataFrame
        The ``exposure``, the ``observed`` rate and the ``first`` and ``second`` model's, by band.
    names : pair of str
        What the chart calls the models.
    """

    def __init__(self, table: pd.DataFrame, names: Sequence[str]) -> None:
        super().__init__(table)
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
        """Plot observed totals and two models' predicted totals."""
        table = diagnostics.double_lift_table(y, first, second, exposure, sample_weight, n_bands)
        return cls(table, names).plot(ax)

    @classmethod
    def from_estimators(cls, first: Any, second: Any, X: Any, y: Any, **options: Any) -> Self:
        """Plot two fitted models, by the exposure of the first."""
        y_pred, exposure = _predictions(first, X)
        other = _predictions(second, X)[0]
        return cls.from_predictions(y, y_pred, other, exposure=exposure, **options)

    def _draw(self, axes: Axes) -> None:
        first, second = self.names
        title = f"Band of equal exposure, by {first} / {second}"
        self._draw_rates(axes, title, {"first": first, "second": second})


class LorenzDisplay(_Display):
    """The share of the total against the share of exposure, from the lowest predicted rate up.

    Draw several on one `ax` to compare them.

    Attributes
    ----------
    table : DataFrame
        The cumulative shares, ``exposure`` and ``observed``.
    gini : float
        Twice the area between the diagonal and the curve: 0 for a model that ranks no better than
        a constant. It is not divided by that of a perfect ranking.
    name : str
        What the chart calls the model.
    """

    def __init__(self, table: pd.DataFrame, name: str) -> None:
        super().__init__(table)
        self.gini, self.name = diagnostics.gini(table), name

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
        """Plot observed and predicted totals."""
        return cls(diagnostics.lorenz_table(y, y_pred, exposure, sample_weight), name).plot(ax)

    @classmethod
    def from_estimator(cls, estimator: Any, X: Any, y: Any, **options: Any) -> Self:
        """Plot a fitted model, with the options of :meth:`from_predictions`."""
        y_pred, exposure = _predictions(estimator, X)
        return cls.from_predictions(y, y_pred, exposure=exposure, **options)

    def _draw(self, axes: Axes) -> None:
        axes.plot([0, 1], [0, 1], ":", color="grey")
        name = f"{self.name} (Gini {self.gini:.3f})"
        axes.plot(self.table["exposure"], self.table["observed"], gid=name)
        axes.set(xlabel="Share of exposure, lowest predicted rate first", xlim=(0, 1))
        axes.set(ylabel="Share of the observed total", ylim=(0, 1))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(ticker.PercentFormatter(1))


class ObservedPredictedDisplay(_Display):
    """Observed and predicted rates by one feature, over bars of the exposure behind them.

    A number with more than `n_bands` values is cut into bands of about equal exposure.

    Attributes
    ----------
    table : DataFrame
        The ``exposure``, and the ``observed`` and ``predicted`` rate, of each level or band.
    name : str
        What the chart calls the feature.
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
        """Plot observed and predicted totals by the `values` of a feature."""
        table = diagnostics.feature_table(y, y_pred, values, exposure, sample_weight, n_bands)
        return cls(table, str(name or getattr(values, "name", None) or "Feature")).plot(ax)

    @classmethod
    def from_estimator(
        cls, estimator: Any, X: Any, y: Any, feature: str | int, **options: Any
    ) -> Self:
        """Plot a fitted model by any column of ``X``, which need not be one that it uses."""
        y_pred, exposure = _predictions(estimator, X)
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
