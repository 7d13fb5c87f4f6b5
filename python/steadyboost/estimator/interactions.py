"""Restricts a fit to main effects and a few pairs, so that its trees are rating tables.

A quick fit of main effects comes first. What it leaves in the cells of each possible table is then
tested against chance, and only features and pairs that pass are given to the real fit.
"""

import math
import numbers
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import ndtri

from ..columns import Columns, Features, as_dense_codes
from .bands import TopBandOpener, band_edges, lowered
from .samples import Sample
from .screening import CHANCE_OF_TABLE, Feature, Pair, Pilot, as_constraints

_BANDS, _MOST_BANDS = 32, 1024
_DEFAULTS: dict[str, Any] = {"learning_rate": 0.2, "max_depth": 3}
# The learning rates of the rounds add up to a least amount, and more for each standard deviation of
# evidence. So a weak signal is not fitted until only noise is left.
_LEAST_PATH, _PATH_PER_EVIDENCE, _LONGEST_PATH, _MOST_ROUNDS = 4, 0.5, 120, 5000
# Pairs are sought among so many features with the most evidence, which makes 496 tests.
_MOST_SEARCHED = 32
# The trees are fitted on a dense copy, of four bytes for each value.
_MOST_FROM_SPARSE = 250_000_000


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


def _defaults(evidence: float, params: dict[str, Any], *, has_heavy_tail: bool) -> dict[str, Any]:
    """Return settings for tables that have this much evidence in all."""
    path = min(_LEAST_PATH + _PATH_PER_EVIDENCE * evidence, _LONGEST_PATH)
    rate = params.get("learning_rate") or params.get("eta") or _DEFAULTS["learning_rate"]
    defaults = _DEFAULTS | {"n_estimators": int(np.clip(math.ceil(path / rate), 1, _MOST_ROUNDS))}
    # The tests have kept noise out, so the trees need no threshold on their splits. But the trees
    # do see the large losses that the tests did not.
    return defaults if has_heavy_tail else defaults | {"gamma": 0}


def restrict(
    interactions: Any, columns: Columns, sample: Sample, params: dict[str, Any], power: float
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
    features = [Feature.of(each, is_factor=i not in numeric) for i, each in enumerate(banded)]

    pilot = Pilot(features, sample, params, power)
    evidence = np.array([pilot.feature_evidence(i) for i in range(len(names))])
    if count:
        searched = np.argsort(-evidence, kind="stable")[:_MOST_SEARCHED]
        of_pairs = pilot.best_pairs(sorted(searched.tolist()), count)
    else:
        of_pairs = {pair: max(pilot.pair_evidence(pair), 0) for pair in named}
    pairs, earns = sorted(of_pairs), evidence >= -ndtri(CHANCE_OF_TABLE)
    in_all = evidence[earns].sum() + sum(of_pairs.values())
    defaults = _defaults(in_all, params, has_heavy_tail=pilot.has_heavy_tail)
    for i in set(np.flatnonzero(~earns).tolist()).difference(*pairs):
        banded[i] = np.full_like(banded[i], np.nan)

    with_blanks = [i for i in numeric if np.isnan(banded[i]).any() and np.isfinite(banded[i]).any()]
    opener = TopBandOpener({i: features[i].values[:-1] for i in with_blanks})
    held = {
        "interaction_constraints": as_constraints(len(names), pairs),
        "max_bin": max(256, 2 * int(n_bands)),
        "callbacks": [*(params.get("callbacks") or []), opener],
    }
    return Restriction(banded, held, defaults, [(names[i], names[j]) for i, j in pairs])
