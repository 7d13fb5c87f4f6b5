"""The guard, through the Python interface."""

import numpy as np
import pytest
import xgboost as xgb


@pytest.fixture
def data():
    features = np.random.default_rng(0).normal(size=(500, 3))
    return xgb.DMatrix(features, 50 + 5 * features[:, 0])


def test_a_healthy_round_is_left_alone(data):
    guarded, plain = (xgb.train({"step_control": mode}, data, 5) for mode in ("guard", "none"))
    assert guarded.get_dump() == plain.get_dump()


@pytest.mark.parametrize("mode", ["none", "guard"])
def test_steps_that_are_too_long_raise_the_loss_only_without_it(data, mode):
    history = {}
    params = {"step_control": mode, "eta": 3}
    xgb.train(params, data, 5, evals=[(data, "train")], evals_result=history, verbose_eval=False)
    assert (np.diff(history["train"]["rmse"]) <= 0).all() == (mode != "none")


def test_asking_for_a_mode_where_it_cannot_apply_is_an_error(data):
    with pytest.raises(ValueError, match="does not apply to dropout"):
        xgb.train({"rate_drop": 0.5, "step_control": "guard"}, data, 1)
