"""Finds the most likely numbers of one shape, for rows around their out-of-fold means."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy import linalg, optimize

from ..columns import Array
from .shape import Rows, Shape

# What a parameter must add to the log likelihood: between Akaike's price and Schwarz's.
_PRICE = 2.0
# A climb ends when a step adds less than this to the log likelihood of each row.
_LEAST_GAIN = 4e-5
_MOST_STEPS = 30
# The first step of a climb moves each row's law by about so many standard deviations.
_FIRST_STEP = 0.1
# A row's scores are scaled down to about this length, when they stand in for the curvature.
_WILD_SCORE = 10
# However many rows there are, their variances may miss their squared errors by about this share.
_VARIANCE_SLACK = 0.25
# Means come in single precision, so even a perfect fit has this relative error.
LEAST_ERROR = 1e-6
# The standard deviations of normal priors, which settle whatever the rows leave open.
_LINE_PRIOR = 5, 0.5, 0.25, 0.5
_PRIORS: dict[str, Any] = {
    "spread": _LINE_PRIOR,
    "nonzero": _LINE_PRIOR,
    "logits": 4,
    "locations": 3,
    "widths": 3,
    "narrowing": 3,
    "power": 2,
}
# No parameter moves further than this in a climb, so that no trial overflows.
_LONGEST_MOVE = 12


class Evidence(NamedTuple):
    """Totals, their weights with a mean of 1, and the rows that they belong to."""

    total: Array
    weight: Array
    rows: Rows


class Fit(NamedTuple):
    """A law with its most likely shape."""

    name: str
    shape: Shape
    #: The middle of the prior.
    usual: Shape
    #: The log likelihood, less the price of the parameters.
    merit: float


def _free(shape: Shape) -> list[str]:
    """Name the arrays to fit. A single part has no weight, place or width of its own."""
    fixed = ("logits", "locations", "widths") if len(shape.logits) == 1 else ()
    return [name for name in _PRIORS if len(getattr(shape, name)) and name not in fixed]


class _VarianceCheck:
    """Holds the sum of the rows' variances near that of their squared errors.

    The likelihood alone hardly notices a part that is too rare to be seen. It would park any excess
    of the predicted means in an enormous one, and multiply the variance of every total. So the sum
    of squared errors counts as one more observation of it, with the relative error that they show.
    """

    def __init__(self, evidence: Evidence) -> None:
        total, self._weight, rows = evidence
        squares = (total - rows.mean) ** 2 + (LEAST_ERROR * rows.mean) ** 2
        self._observed = self._weight @ squares
        self._firmness = 1 / (self._weight @ (squares / self._observed) ** 2 + _VARIANCE_SLACK**2)
        self.log_likelihood = 0.0

    def __call__(self, variance: Array) -> float:
        """Note the log likelihood, and return its derivative by one row's variance."""
        ratio = np.clip(self._weight @ variance / self._observed, LEAST_ERROR, 1e50)
        self.log_likelihood = self._firmness * (2 * np.log(ratio) - ratio**2 + 1) / 4
        return float(self._firmness * (1 / ratio - ratio) / 2 / self._observed)


def climb(evidence: Evidence, name: str, start: Shape, usual: Shape) -> Fit:
    """Maximise the likelihood, under a weak prior around the `usual` shape."""
    (total, weight, rows), check = evidence, _VarianceCheck(evidence)
    if not (free := _free(start)):
        merit = weight @ start.scores(total, rows, check)[0] + check.log_likelihood
        return Fit(name, start, usual, float(merit))
    sizes = [len(getattr(start, each)) for each in free]
    origin, centre = (np.concatenate([getattr(s, each) for each in free]) for s in (start, usual))
    priors = [np.broadcast_to(_PRIORS[each], size) for each, size in zip(free, sizes, strict=True)]
    precision = np.concatenate(priors) ** -2.0

    def shape_at(values: Array) -> Shape:
        arrays: Any = np.split(values, np.cumsum(sizes)[:-1])
        return replace(start, **dict(zip(free, arrays, strict=True)))

    def by_row(slopes: dict[str, Array]) -> Array:
        lines = [
            slopes[each] * rows.terms if slopes[each].ndim == 1 else slopes[each] for each in free
        ]
        return np.concatenate(lines)

    # The scores' covariance is near the Hessian. In coordinates where it is the identity, a
    # quasi-Newton method starts with the right scales, and needs few steps. Scores are tamed first,
    # since one outlier's square would otherwise make every step tiny.
    first, slopes = start.scores(total, rows)
    tame = by_row(slopes)
    tame *= np.sqrt(weight / (1 + np.sum(tame**2, axis=0) / _WILD_SCORE**2))
    root = linalg.cholesky(tame @ tame.T + np.diag(precision + 1), lower=True)
    basis = linalg.solve_triangular(root, np.eye(len(origin)), lower=True).T
    basis *= _FIRST_STEP * np.sqrt(len(total))

    def values_at(point: Array) -> Array:
        values: Array = origin + np.clip(basis @ point, -_LONGEST_MOVE, _LONGEST_MOVE)
        return values

    def loss(point: Array) -> tuple[float, Array]:
        values = values_at(point)
        log_likelihood, slopes = shape_at(values).scores(total, rows, check)
        pull = precision * (values - centre)
        gain = weight @ (log_likelihood - first) + check.log_likelihood
        value, slope = pull @ (values - centre) / 2 - gain, (pull - by_row(slopes) @ weight) @ basis
        return value / len(total), slope / len(total)

    options = {"maxfun": _MOST_STEPS, "ftol": _LEAST_GAIN, "maxcor": _MOST_STEPS}
    best = optimize.minimize(loss, 0 * origin, jac=True, method="L-BFGS-B", options=options)
    merit = weight @ first - best.fun * len(total) - _PRICE * _n_parameters(start, rows)
    return Fit(name, shape_at(values_at(best.x)), usual, float(merit))


def _n_parameters(shape: Shape, rows: Rows) -> int:
    n_lines = bool(len(shape.spread)) + bool(len(shape.nonzero))
    n_terms = 2 + bool(rows.terms[-1].any())  # The bend is held too firmly to count.
    return n_lines * n_terms + 3 * (len(shape.logits) - 1) + len(shape.narrowing) + len(shape.power)
