"""The Tweedie likelihood of rates with given means, maximised over the dispersion and the power.

A rate y with weight w has the variance φ μ^p / w. Its log density is

    log f(y; μ) = log f(y; y) - w d(y, μ) / 2φ,

where d is the unit deviance. The first term is 0 for y = 0. Otherwise log(y f(y; y)) depends on a
row only through its size, s = w y^(2-p) / φ. So it is tabulated on a grid of log s, and trying
another φ only slides the rows' histogram along that table.
"""

from typing import NamedTuple

import numpy as np
from scipy import optimize, special

from ..columns import Array

# Nearer to 1 the density is a comb, whose series overflows.
_POWERS = (1.02, 1.1, 1.3, 1.5, 1.7, 1.9, 1.98)
# Whole numbers that vary no more than this many times a Poisson count are taken for counts.
_MAX_COUNT_DISPERSION = 2


class Profile(NamedTuple):
    """The best dispersion at one power, and its log likelihood."""

    dispersion: float
    log_likelihood: float


def _log_density_at_mean(log_size: Array, power: float) -> Array:
    """Return log(y f(y; y))."""
    size = np.exp(log_size)
    result: Array = (log_size - np.log(2 * np.pi)) / 2  # The saddle point, for large sizes.
    if power == 2:
        small = size < 1e6
        result[small] = (size * (log_size - 1) - special.gammaln(size))[small]
        return result
    # A Poisson number of Gamma claims, whose series is Wright's generalised Bessel function.
    shape = (2 - power) / (power - 1)
    claims, log_claims = size / (2 - power), log_size - np.log(2 - power)
    log_argument = log_claims + shape * (log_claims + np.log(shape))
    series = log_argument - special.gammaln(shape)  # Its first term, for small sizes.
    small = claims * min(shape, 1 / shape) < 300
    middle = small & (log_argument > -30)
    series[middle] = special.log_wright_bessel(shape, 0, np.exp(log_argument[middle]))
    result[small] = (series - claims * (1 + shape))[small]
    return result


def _pearson(rate: Array, mean: Array, weight: Array, power: float) -> float:
    return float(np.mean(weight * (rate - mean) ** 2 / mean**power))


class Likelihood:
    """Of rates with positive weights, around positive means. Some rate has to be positive."""

    def __init__(self, rate: Array, mean: Array, weight: Array) -> None:
        self._rows = rate, mean, weight
        positive = np.flatnonzero(rate)
        self.has_zeros = len(positive) < len(rate)
        self._log_mean = np.log(mean)
        self._positive = positive
        self._log_rate, self._log_weight = np.log(rate[positive]), np.log(weight[positive])

    def _half_deviance(self, power: float) -> float:
        rate, mean, weight = self._rows
        scale = weight * np.exp((2 - power) * self._log_mean)
        log_ratio = self._log_rate - self._log_mean[self._positive]
        # With r = y / μ, half of d is μ^(2-p) times (r - r^(2-p)) / (p-1) - (r^(2-p) - 1) / (2-p).
        half = np.full(len(rate), 1 / (2 - power) if power < 2 else np.inf)
        curved = log_ratio * special.exprel((2 - power) * log_ratio)
        ratio = rate[self._positive] / mean[self._positive]
        half[self._positive] = (ratio - 1 - curved) / (power - 1)
        return float(np.sum(scale * half))

    def profile(self, power: float) -> Profile:
        """Maximise over φ. Next to power 1, which has no density, φ is Pearson's estimate."""
        if power < _POWERS[0]:
            return Profile(_pearson(*self._rows, power), np.nan)
        half_deviance = self._half_deviance(power)
        if half_deviance <= 0:
            return Profile(0.0, np.inf)
        # The step resolves the density's peaks, which sharpen toward power 1. If all sizes were
        # large, φ would be the saddle point's; if all were small, (p - 1) / 2 of that.
        step = 0.05 * np.sqrt(power - 1)
        highest = np.log(2 * half_deviance / len(self._positive)) + 1
        n_trials = int((2 - np.log((power - 1) / 2)) / step)
        place = (self._log_weight + (2 - power) * self._log_rate - highest) / step
        first = np.floor(place.min())
        share, below = np.modf(place - first)
        bins = below.astype(np.intp)
        counts = np.bincount(bins, 1 - share, bins.max() + 2) + np.bincount(bins + 1, share)
        table = _log_density_at_mean(step * (first + np.arange(len(counts) + n_trials - 1)), power)
        dispersions = np.exp(highest - step * np.arange(n_trials))
        values = np.correlate(table, counts) - half_deviance / dispersions

        best = int(np.clip(values.argmax(), 1, n_trials - 2))
        before, at, after = values[best - 1 : best + 2]
        shift = np.clip((before - after) / (2 * (before - 2 * at + after)), -1, 1)  # A parabola.
        return Profile(
            float(dispersions[best] * np.exp(-step * shift)),
            float(at + (after - before) * shift / 4 - self._log_rate.sum()),
        )

    def best_power(self, *, whole_totals: bool) -> float:
        """Return the most likely power, or 1 for counts."""
        if whole_totals and _pearson(*self._rows, 1) <= _MAX_COUNT_DISPERSION:
            return 1.0

        def loss(power: float) -> float:
            return -self.profile(power).log_likelihood

        powers = _POWERS if self.has_zeros else (*_POWERS, 2.0)
        losses = [loss(power) for power in powers]
        i = int(np.argmin(losses))
        if np.isinf(losses[i]):  # A perfect fit says nothing of the variance.
            return 1.5
        bounds = powers[max(i - 1, 0)], _POWERS[min(i + 1, len(_POWERS) - 1)]
        if bounds[0] < bounds[1]:
            inner = optimize.minimize_scalar(loss, bounds=bounds, options={"xatol": 0.004})
            if inner.fun < losses[i]:
                return round(float(inner.x), 3)
        # The likelihood of totals on a lattice grows without bound toward 1.
        return 1.0 if i == 0 else powers[i]
