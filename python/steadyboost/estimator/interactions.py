"""Restricts a fit to main effects and a few pairs, so that its trees are rating tables.

A quick fit of main effects comes first. What it leaves in the cells of each possible table is then
tested against chance, and only features and pairs that pass are given to the real fit.

The test is a score test for a random effect. If G is the sum of the gradients in each cell, and K
the covariance that an effect would have between cells, the statistic is Q = G'KG. A factor's levels
are independent under K, and a number's bands follow a random walk, so that a trend counts for more
than scatter. A pair has the product of the two. With no effect, and the variance V in each cell,
Q has the mean tr(KV) and the variance 2 tr(KVKV), and is near to a Gamma law of those moments.
"""

import math
import numbers
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import xgboost
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import ndtri

from ..columns import Array, Columns, Features, as_dense_codes
from .bands import Singles, TopBandOpener, band_edges, lowered
from .samples import Sample

_BANDS, _MOST_BANDS = 32, 1024
# The tests have kept noise out already, so the trees need no threshold on their splits.
_DEFAULTS: dict[str, Any] = {"learning_rate": 0.2, "max_depth": 2, "gamma": 0}
# The learning rates of the rounds add up to a least amount, and more for each standard deviation of
# evidence. So a weak signal is not fitted until only noise is left.
_LEAST_PATH, _PATH_PER_EVIDENCE, _LONGEST_PATH, _MOST_ROUNDS = 4, 0.5, 120, 5000
_PILOT = _DEFAULTS | {"learning_rate": 0.5}
_PILOT_ROUNDS, _PILOT_ROUNDS_PER_FEATURE, _MOST_PILOT_ROUNDS = 20, 2, 300
# These are the chances that a feature with no effect gets a table, and that any such pair does.
_CHANCE_OF_FEATURE, _CHANCE_OF_ANY_PAIR = 0.025, 0.1
# Pairs are sought among so many features with the most evidence, which makes 496 tests.
_MOST_SEARCHED = 32
# Nobody could review a pair that is larger than this, so it is fitted only if it is named.
_MOST_CELLS = 10_000
# Beyond this many levels, the constant is too small a part of a factor to be worth taking out.
_MOST_CENTRED = 100
# The trees are fitted on a dense copy, of four bytes for each value.
_MOST_FROM_SPARSE = 250_000_000
_SWEEPS = 10

Pair = tuple[int, int]


class Restriction(NamedTuple):
    """What a fit needs, for its trees to be tables."""

    #: What to train on: numbers in bands, and blanks for any feature that earns no table.
    features: Features
    #: The parameters of `XGBRegressor` that must hold. The final fit has to run their callbacks.
    params: dict[str, Any]
    #: Those that apply where the user has set none.
    defaults: dict[str, Any]
    #: Each is two names from `Columns.features`.
    pairs: list[tuple[str, str]]


def _checked(interactions: Any, columns: Columns) -> tuple[int, list[Pair]]:
    """Return the number of pairs to choose, and the positions of those that are named."""
    rule = "must be None, a number of pairs, or a list of pairs such as [('age', 'region')]"
    is_count = isinstance(interactions, numbers.Integral) and not isinstance(interactions, bool)
    if is_count and interactions >= 0:
        return int(interactions), []
    if isinstance(interactions, str | dict) or not isinstance(interactions, Iterable):
        raise ValueError(f"interactions is {interactions!r}, but {rule}.")
    names, pairs = columns.features, []
    for pair in interactions:
        if isinstance(pair, str) or not isinstance(pair, Iterable) or len(both := [*pair]) != 2:
            raise ValueError(f"interactions has {pair!r}, but {rule}.")
        if absent := [name for name in both if str(name) not in names]:
            raise ValueError(f"interactions has {absent[0]!r}, which is not among {names}.")
        first, second = sorted(names.index(str(name)) for name in both)
        if first == second:
            raise ValueError(f"interactions pairs {both[0]!r} with itself.")
        pairs.append((first, second))
    return 0, sorted(set(pairs))


def _check_setting(params: dict[str, Any], features: Any, n_bands: Any) -> None:
    if params.get("interaction_constraints") is not None:
        raise ValueError("Set either `interactions` or `interaction_constraints`, but not both.")
    if params.get("booster") == "gblinear":
        raise ValueError("`interactions` needs trees, but booster is 'gblinear'.")
    if params.get("tree_method") == "exact":
        raise ValueError("`interactions` needs bands, which tree_method='exact' does not keep to.")
    if not isinstance(n_bands, numbers.Integral) or not 2 <= int(n_bands) <= _MOST_BANDS:
        raise ValueError(
            f"max_bin is {n_bands!r}, but under `interactions` it is the most bands of a number, "
            f"from 2 to {_MOST_BANDS}."
        )
    if sparse.issparse(features) and np.prod(features.shape) > _MOST_FROM_SPARSE:
        raise ValueError(
            f"X is a sparse matrix of the shape {features.shape}, but `interactions` takes at most "
            f"{_MOST_FROM_SPARSE:,} values. Pass each factor as one column of labels."
        )


class _Feature(NamedTuple):
    """A feature as the rows of a table. The last row is for blanks."""

    is_factor: bool
    #: What a booster is given for each of those rows.
    values: Singles
    #: Which of them each row of the sample is in.
    rows: NDArray[np.int32]

    @classmethod
    def of(cls, column: Singles, *, is_factor: bool) -> "_Feature":
        values = np.unique(np.append(column, np.float32(np.nan)))
        return cls(is_factor, values, values.searchsorted(column).astype(np.int32))

    def sums(self, amounts: Array) -> Array:
        return np.bincount(self.rows, amounts, len(self.values)).astype(np.float64, copy=False)

    def covariance(self, curvature: Array) -> Any:
        """Return K, for effects that average 0 over the rows."""
        size = len(self.values)
        if self.is_factor and size > _MOST_CENTRED:
            return sparse.eye_array(size, format="csr")
        share = self.sums(curvature) / curvature.sum()
        # For a number, each column is a step at one edge. The last parts the blanks from the rest.
        basis = np.eye(size) if self.is_factor else np.tri(size, size - 1, -1)
        if not self.is_factor:
            basis[-1, :-1] = share[:-1] @ basis[:-1, :-1] / max(share[:-1].sum(), 1e-300)
        basis -= share @ basis
        if not self.is_factor:
            basis /= np.sqrt(share @ basis**2 + 1e-3)
        return basis @ basis.T


def _evidence(sums: Array, variances: Array, first: Any, second: Any) -> float:
    """Return how far Q is above chance, in standard deviations of a normal law."""

    def spread(table: Array, power: int) -> float:
        return float(np.sum(table * (first**power @ table @ second**power)))

    mean = float(first.diagonal() @ variances @ second.diagonal())
    if not (mean > 0 and (variance := 2 * spread(variances / mean, 2)) > 0):
        return -np.inf
    # The cube root of a Gamma variable is close to normal (Wilson and Hilferty).
    return float((np.cbrt(spread(sums, 1) / mean) - 1 + variance / 9) * 3 / np.sqrt(variance))


class _Pilot:
    """A quick fit of main effects, and the tests on what it leaves."""

    def __init__(self, features: list[_Feature], sample: Sample, params: dict[str, Any]) -> None:
        self._features, power = features, _power(params)
        # No unit of the rates or of the weights can then overflow.
        weight = sample.weight / sample.weight.mean()
        rate = sample.rate / np.average(sample.rate, weights=weight)
        options: dict[str, Any] = {
            "feature_types": ["c" if each.is_factor else "q" for each in features],
            "nthread": params.get("n_jobs"),
        }
        columns = np.column_stack([each.values[each.rows] for each in features])
        data = xgboost.QuantileDMatrix(columns, rate, weight=weight, **options)
        settings = {name: params.get(name) for name in ("objective", "tweedie_variance_power")}
        settings["interaction_constraints"] = _groups(len(features), [])
        settings["nthread"] = options["nthread"]
        booster = xgboost.Booster(_PILOT | settings, [data])
        n_rounds = _PILOT_ROUNDS + _PILOT_ROUNDS_PER_FEATURE * len(features)
        for i in range(min(n_rounds, _MOST_PILOT_ROUNDS)):
            booster.update(data, i)

        mean = booster.predict(data).astype(np.float64)
        self._curvature = weight * mean ** (2 - power)
        self._gradient = self._curvature * (1 - rate / mean)
        self._covariances = [each.covariance(self._curvature) for each in features]
        longest = max(len(each.values) for each in features)
        every_value = np.column_stack([np.resize(each.values, longest) for each in features])
        self._effects = booster.predict(
            xgboost.DMatrix(every_value, **options), pred_contribs=True, approx_contribs=True
        )

    def feature_evidence(self, position: int) -> float:
        """Test a feature on the gradients that there would be without its effect."""
        feature, one = self._features[position], np.ones((1, 1))
        effect = self._effects[: len(feature.values), position]
        sums = feature.sums(self._gradient) - effect * feature.sums(self._curvature)
        variances = feature.sums(self._gradient**2)
        return _evidence(sums[:, None], variances[:, None], self._covariances[position], one)

    def _cells(self, pair: Pair) -> tuple[NDArray[np.intp], Array, Array, Array]:
        """Return each row's cell, and each cell's gradient, curvature and variance.

        Whatever main effects could still take from the gradients is left out.
        """
        first, second = (self._features[i] for i in pair)
        shape = len(first.values), len(second.values)
        cells = first.rows.astype(np.intp) * shape[1] + second.rows
        sums, curvatures, variances = (
            np.bincount(cells, amounts, shape[0] * shape[1]).reshape(shape).astype(np.float64)
            for amounts in (self._gradient, self._curvature, self._gradient**2)
        )
        for axis in (0, 1) * _SWEEPS:
            margin = np.maximum(curvatures.sum(axis, keepdims=True), 1e-300)
            sums = sums - curvatures / margin * sums.sum(axis, keepdims=True)
        return cells, sums, curvatures, variances

    def pair_evidence(self, pair: Pair) -> float:
        """Test a pair. One that is too large for that has no evidence."""
        if math.prod(len(self._features[i].values) for i in pair) > _MOST_CELLS:
            return -np.inf
        _, sums, _, variances = self._cells(pair)
        return _evidence(sums, variances, *(self._covariances[i] for i in pair))

    def best_pairs(self, searched: Sequence[int], count: int) -> dict[Pair, float]:
        """Choose pairs in turn. Each takes its effect with it, so that a twin is not chosen too."""
        evidence = {pair: self.pair_evidence(pair) for pair in combinations(searched, 2)}
        needed, chosen = -ndtri(_CHANCE_OF_ANY_PAIR / max(len(evidence), 4)), dict[Pair, float]()
        while len(chosen) < count and max(evidence.values(), default=0) >= needed:
            best = max(evidence, key=evidence.__getitem__)
            if (now := self.pair_evidence(best)) < evidence[best]:
                evidence[best] = now
            else:
                chosen[best] = evidence.pop(best)
                self._take_out(best)
        return chosen

    def _take_out(self, pair: Pair) -> None:
        """Move the gradients by one step along the effect KG, as far as is best."""
        cells, sums, curvatures, _ = self._cells(pair)
        for _ in range(_SWEEPS):
            effect = self._covariances[pair[0]] @ sums @ self._covariances[pair[1]]
            effect *= np.sum(effect * sums) / max(np.sum(effect**2 * curvatures), 1e-300)
            sums = sums - effect * curvatures
            self._gradient = self._gradient - self._curvature * effect.take(cells)


def _defaults(evidence: float, params: dict[str, Any]) -> dict[str, Any]:
    """Return settings for tables that have this much evidence in all."""
    path = min(_LEAST_PATH + _PATH_PER_EVIDENCE * evidence, _LONGEST_PATH)
    rate = params.get("learning_rate") or params.get("eta") or _DEFAULTS["learning_rate"]
    return _DEFAULTS | {"n_estimators": int(np.clip(math.ceil(path / rate), 1, _MOST_ROUNDS))}


def _power(params: dict[str, Any]) -> float:
    of_objective = {"count:poisson": 1.0, "reg:gamma": 2.0}.get(params["objective"])
    return float(of_objective or params["tweedie_variance_power"])


def _groups(n_features: int, pairs: list[Pair]) -> str:
    """Return interaction constraints under which a path has one feature, or one of the pairs."""
    return str([[i] for i in range(n_features)] + [list(pair) for pair in pairs])


def restrict(
    interactions: Any, columns: Columns, sample: Sample, params: dict[str, Any]
) -> Restriction:
    """Check the parameter `interactions`, cut the numbers into bands, and choose the tables."""
    count, named = _checked(interactions, columns)
    n_bands = _BANDS if params.get("max_bin") is None else params["max_bin"]
    _check_setting(params, sample.features, n_bands)

    names, banded = columns.features, list(as_dense_codes(sample.features).T.copy())
    numeric = [i for i, name in enumerate(names) if name not in columns.factors]
    for i in numeric:
        edges = band_edges(banded[i], sample.weight, n_bands, columns.origins.get(names[i], 0))
        banded[i] = lowered(banded[i], edges)
    features = [_Feature.of(each, is_factor=i not in numeric) for i, each in enumerate(banded)]

    pilot = _Pilot(features, sample, params)
    evidence = np.array([pilot.feature_evidence(i) for i in range(len(names))])
    if count:
        searched = np.argsort(-evidence, kind="stable")[:_MOST_SEARCHED]
        of_pairs = pilot.best_pairs(sorted(searched.tolist()), count)
    else:
        of_pairs = {pair: max(pilot.pair_evidence(pair), 0) for pair in named}
    pairs, earns = sorted(of_pairs), evidence >= -ndtri(_CHANCE_OF_FEATURE)
    defaults = _defaults(evidence[earns].sum() + sum(of_pairs.values()), params)
    for i in set(np.flatnonzero(~earns).tolist()).difference(*pairs):
        banded[i] = np.full_like(banded[i], np.nan)

    with_blanks = [i for i in numeric if np.isnan(banded[i]).any() and np.isfinite(banded[i]).any()]
    opener = TopBandOpener({i: features[i].values[:-1] for i in with_blanks})
    held = {
        "interaction_constraints": _groups(len(names), pairs),
        "max_bin": max(256, 2 * int(n_bands)),
        "callbacks": [*(params.get("callbacks") or []), opener],
    }
    return Restriction(banded, held, defaults, [(names[i], names[j]) for i, j in pairs])
