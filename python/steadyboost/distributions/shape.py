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
"""

from dataclasses import dataclass, field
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

    def _law(self, mean: Array, spread: Array, power_step: float = 0) -> Law:
        if self.family != "tweedie":
            return Counts(mean, spread) if self.family == "counts" else Gamma(mean, spread)
        power = POWERS[0] + np.ptp(POWERS) * special.expit(self.power[0] + power_step)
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
        # A part reaches about as far as its mean and three standard deviations, in a middle row.
        middle = self._layout(Rows(np.ones(1), np.eye(len(rows.terms), 1), {}))
        reach = middle.means * (1 + 3 * np.sqrt(middle.spreads))
        order = np.argsort(reach[:, 0], kind="stable")
        return Mixture(np.exp(-layout.hazard), tuple(parts[i] for i in order))

    def scores(self, total: Array, rows: Rows) -> tuple[Array, dict[str, Array]]:
        """Return each row's log likelihood, and its derivatives by each array of the shape.

        For `spread` and `nonzero` there is one line, the derivative by their sum over the terms.
        """
        spread, hazard, log_weights, shares, means, spreads = self._layout(rows)
        lacking = self._lacking() / means
        arguments = means.ravel(), (spreads - lacking).ravel()
        totals = np.tile(total, len(means))
        own, by_mean, by_spread = np.reshape(
            self._law(*arguments).scores(totals), (3, *means.shape)
        )

        joint, at_zero = log_weights + own, np.where(total == 0, -hazard, -np.inf)
        top = np.maximum(joint.max(axis=0), at_zero)
        blame, zero_blame = np.exp(joint - top), np.exp(at_zero - top)
        likelihood = blame.sum(axis=0) + zero_blame
        blame /= likelihood
        by_spread = blame * by_spread
        by_mean = blame * by_mean + by_spread * lacking
        # Whatever raises one part's mean lowers them all, to keep the row's.
        by_all, in_parts = by_mean.sum(axis=0), blame.sum(axis=0)
        by_place, chances = by_mean - shares * by_all, special.softmax(self.logits)[:, None]
        root = np.sqrt(np.log1p(spread))
        slopes = {
            "logits": blame - chances * in_parts - (shares - chances) * by_all,
            "locations": root * by_place,
            "widths": by_spread * spreads,
        }
        if len(self.spread):
            by_root = self.locations @ by_place
            slopes["spread"] = slopes["widths"].sum(axis=0) + by_root * spread / (
                2 * root * (1 + spread)
            )
        if len(self.nonzero):
            slopes["nonzero"] = (in_parts - by_all) / special.exprel(hazard) - hazard * (
                zero_blame / likelihood
            )
        if n_narrow := len(self.narrowing):
            rest = special.expit(-self.narrowing)[:, None]
            slopes["narrowing"] = -rest * (by_spread * lacking)[:n_narrow]
        if len(self.power):
            moved = self._law(*arguments, _POWER_STEP).scores(totals)[0]
            slopes["power"] = (moved - own) / _POWER_STEP
        return top + np.log(likelihood), slopes
