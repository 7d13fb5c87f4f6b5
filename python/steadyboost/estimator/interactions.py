"""Restricts a fit to main effects and a few pairs, so that its trees are rating tables."""

import numbers
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from ..columns import Columns, Features, as_dense_codes
from .bands import band_edges, lowered
from .samples import Sample

_BANDS = 32
_DEFAULTS = {"n_estimators": 300, "learning_rate": 0.1, "max_depth": 2}


class Restriction(NamedTuple):
    """What a fit needs, for its trees to be tables."""

    #: What to train on.
    features: Features
    #: The parameters of `XGBRegressor` that must hold.
    params: dict[str, Any]
    #: Those that apply where the user has set none.
    defaults: dict[str, Any]
    #: Each is two names from `Columns.features`.
    pairs: list[tuple[str, str]]


def restrict(
    interactions: Any, columns: Columns, sample: Sample, params: dict[str, Any]
) -> Restriction:
    """Check the parameter `interactions`, cut the numbers into bands, and choose the pairs."""
    if params.get("interaction_constraints") is not None:
        raise ValueError("Set either `interactions` or `interaction_constraints`, but not both.")
    names = columns.features
    pairs = [] if isinstance(interactions, numbers.Integral) else _named(interactions)
    n_bands = params.get("max_bin") or _BANDS
    features = list(as_dense_codes(sample.features).T.copy())
    for i, name in enumerate(names):
        if name not in columns.factors:
            edges = band_edges(features[i], sample.weight, n_bands, columns.origins.get(name, 0))
            features[i] = lowered(features[i], edges)
    groups = [[i] for i in range(len(names))] + [list(map(names.index, pair)) for pair in pairs]
    held = {"interaction_constraints": str(groups), "max_bin": int(np.maximum(256, 2 * n_bands))}
    return Restriction(features, held, dict(_DEFAULTS), pairs)


def _named(interactions: Iterable[Any]) -> list[tuple[str, str]]:
    return [(str(first), str(second)) for first, second in interactions]
