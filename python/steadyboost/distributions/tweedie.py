"""The Tweedie law with a power between 1 and 2: a Poisson number of Gamma claims.

Its density and its tails are sums over the number of claims, n:

    P(X > x) = Σ Poisson(n; claims) Q(n shape, x / scale)

The terms that matter lie within a few √n of the n that best explains x, so only those are taken.
They change smoothly over √(n / (1 + shape)) of them. Where that is many, taking every h-th term h
times is the trapezoid rule, whose error falls as exp(-2π² n / ((1 + shape) h²)). So a row with a
million claims costs no more than one with thirty.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

from ..columns import Array
from .gamma import log_gamma_kernel

# The sum reaches this many standard deviations to each side, which leaves out 1e-13 of it.
_REACH = 7.5
# Terms are at most this many of their own standard deviations apart, which errs by 1e-13.
_STRIDE = 0.8
_TERMS_AT_ONCE = 2**16
# Beyond so many claims, whole numbers of them are not exact. Only an absurd amount has as many.
_MOST_CLAIMS = 1e15


class _Terms(NamedTuple):
    """The terms of some rows' sums, one row's after another's."""

    rows: slice
    #: Where each row's terms start, and each term's position in `rows`.
    starts: NDArray[np.intp]
    owner: NDArray[np.intp]
    #: The shape of the sum of a term's claims, and the amount over their scale.
    shape: Array
    x: Array
    log_weight: Array


class Tweedie(NamedTuple):
    """One law for each row, with the variance ``spread * mean**2``."""

    mean: Array
    spread: Array
    #: That of one claim, which is (2 - p) / (p - 1) at the power p.
    shape: Array

    def claims(self) -> Array:
        """Return the expected number of claims."""
        return (1 + 1 / self.shape) / self.spread

    def scale(self) -> Array:
        """Return the scale of one claim."""
        return self.mean * self.spread / (1 + self.shape)

    def variance(self) -> Array:
        """Return the second central moment."""
        return self.spread * self.mean**2

    def _terms(self, x: Array, *, for_density: bool) -> Iterator[_Terms]:
        claims, shape = self.claims(), self.shape
        scaled = np.maximum(x / self.scale(), np.finfo(float).tiny)
        log_peak = np.log(claims) + (np.log(scaled) - np.log(claims * shape)) / (1 + 1 / shape)
        peak = np.exp(np.minimum(log_peak, np.log(_MOST_CLAIMS)))
        # A tail's terms fall off on one side only as the Poisson's do, which is more slowly.
        width = np.sqrt(peak / (1 + shape) if for_density else peak)
        first = np.maximum(np.floor(peak - _REACH * width - 1), 1)
        last = peak + _REACH * width + np.minimum(10, 4 + 30 * peak)
        stride = np.maximum(np.floor(_STRIDE * np.sqrt(first / (1 + shape))), 1)
        counts = ((last - first) / stride).astype(np.intp) + 1
        batches = np.flatnonzero(np.diff(counts.cumsum() // _TERMS_AT_ONCE, prepend=-1))
        for start, end in zip(batches, np.r_[batches, len(x)][1:], strict=True):
            rows = slice(start, end)
            starts = counts[rows].cumsum() - counts[rows]
            owner = np.repeat(np.arange(end - start), counts[rows])
            row = start + owner
            n = first[row] + stride[row] * (np.arange(len(owner)) - starts[owner])
            log_weight = log_gamma_kernel(n, claims[row]) + np.log(stride[row] / n)
            yield _Terms(rows, starts, owner, n * shape[row], scaled[row], log_weight)

    def tail(self, x: Array, *, upper: bool) -> Array:
        """Return P(X > x) or P(X ≤ x), for finite x ≥ 0."""
        claims = self.claims()
        result = -np.expm1(-claims) if upper else np.exp(-claims)
        # The terms around the peak add up to the tail that leads away from the mean.
        for is_above, rows in ((True, x > self.mean), (False, (x > 0) & (x <= self.mean))):
            law = Tweedie(*(each[rows] for each in self))
            integral = special.gammaincc if is_above else special.gammainc
            outer = np.zeros(len(law.mean))
            for terms in law._terms(x[rows], for_density=False):
                values = np.exp(terms.log_weight) * integral(terms.shape, terms.x)
                outer[terms.rows] = np.add.reduceat(values, terms.starts)
            if is_above:
                result[rows] = outer if upper else 1 - outer
            else:
                result[rows] += -outer if upper else outer
        return np.clip(result, 0, 1)

    def log_density(self, x: Array) -> Array:
        """Return the log density at finite x > 0, and the log mass at 0."""
        result, rows = -self.claims(), x > 0
        sums = np.empty(np.count_nonzero(rows))
        for terms in Tweedie(*(each[rows] for each in self))._terms(x[rows], for_density=True):
            logs = terms.log_weight + log_gamma_kernel(terms.shape, terms.x)
            top = np.maximum.reduceat(logs, terms.starts)
            shares = np.exp(logs - top[terms.owner])
            sums[terms.rows] = top + np.log(np.add.reduceat(shares, terms.starts))
        result[rows] = sums - np.log(x[rows])
        return result

    def scores(self, x: Array) -> tuple[Array, Array, Array]:
        """Return the log density, and its derivatives by the log mean and by the spread.

        All rows must share one shape. The density is then log f(x; x) - d(x, mean) / 2φ, where d is
        the deviance, and the first term is read from a table.
        """
        power, rows = 1 + 1 / (1 + float(self.shape[0])), x > 0
        log_ratio = np.log(x[rows] / self.mean[rows])
        half = np.full(len(x), 1 / (2 - power))
        half[rows] = half_deviance(log_ratio, power)
        log_density, by_log_spread = -half / self.spread, half / self.spread
        log_size = (2 - power) * log_ratio - np.log(self.spread[rows])
        height, slope = _tabulated_height(log_size, power)
        log_density[rows] += height - np.log(x[rows])
        by_log_spread[rows] -= slope
        by_mean = (x / self.mean - 1) / self.spread + (2 - power) * by_log_spread
        return log_density, by_mean, by_log_spread / self.spread

    def draw(self, rng: np.random.Generator) -> Array:
        """Return a random value for each row."""
        return rng.gamma(rng.poisson(self.claims()) * self.shape, self.scale())


def half_deviance(log_ratio: Array, power: float) -> Array:
    """Return half the deviance of positive amounts from a mean of 1, given their logarithms."""
    curved = log_ratio * special.exprel((2 - power) * log_ratio)
    result: Array = (np.expm1(log_ratio) - curved) / (power - 1)
    return result


def log_height(log_size: Array, power: float) -> Array:
    """Return log(x f(x; x)), which depends on an amount only through its size, x^(2-p) / φ."""
    if power == 2:
        return log_gamma_kernel(np.exp(log_size), np.exp(log_size))
    ones, shape = np.ones(len(log_size)), (2 - power) / (power - 1)
    # Past this size the height grows as its square root does, to within rounding.
    capped = np.minimum(log_size, np.log(_MOST_CLAIMS) / 1.25)
    height = Tweedie(ones, np.exp(-capped), shape * ones).log_density(ones)
    height += (log_size - capped) / 2
    return height


def grid_step(power: float) -> float:
    """Return a step in log size that resolves the density's peaks, which sharpen toward power 1."""
    return 0.05 * float(np.sqrt(power - 1))


def _tabulated_height(log_size: Array, power: float) -> tuple[Array, Array]:
    """Interpolate :func:`log_height` and its slope, by a parabola through the nearest nodes."""
    step = 2 * grid_step(power)
    nearest = np.rint(log_size / step).astype(np.intp)
    lowest = nearest.min(initial=0) - 1
    is_needed = np.convolve(np.bincount(nearest - lowest, minlength=1), [1, 1, 1])[1:] > 0
    table = np.zeros(len(is_needed))
    table[is_needed] = log_height(step * (lowest + np.flatnonzero(is_needed)), power)
    before, at, after = (table[nearest - lowest + side] for side in (-1, 0, 1))
    offset, slope, bend = log_size / step - nearest, (after - before) / 2, before - 2 * at + after
    return at + offset * (slope + offset * bend / 2), (slope + offset * bend) / step
