"""A feature whose weight is zero is never split on."""

import numpy as np
import pytest
import xgboost as xgb

X = np.random.default_rng(0).normal(size=(500, 4))


@pytest.mark.parametrize("method", ["hist", "approx", "exact"])
@pytest.mark.parametrize("weights", [[0, 0, 1, 1], [0, 0, 1e-9, 1e-9]], ids=str)
@pytest.mark.parametrize(
    "sampling",
    [
        {},
        {"colsample_bytree": 0.75},
        {"colsample_bylevel": 0.75},
        {"colsample_bytree": 0.5, "colsample_bynode": 0.5},
    ],
    ids=str,
)
def test_only_the_other_features_are_used(method, weights, sampling):
    if method == "exact":  # It cannot sample by node.
        sampling = {name.replace("node", "level"): share for name, share in sampling.items()}
    data = xgb.DMatrix(X, X.sum(axis=1), feature_weights=np.array(weights))
    model = xgb.train({"tree_method": method, "max_depth": 2} | sampling, data, 12)
    assert set(model.get_score()) == {"f2", "f3"}
    assert all("yes=" in tree for tree in model.get_dump())


def test_weights_that_are_all_zero_are_refused():
    with pytest.raises(ValueError, match="`feature_weights` are all zero"):
        xgb.train({}, xgb.DMatrix(X, X[:, 0], feature_weights=np.zeros(4)), 1)
