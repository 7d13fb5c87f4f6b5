"""The law of a sum of rows, as a mixture with as many parts as theirs.

A total of claims is usually a sum of ordinary ones, and now and then that plus a large one. No
single Gamma is like both. So the outcomes are divided by the furthest-reaching part that any row
falls in. Each such case has a chance, and given the case the total has three moments, all of which
are exact for independent rows. A shifted law of the rows' family is then matched to those moments.

The total's mean, its variance and its chance of no part at all are therefore exact. A group of one
row keeps its law, and a large group tends to a normal one.
"""

import numpy as np
from numpy.typing import NDArray

from ..columns import Array
from .counts import Counts
from .gamma import Gamma
from .mixture import Mixture, Part
from .tweedie import Tweedie

_TINY = 1e-300


def _change(old: Array, new: Array, share: Array) -> Array:
    """Return how the mean and two central moments change if `share` of `old` becomes `new`."""
    gap, rest = new - old, 1 - share
    gap[2] += rest * gap[0] * (3 * gap[1] + (rest - share) * gap[0] ** 2)
    gap[1] += rest * gap[0] ** 2
    return share * gap


def _newcomer(old: Array, change: Array, share: Array) -> Array:
    """Return the moments that made such a change, which inverts :func:`_change`."""
    gap, rest = change / share, 1 - share
    gap[1] -= rest * gap[0] ** 2
    gap[2] -= rest * gap[0] * (3 * gap[1] + (rest - share) * gap[0] ** 2)
    return old + gap


def _matched(family: type[Counts | Gamma], weight: Array, moments: Array, shifted: bool) -> Part:
    """Return a part with this mean and variance, and if a shift can give it, this skewness."""
    mean, variance, third = np.where((weight > _TINY) & (moments[0] > 0), moments, 1)
    variance, shift = np.maximum(variance, (1e-8 * mean) ** 2), np.zeros(len(mean))
    if shifted:
        # These are the means at which a Gamma and a negative binomial have such moments.
        floor = variance if family is Counts else 0
        rows = third > floor
        own = 2 * variance[rows] * (variance[rows] / (third + floor)[rows])
        shift[rows] = np.where(own < (1 - 1e-6) * mean[rows], mean[rows] - own, 0)
        shift = np.floor(shift) if family is Counts else shift
    return Part(weight, shift, family.matching(mean - shift, variance))


def summed(mixture: Mixture, group: NDArray[np.intp], n_groups: int, covariance: Array) -> Mixture:
    """Return the law of each group's sum. Dependence adds `covariance` to its variance."""

    def total(values: Array) -> Array:
        return np.bincount(group, values, n_groups).astype(np.float64)

    weight, _, law = mixture.parts[0]
    if isinstance(law, Tweedie):
        variance = total(weight * law.variance()) + covariance
        return _tweedie_sum(total(weight * law.claims()), total(weight * law.mean), variance)

    # These describe each row, and each sum, given that it falls in none of the parts to come.
    reached, moments, sum_moments = mixture.zero, np.zeros((3, len(group))), np.zeros((3, n_groups))
    log_stays, cases = [], []
    for weight, shift, law in mixture.parts:
        assert not isinstance(law, Tweedie)
        before, reached = reached, reached + weight
        share = weight / np.maximum(reached, _TINY)
        with np.errstate(divide="ignore"):
            stays = np.where(share < 0.5, np.log1p(-share), np.log(before / (reached + _TINY)))
        own = np.array([shift + law.mean, law.variance(), law.third_moment()])
        change = _change(moments, own, share)
        sum_change = np.array([total(each) for each in change])
        log_stays.append(total(stays))
        cases.append(_newcomer(sum_moments, sum_change, _TINY - np.expm1(log_stays[-1])))
        moments += change
        sum_moments += sum_change

    # A case needs some row in its own part, and none in a later one.
    log_none = np.cumsum([np.zeros(n_groups), *log_stays[::-1]], axis=0)[::-1]
    weights = np.exp(log_none[1:]) * -np.expm1(log_stays)
    # Dependence acts as a factor on the whole sum, so it widens each case by its squared mean.
    means = np.array(cases)[:, 0]
    widening = covariance / np.maximum(np.sum(weights * means**2, axis=0), _TINY)
    parts = []
    for i, (weight, case) in enumerate(zip(weights, cases, strict=True)):
        case[1] += widening * case[0] ** 2
        # The first case is not shifted, so that no small total is impossible.
        parts.append(_matched(type(law), weight, case, shifted=i > 0))
    return Mixture(np.exp(log_none[0]), tuple(parts))


def _tweedie_sum(claims: Array, mean: Array, variance: Array) -> Mixture:
    """Pool the rows' claims, and take their sizes for Gamma ones."""
    is_empty = mean == 0
    claims, mean = np.where(is_empty, 2, claims), np.where(is_empty, 1, mean)
    spread = np.where(is_empty, 1, variance / mean**2)
    law = Tweedie(mean, spread, 1 / (spread * claims - 1))
    return Mixture(1.0 * is_empty, (Part(1.0 - is_empty, np.zeros(len(mean)), law),))
