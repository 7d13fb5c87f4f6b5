"""The names of the laws, and which of them can suit some totals."""

from typing import Any

import numpy as np

from ..columns import Array, BadRows

#: The family of each law's parts.
FAMILIES = {
    "poisson": "counts",
    "negative_binomial": "counts",
    "count_mixture": "counts",
    "tweedie": "tweedie",
    "gamma": "gamma",
    "gamma_mixture": "gamma",
}
# Whole numbers are counts if most are no larger than this, so that rounding to them matters,
_SMALL_COUNT = 100
# or if their variance is at most this many times their mean. Prices in whole dollars are neither.
_COUNT_DISPERSION = 25
# So many positive counts do not share a divisor by chance.
_COUNTS_FOR_A_UNIT = 100


def checked_law(name: Any, total: Array) -> str:
    """Return the parameter `distribution`, unless it is unknown or cannot give these totals."""
    if not isinstance(name, str) or name not in ("auto", *FAMILIES):
        known = ", ".join(map(repr, ("auto", *FAMILIES)))
        raise ValueError(f"distribution is {name!r}, but must be one of {known}.")
    if FAMILIES.get(name) == "counts" and (broken := total != np.floor(total)).any():
        bad = BadRows(broken)
        raise ValueError(
            f"distribution={name!r} needs whole numbers, but the total is {total[bad.first]} {bad}."
        )
    if name == "gamma" and not total.all():
        raise ValueError(
            f"distribution='gamma' has no zeros, but the total is 0 {BadRows(total == 0)}. Use "
            "'gamma_mixture' or 'tweedie'."
        )
    return name


def unit_of(counts: Array) -> int:
    """Return the greatest number that divides all counts, as 6 does if they come in packs of 6."""
    if np.count_nonzero(counts) < _COUNTS_FOR_A_UNIT or counts.max() >= 2**53:
        return 1
    return int(np.gcd.reduce(counts.astype(np.int64)))


def suitable_laws(total: Array, mean: Array, power: float) -> tuple[str, ...]:
    """Return the laws that "auto" chooses among. The likelihoods of these can be compared."""
    if (total == np.floor(total)).all() and (
        power == 1
        or np.sum(total > _SMALL_COUNT) <= np.count_nonzero(total) / 2
        or np.sum((total - mean) ** 2) <= _COUNT_DISPERSION * mean.sum()
    ):
        return "poisson", "negative_binomial", "count_mixture"
    return "gamma" if total.all() else "tweedie", "gamma_mixture"
