"""Lets the spread and the chance of zero vary with the features, where held-back rows agree."""

import numpy as np
import xgboost
from numpy.typing import NDArray

from ..columns import Array, Features, as_matrix, take_rows
from .fitting import Evidence
from .held_out import HeldOut
from .shape import Shape

# The gradients are those of a log likelihood. So a split's gain is a chi-square, which can be
# held to a fixed threshold, and lambda is the precision of a prior on each leaf.
_PARAMS = {
    "base_score": 0,
    "eta": 0.4,
    "max_depth": 4,
    "max_bin": 32,
    "min_split_loss": 5,
    "lambda": 3,
}
_MOST_ROUNDS = 40
_PATIENCE = 3
# A round counts if it adds this much to the log likelihood of the held-back rows.
_LEAST_GAIN = 0.5
_LEAST_POSITIVES = 200
# The trees are kept if the held-back rows gain this many standard errors.
_LEAST_EVIDENCE = 1.5


def offsets_of(trees: dict[str, xgboost.Booster], features: Features) -> dict[str, Array]:
    """Return what each booster adds to its line of the shape."""
    matrix = as_matrix(features) if trees else None
    return {
        name: np.asarray(booster.inplace_predict(matrix, validate_features=False), np.float64)
        for name, booster in trees.items()
    }


def _held_back(rows: HeldOut) -> NDArray[np.bool_]:
    """Return the last quarter of the rows by fold, which keeps groups and times apart."""
    is_back = np.zeros(len(rows.fold), bool)
    is_back[np.argsort(rows.fold, kind="stable")[-len(is_back) // 4 :]] = True
    return is_back


def grow_trees(
    shape: Shape, evidence: Evidence, rows: HeldOut, n_jobs: int | None
) -> dict[str, xgboost.Booster]:
    """Boost the likelihood, and return a booster for each line of the shape, or none."""
    names = [name for name in ("spread", "nonzero") if len(getattr(shape, name))]
    if not names or np.count_nonzero(rows.total) < _LEAST_POSITIVES:
        return {}
    back = _held_back(rows)
    train, check = (
        xgboost.DMatrix(
            as_matrix(take_rows(rows.features, part)),
            feature_types=rows.feature_types,
            nthread=n_jobs,
        )
        for part in (~back, back)
    )
    params = _PARAMS | {"nthread": n_jobs or 0}
    # A booster caches predictions by the matrix, so they cost only the newest tree.
    trees = {name: xgboost.Booster(params, [train, check]) for name in names}
    offsets = {name: np.zeros(len(back)) for name in names}
    first, slopes = shape.scores(rows.total, evidence.rows)
    best_gain, best_rounds = np.zeros(back.sum()), 0
    for done in range(_MOST_ROUNDS):
        for name, booster in trees.items():
            # Half of a row's curvature is its own squared slope, which shortens an outlier's pull.
            slope, weight = slopes[name][~back], rows.weight[~back]
            curvature = (slope**2 + np.average(slope**2, weights=weight)) / 2 + 1e-12
            # Unequal weights carry less evidence than as many equal ones.
            weight = weight * (weight @ curvature) / (weight**2 @ curvature)
            booster.boost(train, done, grad=-weight * slope, hess=weight * curvature)
            for part, matrix in ((~back, train), (back, check)):
                offsets[name][part] = booster.predict(matrix, validate_features=False)
        log_likelihood, slopes = shape.scores(rows.total, evidence.rows._replace(offsets=offsets))
        gain = (rows.weight * (log_likelihood - first))[back]
        if gain.sum() > best_gain.sum() + _LEAST_GAIN:
            best_gain, best_rounds = gain, done + 1
        elif done + 1 >= best_rounds + _PATIENCE:
            break
    if not best_gain.sum() > _LEAST_EVIDENCE * np.sqrt(np.sum(best_gain**2)):
        return {}
    return {name: booster[:best_rounds] for name, booster in trees.items()}
