"""Finds the exposure and the baseline in a table, and makes the rest what a booster takes."""

import math
import numbers
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from .amounts import Array, as_amounts
from .factors import Factor
from .features import Features, as_matrix, take_columns, with_zeros, without_zeros
from .precision import LARGEST_EXACT, checked_numbers, checked_origin, is_finite
from .tables import Coded, Column, Table, as_coded, as_numbers, as_series, holds_labels

# XGBoost forbids these signs in a name, though bands such as "age<25" have them. Here are their
# full-width forms.
_LOOK_ALIKES = str.maketrans("[]<", "\uff3b\uff3d\uff1c")


@dataclass(frozen=True)
class Columns:
    """The columns of the training data.

    Attributes
    ----------
    names : list of str
        All of them, in order. Those of a matrix are their positions.
    exposure : int or None
        The position of the exposure.
    by_name : bool
        Whether later frames are matched by name, and not by position.
    as_frame : bool
        Whether the booster was given a frame, and so knows names and categories.
    factors : dict of Factor
        The categorical columns.
    origins : dict of float
        What is subtracted from the columns that single precision could not hold otherwise.
    missing : float
        The number that marks a blank, besides NaN.
    sparse : bool or None
        Whether training had a sparse matrix, in which a booster takes zeros for blanks. Later
        input is given the same meaning. The first saved format does not say.
    baseline : int or None
        The position of the known rate that the trees multiply.
    """

    names: list[str]
    exposure: int | None
    by_name: bool
    as_frame: bool = False
    factors: dict[str, Factor] = field(default_factory=dict)
    origins: dict[str, float] = field(default_factory=dict)
    missing: float = math.nan
    sparse: bool | None = None
    baseline: int | None = None

    @classmethod
    def of(
        cls, table: Table, exposure: str | int | None, baseline: str | int | None = None
    ) -> Self:
        """Name the columns of a table. What they hold is left to :meth:`learn`."""
        by_name = table.names is not None
        names = table.names or list(map(str, range(table.shape[1])))
        columns = cls(names, None, by_name, as_frame=by_name)
        columns = replace(
            columns,
            exposure=columns.position_of(exposure, "exposure"),
            baseline=columns.position_of(baseline, "baseline"),
        )
        if baseline is not None and columns.baseline == columns.exposure:
            raise ValueError(f"Column {baseline!r} cannot be both the exposure and the baseline.")
        if not columns.features:
            raise ValueError(
                "X has 0 feature(s), apart from any exposure or baseline. It needs at least one."
            )
        return columns

    def position_of(self, given: str | int | None, role: str) -> int | None:
        """Return the position of the column that the parameter named `role` stands for."""
        names = self.names
        if given is None:
            return None
        if self.by_name and str(given) in names:
            return names.index(str(given))
        if isinstance(given, numbers.Integral) and -len(names) <= given < len(names):
            return int(given) % len(names)
        known = (
            f"Its columns are {names}."
            if self.by_name
            else f"It is an array of {len(names)} columns, so give a position. In a pipeline, "
            "`set_output(transform='pandas')` keeps the names."
        )
        raise ValueError(f"X has no {role} column {given!r}. {known}")

    @cached_property
    def feature_positions(self) -> list[int]:
        """Where training had each feature."""
        return [i for i in range(len(self.names)) if i not in (self.exposure, self.baseline)]

    @cached_property
    def features(self) -> list[str]:
        """The names without the exposure and the baseline."""
        return [self.names[i] for i in self.feature_positions]

    @property
    def exposure_name(self) -> str | None:
        """The name of the exposure, if there is one."""
        return None if self.exposure is None else self.names[self.exposure]

    @property
    def baseline_name(self) -> str | None:
        """The name of the baseline, if there is one."""
        return None if self.baseline is None else self.names[self.baseline]

    def booster_name(self, name: str) -> str:
        """Return a booster's name for a feature. It shows any origin, so raw values are refused."""
        origin, allowed = self.origins.get(name), name.translate(_LOOK_ALIKES)
        return f"{allowed} {'-' if origin > 0 else '+'} {abs(origin)}" if origin else allowed

    def learn(self, table: Table, rows: Any, categorical: Collection[int]) -> Self:
        """Find the factors and origins of a first fit, from the rows that have any weight.

        Text and categories are factors, as are the features at the positions `categorical`.
        """
        factors = {self.features[i]: Factor([]) for i in categorical}
        if table.matrix is None:
            for name, position in zip(self.features, self._positions(table), strict=True):
                if name not in factors and holds_labels(name, table.column(position)):
                    factors[name] = Factor([])
        is_sparse = sparse.issparse(table.matrix) and not factors
        learned = replace(self, factors=factors, sparse=is_sparse)
        # An origin would fill in the zeros of a sparse matrix.
        learned = learned.extend(table, rows, find_origins=not is_sparse)
        return replace(learned, as_frame=bool(self.by_name or factors or learned.origins))

    def extend(self, table: Table, rows: Any, *, find_origins: bool = False) -> Self:
        """Add the new labels of these rows, and check that their numbers can be told apart."""
        factors, origins = {}, {}
        suspects = _columns_to_check(table)
        for name, position in zip(self.features, self._positions(table), strict=True):
            if name in self.factors:
                column = as_coded(table.column(position))
                factors[name] = self.factors[name].with_labels_of(name, column, rows)
            elif position in suspects or name in self.origins:
                values = as_numbers(name, table.column(position))
                given = None if find_origins else self.origins.get(name, 0)
                if origin := checked_origin(name, values, rows, given):
                    origins[name] = origin
        return replace(self, factors=factors, origins=origins)

    def _find(self, table: Table, position: int | None) -> int | None:
        """Return where a table has the column that training had at this position, if it has."""
        if position is None:
            return None
        if self.by_name and table.names is not None:
            name = self.names[position]
            return table.names.index(name) if name in table.names else None
        layout = self._layouts.get(table.shape[1], [])
        return layout.index(position) if position in layout else None

    def _amounts_in(self, table: Table, trained_at: int | None, role: str, hint: str) -> Array:
        if trained_at is None:
            return np.ones(table.shape[0])
        name = self.names[trained_at]
        if (position := self._find(table, trained_at)) is None:
            if self.by_name and table.names is not None:
                raise ValueError(f"X has no {role} column {name!r}. {hint}")
            raise self._wrong_width(table)
        column = table.column(position)
        values = as_series(column) if isinstance(column, Coded) else column
        return as_amounts(values, f"The {role} {name!r}")

    def has_exposure(self, table: Table) -> bool:
        """Return whether there is an exposure, and the table has that column."""
        return self._find(table, self.exposure) is not None

    def exposure_in(self, table: Table) -> Array:
        """Return the exposure of each row, or ones if there is none."""
        return self._amounts_in(table, self.exposure, "exposure", "`predict_rate` needs none.")

    def baseline_in(self, table: Table) -> Array:
        """Return the baseline of each row, or ones if there is none."""
        return self._amounts_in(table, self.baseline, "baseline", "Every rate is a multiple of it.")

    def features_in(self, table: Table, *, refuse_new: bool = False) -> Features:
        """Return the checked features of a table, with labels matched as in training."""
        positions = self._positions(table)
        features: Features
        if table.matrix is None or self.factors or self.origins:
            features = [
                self._feature(name, table.column(position), refuse_new)
                for name, position in zip(self.features, positions, strict=True)
            ]
        else:
            matrix = with_zeros(table.matrix) if self.sparse is False else table.matrix
            matrix = self._without_marker(matrix)
            if not is_finite(matrix):  # It may be the exposure, which is not judged here.
                suspects = _columns_to_check(table) or range(table.shape[1])
                for name, position in zip(self.features, positions, strict=True):
                    if position in suspects:
                        self._feature(name, table.column(position), refuse_new)
            features = take_columns(matrix, positions)
        return without_zeros(features) if self.sparse else features

    def for_booster(self, features: Features, index: pd.Index | None = None) -> Any:
        """Give features the names and categories that a booster stores."""
        if not self.as_frame:
            return as_matrix(features)
        names = list(map(self.booster_name, self.features))
        if not isinstance(features, list):
            return pd.DataFrame(features, index, names, copy=False)
        columns = (
            self.factors[name].categorical(values) if name in self.factors else values
            for name, values in zip(self.features, features, strict=True)
        )
        return pd.DataFrame(dict(zip(names, columns, strict=True)), index, copy=False)

    @cached_property
    def _layouts(self) -> dict[int, list[int]]:
        """The columns of training that a table without names holds, by its width.

        It may leave out the exposure, or both the exposure and the baseline.
        """
        whole = list(range(len(self.names)))
        layouts = self.feature_positions, [i for i in whole if i != self.exposure], whole
        return {len(layout): layout for layout in layouts}

    @cached_property
    def _positions_by_width(self) -> dict[int, Sequence[int]]:
        """Where each layout has the features. Neighbours are a range, which needs no copy."""
        features, by_width = set(self.feature_positions), dict[int, Sequence[int]]()
        for width, layout in self._layouts.items():
            at = [i for i, position in enumerate(layout) if position in features]
            by_width[width] = range(at[0], at[-1] + 1) if at[-1] - at[0] < len(at) else at
        return by_width

    def _positions(self, table: Table) -> Sequence[int]:
        """Return where the table has each feature. It need not have the exposure."""
        if self.by_name and table.names not in (None, self.names, self.features):
            where = {name: i for i, name in enumerate(table.names or [])}
            if absent := [name for name in self.features if name not in where]:
                raise ValueError(f"X lacks the columns {absent}, which the model was trained on.")
            return [where[name] for name in self.features]
        if table.shape[1] not in self._positions_by_width:
            raise self._wrong_width(table)
        return self._positions_by_width[table.shape[1]]

    def _wrong_width(self, table: Table) -> ValueError:
        hint = "" if self.exposure is None else f" Column {self.exposure} is the exposure."
        hint += "" if self.baseline is None else f" Column {self.baseline} is the baseline."
        return ValueError(
            f"X has {table.shape[1]} features, but XGBTweedieRegressor is expecting "
            f"{len(self.names)} features as input.{hint}"
        )

    def _feature(self, name: str, column: Column, refuse_new: bool) -> Any:
        if factor := self.factors.get(name):
            codes = factor.codes(name, as_coded(column), refuse_new=refuse_new)
            # The trees of the first saved format took the code that equals `missing` for a blank.
            return codes if factor.reserved else self._without_marker(codes)
        values = self._without_marker(as_numbers(name, column))
        return checked_numbers(name, values, self.origins.get(name, 0))

    def _without_marker(self, values: Any) -> Any:
        """Put NaN for `missing`. Like a booster, compare the two in single precision."""
        if math.isnan(self.missing):
            return values
        if sparse.issparse(values):
            data = self._without_marker(values.data)
            return sparse.csr_matrix((data, values.indices, values.indptr), values.shape)
        with np.errstate(over="ignore"):
            return np.where(values.astype(np.float32) == np.float32(self.missing), np.nan, values)


def _columns_to_check(table: Table) -> Collection[int]:
    """Return the columns that may need more than single precision, without filling sparse ones."""
    matrix: Any = table.matrix
    if sparse.issparse(matrix):
        return set(matrix.indices[abs(matrix.data.astype(float)) > LARGEST_EXACT].tolist())
    is_single = matrix is not None and np.can_cast(matrix.dtype, np.float32)
    return range(0 if is_single else table.shape[1])
