"""Keeps a feature's values apart in single precision, which is all that a booster has.

A float32 holds about seven digits. Hours written as 2026031418, or the seconds of one day since
1970, differ only in later ones. Counted from an origin in their midst, they stay distinct.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .bad_rows import BadRows

_LARGEST = float(np.finfo(np.float32).max)
#: Up to here, single precision has every whole number.
LARGEST_EXACT = 2**24
_READ_AS_IS = frozenset(map(np.dtype, ["f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"]))

# A column is judged by this many rows. Where only a longer look would find values that merge,
# there are far more distinct ones than the trees have bins.
_ROWS = 1024
_SPREAD_OUT = np.arange(_ROWS) * (np.sqrt(5) - 1) / 2 % 1  # These follow no period of the rows.
# Some values of any continuous feature merge by chance.
_TOLERATED_SHARE = 0.05
# Smaller differences are the rounding of earlier steps, in double or in single precision.
_NOISE_OF_VALUE, _NOISE_OF_RANGE = 1e-12, 1e-6


def _from_origin(values: NDArray[Any], origin: float) -> NDArray[Any]:
    """Subtract an origin. A long double holds 64-bit integers exactly."""
    return values.astype(np.longdouble) - np.longdouble(origin) if origin else values


def is_finite(numbers: Any) -> bool:
    """Return whether single precision has no infinity for any of an array or a sparse matrix."""
    values = numbers if isinstance(numbers, np.ndarray) else numbers.data
    if values.dtype.kind != "f":
        return True
    if values.dtype.itemsize <= 4:
        return not np.isinf(values).any()
    if values.size <= _ROWS:  # One reduction is quicker to start, and two need no copy.
        return bool(np.fmax.reduce(np.abs(values), None, initial=0) <= _LARGEST)
    lowest, highest = (end.reduce(values, None, initial=0) for end in (np.fmin, np.fmax))
    return bool(lowest >= -_LARGEST and highest <= _LARGEST)


def checked_numbers(name: str, values: NDArray[Any], origin: float) -> NDArray[Any]:
    """Return a finite column, counted from its origin, in a type that a booster reads as it is."""
    if not is_finite(values):
        bad = BadRows(np.abs(values) > np.float64(_LARGEST))
        raise ValueError(
            f"Column {name!r} has {values[bad.first]} {bad}. A feature must be finite in single "
            "precision (float32), or NaN for a blank."
        )
    if origin and values.dtype == np.float32 and not np.isnan(values).all():
        bad = BadRows(~np.isnan(values))
        raise ValueError(
            f"Column {name!r} has {values[bad.first]} {bad} in single precision (float32), which "
            "has lost digits that the model uses. Pass it as in training."
        )
    values = _from_origin(values, origin)
    return np.ascontiguousarray(values, None if values.dtype in _READ_AS_IS else np.float32)


def _distinct(values: NDArray[Any]) -> NDArray[Any]:
    ordered = np.sort(values[np.abs(values) <= _LARGEST])
    distinct: NDArray[Any] = np.append(ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]])
    return distinct


def _lost(distinct: NDArray[Any], origin: float) -> NDArray[Any]:
    """Return those of the sorted values that merge with the one before."""
    single = _from_origin(distinct, origin).astype(np.float32)
    if not (merged := single[1:] == single[:-1]).any():
        return distinct[:0]
    gap, spread = np.diff(distinct), float(distinct[-1]) - float(distinct[0])
    noise = np.maximum(_NOISE_OF_VALUE * np.abs(distinct[1:]), _NOISE_OF_RANGE * spread)
    lost: NDArray[Any] = distinct[1:][merged & ((gap >= 1) | (gap > noise))]
    return lost


def checked_origin(name: str, values: NDArray[Any], rows: Any, origin: float | None) -> float:
    """Return an origin that keeps these rows' values apart: the one given, or else 0 if it can."""
    if np.can_cast(values.dtype, np.float32):
        return origin or 0
    used = values[rows]
    sample = _distinct(used[(_SPREAD_OUT * len(used)).astype(int)] if len(used) > _ROWS else used)
    if len(_lost(sample, origin or 0)) <= _TOLERATED_SHARE * len(sample):
        return origin or 0
    if origin is None:
        middle = sample[len(sample) // 2]
        return checked_origin(name, values, rows, int(middle) if middle % 1 == 0 else float(middle))
    bad = BadRows(np.isin(values, _lost(_distinct(used), origin)))
    raise ValueError(
        f"Column {name!r} has {values[bad.first]} {bad}, which single precision (float32) cannot "
        "tell from the value below it. Split the column, or replace it by its ranks."
    )
