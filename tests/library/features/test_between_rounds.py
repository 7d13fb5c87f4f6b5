"""What the features carry from one round to the next, and what they must not."""

import pickle

import numpy as np
import pytest
import xgboost

from steadyboost import StepLog

POISSON = {"objective": "count:poisson", "max_depth": 3}


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    features, offset = rng.normal(size=(1000, 2)), rng.normal(size=1000)
    counts = rng.poisson(np.exp(offset + features[:, 0]))
    return xgboost.DMatrix(features, counts, base_margin=offset)


def test_an_offset_stays_an_exposure_when_training_goes_on_with_a_base_score(data):
    start = xgboost.train(POISSON, data, 2)
    plain, named = (
        xgboost.train(POISSON | extra, data, 3, xgb_model=start)
        for extra in ({}, {"base_score": 1})
    )
    assert named.get_dump() == plain.get_dump()


def test_the_built_in_objective_never_gets_a_custom_objectives_last_answer(data):
    def squared_error(margin, matrix):
        return margin - matrix.get_label(), np.ones_like(margin)

    model = xgboost.Booster(POISSON, [data])
    model.update(data, 0, squared_error)
    fresh = pickle.loads(pickle.dumps(model))
    for each in (model, fresh):
        each.update(data, 1)
    assert model.get_dump() == fresh.get_dump()


def test_a_sampled_step_is_measured_on_all_rows(data):
    data.set_base_margin(np.zeros(data.num_row()))
    log = StepLog()
    model = xgboost.train({"subsample": 0.5, "eta": 1}, data, 1, callbacks=[log])
    # From a margin of zero, the gradient of squared error is minus the label.
    expected = np.sqrt(data.get_label() @ model.predict(data))
    assert log.to_frame()["delta"].item() == pytest.approx(expected, rel=1e-5)


def test_a_loaded_configuration_replaces_the_record_of_what_the_user_set(data):
    default = xgboost.train(POISSON, data, 1)
    model = xgboost.train(POISSON | {"lambda": 1, "step_control": "guard"}, data, 1)
    assert model.save_config() != default.save_config()
    model.load_config(default.save_config())
    assert model.save_config() == default.save_config()
