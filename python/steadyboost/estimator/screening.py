"""Tests which features and pairs earn a table, on what a quick fit of main effects leaves.

The test is a score test for a random effect. If G is the sum of the gradients in each cell, and K
the covariance that an effect would have between cells, the statistic is Q = G'KG. A factor's levels
are independent under K, and a number's bands follow a random walk, so that a trend counts for more
than scatter. A pair has the product of the two. With no effect, and the variance V in each cell,
Q has the mean tr(KV) and the variance 2 tr(KVKV), and is near to a Gamma law of those moments.
"""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import xgboost
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import ndtri

from ..columns import Array
from .bands import Singles
from .samples import Sample

_PILOT = {"learning_rate": 0.5, "max_depth": 2, "gamma": 0}
_ROUGH, _ROUGH_ROUNDS = {"learning_rate": 0.6, "max_depth": 4}, 8
_PILOT_ROUNDS, _PILOT_ROUNDS_PER_FEATURE, _MOST_PILOT_ROUNDS = 20, 2, 300
# A feature or a pair with no effect has at most this chance of a table. As there are many pairs,
# there is also a limit on the share of those chosen that have none.
CHANCE_OF_TABLE, _SHARE_OF_FALSE_PAIRS = 0.025, 0.05
# Nobody could review a pair that is larger than this, so it is fitted only if it is named.
_MOST_CELLS = 10_000
# Beyond this many levels, the constant is too small a part of a factor to be worth taking out.
_MOST_CENTRED = 100
# The search needs only rough fits of a table's margins and of its effect.
_SWEEPS = 10
# A step that parts off less than this share of the rows counts for less than the others.
_THIN_SHARE = 1e-3
# Totals that are fitted exactly are given this relative error, so that rounding is no evidence.
_LEAST_NOISE = 1e-3
_TINY = 1e-300
# The draws of noise for each pair. If less than this share of them is left, one feature of the pair
# follows from the other.
_DRAWS, _LEAST_LEFT = 12, 1e-3
# A tail is heavy if capping this share of the rows that have any total leaves less than this share
# of the variance.
_CAPPED_SHARE, _HEAVY_TAIL = 0.02, 0.25

Pair = tuple[int, int]


def as_constraints(n_features: int, pairs: list[Pair]) -> str:
    """Return interaction constraints under which a path has one feature, or one of the pairs."""
    return str([[i] for i in range(n_features)] + [list(pair) for pair in pairs])


class Feature(NamedTuple):
    """A feature as the rows of a table. The last row is for blanks."""

    is_factor: bool
    #: What a booster is given for each of those rows.
    values: Singles
    #: Which of them each row of the sample is in.
    rows: NDArray[np.int32]

    @classmethod
    def of(cls, column: Singles, *, is_factor: bool) -> "Feature":
        """Give each distinct value of a column a row."""
        values = np.unique(np.append(column, np.float32(np.nan)))
        return cls(is_factor, values, values.searchsorted(column).astype(np.int32))

    def sums(self, amounts: Array) -> Array:
        """Add up an amount of the sample in each row of the table."""
        return np.bincount(self.rows, amounts, len(self.values)).astype(np.float64, copy=False)

    def covariance(self, curvature: Array) -> Any:
        """Return K, for effects that average 0 over the rows."""
        size = len(self.values)
        if self.is_factor and size > _MOST_CENTRED:
            return sparse.eye_array(size, format="csr")
        share = self.sums(curvature) / curvature.sum()
        if self.is_factor:
            basis = np.eye(size) - share
        else:
            # Each column is a step at one edge, and the last parts the blanks from all numbers.
            # In the others, the blanks are given the average, so that they are not the top band.
            basis = np.tri(size, size - 1, -1)
            basis[-1, :-1] = share[:-1] @ basis[:-1, :-1] / max(share[:-1].sum(), _TINY)
            basis -= share @ basis
            basis /= np.sqrt(share @ basis**2 + _THIN_SHARE)
        return basis @ basis.T


def _statistics(stack: Array, first: Any, second: Any) -> Array:
    """Return Q for each table of a stack, whose middle axis runs over the tables."""
    left = first @ stack.reshape(len(stack), -1)
    right = stack.reshape(-1, stack.shape[2]) @ second
    statistics: Array = np.einsum(
        "isj,isj->s", left.reshape(stack.shape), right.reshape(stack.shape)
    )
    return statistics


def _evidence(statistic: float, variances: Array, first: Any, second: Any) -> float:
    """Return how far Q is above chance, in standard deviations of a normal law."""
    if not (mean := float(first.diagonal() @ variances @ second.diagonal())) > 0:
        return -np.inf
    variance = 2 * _statistics(variances[:, None] / mean, first**2, second**2)[0]
    # The cube root of a Gamma variable is close to normal (Wilson and Hilferty).
    return float((np.cbrt(statistic / mean) - 1 + variance / 9) * 3 / np.sqrt(variance))


def _without_margins(stack: Array, curvatures: Array) -> Array:
    """Leave out of each table of a stack whatever main effects could take.

    The effects of rows and of columns are fitted in turn, each to what the others leave.
    """
    of_rows, of_columns = (np.maximum(curvatures.sum(i), _TINY)[:, None] for i in (1, 0))
    in_rows, in_columns = stack.sum(2), stack.sum(0).T
    columns = np.zeros_like(in_columns)
    for _ in range(_SWEEPS):
        rows = (in_rows - curvatures @ columns) / of_rows
        columns = (in_columns - curvatures.T @ rows) / of_columns
    left: Array = stack - curvatures[:, None] * (rows[:, :, None] + columns.T)
    return left


def _boosted(data: xgboost.DMatrix, settings: dict[str, Any], n_rounds: int) -> xgboost.Booster:
    booster = xgboost.Booster(settings, [data])
    for i in range(n_rounds):
        booster.update(data, i)
    return booster


def _capped(rate: Array, mean: Array, weight: Array, power: float) -> Array | None:
    """Return the rates with their largest surprises capped, or None if the tail is not heavy."""
    scale = weight * mean ** (1 - power)
    surprise = scale * (rate - mean)
    cap = max(np.quantile(surprise[rate > 0], 1 - _CAPPED_SHARE, method="higher"), 0)
    kept = np.minimum(surprise, cap)
    is_heavy = kept @ kept < _HEAVY_TAIL * (surprise @ surprise)
    return np.minimum(rate, mean + cap / scale) if is_heavy else None


class Pilot:
    """A quick fit of main effects, and the tests on what it leaves.

    A few large losses can hide every effect from a test. So a rough fit looks for them first,
    and any are capped for the pilot.
    """

    def __init__(
        self, features: list[Feature], sample: Sample, params: dict[str, Any], power: float
    ) -> None:
        self._features = features
        # No unit of the rates or of the weights can then overflow.
        weight = sample.weight / sample.weight.mean()
        rate = sample.rate / np.average(sample.rate, weights=weight)
        options: dict[str, Any] = {
            "feature_types": ["c" if each.is_factor else "q" for each in features],
            "nthread": params.get("n_jobs"),
        }
        columns = np.column_stack([each.values[each.rows] for each in features])
        data = xgboost.QuantileDMatrix(columns, rate, weight=weight, **options)
        shared = {name: params.get(name) for name in ("objective", "tweedie_variance_power")}
        shared["nthread"] = options["nthread"]

        rough = _boosted(data, _ROUGH | shared, _ROUGH_ROUNDS).predict(data).astype(np.float64)
        capped = _capped(rate, rough, weight, power)
        self.has_heavy_tail = capped is not None
        if capped is not None:
            data.set_label(rate := capped)
        settings = _PILOT | shared | {"interaction_constraints": as_constraints(len(features), [])}
        n_rounds = _PILOT_ROUNDS + _PILOT_ROUNDS_PER_FEATURE * len(features)
        booster = _boosted(data, settings, min(n_rounds, _MOST_PILOT_ROUNDS))

        mean = booster.predict(data).astype(np.float64)
        self._curvature = weight * mean ** (2 - power)
        self._gradient = self._curvature * (1 - rate / mean)
        self._variance = self._gradient**2 + (_LEAST_NOISE * self._curvature) ** 2
        self._of_paired: dict[int, Any] = {}
        self._draws = np.random.default_rng(0).normal(size=_DRAWS * _MOST_CELLS)
        longest = max(len(each.values) for each in features)
        every_value = np.column_stack([np.resize(each.values, longest) for each in features])
        self._effects = booster.predict(
            xgboost.DMatrix(every_value, **options), pred_contribs=True, approx_contribs=True
        )

    def feature_evidence(self, position: int) -> float:
        """Test a feature on the gradients that there would be without its effect."""
        feature = self._features[position]
        effect = self._effects[: len(feature.values), position]
        sums = feature.sums(self._gradient) - effect * feature.sums(self._curvature)
        variances = feature.sums(self._variance)
        both = feature.covariance(self._curvature), np.ones((1, 1))
        return _evidence(_statistics(sums[:, None, None], *both)[0], variances[:, None], *both)

    def _covariances(self, pair: Pair) -> list[Any]:
        for i in set(pair) - self._of_paired.keys():
            self._of_paired[i] = self._features[i].covariance(self._curvature)
        return [self._of_paired[i] for i in pair]

    def _cells(self, pair: Pair) -> tuple[NDArray[np.intp], Array, Array, Array]:
        """Return each row's cell, and each cell's gradient, curvature and variance."""
        first, second = (self._features[i] for i in pair)
        shape = len(first.values), len(second.values)
        cells = first.rows.astype(np.intp) * shape[1] + second.rows
        sums, curvatures, variances = (
            np.bincount(cells, amounts, shape[0] * shape[1]).reshape(shape).astype(np.float64)
            for amounts in (self._gradient, self._curvature, self._variance)
        )
        return cells, sums, curvatures, variances

    def pair_evidence(self, pair: Pair) -> float:
        """Test a pair. One that is too large for that has no evidence."""
        if math.prod(len(self._features[i].values) for i in pair) > _MOST_CELLS:
            return -np.inf
        (_, sums, curvatures, variances), both = self._cells(pair), self._covariances(pair)
        # Between related features the margins take much of the noise too. Some draws say how much.
        draws = self._draws[: _DRAWS * sums.size].reshape(len(sums), _DRAWS, -1)
        noise = np.sqrt(variances)[:, None] * draws
        pure = _without_margins(np.concatenate([sums[:, None], noise], axis=1), curvatures)
        (statistic, *left), whole = _statistics(pure, *both), _statistics(noise, *both).sum()
        if not sum(left) > _LEAST_LEFT * whole:
            return -np.inf
        return _evidence(statistic * whole / sum(left), variances, *both)

    def best_pairs(self, searched: Sequence[int], count: int) -> dict[Pair, float]:
        """Choose pairs in turn. Each takes its effect with it, so that a twin is not chosen too.

        Each one found lowers the bar for the next, as in the rule of Benjamini and Hochberg.
        """
        evidence = {pair: self.pair_evidence(pair) for pair in combinations(searched, 2)}
        chance, chosen = _SHARE_OF_FALSE_PAIRS / max(len(evidence), 1), dict[Pair, float]()
        while evidence and len(chosen) < count:
            if max(evidence.values()) < -ndtri(min(chance * (len(chosen) + 1), CHANCE_OF_TABLE)):
                break
            best = max(evidence, key=evidence.__getitem__)
            if (now := self.pair_evidence(best)) < evidence[best]:
                evidence[best] = now
            else:
                chosen[best] = evidence.pop(best)
                self._take_out(best)
        return chosen

    def _take_out(self, pair: Pair) -> None:
        """Fit a pair's effect by a few steps along KG, each as long as is best."""
        cells, sums, curvatures, _ = self._cells(pair)
        (first, second), effect = self._covariances(pair), np.zeros(sums.shape)
        sums = _without_margins(sums[:, None], curvatures)[:, 0]
        for _ in range(_SWEEPS):
            left = sums - effect * curvatures
            step = first @ left @ second
            effect += step * np.sum(step * left) / max(np.sum(step**2 * curvatures), _TINY)
        self._gradient -= self._curvature * effect.take(cells)
