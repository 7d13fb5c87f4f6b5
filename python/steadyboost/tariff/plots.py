"""Draws rating tables."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colors, pyplot, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .axes import Axis, Bands, Positions, number_text
from .grids import Grid

_COLUMNS, _INCHES = 3, (5.2, 3.6)
_MOST_TICKS, _LONGEST_TICK = 24, 18
# Tick labels that need room for more characters than this would overlap, so they stand upright.
_MOST_LEVEL_TEXT = 50
# A side of a heat map shows at most so many rows: those with the most exposure.
_MOST_SHOWN = 60
_LINE, _BARS = "C0", "0.87"


def _ticks(axis: Axis, shown: Positions) -> list[tuple[float, str]]:
    """Return places and their texts, where each row is 1 wide. Bands are named at their edges."""
    names = axis.names
    ticks = [(i + 0.5, str(names[row])) for i, row in enumerate(shown)]
    if isinstance(axis, Bands):
        edges: list[tuple[float, str]] = [
            (i, number_text(axis.edges[row - 1])) for i, row in enumerate(shown[:-1]) if row
        ]
        ordinary, special = edges, ticks[-1:]
    else:
        ordinary, special = ticks[:-2], ticks[-2:]
    if (step := -(-len(ordinary) // _MOST_TICKS)) > 1:
        return [*ordinary[:-1:step], special[-1]]
    return [*ordinary, *special]


def _mark(side: Any, feature: str, axis: Axis, shown: Positions, note: str) -> None:
    """Name the feature and its rows along one side of the axes."""
    places, texts = zip(*_ticks(axis, shown), strict=True)
    short = [text if len(text) <= _LONGEST_TICK else f"{text[:_LONGEST_TICK]}…" for text in texts]
    is_crowded = side.axis_name == "x" and len(short) * max(map(len, short)) > _MOST_LEVEL_TEXT
    side.set_ticks(places, short, parse_math=False, fontsize=8, rotation=90 if is_crowded else 0)
    side.set_label_text(feature + note, parse_math=False)


def _draw_one_way(grid: Grid, axes: Axes) -> None:
    (feature,), (axis,) = grid.features, grid.axes
    shown, note = np.arange(len(axis)), ""
    if not isinstance(axis, Bands) and len(axis) > _MOST_TICKS + 2:
        shown[:-2], note = grid.factor[:-2].argsort(kind="stable"), ", in the order of the factor"
    factor, exposure, middles = grid.factor[shown], grid.exposure[shown], np.arange(len(axis)) + 0.5
    axes.axhline(1, color="0.5", lw=0.8)
    if isinstance(axis, Bands):
        axes.stairs(factor[:-1], baseline=None, color=_LINE, lw=2)
    else:
        axes.plot(middles[:-2], factor[:-2], "o", color=_LINE, ms=5 if not note else 2)
    n_special = 1 if isinstance(axis, Bands) else 2
    axes.plot(middles[-n_special:], factor[-n_special:], "o", color=_LINE, mfc="white", ms=5)
    axes.set(ylabel="Factor", xlim=(0, len(axis)))
    axes.ticklabel_format(axis="y", useOffset=False)
    _mark(axes.xaxis, feature, axis, shown, note)
    if (exposure > 0).any():
        bars = axes.twinx()
        bars.stairs(np.nan_to_num(exposure), fill=True, color=_BARS)
        bars.set(ylabel="Exposure (grey)", ylim=(0, 2.5 * np.nanmax(exposure)))
        axes.set_zorder(bars.get_zorder() + 1)
        axes.patch.set_visible(False)


def _heaviest(exposure: Any) -> Positions:
    """Return the rows to show, in order. The last two always are."""
    order = np.argsort(-exposure[:-2], kind="stable")[: _MOST_SHOWN - 2]
    return np.append(np.sort(order), np.arange(len(exposure))[-2:])


def _draw_pair(grid: Grid, axes: Axes) -> None:
    down, across = (_heaviest(np.nansum(grid.exposure, axis=i)) for i in (1, 0))
    factor, exposure = (each[np.ix_(down, across)] for each in (grid.factor, grid.exposure))
    is_empty = exposure == 0
    # The colours are even in the logarithm, and cells that nobody is in do not stretch them.
    reach = float(np.exp(np.abs(np.log(factor[~is_empty])).max(initial=1e-3)))
    mesh = axes.pcolormesh(factor, cmap="RdBu_r", norm=colors.LogNorm(1 / reach, reach))
    mesh.set_rasterized(True)
    ticks = reach ** np.linspace(-1, 1, 5)
    digits = ticker.StrMethodFormatter("{x:.2f}" if reach > 1.05 else "{x:.4f}")
    label = "Factor (dots: no exposure)" if is_empty.any() else "Factor"
    beside = axes.inset_axes((1.03, 0, 0.04, 1))
    axes.figure.colorbar(mesh, beside, label=label, ticks=ticks, format=digits).minorticks_off()
    axes.invert_yaxis()
    rows, columns = np.nonzero(is_empty)
    axes.plot(columns + 0.5, rows + 0.5, ".", color="0.35", ms=1.5)
    for side, feature, axis, shown in zip(
        (axes.yaxis, axes.xaxis), grid.features, grid.axes, (down, across), strict=True
    ):
        note = f", {len(shown)} of {len(axis):,} rows" if len(shown) < len(axis) else ""
        _mark(side, feature, axis, shown, note)


def draw_table(grid: Grid, axes: Axes) -> None:
    """Draw a table of one feature over its exposure, or that of a pair as a heat map."""
    (_draw_one_way if len(grid.features) == 1 else _draw_pair)(grid, axes)


def plot_tables(grids: Sequence[Grid], axes: Axes | None) -> Figure:
    """Draw one table on the given axes, or any number in a new figure."""
    if axes is not None:
        draw_table(grids[0], axes)
        return axes.figure.figure  # The axes may be in a subfigure.
    n_columns = min(len(grids), _COLUMNS)
    n_rows = -(-len(grids) // n_columns)
    size = _INCHES[0] * n_columns, _INCHES[1] * n_rows
    whole = pyplot.figure(figsize=size, layout="constrained")
    for i, grid in enumerate(grids, 1):
        draw_table(grid, whole.add_subplot(n_rows, n_columns, i))
    return whole
