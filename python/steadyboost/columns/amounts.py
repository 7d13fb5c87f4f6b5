"""Checks totals, exposures and weights, and turns them into weighted rates."""

from numbers import Number
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .bad_rows import BadRows

Array = NDArray[np.float64]


def _parsed(objects: NDArray[Any]) -> Any:
    """Return NaN for all but numbers and their text. Alone, pandas would count a date's ticks."""
    readable = [isinstance(value, Number | np.bool_ | str) for value in objects]
    return pd.to_numeric(np.where(readable, objects, np.nan), errors="coerce")


def as_amounts(values: Any, what: str, n_rows: int | None = None) -> Array:
    """Return finite numbers of at least 0, or name the rows that are not."""
    array = np.asarray(values)
    array = array[:, 0] if array.ndim == 2 and array.shape[1] == 1 else array
    if array.ndim != 1 or n_rows not in (None, len(array)):
        raise ValueError(f"{what} has the shape {array.shape}, but needs one value for each row.")
    if not len(array):
        return np.empty(0)
    if np.ma.isMaskedArray(values) and values.mask.any():
        raise ValueError(f"{what} is missing (masked) {BadRows(values.mask.ravel())}.")
    if array.dtype.kind not in "biufO":
        raise ValueError(
            f"{what} must be real numbers, but its type is {array.dtype}: it is {array[0]} "
            f"{BadRows(np.ones(len(array), bool))}."
        )
    amounts: Array = np.asarray(_parsed(array) if array.dtype == object else array, np.float64)
    if not (amounts.min() >= 0 and amounts.max() < np.inf):
        bad = BadRows(~((amounts >= 0) & (amounts < np.inf)))
        value = "missing (NaN)" if pd.isna(array)[bad.first] else array[bad.first]
        raise ValueError(f"{what} is {value} {bad}. It must be a finite number, at least 0.")
    return amounts


def total_name(y: Any) -> str:
    """Name the totals for a message, by their column if they have one."""
    name = getattr(y, "name", None)
    return f"The total {name!r}" if name else "The total y"


class Rates(NamedTuple):
    """The rows that have any weight."""

    #: A mask over all rows, or a slice of them all.
    rows: NDArray[np.bool_] | slice
    rate: Array
    #: The exposure, times any sample weight.
    weight: Array


def as_rates(
    y: Any,
    exposure: Array,
    sample_weight: Any = None,
    *,
    power: float | None = None,
    exposure_name: str = "exposure",
) -> Rates:
    """Divide totals by checked exposures. Rows with neither, or with no weight, are left out."""
    name = total_name(y)
    total, weight = as_amounts(y, name, len(exposure)), exposure
    counts: Any = True
    if sample_weight is not None:
        sample_weight = as_amounts(sample_weight, "sample_weight", len(exposure))
        weight, counts = exposure * sample_weight, sample_weight > 0
    rows: NDArray[np.bool_] | slice = slice(None)
    if power == 2 and (zero := (total == 0) & (weight > 0)).any():
        bad = BadRows(zero)
        raise ValueError(
            f"{name} is 0 at row {bad.first}, which power 2 cannot have {bad.in_all}. "
            "Use a power below 2."
        )
    if not weight.any():
        raise ValueError("There are no rows, or the exposure or sample weight is zero in all.")
    if not weight.all():
        if (unexposed := (exposure == 0) & (total > 0) & counts).any():
            bad = BadRows(unexposed)
            raise ValueError(
                f"{name} is {total[bad.first]} at row {bad.first}, where {exposure_name!r} is 0 "
                f"{bad.in_all}."
            )
        rows = weight > 0
    return Rates(rows, total[rows] / exposure[rows], weight[rows])
