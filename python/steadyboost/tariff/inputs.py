"""Reads a user's rows as the model did, and finds the cell of each in the tables."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..columns import Array, Columns, Table, read_table
from ..columns.factors import Factor
from ..estimator.bands import as_single
from .axes import Bands, Levels, Positions, band_ends
from .grids import Grid, finest_axes


@dataclass(frozen=True)
class Inputs:
    """What a tariff knows about its columns, apart from their tables.

    Attributes
    ----------
    names : list of str
        The model's columns in order, for input that has no names.
    exposure, baseline : str or None
        The names of those columns.
    by_name : bool
        Whether a frame is matched by name, and not by position.
    origins : dict of float
        As in `Columns`.
    blanks : list of float
        The numbers that stand for a blank, besides NaN.
    handle_unknown : {"average", "error"}
        Whether a label that no table lists is refused.
    """

    names: list[str]
    exposure: str | None = None
    baseline: str | None = None
    by_name: bool = True
    origins: dict[str, float] = field(default_factory=dict)
    blanks: list[float] = field(default_factory=list)
    handle_unknown: str = "average"

    @classmethod
    def of(cls, columns: Columns, handle_unknown: str) -> Self:
        """Take them from a model. To one that was fitted on a sparse matrix, a zero is a blank."""
        blanks = [] if math.isnan(columns.missing) else [columns.missing]
        return cls(
            list(columns.names),
            columns.exposure_name,
            columns.baseline_name,
            columns.by_name,
            dict(columns.origins),
            sorted({*blanks, 0.0}) if columns.sparse else blanks,
            handle_unknown,
        )

    def read(self, X: Any) -> Table:
        """Return the rows with the names that the tariff has for their columns."""
        table = read_table(X)
        if self.by_name and table.names is not None:
            return Table(table.shape, table.column, table.names)
        for names in (self.names, [name for name in self.names if name != self.exposure]):
            if len(names) == table.shape[1]:
                return Table(table.shape, table.column, names)
        raise ValueError(
            f"X has {table.shape[1]} columns, but the tariff takes {self.names} in that order."
        )

    def exposure_in(self, table: Table) -> Array:
        """Return the exposure of each row."""
        name = self.exposure
        return Columns([name] if name else [], 0 if name else None, True).exposure_in(table)

    def baseline_in(self, table: Table) -> Array:
        """Return the baseline of each row."""
        name = self.baseline
        columns = Columns([name] if name else [], None, True, baseline=0 if name else None)
        return columns.baseline_in(table)


class Locator:
    """Finds rows in a set of tables. It reads each feature once, however many tables have it."""

    def __init__(self, grids: Sequence[Grid], inputs: Inputs) -> None:
        self.grids, self.inputs, self.axes = grids, inputs, finest_axes(grids)
        self._to_own_rows = {
            grid.features: [
                axis.rows_for(self.axes[name])
                for name, axis in zip(grid.features, grid.axes, strict=True)
            ]
            for grid in grids
        }
        self.factors = {
            name: Factor(list(axis.labels), blanks=True)
            for name, axis in self.axes.items()
            if isinstance(axis, Levels)
        }

    def rows_of(self, table: Table) -> dict[str, NDArray[np.int32]]:
        """Return for each feature where the rows of a named table lie on its finest axis."""
        if absent := [name for name in self.axes if name not in (table.names or [])]:
            raise ValueError(f"X lacks the columns {absent}, which the tariff has tables for.")
        return {name: self.rows_on(name, table).astype(np.int32) for name in self.axes}

    def rows_on(self, name: str, table: Table) -> Positions:
        """Return where the rows of a named table lie on the finest axis of one feature."""
        axis, inputs = self.axes[name], self.inputs
        columns = Columns([name], None, True, factors=self.factors, origins=inputs.origins)
        refuse_new = inputs.handle_unknown == "error"
        values, *under_other_markers = (
            replace(columns, missing=marker).features_in(table, refuse_new=refuse_new)[0]
            for marker in inputs.blanks or [math.nan]
        )
        blank = np.logical_or.reduce([np.isnan(each) for each in (values, *under_other_markers)])
        if isinstance(axis, Bands):
            edges = as_single(axis.edges, inputs.origins.get(name, 0))
            values = edges.searchsorted(values.astype(np.float32, copy=False), "right")
        return np.where(blank, len(axis) - 1, values).astype(np.intp, copy=False)

    def row_named(self, feature: str, level: Any) -> int:
        """Return the row on a feature's finest axis for a value, or for a row's name in a table."""
        axis = self.axes[feature]
        if level in (names := axis.names):
            return names.index(level)
        if isinstance(axis, Bands) and (band := band_ends(level)) and band[0] in axis.floors:
            return int(axis.floors.searchsorted(band[0]))
        row = int(self.rows_on(feature, read_table(pd.DataFrame({feature: [level]})))[0])
        if isinstance(axis, Levels) and row == len(axis.labels):
            raise ValueError(f"{feature!r} has no level {level!r}.")
        return row

    def cells(self, grid: Grid, rows: dict[str, NDArray[np.int32]]) -> Positions:
        """Return the cell of each row in a flattened table, from the result of `rows_of`."""
        first, *second = (
            to_own.take(rows[name])
            for name, to_own in zip(grid.features, self._to_own_rows[grid.features], strict=True)
        )
        return first * len(grid.axes[1]) + second[0] if second else first

    def sums(self, grid: Grid, rows: dict[str, NDArray[np.int32]], amounts: Array) -> Array:
        """Add up an amount of each row in the cells of a table."""
        sums = np.bincount(self.cells(grid, rows), amounts, grid.factor.size)
        return sums.reshape(grid.factor.shape).astype(np.float64, copy=False)
