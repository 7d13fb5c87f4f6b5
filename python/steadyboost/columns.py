"""Finds the exposure in a table, and makes its other columns what a booster was trained on."""

import numbers
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import infer_dtype, is_bool_dtype, is_numeric_dtype
from scipy import sparse
from sklearn.utils import check_array

from .amounts import as_amounts

_NUMBERS = {"boolean", "decimal", "empty", "floating", "integer", "mixed-integer-float"}


def as_table(X: Any) -> Any:
    """Return a pandas frame, or else a dense or CSR matrix."""
    if type(X).__module__.startswith(("polars.", "pyarrow.")):
        X = X.to_pandas()
    if isinstance(X, pd.DataFrame):
        return X
    if isinstance(X, np.ndarray) and X.ndim == 2 and X.size and X.dtype.kind == "f":
        return X
    if isinstance(X, list) and np.asarray(X).dtype.kind == "U":
        X = np.array(X, dtype=object)  # NumPy would turn its numbers into text too.
    return check_array(X, accept_sparse="csr", dtype=None, ensure_all_finite=False, input_name="X")


def _names(frame: pd.DataFrame) -> list[str]:
    names = [str(label) for label in frame.columns.tolist()]
    if len(set(names)) < len(names):
        raise ValueError(f"X has more than one column named {max(names, key=names.count)!r}.")
    return names


def _numbers(name: str, column: pd.Series) -> pd.Series:
    if column.dtype == object or isinstance(column.dtype, pd.CategoricalDtype | pd.StringDtype):
        values = column.to_numpy(object, na_value=np.nan)
        if infer_dtype(values[pd.notna(values)]) in _NUMBERS:
            return pd.Series(values.astype(float), column.index)
        row = next(i for i, v in enumerate(values) if not isinstance(v, numbers.Number | np.bool_))
        problem = f"has {values[row]!r} at row {row}"
    else:
        problem = f"is of type {column.dtype}"
    raise TypeError(
        f"Column {name!r} {problem}. The argument must be all strings or all numbers, "
        "as in training."
    )


def _labels(categories: pd.Index) -> pd.Index:
    """Return whole numbers or text, which are what a booster can store."""
    numeric = is_numeric_dtype(categories.dtype) and not is_bool_dtype(categories.dtype)
    whole = numeric and (categories.to_numpy() % 1 == 0).all()
    return categories.astype(np.int64 if whole else str)


def _recode(name: str, column: pd.Series, dtype: pd.CategoricalDtype) -> pd.Categorical:
    """Match categories by their labels. One that training did not see is missing."""
    is_categorical = isinstance(column.dtype, pd.CategoricalDtype)
    codes, own = (
        (column.array.codes, column.dtype.categories) if is_categorical else column.factorize()
    )
    known = dtype.categories
    by_number = is_numeric_dtype(known.dtype)
    places = known.get_indexer(own if by_number else own.astype(str))
    if len(own) and (places < 0).all() and (infer_dtype(own) in _NUMBERS) != by_number:
        raise TypeError(
            f"Column {name!r} has categories like {own.tolist()[0]!r}, but in training they were "
            f"like {known.tolist()[0]!r}. Convert it to the same type."
        )
    codes = np.append(places, -1).astype(np.int32)[codes]
    return pd.Categorical.from_codes(codes, dtype=dtype, validate=False)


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
    is_frame : bool
        Whether later frames are matched by name, and not by position.
    """

    names: list[str]
    exposure: int | None
    categories: dict[str, list[Any]]
    is_frame: bool
    features: list[str] = field(init=False)
    _dtypes: dict[str, pd.CategoricalDtype] = field(init=False)

    def __post_init__(self) -> None:
        """Prepare what every prediction needs."""
        self.features = [name for i, name in enumerate(self.names) if i != self.exposure]
        self._dtypes = {name: pd.CategoricalDtype(c) for name, c in self.categories.items()}

    @classmethod
    def of(cls, table: Any, exposure: str | int | None) -> Self:
        """Describe a table from `as_table`. Text is categorical."""
        is_frame = isinstance(table, pd.DataFrame)
        names = _names(table) if is_frame else [str(i) for i in range(table.shape[1])]
        if exposure is None:
            position = None
        elif is_frame and str(exposure) in names:
            position = names.index(str(exposure))
        elif isinstance(exposure, numbers.Integral) and -len(names) <= exposure < len(names):
            position = int(exposure) % len(names)
        else:
            known = (
                f"Its columns are {names}."
                if is_frame
                else (
                    f"It is an array of {len(names)} columns, so give a position. In a pipeline, "
                    "`set_output(transform='pandas')` keeps the names."
                )
            )
            raise ValueError(f"X has no exposure column {exposure!r}. {known}")
        if len(names) == (position is not None):
            raise ValueError("X has 0 feature(s), apart from any exposure. It needs at least one.")

        categories = {}
        if is_frame or table.dtype.kind in "OSU":
            frame = pd.DataFrame(table)
            for i, dtype in enumerate(frame.dtypes.tolist()):
                if i != position and not is_numeric_dtype(dtype):
                    column = frame.iloc[:, i]
                    if infer_dtype(column) in ("categorical", "string") and column.notna().any():
                        labels = _labels(column.astype("category").cat.categories)
                        categories[names[i]] = labels.tolist()
        return cls(names, position, categories, is_frame)

    def fields(self) -> dict[str, Any]:
        """Return the arguments that make this again, as JSON can hold them."""
        return {key: vars(self)[key] for key in ("names", "exposure", "categories", "is_frame")}

    def split(self, table: Any, *, exposure: bool = True) -> tuple[Any, NDArray[np.float64]]:
        """Return the features and the exposure. If that is not wanted, it may be absent."""
        if isinstance(table, pd.DataFrame) and self.is_frame:
            names = _names(table)
        elif table.shape[1] == len(self.names):
            names = self.names
        elif table.shape[1] == len(self.features) and not exposure:
            names = self.features
        else:
            hint = "" if self.exposure is None else f" Column {self.exposure} is the exposure."
            raise ValueError(
                f"X has {table.shape[1]} features, but XGBTweedieRegressor is expecting "
                f"{len(self.names)} features as input.{hint}"
            )
        is_frame = isinstance(table, pd.DataFrame)
        if not is_frame and (self.is_frame or self.categories or table.dtype.kind in "OSU"):
            is_frame, table = True, table.toarray() if sparse.issparse(table) else table
            table = pd.DataFrame(table, columns=names, copy=False)

        amounts = np.ones(table.shape[0])
        if exposure and self.exposure is not None:
            name = self.names[self.exposure]
            if name not in names:
                raise ValueError(
                    f"X has no exposure column {name!r}. `predict_rate` does without it."
                )
            i = names.index(name)
            column = table[table.columns[i]] if is_frame else table[:, i : i + 1]
            column = column.toarray() if sparse.issparse(column) else column
            amounts = as_amounts(column, f"The exposure {name!r}", table.shape[0])
        if is_frame:
            return self._conform(table, names), amounts
        keeps_all = self.exposure is None or names is self.features
        return table if keeps_all else _without(table, self.exposure or 0), amounts

    def _conform(self, frame: pd.DataFrame, names: list[str]) -> pd.DataFrame:
        positions = {name: i for i, name in enumerate(names)}
        if absent := [name for name in self.features if name not in positions]:
            raise ValueError(f"X lacks the columns {absent}, which the model was trained on.")
        dtypes, changed = frame.dtypes.tolist(), {}
        for j, name in enumerate(self.features):
            dtype, known = dtypes[positions[name]], self._dtypes.get(name)
            if known is None:
                if not is_numeric_dtype(dtype):
                    changed[j] = _numbers(name, frame.iloc[:, positions[name]])
            elif not _has_categories(dtype, known.categories):
                changed[j] = _recode(name, frame.iloc[:, positions[name]], known)
        if names != self.features:
            frame = frame.take([positions[name] for name in self.features], axis=1)
        if changed:
            frame = frame.copy(deep=False)
            for j, values in changed.items():
                frame.isetitem(j, values)
        return frame


def _has_categories(dtype: Any, known: pd.Index) -> bool:
    if not isinstance(dtype, pd.CategoricalDtype):
        return False
    return bool(dtype.categories.dtype == known.dtype and dtype.categories.equals(known))
