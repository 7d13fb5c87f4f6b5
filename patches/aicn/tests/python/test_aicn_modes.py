"""The modes of AICN, through the Python interface."""

import numpy as np
import pytest
import xgboost as xgb


@pytest.mark.parametrize("constant", [0.25, 10])
def test_the_fixed_rule_scales_the_newton_step_by_its_factor(constant):
    data = xgb.DMatrix(np.zeros((4, 1)), np.full(4, 8))
    params = {"step_control": "aicn", "cubic_constant": constant}
    model = xgb.train(params | {"eta": 1, "lambda": 0, "base_score": 0}, data, 1)
    delta = 16  # The root of the sum of |g f|.
    assert model.predict(data) == pytest.approx(8 * 2 / (1 + np.sqrt(1 + 2 * constant * delta)))


def test_the_adaptive_rule_never_raises_the_loss():
    features = np.random.default_rng(0).normal(size=(500, 3))
    data, history = xgb.DMatrix(features, 50 + 5 * features[:, 0]), {}
    params = {"step_control": "ada_aicn", "eta": 3}
    xgb.train(params, data, 5, evals=[(data, "train")], evals_result=history, verbose_eval=False)
    assert (np.diff(history["train"]["rmse"]) < 0).all()
