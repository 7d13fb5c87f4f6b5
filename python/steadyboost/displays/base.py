"""The drawing that the displays share."""

import re
from typing import Any, Self

import numpy as np
import pandas as pd
from matplotlib import pyplot
from matplotlib.axes import Axes

#: More groups than this are drawn as a line in a band, with only some of them labelled.
MOST_MARKS = 30
_DENSE_TICKS = 12
_LONGEST_LABEL = 26
# Tick labels with more characters than this in all would overlap, so they are slanted.
_MAX_LEVEL_TEXT = 40


def _legend(axes: Axes, place: Any) -> None:
    """List the lines that have a `gid`. Unlike a label, that may be any text."""
    lines = [line for line in axes.lines if line.get_gid()]
    legend = axes.legend(lines, [" "] * len(lines), loc=place)
    for text, line in zip(legend.get_texts(), lines, strict=True):
        text.set(text=line.get_gid(), parse_math=False)


class Display:
    """Holds its numbers in ``table``, and after :meth:`plot` its ``ax_`` and ``figure_``."""

    _legend_place = "best"

    def __init__(self, table: pd.DataFrame) -> None:
        self.table = table

    def plot(self, ax: Axes | None = None) -> Self:
        """Draw on `ax`, or in a new figure.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default a new figure is made.

        Returns
        -------
        self
            The display, with its ``ax_`` and ``figure_``.
        """
        self.ax_ = ax or pyplot.subplots(layout="constrained")[1]
        self.figure_ = self.ax_.figure
        self._draw(self.ax_)
        _legend(self.ax_, self._legend_place)
        return self

    def _draw(self, axes: Axes) -> None:
        raise NotImplementedError


class RatesDisplay(Display):
    """A display of observed rates, with their `interval`, beside predicted ones."""

    def __init__(self, table: pd.DataFrame, interval: pd.DataFrame | None = None) -> None:
        super().__init__(table)
        self.interval = interval

    def _with_interval(self) -> pd.DataFrame:
        """Return the table with the columns `low` and `high`, which may be blank."""
        ends = np.nan if self.interval is None else self.interval[["low", "high"]].to_numpy()
        chart = self.table.copy()
        chart[["low", "high"]] = ends
        return chart


def draw_rates(
    axes: Axes, chart: pd.DataFrame, title: str, names: dict[str, str], *, joined: bool = True
) -> None:
    """Draw the observed rates with their intervals, and the predicted columns under their names."""
    x, is_dense = np.arange(len(chart)), len(chart) > MOST_MARKS
    observed, low, high = (chart[name].to_numpy() for name in ("observed", "low", "high"))
    axes.plot(x, observed, "o", color="black", gid="Observed", ms=2.5 if is_dense else 5, zorder=3)
    if is_dense:
        axes.fill_between(x, low, high, step="mid", color="black", alpha=0.15, linewidth=0)
    else:
        lengths = np.maximum([observed - low, high - observed], 0)
        axes.errorbar(x, observed, lengths, fmt="none", ecolor="black", elinewidth=1)
    style: dict[str, Any] = {"marker": "."}
    if is_dense:
        style = {"zorder": 4}
    elif not joined:
        style = {"marker": "_", "ls": "", "ms": min(12, 240 / len(x)), "mew": 2}
    for column, name in names.items():
        axes.plot(x, chart[column], gid=name, **style)

    every = -(-len(x) // _DENSE_TICKS) if is_dense else 1
    _label(axes, x[::every], chart.index[::every])
    axes.set_xlabel(title, parse_math=False)
    axes.set_ylabel("Total per unit of exposure")
    # The interval of a thin group may be many times any rate, and would flatten the rest.
    highest = chart[["observed", *names]].to_numpy().max()
    axes.set_ylim(0, 1.15 * np.max(high, where=high < 1.5 * highest, initial=highest) or None)


def _label(axes: Axes, places: Any, index: pd.Index) -> None:
    labels = [_shortened(str(label)) for label in index]
    style: dict[str, Any] = {}
    if len(labels) > _DENSE_TICKS + 4:
        style = {"rotation": 90, "fontsize": "small"}
    elif sum(map(len, labels)) > _MAX_LEVEL_TEXT:
        labels = [re.sub(r"(?<=.{10}) to ", "\nto ", label) for label in labels]  # Two dates.
        style = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(places, labels, parse_math=False, **style)


def _shortened(label: str) -> str:
    """Cut a long label in the middle, since labels often differ only at their ends."""
    half = _LONGEST_LABEL // 2
    return label if len(label) <= _LONGEST_LABEL else f"{label[: half - 1]}…{label[-half:]}"
