"""Finds the model inside a pipeline or search, and scores models of different powers alike."""

from collections.abc import Callable
from functools import partial
from typing import Any

from sklearn.pipeline import Pipeline

from .estimator import XGBTweedieRegressor, checked_power


def unwrap(estimator: Any, X: Any) -> tuple[XGBTweedieRegressor, Any]:
    """Return the final model, and ``X`` as it reaches that."""
    if isinstance(estimator, XGBTweedieRegressor):
        return estimator, X
    if isinstance(estimator, Pipeline):
        return unwrap(estimator[-1], estimator[:-1].transform(X) if len(estimator) > 1 else X)
    if hasattr(estimator, "best_estimator_"):
        return unwrap(estimator.best_estimator_, X)
    raise TypeError(
        "Expected an XGBTweedieRegressor, or a fitted pipeline or search that ends in one, but "
        f"got {type(estimator).__name__}."
    )


def _score(power: float, estimator: Any, X: Any, y: Any, sample_weight: Any = None) -> float:
    model, X = unwrap(estimator, X)
    return model.score(X, y, sample_weight, power=power)


def d2_scorer(power: float = 1.5) -> Callable[..., float]:
    """Return a ``scoring`` argument that is valid for a search over the power.

    It is the exposure-weighted D² at the one `power` given here, whatever each model's own. Any
    such deviance is least, in expectation, for the true means.
    """
    return partial(_score, checked_power(power))
