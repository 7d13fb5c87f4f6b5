"""Finds the exposure in a table, and makes its other columns what a booster was trained on."""

import numbers
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from xgboost.data import PandasTransformed

from .amounts import Array, as_amounts
from .tables import as_codes, as_numbers, category_labels, column_names, is_frame, read_columns

# Up to here one matrix is quicker to make than a description of each column.
_MAX_ROWS_TO_COPY = 2000


def _is_matrix_of_numbers(table: Any) -> bool:
    return not is_frame(table) and table.dtype.kind not in "OSU"


def _without(matrix: Any, position: int) -> Any:
    if position in (0, matrix.shape[1] - 1):  # A view spares the copy.
        return matrix[:, 1:] if position == 0 else matrix[:, :-1]
    if sparse.issparse(matrix):
        return matrix[:, np.delete(np.arange(matrix.shape[1]), position)]
    return np.hstack([matrix[:, :position], matrix[:, position + 1 :]])


@dataclass
class Columns:
    """The columns of the training data.

    Attributes
    ----------
    names : list of str
        All of them, in order. Those of a matrix are their positions.
    exposure : int or None
        The position of the exposure.
    categories : dict
        The labels of each categorical column.
    by_name : bool
        Whether later frames are matched by name, and not by position.
    """

    names: list[str]
    exposure: int | None
    categories: dict[str, list[Any]]
    by_name: bool
    features: list[str] = field(init=False)
    _labels: dict[str, pd.Index] = field(init=False)
    _codes: dict[str, dict[Any, int]] = field(init=False)

    def __post_init__(self) -> None:
        """Prepare what every prediction needs."""
        self.features = [name for i, name in enumerate(self.names) if i != self.exposure]
        self._labels = {name: pd.Index(labels) for name, labels in self.categories.items()}
        self._codes = {
            name: {label: i for i, label in enumerate(labels)}
            for name, labels in self.categories.items()
        }

    @classmethod
    def of(cls, table: Any, exposure: str | int | None) -> Self:
        """Describe a table from `as_table`. Text is categorical."""
        names, by_name = column_names(table), is_frame(table)
        if exposure is None:
            position = None
        elif by_name and str(exposure) in names:
            position = names.index(str(exposure))
        elif isinstance(exposure, numbers.Integral) and -len(names) <= exposure < len(names):
            position = int(exposure) % len(names)
        else:
            known = (
                f"Its columns are {names}."
                if by_name
                else (
                    f"It is an array of {len(names)} columns, so give a position. In a pipeline, "
                    "`set_output(transform='pandas')` keeps the names."
                )
            )
            raise ValueError(f"X has no exposure column {exposure!r}. {known}")
        if len(names) == (position is not None):
            raise ValueError("X has 0 feature(s), apart from any exposure. It needs at least one.")

        categories = {}
        for i, column in enumerate([] if _is_matrix_of_numbers(table) else read_columns(table)):
            if i != position and (labels := category_labels(column)):
                categories[names[i]] = labels
        return cls(names, position, categories, by_name)

    def fields(self) -> dict[str, Any]:
        """Return the arguments that make this again, as JSON can hold them."""
        return {key: vars(self)[key] for key in ("names", "exposure", "categories", "by_name")}

    def _names_in(self, table: Any, *, exposure: bool) -> list[str]:
        if is_frame(table) and self.by_name:
            return column_names(table)
        if table.shape[1] == len(self.names):
            return self.names
        if table.shape[1] == len(self.features) and not exposure:
            return self.features
        hint = "" if self.exposure is None else f" Column {self.exposure} is the exposure."
        raise ValueError(
            f"X has {table.shape[1]} features, but XGBTweedieRegressor is expecting "
            f"{len(self.names)} features as input.{hint}"
        )

    def split(self, table: Any, *, exposure: bool = True) -> tuple[Any, Array]:
        """Return the features and the exposure, which may be absent if it is not wanted.

        A matrix of numbers stays one. Anything else becomes a list of columns of numbers and codes.
        """
        names, i = self._names_in(table, exposure=exposure), self.exposure
        wanted = self.names[i] if exposure and i is not None else None
        if _is_matrix_of_numbers(table) and not self.categories:
            features = table if i is None or names is self.features else _without(table, i)
            columns = {} if wanted is None else {wanted: read_columns(table[:, i:][:, :1])[0]}
        else:
            columns = dict(zip(names, read_columns(table), strict=True))
            if absent := [name for name in self.features if name not in columns]:
                raise ValueError(f"X lacks the columns {absent}, which the model was trained on.")
            features = [
                as_codes(name, columns[name], self._codes[name])
                if name in self._codes
                else as_numbers(name, columns[name])
                for name in self.features
            ]
        if wanted is None:
            return features, np.ones(table.shape[0])
        if wanted not in columns:
            raise ValueError(f"X has no exposure column {wanted!r}. `predict_rate` needs none.")
        return features, as_amounts(columns[wanted], f"The exposure {wanted!r}")

    def for_prediction(self, features: Any) -> Any:
        """Return features from `split` in the form that a tree booster reads the fastest."""
        if not isinstance(features, list):
            return features
        if len(features[0]) <= _MAX_ROWS_TO_COPY:
            return np.array(features, np.float32).T
        columns = [
            SimpleNamespace(categories=self._labels[name], codes=values)
            if name in self._labels
            else values
            for name, values in zip(self.features, features, strict=True)
        ]
        return PandasTransformed(columns, None)

    def labelled(self, features: Any) -> Any:
        """Return features from `split` with the names and categories that a booster stores."""
        if not isinstance(features, list):
            return features
        columns = dict(zip(self.features, features, strict=True))
        for name, labels in self._labels.items():
            codes = np.nan_to_num(columns[name], nan=-1).astype(np.int32)
            columns[name] = pd.Categorical.from_codes(codes, labels, validate=False)
        return pd.DataFrame(columns, copy=False)


def take_rows(features: Any, rows: Any) -> Any:
    """Select rows of the features from `Columns.split`."""
    return [column[rows] for column in features] if isinstance(features, list) else features[rows]
