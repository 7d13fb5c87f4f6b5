"""Custom objectives under the guard."""

import signal

import numpy as np
import pytest
import xgboost as xgb


@pytest.fixture
def data():
    features = np.random.default_rng(0).normal(size=(500, 3))
    return xgb.DMatrix(features, 50 + 5 * features[:, 0])


@pytest.mark.parametrize("n_returned", [2, 3])
def test_steps_that_are_too_long_are_shortened(data, n_returned):
    def squared_error(margin, matrix):
        residual = margin - matrix.get_label()
        return (residual, np.ones_like(residual), residual**2 / 2)[:n_returned]

    def error(mode):
        model = xgb.train({"eta": 3, "step_control": mode}, data, 10, obj=squared_error)
        return np.abs(model.predict(data) - data.get_label()).mean()

    assert error("guard") < 1 < 1000 < error("none")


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
