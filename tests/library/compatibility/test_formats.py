"""Every released format of a booster opens whole, and today's has only stock's keys."""

import json
import pickle

import numpy as np
import pytest
import treelite
import xgboost

import stock_jobs
from samples import FAMILY, objective_name, tweedie
from saved.boosters import FOLDER, PARAMS, data

FILES = sorted(file.name for file in FOLDER.glob("booster_*") if file.suffix != ".txt")
OUR_KEYS = {"curvature_param", "step_control_state", "folded_intercept", "trained_with_offset"}


def load(name):
    file = FOLDER / name
    is_pickle = file.suffix == ".pickle"
    return pickle.loads(file.read_bytes()) if is_pickle else xgboost.Booster(model_file=file)


def learner(content):
    return json.loads(content)["learner"]


@pytest.mark.parametrize("name", FILES)
def test_it_predicts_as_it_did(name):
    expected = np.loadtxt((FOLDER / name).with_suffix(".txt"))
    np.testing.assert_allclose(load(name).predict(data(), output_margin=True)[:15], expected, 1e-6)


@pytest.mark.parametrize("name", FILES)
def test_it_keeps_what_training_needs(name):
    model = load(name)
    assert model.attributes() == {}
    attributes = learner(model.save_raw("json"))["attributes"]
    assert attributes.keys() >= OUR_KEYS
    with pytest.raises(ValueError, match="base_margin"):
        model.eval(data(offset=False))

    resumed = xgboost.train(PARAMS | {"curvature": None}, data(), 2, xgb_model=model)
    unbroken = xgboost.train(PARAMS, data(), 4)
    np.testing.assert_allclose(resumed.predict(data()), unbroken.predict(data()), 1e-5)


def test_a_pickled_regressor_opens_with_its_step_log():
    model = load("regressor_with_step_log.pickle")
    np.testing.assert_allclose(model.predict([[0], [7]]), [2.5655, 4.283], 1e-6)
    assert len(model.callbacks[0].to_frame()) == 2


def paths(value, path=()):
    """Yield the path of every key, apart from the attributes, which are free."""
    if isinstance(value, dict) and path != ("attributes",):
        for key, child in value.items():
            yield (*path, key)
            yield from paths(child, (*path, key))
    elif isinstance(value, list):
        for child in value:
            yield from paths(child, path)


@pytest.mark.parametrize("kind", ["offset", "categories", "tiny"])
def test_a_model_has_no_key_that_stocks_lacks(stock, kind):
    ours = tweedie(1.5, step_control="ada_aicn", curvature="newton")
    files = stock_jobs.train(ours, kind)[0], stock(stock_jobs.train, tweedie(1.5), kind)[0]
    actual, expected = (set(paths(learner(each["json"]))) for each in files)
    assert actual == expected


def test_treelite_reads_a_model_with_all_our_keys():
    features = stock_jobs.matrix("offset").get_data().toarray()
    content = stock_jobs.train(PARAMS, "offset")[0]["json"]
    assert learner(content)["attributes"].keys() >= OUR_KEYS
    model = xgboost.Booster(model_file=content)
    served = treelite.gtil.predict(treelite.frontend.from_xgboost(model), features)
    np.testing.assert_allclose(served.ravel(), model.inplace_predict(features), 1e-5)


@pytest.mark.parametrize("params", FAMILY, ids=objective_name)
def test_treelite_predicts_the_same_below_the_floor_of_the_intercept(params):
    features = stock_jobs.matrix("tiny").get_data().toarray()
    model = xgboost.Booster(model_file=stock_jobs.train(params, "tiny")[0]["ubj"])
    served = treelite.gtil.predict(treelite.frontend.from_xgboost(model), features)
    np.testing.assert_allclose(served.ravel(), model.inplace_predict(features), 1e-4)
