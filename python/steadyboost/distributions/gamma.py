"""The Gamma law, for amounts that are never zero."""

from typing import NamedTuple, Self

import numpy as np
from scipy import special

from ..columns import Array
from .moments import tail_moments

# From here on, four terms of Stirling's series are right to 1e-14.
_STIRLING_FROM = 16


def log_gamma_kernel(shape: Array, x: Array) -> Array:
    """Return log(x^shape e^-x / Γ(shape)), for positive arguments.

    Its three terms nearly cancel when the shape is large, so SciPy's densities lose a digit for
    each digit of the shape. Written around x = shape, it loses none.
    """
    inverse = 1 / np.maximum(shape, _STIRLING_FROM)
    square = inverse**2
    remainder = inverse * (1 / 12 - square * (1 / 360 - square * (1 / 1260 - square / 1680)))
    log_shape = np.log(shape)
    at_peak = (log_shape - np.log(2 * np.pi)) / 2 - remainder
    if (small := shape < _STIRLING_FROM).any():
        at_peak[small] = shape[small] * (log_shape[small] - 1) - special.gammaln(shape[small])
    gap = (x - shape) / shape
    log_ratio = np.where(gap > -0.5, np.log1p(np.maximum(gap, -0.5)), np.log(x) - log_shape)
    result: Array = at_peak + shape * (log_ratio - gap)
    return result


class Gamma(NamedTuple):
    """One law for each row, with the variance ``spread * mean**2``."""

    mean: Array
    spread: Array

    @classmethod
    def matching(cls, mean: Array, variance: Array) -> Self:
        """Return the laws with these moments."""
        return cls(mean, variance / mean**2)

    def variance(self) -> Array:
        """Return the second central moment."""
        return self.spread * self.mean**2

    def third_moment(self) -> Array:
        """Return the third central moment."""
        return 2 * self.spread**2 * self.mean**3

    def tail(self, x: Array, *, upper: bool) -> Array:
        """Return P(X > x) or P(X ≤ x), for finite x ≥ 0."""
        integral = special.gammaincc if upper else special.gammainc
        result: Array = integral(1 / self.spread, x / (self.mean * self.spread))
        return result

    def tail_moments(self, x: Array) -> Array:
        """Return the partial moments around the mean, of the tail above any finite x."""
        x, scale = np.maximum(x, 0), self.mean * self.spread
        tail, edge = self.tail(x, upper=True), scale * x * np.exp(self.log_density(x))
        return tail_moments(tail, edge, x - self.mean, self.variance(), scale, step=0)

    def log_density(self, x: Array) -> Array:
        """Return the log density at finite x > 0, and minus infinity at 0, which has no mass."""
        inner = np.where(x > 0, x, self.mean)
        scaled = np.maximum(inner / (self.mean * self.spread), np.finfo(float).tiny)
        return np.where(x > 0, log_gamma_kernel(1 / self.spread, scaled) - np.log(inner), -np.inf)

    def scores(self, x: Array) -> tuple[Array, Array, Array]:
        """Return the log density at x > 0, and its derivatives by the log mean and the spread."""
        shape, ratio = 1 / self.spread, np.maximum(x / self.mean, np.finfo(float).tiny)
        # A fit needs fewer digits than `log_density` has, and this takes half the time.
        inner = np.log(shape * ratio) - ratio
        log_density = shape * inner - special.gammaln(shape) - np.log(x)
        return log_density, shape * (ratio - 1), (special.digamma(shape) - inner - 1) * shape**2

    def draw(self, rng: np.random.Generator) -> Array:
        """Return a random value for each row."""
        return rng.gamma(1 / self.spread, self.mean * self.spread)
