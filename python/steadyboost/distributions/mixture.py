"""A mass at zero and a few laws of one family, weighted differently in each row."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..columns import Array
from .counts import Counts
from .gamma import Gamma
from .tweedie import Tweedie

Law: TypeAlias = Counts | Gamma | Tweedie
#: So many rows are worked on at a time, which bounds the memory and keeps them in the cache.
BLOCK = 2**15


class Part(NamedTuple):
    """With the chance `weight`, a row is `shift` plus a value from `law`."""

    weight: Array
    shift: Array
    law: Law

    def take(self, rows: Any) -> "Part":
        """Select rows by a mask, their positions or a slice."""
        law = type(self.law)(*(each[rows] for each in self.law))
        return Part(self.weight[rows], self.shift[rows], law)


class Mixture(NamedTuple):
    """Its methods take a finite x ≥ 0 for each row."""

    #: The chance of the zero that belongs to no part. Parts may have zeros of their own.
    zero: Array
    parts: tuple[Part, ...]

    @property
    def is_discrete(self) -> bool:
        """Whether it is on the whole numbers."""
        return isinstance(self.parts[0].law, Counts)

    def take(self, rows: Any) -> "Mixture":
        """Select rows by a mask, their positions or a slice."""
        return Mixture(self.zero[rows], tuple(part.take(rows) for part in self.parts))

    def moments(self) -> tuple[Array, Array]:
        """Return the mean and the variance."""
        mean = np.sum([weight * (shift + law.mean) for weight, shift, law in self.parts], axis=0)
        variance = self.zero * mean**2
        for weight, shift, law in self.parts:
            variance += weight * (law.variance() + (shift + law.mean - mean) ** 2)
        return mean, variance

    def tail(self, x: Array, *, upper: bool) -> Array:
        """Return P(X > x) or P(X ≤ x)."""
        result = np.zeros(len(x)) if upper else self.zero.copy()
        for weight, shift, law in self.parts:
            tail = law.tail(np.maximum(x - shift, 0), upper=upper)
            result += weight * np.where(x < shift, upper, tail)
        return np.minimum(result, 1)

    def log_density(self, x: Array) -> Array:
        """Return the log mass where there is an atom, and elsewhere the log density."""
        with np.errstate(divide="ignore"):
            result: Array = np.log(self.zero * (x == 0))
            for weight, shift, law in self.parts:
                own = law.log_density(np.maximum(x - shift, 0))
                result = np.logaddexp(result, np.log(weight * (x >= shift)) + own)
        return result

    def draw(self, rng: np.random.Generator) -> Array:
        """Return a random value for each row."""
        result, lot = np.zeros(len(self.zero)), rng.random(len(self.zero))
        for part in self.parts:
            rows = (lot >= 0) & (lot < part.weight)
            lot -= part.weight
            chosen = part.take(rows)
            result[rows] = chosen.shift + chosen.law.draw(rng)
        return result
