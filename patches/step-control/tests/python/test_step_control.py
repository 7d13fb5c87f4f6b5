"""Step control through the Python interface."""

import signal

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


@pytest.mark.parametrize("mode", ["none", "guard", "ada_aicn"])
def test_steps_that_are_too_long_raise_the_loss_only_without_it(data, mode):
    history = {}
    params = {"step_control": mode, "eta": 3}
    xgb.train(params, data, 5, evals=[(data, "train")], evals_result=history, verbose_eval=False)
    assert (np.diff(history["train"]["rmse"]) <= 0).all() == (mode != "none")


@pytest.mark.parametrize("n_returned", [2, 3])
def test_a_custom_objective_with_no_curvature_reaches_its_labels(data, n_returned):
    def absolute_error(margin, matrix):
        residual = margin - matrix.get_label()
        return (np.sign(residual), np.zeros_like(residual), np.abs(residual))[:n_returned]

    model = xgb.train({}, data, 60, obj=absolute_error)
    assert np.abs(model.predict(data) - data.get_label()).mean() < 1


def test_asking_for_a_mode_where_it_cannot_apply_is_an_error(data):
    with pytest.raises(ValueError, match="does not apply to dropout"):
        xgb.train({"rate_drop": 0.5, "step_control": "guard"}, data, 1)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="Needs a timer that sends signals.")
def test_ctrl_c_under_a_custom_objective_is_a_keyboard_interrupt(data):
    label, booster = data.get_label(), xgb.Booster({"nthread": 1}, [data])
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)

    def train_until_interrupted():
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.002)
        for iteration in range(1000):
            booster.update(data, iteration, lambda margin, _: (margin - label, np.ones_like(label)))

    try:
        for _ in range(30):
            with pytest.raises(KeyboardInterrupt):
                train_until_interrupted()
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    assert np.isfinite(booster.predict(data)).all()
