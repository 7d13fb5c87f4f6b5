"""The parameter `curvature`."""

import numpy as np
import pytest
import xgboost as xgb


@pytest.fixture
def data():
    return xgb.DMatrix(np.zeros((2, 1)), [0.5, 0.5])


@pytest.mark.parametrize(("curvature", "step"), [("bounded", 0.5), ("newton", 0.625)])
def test_pseudo_huber_steps_by_the_curvature_asked_for(data, curvature, step):
    params = {"objective": "reg:pseudohubererror", "curvature": curvature, "base_score": 0}
    model = xgb.train(params | {"eta": 1, "lambda": 0, "min_child_weight": 0}, data, 1)
    assert model.predict(data) == pytest.approx(step)


def test_an_objective_without_the_choice_refuses_it(data):
    with pytest.raises(ValueError, match="does not apply to `reg:squarederror`"):
        xgb.train({"objective": "reg:squarederror", "curvature": "newton"}, data, 1)
