"""The law of a sum of rows, as a mixture of a few parts.

A total of claims is usually a sum of ordinary ones, and now and then that plus a large one. No
single Gamma is like both. So each row's law is cut into slices, at a ladder of distances above its
mean, and the outcomes are divided into cases by the highest slice that any row reaches. For
independent rows, each case has a chance and three moments that can be had exactly. Within a case
nothing is both rare and large, so a shifted law of the rows' family with those moments is close.

The total's mean and variance are exact, and so is the chance that all rows are extra zeros.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..columns import Array
from .counts import Counts
from .gamma import Gamma
from .mixture import BLOCK, Mixture, Part
from .moments import moved
from .tweedie import Tweedie

_CUTS = 7
_TINY = 1e-300
# A slice is a difference of two tails. With less than this share of them, it is only rounding.
_THINNEST = 1e-12


def summed(mixture: Mixture, group: NDArray[np.intp], n_groups: int, covariance: Array) -> Mixture:
    """Return the law of each group's sum. Dependence adds `covariance` to its variance."""
    (weight, _, law), *others = mixture.parts
    if isinstance(law, Tweedie) or not (others or law.spread.any()):
        # Tweedie and Poisson laws pool their claims. Those of the pool are taken for Gamma ones.
        mean, variance = (np.bincount(group, each, n_groups) for each in mixture.moments())
        is_live = mean > 0
        mean, variance = np.where(is_live, [mean, variance + covariance], 1.0)
        if isinstance(law, Tweedie):
            claims = np.where(is_live, np.bincount(group, weight * law.claims(), n_groups), 2)
            law = Tweedie(mean, variance / mean**2, 1 / (claims * variance / mean**2 - 1))
        else:
            law = law.matching(mean, variance)
        weight = is_live.astype(np.float64)
        return Mixture(1 - weight, (Part(weight, np.zeros(n_groups), law),))

    zero, weights, cases = _cases(mixture, group, n_groups)
    # Counts have zeros of their own, so that a case can hold nothing else.
    is_nothing = cases[:, 0] <= 0
    zero += np.sum(weights, axis=0, where=is_nothing)
    weights[is_nothing] = 0
    # Dependence acts as a factor on the whole sum, so it widens each case by its squared mean.
    squares = cases[:, 0] ** 2
    cases[:, 1] += squares * (covariance / np.maximum(np.sum(weights * squares, axis=0), _TINY))
    # The first case is not shifted, so that small totals stay possible.
    parts = [_matched(type(law), weights[i], cases[i], shifted=i > 0) for i in range(len(cases))]

    # A row that is alone in its group keeps its own law.
    alone = np.flatnonzero(np.bincount(group, minlength=n_groups)[group] == 1)
    zero[group[alone]] = mixture.zero[alone]
    for part in parts:
        part.weight[group[alone]] = 0
    for part, own in zip(parts, mixture.take(alone).parts, strict=False):
        for target, values in zip((*part[:2], *part.law), (*own[:2], *own.law), strict=True):
            target[group[alone]] = values
    return Mixture(zero, tuple(part for part in parts if part.weight.any()) or (parts[0],))


def _ladder(mixture: Mixture, group: NDArray[np.intp], n_groups: int) -> Array:
    """Return the distances of each group's cuts, from its ordinary spread to its far tail."""
    mean, variance = mixture.moments()
    third = -mixture.zero * mean**3
    for weight, shift, law in mixture.parts:
        assert not isinstance(law, Tweedie)
        gap = shift + law.mean - mean
        third += weight * (law.third_moment() + gap * (3 * law.variance() + gap**2))
    # A rare, large value does not raise the smaller of a row's variance and its squared mean.
    ordinary, second, skew = (
        np.bincount(group, each, n_groups) + _TINY
        for each in (np.minimum(variance, mean**2), variance, third)
    )
    # The third moment over the second is about the size of the rare values that dominate both.
    highest = np.maximum(3 * np.sqrt(second), 1.5 * skew / second)
    ladder: Array = np.geomspace(np.sqrt(ordinary) / 8, highest, _CUTS)
    return ladder


def _slices(mixture: Mixture, distances: Array) -> Iterator[tuple[Array, Array]]:
    """Yield the chance of each slice of the rows' parts, with its mean and two central moments."""
    mean = mixture.moments()[0]

    def tail(x: Array) -> Array:
        result = np.zeros((4, len(x)))
        for weight, shift, law in mixture.parts:
            assert not isinstance(law, Tweedie)
            result += weight * moved(law.tail_moments(x - shift), shift + law.mean - mean)
        return result

    above = tail(np.full(len(mean), -1.0))
    for distance in (*distances, None):
        beyond = 0 * above if distance is None else tail(mean + distance)
        within = np.where(above[0] - beyond[0] > _THINNEST * above[0] + _TINY, above - beyond, 0)
        given = within / np.maximum(within[0], _TINY)
        yield within[0], np.array([mean + given[1], *moved(given, -given[1])[2:]])
        above = beyond


def _change(old: Array, new: Array, share: Array) -> Array:
    """Return how the mean and two central moments change if `share` of `old` becomes `new`."""
    gap, rest = new - old, 1 - share
    gap[2] += rest * gap[0] * (3 * gap[1] + (rest - share) * gap[0] ** 2)
    gap[1] += rest * gap[0] ** 2
    return share * gap


def _newcomer(old: Array, change: Array, share: Array) -> Array:
    """Return the moments that made such a change, which inverts :func:`_change`."""
    gap, rest = change / np.maximum(share, _TINY), 1 - share
    gap[1] -= rest * gap[0] ** 2
    gap[2] -= rest * gap[0] * (3 * gap[1] + (rest - share) * gap[0] ** 2)
    result: Array = old + gap
    return result


def _cases(mixture: Mixture, group: NDArray[np.intp], n_groups: int) -> tuple[Array, Array, Array]:
    """Return each group's chance that no row is in any slice, and its cases' chances and moments.

    Allow the slices one at a time. Each changes the moments that a row has given that it is in an
    allowed one, and those changes add up over independent rows. So do the logarithms of the chances
    that a row stays out of the new slice.
    """
    ladder, sums = _ladder(mixture, group, n_groups), np.zeros((_CUTS + 1, 4, n_groups))
    for start in range(0, len(group), BLOCK):
        block, owner = mixture.take(slice(start, start + BLOCK)), group[start : start + BLOCK]
        allowed, moments = block.zero, np.zeros((3, len(owner)))
        for lines, (chance, own) in zip(sums, _slices(block, ladder[:, owner]), strict=True):
            before, allowed = allowed, allowed + chance
            share = chance / np.maximum(allowed, _TINY)
            with np.errstate(divide="ignore"):
                log_stays = np.where(
                    share < 0.5, np.log1p(-share), np.log(before / (allowed + _TINY))
                )
            change = _change(moments, own, share)
            moments += change
            for line, values in zip(lines, (log_stays, *change), strict=True):
                np.add.at(line, owner, values)

    log_stays, changes = sums[:, 0], sums[:, 1:]
    shares, earlier = -np.expm1(log_stays), np.cumsum([0 * changes[0], *changes[:-1]], axis=0)
    cases = np.array(list(map(_newcomer, earlier, changes, shares)))
    # A case needs some row in its own slice, and none in a later one.
    none = np.exp(np.cumsum([np.zeros(n_groups), *log_stays[::-1]], axis=0)[::-1])
    return none[0], none[1:] * shares, cases


def _matched(family: type[Counts | Gamma], weight: Array, moments: Array, shifted: bool) -> Part:
    """Return a part with this mean and variance, and if a shift can give it, this skewness."""
    is_live = weight > _TINY
    mean, variance, third = np.where(is_live, moments, 1)
    variance, shift = np.maximum(variance, (1e-8 * mean) ** 2), np.zeros(len(mean))
    if shifted:
        # Unshifted, a law of the family with this variance and third moment has the mean `own`.
        skew = np.maximum(third, 0) / variance + (family is Counts)
        own = np.maximum(2 * variance / np.maximum(skew, variance / mean), 1e-8 * mean)
        shift = np.floor(mean - np.maximum(own - 0.25, own / 2)) if family is Counts else mean - own
        shift = np.where(own < (1 - 1e-6) * mean, shift, 0)
    return Part(weight * is_live, shift, family.matching(mean - shift, variance))
