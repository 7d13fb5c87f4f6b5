"""Reads the tables that users hold. No other module asks what kind of table it was given.

A column comes out in one of two forms: a NumPy array of numbers, with NaN for blanks, or `Coded`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
import pyarrow as pa
from narwhals.exceptions import DuplicateError
from numpy.typing import NDArray
from pandas.api.types import infer_dtype
from scipy import sparse
from sklearn.utils import check_array

from .bad_rows import BadRows

#: Numbers in a two-dimensional NumPy array, or in a CSR matrix.
Matrix: TypeAlias = Any

_NUMBER_KINDS = "biuf"
_NUMBERS = {"boolean", "decimal", "empty", "floating", "integer", "mixed-integer-float"}
_LABELLED = {nw.String, nw.Categorical, nw.Enum}
# Up to here, a pandas frame of one type is quicker to copy whole than to take apart.
_MAX_ROWS_AT_ONCE = 10_000


class Coded(NamedTuple):
    """A column that is not plain numbers, as positions in a list of its values."""

    #: -1 for a blank.
    codes: NDArray[Any]
    #: Some may occur in no row.
    values: list[Any]
    #: Whether its type declares categories, it holds only text, or neither.
    kind: Literal["categories", "text", "objects"]
    #: Its type, for messages.
    dtype: Any

    def rows_where(self, chosen: Sequence[bool] | NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Return a mask of the rows whose value is chosen."""
        mask: NDArray[np.bool_] = np.array([*chosen, False])[self.codes]
        return mask


Column: TypeAlias = NDArray[Any] | Coded


def _from_objects(objects: NDArray[Any], dtype: Any) -> Coded:
    content = infer_dtype(objects)
    if content.startswith("mixed"):  # Lists and dictionaries cannot be hashed.
        present = pd.notna(objects)
        codes, values = np.where(present, present.cumsum() - 1, -1), objects[present]
    else:
        codes, values = pd.factorize(objects)
    is_text = content != "empty" and infer_dtype(values) == "string"
    return Coded(codes, values.tolist(), "text" if is_text else "objects", dtype)


def _from_numpy(array: NDArray[Any], dtype: Any = None) -> Column:
    if array.dtype.kind in _NUMBER_KINDS:
        return array
    # NumPy itself would turn some dates into integers.
    objects = pd.Series(array).to_numpy(object) if array.dtype.kind in "mM" else array
    return _from_objects(objects.astype(object, copy=False), dtype or array.dtype)


def _from_narwhals(series: nw.Series[Any]) -> Column:
    dtype = series.dtype
    if dtype.is_float() or dtype.is_integer() or isinstance(dtype, nw.Boolean):
        return _from_numpy(series.to_numpy())
    if type(dtype) not in _LABELLED:
        return _from_objects(np.fromiter(series.to_list(), object, len(series)), dtype)
    array = series.to_arrow()
    coded = array if isinstance(array, pa.DictionaryArray) else array.dictionary_encode()
    codes = coded.indices.cast(pa.int32()).fill_null(-1) if coded.null_count else coded.indices
    kind: Any = "text" if isinstance(dtype, nw.String) else "categories"
    return Coded(codes.to_numpy(), coded.dictionary.to_pylist(), kind, dtype)


def _from_pandas(series: pd.Series) -> Column:
    """Read pandas' own types, whose codes and categories narwhals does not give."""
    dtype = series.dtype
    if isinstance(dtype, np.dtype):
        return _from_numpy(series.values)
    if isinstance(dtype, pd.CategoricalDtype):
        return Coded(series.array.codes, dtype.categories.tolist(), "categories", dtype)
    if isinstance(dtype, pd.StringDtype):
        codes, values = series.array.factorize()
        return Coded(codes, values.tolist(), "text", dtype)
    if isinstance(dtype, pd.ArrowDtype):
        return _from_narwhals(nw.from_native(pa.chunked_array(pa.array(series)), series_only=True))
    return _from_numpy(series.to_numpy(), dtype)


def read_series(values: Any) -> Column:
    """Read one column that is given apart from any table."""
    values = pa.chunked_array(values) if isinstance(values, pa.Array) else values
    series = nw.from_native(values, series_only=True, pass_through=True)
    if isinstance(series, nw.Series) and not series.implementation.is_pandas():
        return _from_narwhals(series)
    return _from_pandas(pd.Series(values))


@dataclass
class Table:
    """A user's table, whose columns are read when they are first asked for.

    Attributes
    ----------
    shape : tuple of int
        The number of rows and of columns.
    names : list of str or None
        The labels of a frame, as text.
    matrix : Matrix or None
        All of it, if it is numbers of one type.
    index : Index or None
        The index of a pandas frame.
    """

    shape: tuple[int, int]
    _read: Callable[[int], Column]
    names: list[str] | None = None
    matrix: Matrix | None = None
    index: pd.Index | None = None
    _columns: dict[int, Column] = field(default_factory=dict)

    def column(self, position: int) -> Column:
        """Return the column at a position."""
        if position not in self._columns:
            self._columns[position] = self._read(position)
        return self._columns[position]


def _names(labels: Any) -> list[str]:
    names = list(map(str, labels))
    if len(set(names)) < len(names):
        raise ValueError(f"X has more than one column named {max(names, key=names.count)!r}.")
    return names


def _pandas_table(frame: pd.DataFrame) -> Table:
    names = _names(frame.columns.tolist())
    dtypes = frame.dtypes.tolist() if len(frame) <= _MAX_ROWS_AT_ONCE else []
    is_plain = dtypes and isinstance(dtypes[0], np.dtype) and dtypes[0].kind in _NUMBER_KINDS
    if is_plain and len(set(map(id, dtypes))) == 1:
        matrix = frame.to_numpy()
        return Table(frame.shape, lambda i: matrix[:, i], names, matrix, frame.index)
    columns = [series for _, series in frame.items()]
    return Table(frame.shape, lambda i: _from_pandas(columns[i]), names, index=frame.index)


def _as_frame(X: Any) -> nw.DataFrame[Any] | None:
    try:
        frame = nw.from_native(X, allow_series=True, pass_through=True)
    except DuplicateError:
        _names(X.column_names if isinstance(X, pa.Table) else X.columns)
        raise
    if frame is X and hasattr(X, "__arrow_c_stream__"):  # Record batches, for example.
        frame = nw.from_arrow(X, backend="pyarrow")
    frame = frame.collect() if isinstance(frame, nw.LazyFrame) else frame
    return frame if isinstance(frame, nw.DataFrame) else None


def _as_matrix(X: Any) -> Any:
    if isinstance(X, list | tuple):
        rows = np.ma.asarray(X)
        # Beside text, NumPy would turn numbers into text too.
        X = np.array(X, dtype=object) if rows.dtype.kind == "U" else rows
    if np.ma.isMaskedArray(X):
        values = X.data if X.dtype.kind in _NUMBER_KINDS else X.data.astype(object)
        X = np.where(X.mask, np.nan, values) if X.mask.any() else X.data
    X = check_array(X, accept_sparse="csr", dtype=None, ensure_all_finite=False, input_name="X")
    if sparse.issparse(X) and not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    return X


def read_table(X: Any) -> Table:
    """Read a frame of any library that narwhals knows, an array, a sparse matrix or a list."""
    if nw.dependencies.is_pandas_dataframe(X):  # Wrapping it would add a sixth to a single quote.
        return _pandas_table(X)
    if not (type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype.kind == "f"):
        if (frame := _as_frame(X)) is None:
            X = _as_matrix(X)
        elif frame.implementation.is_pandas_like():
            return _pandas_table(frame.to_pandas())
        else:
            names = frame.columns
            return Table(frame.shape, lambda i: _from_narwhals(frame.get_column(names[i])), names)
    if sparse.issparse(X):
        return Table(X.shape, lambda i: X[:, [i]].toarray()[:, 0], matrix=X)
    matrix = X if X.dtype.kind in _NUMBER_KINDS else None
    return Table(X.shape, lambda i: _from_numpy(X[:, i]), matrix=matrix)


def as_coded(column: Column) -> Coded:
    """Return any column as its values and their positions."""
    if isinstance(column, Coded):
        return column
    codes, values = pd.factorize(column)
    return Coded(codes, values.tolist(), "objects", column.dtype)


def _wrong_type(name: str, column: Coded, rows: NDArray[np.bool_]) -> TypeError:
    bad = BadRows(rows)
    value = column.values[column.codes[bad.first]]
    rule = "The argument must be all strings or all numbers, as in training."
    if isinstance(value, str | int | float):
        return TypeError(f"Column {name!r} has {value!r} {bad}. {rule}")
    return TypeError(
        f"Column {name!r} is of type {column.dtype}, and has {value!r} {bad}. {rule} "
        "Turn a date into numbers, such as its month or the days since some other."
    )


def holds_labels(name: str, column: Column) -> bool:
    """Return whether a column is text or categories. Among mostly text, anything else is named."""
    if not isinstance(column, Coded) or column.kind != "objects":
        return isinstance(column, Coded)
    others = column.rows_where([not isinstance(value, str) for value in column.values])
    if 2 * np.count_nonzero(others) < np.count_nonzero(column.codes >= 0):
        raise _wrong_type(name, column, others)
    return False


def as_numbers(name: str, column: Column) -> NDArray[Any]:
    """Return a column that has to hold numbers, with NaN for its blanks."""
    if not isinstance(column, Coded):
        return column
    values = column.values
    if infer_dtype(values) not in _NUMBERS:
        odd = [infer_dtype([value]) not in _NUMBERS for value in values]
        if (rows := column.rows_where(odd)).any():
            raise _wrong_type(name, column, rows)
        values = [None if is_odd else value for value, is_odd in zip(values, odd, strict=True)]
    numbers: NDArray[Any] = np.array([*values, np.nan], float)[column.codes]
    return numbers


def as_series(column: Column) -> pd.Series:
    """Return a column for pandas. Categories keep their order."""
    if not isinstance(column, Coded):
        return pd.Series(column)
    values = np.fromiter([*column.values, np.nan], object)
    series = pd.Series(values[column.codes], dtype=object)
    if column.kind != "categories":
        return series
    return series.astype(pd.CategoricalDtype(pd.Index(column.values).dropna().unique()))
