"""The scorer that a search names if it was pickled with an estimator of the first format."""

from typing import Any

from .estimator import d2_scorer


def _score(power: float, estimator: Any, X: Any, y: Any, sample_weight: Any = None) -> float:
    return d2_scorer(power)(estimator, X, y, sample_weight)
