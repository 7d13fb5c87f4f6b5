"""Training goes on where the curvature vanishes."""

import numpy as np
import pytest
import xgboost as xgb


@pytest.mark.parametrize("mode", ["none", "guard"])
def test_trees_split_on_labels_far_beyond_the_slope_of_pseudo_huber(mode):
    feature = np.arange(500) % 2
    data = xgb.DMatrix(feature[:, None], 1000 * (2 * feature - 1))
    params = {"objective": "reg:pseudohubererror", "curvature": "newton", "base_score": 0}
    # With a curvature of 1e-9 in each row, these penalties forbid every split.
    params |= {"min_child_weight": 1, "lambda": 1, "step_control": mode}
    error = np.abs(xgb.train(params, data, 80).predict(data) - data.get_label()).mean()
    assert error < 1 if mode == "guard" else error > 999
