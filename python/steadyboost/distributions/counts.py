"""One family of laws on the whole numbers, from narrower than a Poisson to wider.

| spread | The law is                                   |
|--------|----------------------------------------------|
| > 0    | Negative binomial, of size 1 / spread        |
| 0      | Poisson                                      |
| < 0    | Binomial, of -1 / spread trials              |

A binomial of 7.2 trials has 8 one time in five, and otherwise 7. So it can have any mean up to its
number of trials, and there it is as narrow as a law on the whole numbers can be.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import special, stats

from ..columns import Array
from .gamma import log_gamma_kernel
from .moments import moved, tail_moments

# A law whose variance is within this share of its mean is a Poisson. The others' formulas would
# lose more than that to rounding.
_POISSON_WITHIN = 1e-8
_SMALL_ODDS = 1e-4
# Beyond this size, a difference of log Gammas loses digits that the slower log Beta keeps.
_LARGE_SIZE = 1e6
_ALMOST_CERTAIN = 1 - 1e-12


def _log_ways(size: Array, k: Array) -> Array:
    """Return the logarithm of the binomial coefficient C(size + k - 1, k)."""
    ways: Array = special.gammaln(size + k) - special.gammaln(size) - special.gammaln(k + 1)
    if (large := size > _LARGE_SIZE).any():
        ways[large] = -special.betaln(size[large], k[large] + 1) - np.log((size + k)[large])
    return ways


class _Poisson(NamedTuple):
    mean: Array
    spread: Array

    def tail(self, k: Array, upper: bool) -> Any:
        return (stats.poisson.sf if upper else stats.poisson.cdf)(k, self.mean)

    def log_mass(self, k: Array) -> Any:
        return log_gamma_kernel(k + 1, self.mean) - np.log(self.mean)

    def slopes(self, k: Array) -> Any:
        return k - self.mean, ((k - self.mean) ** 2 - k) / 2

    def draw(self, rng: np.random.Generator) -> Any:
        return rng.poisson(self.mean)


class _NegativeBinomial(NamedTuple):
    mean: Array
    spread: Array

    def tail(self, k: Array, upper: bool) -> Any:
        # SciPy's `nbinom` takes the chance 1 / (1 + odds), which has few digits of small odds.
        size, odds = 1 / self.spread, self.spread * self.mean
        result = np.empty(len(k))
        low = odds < _SMALL_ODDS
        small = special.betainc if upper else special.betaincc
        result[low] = small(k[low] + 1, size[low], odds[low] / (1 + odds[low]))
        usual = stats.nbinom.sf if upper else stats.nbinom.cdf
        result[~low] = usual(k[~low], size[~low], 1 / (1 + odds[~low]))
        return result

    def log_mass(self, k: Array) -> Any:
        size, odds = 1 / self.spread, self.spread * self.mean
        return _log_ways(size, k) - size * np.log1p(odds) - k * np.log1p(1 / odds)

    def slopes(self, k: Array) -> Any:
        size, odds = 1 / self.spread, self.spread * self.mean
        by_mean = (k - self.mean) / (1 + odds)
        by_size = special.digamma(k + size) - special.digamma(size) - np.log1p(odds)
        return by_mean, size * (by_mean - size * by_size)

    def draw(self, rng: np.random.Generator) -> Any:
        return rng.poisson(rng.gamma(1 / self.spread, self.spread * self.mean))


class _Binomial(NamedTuple):
    mean: Array
    spread: Array

    def trials(self) -> tuple[Array, Array, Array]:
        """Return the sure trials, the chance of one more, and each trial's chance of success."""
        trials = -1 / self.spread
        sure = np.floor(trials)
        return sure, trials - sure, np.minimum(-self.spread * self.mean, _ALMOST_CERTAIN)

    def tail(self, k: Array, upper: bool) -> Any:
        sure, extra, chance = self.trials()
        tail = stats.binom.sf if upper else stats.binom.cdf
        return (1 - extra) * tail(k, sure, chance) + extra * tail(k, sure + 1, chance)

    def _against_most_trials(self, k: Array) -> tuple[Array, Array, Array]:
        """Return the failures under the most trials, and two masses over the mass under those.

        They are that under the sure trials, and that under this law.
        """
        sure, extra, chance = self.trials()
        failures = np.maximum(sure + 1 - k, 0)
        fewer = failures / ((sure + 1) * (1 - chance))
        return failures, fewer, np.maximum(extra + (1 - extra) * fewer, 1e-100)

    def log_mass(self, k: Array) -> Any:
        sure, extra, chance = self.trials()
        failures, _, ratio = self._against_most_trials(k)
        ways = _log_ways(failures + 1, k)
        log_mass = ways + k * np.log(chance) + failures * np.log1p(-chance) + np.log(ratio)
        return np.where(k <= sure + (extra > 0), log_mass, -np.inf)

    def slopes(self, k: Array) -> Any:
        sure, extra, chance = self.trials()
        failures, fewer, ratio = self._against_most_trials(k)
        by_mean = k + chance / (1 - chance) * ((1 - extra) * fewer / ratio - failures)
        trials = sure + extra
        return by_mean, trials * (trials * (1 - fewer) / ratio - by_mean)

    def draw(self, rng: np.random.Generator) -> Any:
        sure, extra, chance = self.trials()
        return rng.binomial(sure.astype(np.int64) + (rng.random(len(sure)) < extra), chance)


def _tail_moments(k: Array, tail: Array, mass: Array, mean: Array, odds: Array) -> Array:
    """Return the partial moments above k, given the chances of more than k and of just k."""
    edge = (mean + odds * k) * mass
    return tail_moments(tail, edge, k + 1 - mean, mean * (1 + odds), odds, step=1)


class Counts(NamedTuple):
    """One law for each row. Its variance is ``mean + spread * mean**2``, for whole trials."""

    mean: Array
    spread: Array

    @classmethod
    def matching(cls, mean: Array, variance: Array) -> Self:
        """Return the laws with these moments, or the narrowest if a variance is too small."""
        spread = (variance - mean) / mean**2
        # With k sure trials out of n, 1 + spread is k (2n - k - 1) / n². Solve that for n.
        narrow = spread * (1 + mean) < -_POISSON_WITHIN
        inverse = np.minimum(-spread[narrow], 1)
        sure = np.floor(1 / inverse)
        root = np.sqrt(np.maximum(sure * (inverse * (sure + 1) - 1), 0))
        spread[narrow] = -1 / np.maximum(sure * (sure + 1) / (sure + root), mean[narrow])
        return cls(mean, spread)

    def _by_law(self) -> Iterator[tuple[Any, _Poisson | _NegativeBinomial | _Binomial]]:
        excess = self.spread * (1 + self.mean)
        for law, mask in (
            (_NegativeBinomial, excess > _POISSON_WITHIN),
            (_Binomial, excess < -_POISSON_WITHIN),
            (_Poisson, np.abs(excess) <= _POISSON_WITHIN),
        ):
            if mask.all():
                yield slice(None), law(*self)
                return
            if len(rows := np.flatnonzero(mask)):
                yield rows, law(self.mean[rows], self.spread[rows])

    def variance(self) -> Array:
        """Return the second central moment."""
        variance = self.mean + self.spread * self.mean**2
        for rows, law in self._by_law():
            if isinstance(law, _Binomial):
                _, extra, chance = law.trials()
                variance[rows] = law.mean * (1 - chance) + chance**2 * extra * (1 - extra)
        return variance

    def third_moment(self) -> Array:
        """Return the third central moment, which is approximate unless the trials are whole."""
        return self.variance() * (1 + 2 * self.spread * self.mean)

    def tail(self, x: Array, *, upper: bool) -> Array:
        """Return P(X > x) or P(X ≤ x), for finite x ≥ 0."""
        result = np.empty(len(x))
        for rows, law in self._by_law():
            result[rows] = law.tail(np.floor(x[rows]), upper)
        return result

    def tail_moments(self, x: Array) -> Array:
        """Return the partial moments around the mean, of the tail above any finite x."""
        result, k = np.zeros((4, len(x))), np.maximum(np.floor(x), -1)
        for rows, law in self._by_law():
            if isinstance(law, _Binomial):
                sure, extra, chance = law.trials()
                for share, trials in ((1 - extra, sure), (extra, sure + 1)):
                    tail, mass = (
                        f(k[rows], trials, chance) for f in (stats.binom.sf, stats.binom.pmf)
                    )
                    whole = _tail_moments(k[rows], tail, mass, trials * chance, -chance)
                    result[:, rows] += share * moved(whole, trials * chance - law.mean)
            else:
                is_all, least = k[rows] < 0, np.maximum(k[rows], 0)
                tail = np.where(is_all, 1, law.tail(least, upper=True))
                mass = np.where(is_all, 0, np.exp(law.log_mass(least)))
                result[:, rows] = _tail_moments(
                    k[rows], tail, mass, law.mean, law.mean * law.spread
                )
        return result

    def log_density(self, x: Array) -> Array:
        """Return the log mass at finite x ≥ 0."""
        result, whole = np.empty(len(x)), np.floor(x)
        for rows, law in self._by_law():
            result[rows] = law.log_mass(whole[rows])
        return np.where(x == whole, result, -np.inf)

    def scores(self, x: Array) -> tuple[Array, Array, Array]:
        """Return the log mass of counts, and its derivatives by the log mean and by the spread."""
        result = np.empty((3, len(x)))
        for rows, law in self._by_law():
            k = x[rows]
            for line, values in zip(result, (law.log_mass(k), *law.slopes(k)), strict=True):
                line[rows] = values
        return result[0], result[1], result[2]

    def draw(self, rng: np.random.Generator) -> Array:
        """Return a random value for each row."""
        result = np.empty(len(self.mean))
        for rows, law in self._by_law():
            result[rows] = law.draw(rng)
        return result
