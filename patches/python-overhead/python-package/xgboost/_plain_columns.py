"""Short cuts for the columns of a pandas frame that are plain NumPy numbers."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

_NUMBERS = frozenset(map(np.dtype, ("f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8")))
# With more rows than this, a column's values take longer to copy than its Series does to make.
_MAX_ROWS = 10_000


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
