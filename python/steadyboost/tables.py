"""Reads the tables that users hold, a column at a time, into arrays of numbers."""

import numbers
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import infer_dtype, is_numeric_dtype
from scipy import sparse
from sklearn.utils import check_array
from xgboost._plain_columns import columns_at_once, is_native_number

_NUMBERS = {"boolean", "decimal", "empty", "floating", "integer", "mixed-integer-float"}


def is_frame(table: Any) -> bool:
    """Return whether it is a pandas or Polars frame."""
    is_polars = type(table).__module__ == "polars.dataframe.frame"
    return is_polars or isinstance(table, pd.DataFrame)


def as_table(X: Any) -> Any:
    """Return a frame as it is, and anything else as a dense or CSR matrix."""
    if is_frame(X) or (type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype.kind == "f"):
        return X
    if isinstance(X, list) and np.asarray(X).dtype.kind == "U":
        X = np.array(X, dtype=object)  # NumPy would turn its numbers into text too.
    return check_array(X, accept_sparse="csr", dtype=None, ensure_all_finite=False, input_name="X")


def column_names(table: Any) -> list[str]:
    """Return the labels of a frame as text, or the positions of a matrix."""
    labels = table.columns if is_frame(table) else range(table.shape[1])
    names = list(map(str, labels.tolist() if isinstance(labels, pd.Index) else labels))
    if len(set(names)) < len(names):
        raise ValueError(f"X has more than one column named {max(names, key=names.count)!r}.")
    return names


class _Coded(NamedTuple):
    """A Polars enumeration, which takes longer to convert to pandas than to predict on."""

    codes: NDArray[Any]
    labels: list[str]
    dtype: None = None


def _from_polars(column: Any) -> Any:
    if column.dtype.is_numeric():
        return column.to_numpy()
    if type(column.dtype).__name__ != "Enum":
        return column.to_pandas()
    codes = column.to_physical()
    codes = codes.cast(int).fill_null(-1) if codes.has_nulls() else codes
    return _Coded(codes.to_numpy(), column.dtype.categories.to_list())


def as_series(column: Any) -> pd.Series:
    """Convert a column from `read_columns`."""
    is_coded = isinstance(column, _Coded)
    return pd.Series(pd.Categorical.from_codes(*column[:2]) if is_coded else column)


def read_columns(table: Any) -> list[Any]:
    """Return each column, in a form that the functions of this module take."""
    if isinstance(table, pd.DataFrame):
        at_once = columns_at_once(table, table.dtypes.tolist())
        return [column for _, column in table.items()] if at_once is None else list(at_once)
    if is_frame(table):
        return list(map(_from_polars, table.get_columns()))
    return list((table.toarray() if sparse.issparse(table) else table).T)


def as_numbers(name: str, column: Any) -> NDArray[Any]:
    """Return a numerical column, with NaN where it is missing."""
    if is_native_number(column.dtype):
        return np.ascontiguousarray(column.values if isinstance(column, pd.Series) else column)
    column = as_series(column)
    if is_numeric_dtype(column.dtype) and column.dtype.kind != "c":
        return np.asarray(column.to_numpy(float, na_value=np.nan))
    problem = f"is of type {column.dtype}"
    if column.dtype.kind in "OU":
        values = column.to_numpy(object, na_value=np.nan)
        if infer_dtype(values[pd.notna(values)]) in _NUMBERS:
            return np.asarray(values, dtype=float)
        row = next(i for i, v in enumerate(values) if not isinstance(v, numbers.Real | np.bool_))
        problem = f"has {values[row]!r} at row {row}"
    raise TypeError(
        f"Column {name!r} {problem}. The argument must be all strings or all numbers, "
        "as in training."
    )


def _factorize(column: Any) -> tuple[NDArray[Any], list[Any]]:
    if isinstance(column, _Coded):
        return column.codes, column.labels
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.array.codes, column.dtype.categories.tolist()
    codes, labels = as_series(column).factorize()
    return codes, labels.tolist()


def category_labels(column: Any) -> list[Any]:
    """Return the labels of a categorical or text column, as whole numbers or text, or else none."""
    if isinstance(column, _Coded) or isinstance(column.dtype, pd.CategoricalDtype):
        labels = _factorize(column)[1]
        whole = all(type(label) in (int, float) and label % 1 == 0 for label in labels)
        return list(map(int if whole else str, labels))
    is_text = not is_native_number(column.dtype) and infer_dtype(column) == "string"
    return sorted(map(str, _factorize(column)[1])) if is_text else []


def as_codes(name: str, column: Any, known: dict[Any, int]) -> NDArray[Any]:
    """Match categories by their labels. One that is missing or not `known` is NaN."""
    codes, labels = _factorize(column)
    example = next(iter(known))
    by_number = isinstance(example, int)
    places = [known.get(label if by_number else str(label), np.nan) for label in labels]
    if places == list(range(len(places))) and codes.min(initial=0) >= 0:
        return np.ascontiguousarray(codes)
    table = np.array([*places, np.nan], np.float32)
    if labels and np.isnan(table).all() and (infer_dtype(labels) in _NUMBERS) != by_number:
        raise TypeError(
            f"Column {name!r} has categories like {labels[0]!r}, but in training they were like "
            f"{example!r}. Convert it to the same type."
        )
    return table.take(codes)
