"""The parameter `hessian_ridge`."""

import numpy as np
import pytest
import xgboost as xgb


@pytest.mark.parametrize("ridge", [0, 1, 3])
def test_it_is_added_to_each_rows_curvature_times_its_weight(ridge):
    data = xgb.DMatrix(np.zeros((2, 1)), [8, 8], weight=[1, 5])
    params = {"hessian_ridge": ridge, "eta": 1, "lambda": 0, "base_score": 0}
    assert xgb.train(params, data, 1).predict(data) == pytest.approx(8 / (1 + ridge))


def test_a_negative_ridge_is_refused():
    with pytest.raises(ValueError, match="`hessian_ridge` must be finite and at least 0"):
        xgb.train({"hessian_ridge": -1}, xgb.DMatrix(np.zeros((2, 1)), [8, 8]), 1)
