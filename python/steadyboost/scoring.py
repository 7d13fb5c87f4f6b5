"""The function that a search names as its scorer, if version 3.5.0+steady.1 pickled it."""

from typing import Any

from .estimator import d2_scorer


def _score(power: float, estimator: Any, X: Any, y: Any, sample_weight: Any = None) -> float:
    return d2_scorer(power)(estimator, X, y, sample_weight)
