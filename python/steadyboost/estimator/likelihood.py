"""The power and the dispersion of rates with given means.

The power is the most likely one. The dispersion is not, since real tails are heavier than a
Tweedie's, and the most likely dispersion then understates the variance.

A rate y with weight w has the variance φ μ^p / w. Its log density is

    log f(y; μ) = log f(y; y) - w d(y, μ) / 2φ,

where d is the unit deviance. The first term is 0 for y = 0. Otherwise log(y f(y; y)) depends on a
row only through its size, s = w y^(2-p) / φ. So it is tabulated on a grid of log s, and trying
another φ only slides the rows' histogram along that table.
"""

from typing import NamedTuple

import numpy as np
from scipy import optimize

from ..columns import Array
from ..distributions.tweedie import grid_step, half_deviance, log_height

# Nearer to 1 the density is a comb.
_POWERS = (1.02, 1.1, 1.3, 1.5, 1.7, 1.9, 1.98)
# Whole numbers that vary no more than this many times a Poisson count are taken for counts.
_MAX_COUNT_DISPERSION = 2
# The row with the largest error may add this share to the squared errors of all the others.
_MAX_SHARE_OF_ONE_ROW = 0.25


class Profile(NamedTuple):
    """The best dispersion at one power, and its log likelihood."""

    dispersion: float
    log_likelihood: float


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
        rate, _, weight = self._rows
        scale = weight * np.exp((2 - power) * self._log_mean)
        log_ratio = self._log_rate - self._log_mean[self._positive]
        half = np.full(len(rate), 1 / (2 - power) if power < 2 else np.inf)
        half[self._positive] = half_deviance(log_ratio, power)
        return float(np.sum(scale * half))

    def dispersion(self, power: float) -> float:
        """Return the φ at which the variances of the rows' totals add up to their squared errors.

        Pearson's estimate, a mean of ratios, is at the mercy of one surprise on a tiny mean. This
        ratio of sums is not. Against one enormous total, the largest error is cut to the second
        largest, or to a share of the rest if that is more.
        """
        rate, mean, weight = self._rows
        squares = (weight * (rate - mean)) ** 2
        if len(self._positive) > 1:  # A lone claim is all that there is to know of the variance.
            worst = int(squares.argmax())
            largest, squares[worst] = squares[worst], 0
            squares[worst] = min(largest, max(squares.max(), _MAX_SHARE_OF_ONE_ROW * squares.sum()))
        return float(squares.sum() / np.sum(weight * mean**power))

    def profile(self, power: float) -> Profile:
        """Maximise over φ. Next to power 1, which has no density, φ is :meth:`dispersion`."""
        if power < _POWERS[0]:
            return Profile(self.dispersion(power), np.nan)
        misfit = self._half_deviance(power)
        if misfit <= 0:
            return Profile(0.0, np.inf)
        step = grid_step(power)
        # If all sizes were large, φ would be the saddle point's; if all were small, (p - 1) / 2 of
        # that.
        highest = np.log(2 * misfit / len(self._positive)) + 1
        n_trials = int((2 - np.log((power - 1) / 2)) / step)
        place = (self._log_weight + (2 - power) * self._log_rate - highest) / step
        first = np.floor(place.min())
        share, below = np.modf(place - first)
        bins = below.astype(np.intp)
        counts = np.bincount(bins, 1 - share, bins.max() + 2) + np.bincount(bins + 1, share)
        table = log_height(step * (first + np.arange(len(counts) + n_trials - 1)), power)
        dispersions = np.exp(highest - step * np.arange(n_trials))
        values = np.correlate(table, counts) - misfit / dispersions

        best = int(np.clip(values.argmax(), 1, n_trials - 2))
        before, at, after = values[best - 1 : best + 2]
        shift = np.clip((before - after) / (2 * (before - 2 * at + after)), -1, 1)  # A parabola.
        return Profile(
            float(dispersions[best] * np.exp(-step * shift)),
            float(at + (after - before) * shift / 4 - self._log_rate.sum()),
        )

    def best_power(self, *, whole_totals: bool) -> float:
        """Return the most likely power, or 1 for counts."""
        if whole_totals and self.dispersion(1) <= _MAX_COUNT_DISPERSION:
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
