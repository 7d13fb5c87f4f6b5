"""Finds the model inside a pipeline or search, and scores models of different powers alike."""

from typing import Any, ClassVar

from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils.metadata_routing import UNUSED

from .base import TweedieModel
from .parameters import checked_power


def unwrap(estimator: Any, X: Any) -> tuple[TweedieModel, Any]:
    """Return the final model, and ``X`` as it reaches that. A tariff counts as a model."""
    if hasattr(estimator, "exposure_of"):
        return estimator, X
    if isinstance(estimator, Pipeline):
        return unwrap(estimator[-1], estimator[:-1].transform(X) if len(estimator) > 1 else X)
    if hasattr(estimator, "best_estimator_"):
        return unwrap(estimator.best_estimator_, X)
    raise TypeError(
        "Expected an XGBTweedieRegressor, or a fitted pipeline or search that ends in one, but "
        f"got {type(estimator).__name__}."
    )


class D2Scorer(BaseEstimator):  # type: ignore[misc]
    """The scorer that :func:`d2_scorer` returns.

    `make_scorer` cannot make it, since a metric is not shown ``X``, where the exposure is. From the
    signature of :meth:`score`, the base class makes ``set_score_request``.
    """

    __metadata_request__score: ClassVar[dict[str, str]] = {"estimator": UNUSED}

    def __init__(self, power: float) -> None:
        self.power = power

    def score(self, estimator: Any, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the D² of a model, or of a pipeline or search that ends in one."""
        model, X = unwrap(estimator, X)
        return model.score(X, y, sample_weight, power=self.power)

    __call__ = score

    def _accept_sample_weight(self) -> bool:
        """Answer a search, which without routing asks this of each scorer before passing any."""
        return True


def d2_scorer(power: float = 1.5) -> D2Scorer:
    """Return a ``scoring`` argument that is valid for a search over the power.

    It is the exposure-weighted D² at one power, whatever each model's own. Any such deviance is
    least, in expectation, for the true means.

    Parameters
    ----------
    power : float, default=1.5
        From 1 to 2.

    Returns
    -------
    callable
        Takes ``(estimator, X, y, sample_weight=None)``. Under metadata routing, ask for weights
        with its ``set_score_request(sample_weight=True)``, as for scikit-learn's own scorers.

    Raises
    ------
    ValueError
        If the power is out of range.
    """
    return D2Scorer(checked_power(power))
