"""Finds the exposure in a table, and makes its other columns what a booster was trained on."""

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
    """

    names: list[str]
    exposure: int | None
    by_name: bool
    as_frame: bool = False
    factors: dict[str, Factor] = field(default_factory=dict)
    origins: dict[str, float] = field(default_factory=dict)
    missing: float = math.nan
    sparse: bool | None = None

    @classmethod
    def of(cls, table: Table, exposure: str | int | None) -> Self:
        """Name the columns of a table. What they hold is left to :meth:`learn`."""
        by_name = table.names is not None
        names = table.names or list(map(str, range(table.shape[1])))
        columns = cls(names, None, by_name, as_frame=by_name)
        columns = replace(columns, exposure=columns.position_of(exposure))
        if not columns.features:
            raise ValueError("X has 0 feature(s), apart from any exposure. It needs at least one.")
        return columns

    def position_of(self, exposure: str | int | None) -> int | None:
        """Return the position of the column that the parameter `exposure` stands for."""
        names = self.names
        if exposure is None:
            return None
        if self.by_name and str(exposure) in names:
            return names.index(str(exposure))
        if isinstance(exposure, numbers.Integral) and -len(names) <= exposure < len(names):
            return int(exposure) % len(names)
        known = (
            f"Its columns are {names}."
            if self.by_name
            else f"It is an array of {len(names)} columns, so give a position. In a pipeline, "
            "`set_output(transform='pandas')` keeps the names."
        )
        raise ValueError(f"X has no exposure column {exposure!r}. {known}")

    @cached_property
    def features(self) -> list[str]:
        """The names without the exposure."""
        return [name for i, name in enumerate(self.names) if i != self.exposure]

    @property
    def exposure_name(self) -> str | None:
        """The name of the exposure, if there is one."""
        return None if self.exposure is None else self.names[self.exposure]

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

    def has_exposure(self, table: Table) -> bool:
        """Return whether there is an exposure, and the table has that column."""
        if self.by_name and table.names is not None:
            return self.exposure_name in table.names
        return self.exposure is not None and table.shape[1] == len(self.names)

    def exposure_in(self, table: Table) -> Array:
        """Return the exposure of each row."""
        name, position = self.exposure_name, self.exposure
        if name is None or position is None:
            return np.ones(table.shape[0])
        if self.by_name and table.names is not None:
            if name not in table.names:
                raise ValueError(f"X has no exposure column {name!r}. `predict_rate` needs none.")
            position = table.names.index(name)
        elif table.shape[1] != len(self.names):
            raise self._wrong_width(table)
        column = table.column(position)
        values = as_series(column) if isinstance(column, Coded) else column
        return as_amounts(values, f"The exposure {name!r}")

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
    def _positions_by_width(self) -> dict[int, Sequence[int]]:
        n_columns, n_features = len(self.names), len(self.features)
        if self.exposure in (None, n_features):
            beside_exposure: Sequence[int] = range(n_features)
        elif self.exposure == 0:
            beside_exposure = range(1, n_columns)
        else:
            beside_exposure = [i for i in range(n_columns) if i != self.exposure]
        return {n_features: range(n_features), n_columns: beside_exposure}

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
