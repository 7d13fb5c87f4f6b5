"""Training goes on where the curvature vanishes."""

import numpy as np
import pytest
import xgboost as xgb


@pytest.fixture
def data():
    features = np.random.default_rng(0).normal(size=(500, 3))
    return xgb.DMatrix(features, 50 + 5 * features[:, 0])


def test_newton_steps_reach_labels_far_beyond_the_slope_of_pseudo_huber(data):
    params = {"objective": "reg:pseudohubererror", "curvature": "newton", "base_score": -1000}
    # The fixed penalty is what forbids a split while the curvature is next to zero.
    model = xgb.train(params | {"min_child_weight": 1, "lambda": 1}, data, 80)
    assert np.abs(model.predict(data) - data.get_label()).mean() < 1
