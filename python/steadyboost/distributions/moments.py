"""Partial moments: the means of 1, Z, Z² and Z³ over a law's upper tail, with Z = X - centre."""

import numpy as np

from ..columns import Array


def tail_moments(
    tail: Array, edge: Array, gap: Array, variance: Array, scale: Array, step: int
) -> Array:
    """Return the partial moments around the mean of a Gamma (`step` 0) or of counts (`step` 1).

    All these laws have E[Z g(X)] = E[(variance + scale Z) g'(X)], where g' is the derivative or the
    forward difference. Taking for g the powers of Z, cut off below the tail, gives each moment from
    the earlier ones. `edge` is the first moment, and `gap` the least Z in the tail.
    """
    second = scale * edge + variance * tail + edge * gap
    third = scale * (2 * second + step * edge) + variance * (2 * edge + step * tail) + edge * gap**2
    return np.array([tail, edge, second, third])


def moved(moments: Array, by: Array) -> Array:
    """Return the partial moments of Z + `by`."""
    mass, first, second, third = moments
    return np.array(
        [
            mass,
            first + by * mass,
            second + by * (2 * first + by * mass),
            third + by * (3 * second + by * (3 * first + by * mass)),
        ]
    )
