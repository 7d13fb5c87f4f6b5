"""Training moves on where most rows start on a kink of the loss, and every step seems to rise."""

import numpy as np
import pytest
import xgboost

from problems import margins_by_round, rises

RNG = np.random.default_rng(0)
FEATURES = RNG.normal(size=(2000, 5))
SIGNAL = FEATURES[:, 0] + FEATURES[:, 1] * FEATURES[:, 2] / 2
RARE = 1.0 * (SIGNAL + RNG.normal(size=2000) > 2)
COUNTS = 1.0 * RNG.poisson(np.exp(SIGNAL - 1.5))


def hinge(margin):
    return np.maximum(0, 1 - margin * (2 * RARE - 1))


def absolute(margin):
    return np.abs(margin - COUNTS)


def one_sided_l1(margin, _):
    return np.where(margin > COUNTS, 1.0, -1.0), np.full_like(margin, 2), absolute(margin)


@pytest.mark.parametrize(
    "setting",
    [
        {"max_depth": 3},
        {"monotone_constraints": "(1,0,0,0,0)"},
        {"num_parallel_tree": 3, "subsample": 0.7, "max_depth": 4},
    ],
    ids=str,
)
@pytest.mark.parametrize(
    ("params", "label", "loss", "objective"),
    [
        ({"objective": "binary:hinge"}, RARE, hinge, None),
        ({"objective": "reg:absoluteerror"}, COUNTS, absolute, None),
        ({"base_score": 0}, COUNTS, absolute, one_sided_l1),
        ({"base_score": 0}, COUNTS, absolute, lambda m, d: one_sided_l1(m, d)[:2]),
    ],
    ids=["hinge", "absolute error", "custom with loss", "custom"],
)
def test_the_model_does_not_stay_constant(setting, params, label, loss, objective):
    data = xgboost.DMatrix(FEATURES, label)
    model = xgboost.train(params | setting | {"nthread": 1}, data, 60, obj=objective)
    margins = margins_by_round(model, data)
    path = np.array([loss(margin.astype(float)).mean() for margin in margins])
    assert not rises(path).any()
    # With one factor for the round, a custom objective leaves its kink only slowly.
    slow = objective is not None and setting != {"max_depth": 3}
    assert path[-1] < (0.97 if slow else 0.85) * path[0]
