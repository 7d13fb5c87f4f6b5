"""A rating table as arrays, with one dimension for each of its features."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from ..columns import Array
from .axes import Axis

Key: TypeAlias = tuple[str, ...]

#: A table of this size takes 200 MB as a frame, and a few times as much while it is made.
MOST_CELLS = 10_000_000


class Grid(NamedTuple):
    """The factor and the exposure of each cell. An exposure that is not known is NaN."""

    features: Key
    axes: tuple[Axis, ...]
    factor: Array
    exposure: Array

    def on(self, axes: Sequence[Axis]) -> "Grid":
        """Return the same factors on finer axes. A cell that is split loses its exposure."""
        checked_shape(self.features, axes)
        rows = [own.rows_for(finer) for own, finer in zip(self.axes, axes, strict=True)]
        cells = np.ix_(*rows)
        exposure = self.exposure[cells]
        for dimension, each in enumerate(rows):
            np.moveaxis(exposure, dimension, 0)[np.bincount(each)[each] > 1] = np.nan
        return Grid(self.features, tuple(axes), self.factor[cells], exposure)

    def times(self, other: "Grid") -> "Grid":
        """Multiply by a table of the same features, and keep this one's exposure."""
        if other.features != self.features:
            other = Grid(self.features, other.axes[::-1], other.factor.T, other.exposure.T)
        axes = [own.join(theirs) for own, theirs in zip(self.axes, other.axes, strict=True)]
        product = self.on(axes)
        return product._replace(factor=product.factor * other.on(axes).factor)


def checked_shape(features: Key, axes: Sequence[Axis]) -> tuple[int, ...]:
    """Return the shape of a table, before any memory is spent on one that is too large."""
    shape = tuple(map(len, axes))
    if math.prod(shape) > MOST_CELLS:
        raise ValueError(
            f"The table of {features} would have {' by '.join(f'{n:,}' for n in shape)} rows, but "
            f"the limit is {MOST_CELLS:,} in all. Leave this pair out of `interactions`, or pair "
            "a column that groups the levels, such as regions in place of postcodes."
        )
    return shape


def unweighted(features: Key, axes: Sequence[Axis], factor: Array) -> Grid:
    """Return a table whose exposure is not known."""
    return Grid(features, tuple(axes), factor, np.broadcast_to(np.nan, factor.shape))


def merged(grids: Iterable[Grid]) -> list[Grid]:
    """Multiply the tables that have the same features. Those of one feature come first."""
    by_features: dict[frozenset[str], Grid] = {}
    for grid in grids:
        key = frozenset(grid.features)
        by_features[key] = by_features[key].times(grid) if key in by_features else grid
    return sorted(by_features.values(), key=lambda grid: len(grid.features))


def finest_axes(grids: Iterable[Grid]) -> dict[str, Axis]:
    """Return for each feature the axis that tells apart whatever any of its tables does."""
    finest: dict[str, Axis] = {}
    for grid in grids:
        for name, axis in zip(grid.features, grid.axes, strict=True):
            if type(finest.setdefault(name, axis)) is not type(axis):
                raise ValueError(f"{name!r} has bands in one table, and levels in another.")
            finest[name] = finest[name].join(axis)
    return finest
