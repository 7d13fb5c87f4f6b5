"""Shows tables as data frames, and checks frames that people may have edited."""

import math
import numbers
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..columns import Array
from ..estimator.bands import as_single
from .axes import (
    BLANK,
    OTHER,
    Axis,
    Bands,
    Levels,
    Positions,
    band_ends,
    label_of,
    number_text,
)
from .grids import Grid, Key
from .inputs import Inputs


class Source(NamedTuple):
    """Where a table came from, so that an error can point into it."""

    name: str
    #: The number that its reader sees beside each row. By default that is the position.
    row_numbers: Sequence[int] | None = None

    def row(self, position: Any) -> str:
        """Name the row at a position."""
        return f"row {position if self.row_numbers is None else self.row_numbers[position]}"

    def error(self, cause: str, position: Any = None) -> ValueError:
        """Return an error about the table, or about the row at a position."""
        place = self.name if position is None else f"{self.name}, {self.row(position)}"
        return ValueError(f"{place}: {cause}")


def as_frame(grid: Grid) -> pd.DataFrame:
    """Return a row for each cell, indexed by its bands or levels."""
    names = [pd.Index(axis.names, dtype=object) for axis in grid.axes]
    if len(names) == 1:
        index = names[0].rename(grid.features[0])
    else:
        codes = np.indices(grid.factor.shape, np.int32).reshape(2, -1)
        index = pd.MultiIndex(names, codes, names=grid.features, verify_integrity=False)
    return pd.DataFrame({"factor": grid.factor.ravel(), "exposure": grid.exposure.ravel()}, index)


class _Names(NamedTuple):
    """The distinct names that one feature has in a frame, and which of them each row has."""

    feature: str
    names: list[Any]
    codes: Positions
    source: Source

    def error(self, cause: str, name: Any) -> ValueError:
        return self.source.error(cause, np.argmax(self.codes == self.names.index(name)))


def _names(index: pd.Index, dimension: int, feature: str, source: Source) -> _Names:
    values = index.codes[dimension] if isinstance(index, pd.MultiIndex) else index
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    if isinstance(index, pd.MultiIndex):
        distinct = np.array([*index.levels[dimension], None], object)[distinct]
    found = _Names(feature, distinct.tolist(), codes, source)
    for name in found.names:
        if isinstance(name, bool) or not isinstance(name, str | numbers.Integral) or name == "":
            shown = "empty" if pd.isna(name) is True or name == "" else repr(name)
            raise found.error(
                f"{feature!r} is {shown}, but must be a band, text or a whole number. The row for "
                f"blanks is called {BLANK}.",
                name,
            )
    if BLANK not in found.names:
        raise source.error(f"{feature!r} has no row {BLANK}, with the factor for missing values.")
    return found


def _bands(found: _Names, origin: float) -> tuple[Bands, list[int]]:
    """Return the bands, and the row of each name among them."""
    ends: dict[Any, Any] = {name: band_ends(name) for name in found.names if name != BLANK}
    for name, band in ends.items():
        if band is None:
            raise found.error(
                f"{name!r} is not a band such as [18, 25). If {found.feature!r} has levels, it "
                f"needs a row {OTHER}, with the factor for labels that are not listed.",
                name,
            )
        if not np.less(*as_single(band, origin)):
            raise found.error(f"The band {name} holds no number of up to seven digits.", name)
    bands = {band: name for name, band in reversed(ends.items())}
    reached, last = -math.inf, BLANK
    for (low, high), name in sorted(bands.items()):
        if low < reached:
            raise found.error(f"The band {name} of {found.feature!r} overlaps {last}.", name)
        if low > reached:
            raise found.error(_gap(found.feature, reached, low), name)
        reached, last = high, name
    if reached < math.inf:
        raise found.error(_gap(found.feature, reached, math.inf), last)
    rows = {band: i for i, band in enumerate(sorted(bands))}
    axis = Bands(tuple(low for low, _ in sorted(bands)[1:]))
    return axis, [rows.get(ends.get(name), len(rows)) for name in found.names]


def _gap(feature: str, low: float, high: float) -> str:
    return f"The bands of {feature!r} leave a gap from {number_text(low)} to {number_text(high)}."


def _levels(found: _Names, listed: Levels | None) -> tuple[Levels, list[int]]:
    """Return the levels, and the row of each name among them. Each must be among any `listed`."""
    labels = {
        name: label_of(name) if isinstance(name, str) else int(name)
        for name in found.names
        if name not in (BLANK, OTHER)
    }
    known = None if listed is None else set(map(str, listed.labels))
    for name, label in labels.items():
        if known is not None and str(label) not in known:
            raise found.error(f"{label!r} is not in the table of {found.feature!r} itself.", name)
    axis = Levels(()).join(Levels(tuple(labels.values())))
    rows = axis.rows_for(Levels(tuple(labels.values())))
    row_of = dict(zip([*labels, OTHER, BLANK], rows.tolist(), strict=True))
    return axis, [row_of[name] for name in found.names]


def _amounts(frame: pd.DataFrame, name: str, source: Source) -> Array:
    """Return the factors, which are positive, or the exposures, which may be 0 or not known."""
    is_factor = name == "factor"
    if name not in frame:
        if is_factor:
            raise source.error("It has no column 'factor'.")
        return np.full(len(frame), np.nan)
    values: Array = pd.to_numeric(frame[name], errors="coerce").to_numpy(float, na_value=np.nan)
    bad = ~(values > 0) if is_factor else values < 0
    if (bad := bad | np.isinf(values)).any():
        value = frame[name].iloc[bad.argmax()]
        shown = "missing" if pd.isna(value) else value
        rule = "a positive number" if is_factor else "a number, at least 0"
        raise source.error(f"The {name} is {shown}, but must be {rule}.", bad.argmax())
    return values


def _cell_order(rows: list[Positions], axes: list[Axis], source: Source) -> Positions:
    """Return the positions of the frame's rows, in the order of the cells."""
    shape = tuple(map(len, axes))
    cells = np.ravel_multi_index(rows, shape)
    order = cells.argsort(kind="stable")
    cells = cells[order]

    def named(cell: Any) -> str:
        rows = np.unravel_index(cell, shape)
        return " with ".join(repr(axis.names[row]) for axis, row in zip(axes, rows, strict=True))

    if len(repeats := np.flatnonzero(cells[1:] == cells[:-1])):
        first, again = order[repeats[0] : repeats[0] + 2]
        cause = f"{named(cells[repeats[0]])} is repeated from {source.row(first)}."
        raise source.error(cause, again)
    if len(cells) < math.prod(shape):
        absent = int(np.argmax(np.append(cells != np.arange(len(cells)), True)))
        cause = f"The row for {named(absent)} is missing. It would be next to this one."
        raise source.error(cause, order[min(absent, len(order) - 1)])
    return order


def _as_grid(
    key: Key, frame: pd.DataFrame, source: Source, inputs: Inputs, own: dict[str, Axis]
) -> Grid:
    if not isinstance(frame, pd.DataFrame) or frame.index.nlevels != len(key):
        raise source.error("It must be a data frame with an index level for each feature.")
    if len(key) == 2 and tuple(frame.index.names) == key[::-1]:
        frame = frame.swaplevel()
    axes: list[Axis] = []
    rows = []
    for dimension, feature in enumerate(key):
        found, main = _names(frame.index, dimension, feature, source), own.get(feature)
        axis: Axis
        if isinstance(main, Levels) and OTHER not in found.names:
            raise source.error(f"{feature!r} has no row {OTHER}, for labels that are not listed.")
        if OTHER in found.names and not isinstance(main, Bands):
            axis, row_of = _levels(found, main)
        else:
            axis, row_of = _bands(found, inputs.origins.get(feature, 0))
        axes.append(axis)
        rows.append(np.array(row_of)[found.codes])
    order, shape = _cell_order(rows, axes, source), tuple(map(len, axes))
    factor, exposure = (_amounts(frame, name, source)[order] for name in ("factor", "exposure"))
    return Grid(key, tuple(axes), factor.reshape(shape), exposure.reshape(shape))


def as_grids(
    tables: Mapping[Key, pd.DataFrame], inputs: Inputs, sources: Mapping[Key, Source] | None = None
) -> list[Grid]:
    """Check a tariff's frames, and return them as arrays. Their rows may be in any order."""
    for key in tables:
        is_names = isinstance(key, tuple) and all(isinstance(name, str) for name in key)
        if not is_names or len(key) not in (1, 2) or len(set(key)) < len(key):
            raise ValueError(f"The key {key!r} of `tables` must be a tuple of one or two names.")
        if len(key) == 2 and key[::-1] in tables:
            raise ValueError(f"There are tables for both {key} and {key[::-1]}. Keep one.")
    grids, own = [], dict[str, Axis]()
    for key in sorted(tables, key=len):
        source = sources[key] if sources else Source(f"The table of {key}")
        grids.append(_as_grid(key, tables[key], source, inputs, own))
        if len(key) == 1:
            own[key[0]] = grids[-1].axes[0]
    return grids
