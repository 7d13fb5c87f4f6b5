"""Turns a row's mean into its law, by a few numbers that all rows share.

Each row has a spread s, and a chance q of not being an extra zero:

    log s = terms · spread + trees          log(-log(1 - q)) = terms · nonzero + trees

The terms are 1, the log rate, its positive part and the log exposure, the last three measured from
the middle of the training rows. Part j then has

    the weight   q softmax(logits)ⱼ
    a mean in proportion to   exp(locationsⱼ √log(1 + s))
    the spread   s exp(widthsⱼ)

with the means scaled so that the mixture has the row's own. So the parts draw together as the
spread falls, and the law keeps its form.

Saved models hold these numbers. A change to their meaning, or to a range below, is a new format.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from scipy import special

from ..columns import Array
from .counts import Counts
from .gamma import Gamma
from .mixture import Law, Mixture, Part
from .tweedie import Tweedie

#: The range of a Tweedie's power. Nearer to 1 its density is a comb.
POWERS = 1.02, 1.98
# These ranges keep every row's law finite, however far it lies from the training rows.
_LOG_SPREADS = -25, 15
_LOG_HAZARDS = -25, 4
_LOG_SHARES = -50, 50
_POWER_STEP = 1e-4


def terms_of(mean: Array, exposure: Array, origin: tuple[float, float]) -> Array:
    """Return the terms of positive means and exposures, given the middle log rate and exposure."""
    log_exposure = np.log(exposure)
    log_rate = np.log(mean) - log_exposure - origin[0]
    return np.array(
        [np.ones(len(mean)), log_rate, np.maximum(log_rate, 0), log_exposure - origin[1]]
    )


class Rows(NamedTuple):
    """What a shape needs to know of some rows."""

    mean: Array
    terms: Array
    #: What the trees add, under the name of the coefficients that they add to.
    offsets: dict[str, Array]


class _Layout(NamedTuple):
    """A shape at some rows. The last four arrays have a line for each part."""

    spread: Array
    hazard: Array
    log_weights: Array
    #: Each part's share of the row's mean.
    shares: Array
    means: Array
    spreads: Array


def _none() -> Array:
    return np.empty(0)


def _one_part() -> Array:
    return np.zeros(1)


@dataclass(frozen=True)
class Shape:
    """The numbers of the module's formulas. An empty array leaves its feature out."""

    #: "counts", "gamma" or "tweedie".
    family: str
    #: Without these, counts are Poisson.
    spread: Array = field(default_factory=_none)
    nonzero: Array = field(default_factory=_none)
    logits: Array = field(default_factory=_one_part)
    locations: Array = field(default_factory=_one_part)
    widths: Array = field(default_factory=_one_part)
    #: For each part of counts, the logit of the share of a Poisson's variance that it lacks.
    narrowing: Array = field(default_factory=_none)
    #: The logit of where a Tweedie's power lies in its range.
    power: Array = field(default_factory=_none)

    def _linear(self, name: str, rows: Rows, bounds: tuple[int, int]) -> Array:
        values: Array = getattr(self, name) @ rows.terms + rows.offsets.get(name, 0)
        return np.exp(np.clip(values, *bounds))

    def _layout(self, rows: Rows) -> _Layout:
        n_rows = len(rows.mean)
        spread = self._linear("spread", rows, _LOG_SPREADS) if len(self.spread) else 0 * rows.mean
        hazard, log_nonzero = np.full(n_rows, np.inf), np.zeros(n_rows)
        if len(self.nonzero):
            hazard = self._linear("nonzero", rows, _LOG_HAZARDS)
            log_nonzero = np.log(-np.expm1(-hazard))
        log_chances = (self.logits - np.logaddexp.reduce(self.logits))[:, None]
        log_shares = log_chances + self.locations[:, None] * np.sqrt(np.log1p(spread))
        shares = np.exp(np.clip(log_shares, *_LOG_SHARES))
        shares /= shares.sum(axis=0)
        log_weights = log_chances + log_nonzero
        means = rows.mean * shares * np.exp(-log_weights)
        return _Layout(
            spread, hazard, log_weights, shares, means, np.exp(self.widths)[:, None] * spread
        )

    def _lacking(self) -> Array:
        lacking = np.zeros(len(self.logits))
        lacking[: len(self.narrowing)] = special.expit(self.narrowing)
        return lacking[:, None]

    def _law(self, mean: Array, spread: Array) -> Law:
        if self.family != "tweedie":
            return Counts(mean, spread) if self.family == "counts" else Gamma(mean, spread)
        power = POWERS[0] + np.ptp(POWERS) * special.expit(self.power[0])
        return Tweedie(mean, spread, np.full(len(mean), (2 - power) / (power - 1)))

    def mixture(self, rows: Rows) -> Mixture:
        """Return the laws of rows with positive means."""
        layout = self._layout(rows)
        spreads = layout.spreads - self._lacking() / layout.means
        parts = [
            Part(np.exp(log_weight), np.zeros(len(mean)), self._law(mean, spread))
            for log_weight, mean, spread in zip(
                layout.log_weights, layout.means, spreads, strict=True
            )
        ]
        return Mixture(np.exp(-layout.hazard), tuple(parts))

    def scores(
        self, total: Array, rows: Rows, reward: Callable[[Array], float] | None = None
    ) -> tuple[Array, dict[str, Array]]:
        """Return each row's log likelihood, and its derivatives by each array of the shape.

        For `spread` and `nonzero` there is one line, the derivative by their sum over the terms.
        Any `reward` is given the rows' variances, and the derivatives are then those of the log
        likelihood plus its result times the variance.
        """
        layout = self._layout(rows)
        _, hazard, log_weights, _, means, spreads = layout
        lacking = self._lacking()
        narrowing = lacking / means if len(self.narrowing) else 0
        own, by_mean, by_spread = self._part_scores(total, means, spreads - narrowing)

        joint, at_zero = log_weights + own, np.where(total == 0, -hazard, -np.inf)
        top = np.maximum(joint.max(axis=0), at_zero)
        by_weight, by_zero = np.exp(joint - top), np.exp(at_zero - top)
        likelihood = by_weight.sum(axis=0) + by_zero
        by_weight /= likelihood
        by_spread *= by_weight
        by_mean *= by_weight
        by_lacking = -by_spread / means
        by_mean -= by_lacking * lacking
        if reward:
            linear = layout.shares * rows.mean
            square, poisson = linear * means, (self.family == "counts") * (1 - lacking)
            quadratic = square * (1 + spreads)
            second_moments = poisson * linear + quadratic
            factor = reward(second_moments.sum(axis=0) - rows.mean**2)
            by_weight += factor * second_moments
            by_mean += factor * (second_moments + quadratic)
            by_spread += factor * square
            by_lacking -= factor * linear

        slopes = self._chained(layout, by_weight, by_zero / likelihood, by_mean, by_spread)
        if n_narrow := len(self.narrowing):
            slopes["narrowing"] = (by_lacking * lacking * (1 - lacking))[:n_narrow]
        if len(self.power):
            moved = replace(self, power=self.power + _POWER_STEP)
            slopes["power"] = (moved._part_scores(total, means, spreads)[0] - own) / _POWER_STEP
        return top + np.log(likelihood), slopes

    def _part_scores(self, total: Array, means: Array, spreads: Array) -> Array:
        """Return each part's log density, and its derivatives by its log mean and its spread."""
        # A Gamma has nothing to say of zeros, which may be most of the rows.
        rows = (
            np.flatnonzero(total) if self.family == "gamma" and len(self.nonzero) else slice(None)
        )
        result = np.zeros((3, *means.shape))
        result[0] = -np.inf
        for i, (mean, spread) in enumerate(zip(means, spreads, strict=True)):
            scores = self._law(mean[rows], spread[rows]).scores(total[rows])
            for line, values in zip(result[:, i], scores, strict=True):
                line[rows] = values
        return result

    def _chained(
        self, layout: _Layout, by_weight: Array, by_zero: Array, by_mean: Array, by_spread: Array
    ) -> dict[str, Array]:
        """Turn derivatives by the log weights, log means and spreads into those by the shape."""
        spread, hazard, _, shares, _, spreads = layout
        chances, root = special.softmax(self.logits)[:, None], np.sqrt(np.log1p(spread))
        # Whatever raises one part's share of the row's mean lowers the others'.
        by_all = by_mean.sum(axis=0)
        by_share, by_nonzero = by_mean - shares * by_all, by_weight.sum(axis=0) - by_all
        slopes = {
            "logits": by_weight - shares * by_all - chances * by_nonzero,
            "locations": root * by_share,
            "widths": by_spread * spreads,
        }
        if len(self.spread):
            by_root = self.locations @ by_share * spread / (2 * root * (1 + spread))
            slopes["spread"] = slopes["widths"].sum(axis=0) + by_root
        if len(self.nonzero):
            slopes["nonzero"] = hazard * (by_nonzero / np.expm1(hazard) - by_zero)
        return slopes
