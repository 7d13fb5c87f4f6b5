"""The drawing that the displays share."""

from typing import Any, Self

import numpy as np
import pandas as pd
from matplotlib import pyplot
from matplotlib.axes import Axes

_MAX_TICKS = 40
# Tick labels with more characters than this in all would overlap, so they are slanted.
_MAX_LEVEL_TEXT = 40


def _legend(axes: Axes) -> None:
    """List the lines that have a `gid`. Unlike a label, that may be any text."""
    lines = [line for line in axes.lines if line.get_gid()]
    legend = axes.legend(lines, [" "] * len(lines))
    for text, line in zip(legend.get_texts(), lines, strict=True):
        text.set(text=line.get_gid(), parse_math=False)


class Display:
    """Holds its numbers in ``table``, and after :meth:`plot` its ``ax_`` and ``figure_``."""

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
        crowded = sum(map(len, labels)) > _MAX_LEVEL_TEXT
        axes.set_xticks(x[::every], labels, parse_math=False, **(slanted if crowded else {}))
        axes.set_xlabel(title, parse_math=False)
        axes.set_ylabel("Total per unit of exposure")
        axes.set_ylim(bottom=0)
