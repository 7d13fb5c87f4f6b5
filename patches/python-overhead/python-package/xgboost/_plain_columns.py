"""Short cuts for the columns of a pandas frame that are plain NumPy numbers or names."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

_NUMBERS = frozenset(map(np.dtype, ("f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8")))
# With more rows than this, a column's values take longer to copy than its Series does to make.
_MAX_ROWS = 10_000
# The offsets of names have 32 bits.
_MAX_BYTES = 2**31 - 1


def is_native_number(dtype: Any) -> bool:
    """Return whether the library reads this type as it is."""
    return isinstance(dtype, np.dtype) and dtype in _NUMBERS


@functools.cache
def dtype_name(dtype: np.dtype[Any]) -> str:
    """Return the name, which NumPy puts together anew on each request."""
    return dtype.name


def columns_at_once(data: Any, dtypes: Sequence[Any]) -> NDArray[Any] | None:
    """Return the columns of a short frame as the rows of one array, if all have the same type."""
    if len(data) > _MAX_ROWS or len(set(map(id, dtypes))) != 1 or not is_native_number(dtypes[0]):
        return None
    values: NDArray[Any] = data.to_numpy()
    return np.require(values.T, requirements=["C", "A"])


def _names_from_arrow(names: Any) -> tuple[NDArray[np.int32], bytes] | None:
    array = names.__arrow_array__().combine_chunks()
    if str(array.type) != "large_string" or array.null_count or len(array) == 0:
        return None
    _, positions, text = array.buffers()
    offsets = np.frombuffer(positions, np.int64)[array.offset :][: len(array) + 1]
    values = text[offsets[0] : offsets[-1]].to_pybytes()
    if b"\0" in values or len(values) > _MAX_BYTES:
        return None
    return (offsets - offsets[0]).astype(np.int32), values


def names_at_once(names: Any) -> tuple[NDArray[np.int32], bytes] | None:
    """Return the offsets and bytes of an Arrow array of strings, with no loop in Python.

    Names that are not all plain text are left to the caller, who converts or refuses them.
    """
    if getattr(names.dtype, "storage", None) == "pyarrow":
        return _names_from_arrow(names)
    try:
        joined = "\0".join(names.tolist()).encode()
    except (TypeError, UnicodeError):
        return None
    separators = np.flatnonzero(np.frombuffer(joined, np.uint8) == 0)
    if len(separators) != len(names) - 1 or len(joined) > _MAX_BYTES:
        return None
    offsets = np.zeros(len(names) + 1, np.int32)
    offsets[1:-1] = separators - np.arange(len(separators))
    offsets[-1] = len(joined) - len(separators)
    return offsets, joined.translate(None, b"\0")
