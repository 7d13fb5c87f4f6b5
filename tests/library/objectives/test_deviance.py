"""The deviance metrics, the default metric, and scores in any unit."""

import json
import pickle

import numpy as np
import pytest
import xgboost
from sklearn.metrics import mean_tweedie_deviance

from samples import claims, tweedie
from steadyboost import _native
from steadyboost.checks import reference

FEATURES, LABEL, EXPOSURE = claims(zeros=False)
DATA = xgboost.DMatrix(FEATURES, LABEL)


def scores(model, data=DATA):
    fields = (field.removeprefix("eval-").split(":") for field in model.eval(data).split("\t")[1:])
    return [(name, float(value)) for name, value in fields]


def names(model):
    return [name for name, _ in scores(model)]


@pytest.mark.parametrize("unit", [1e-20, 1e-9, 1, 1e9])
@pytest.mark.parametrize("power", [1, 1.000001, 1.2, 1.5, 1.8, 1.999999, 2])
def test_deviances_are_scikit_learns(device, unit, power):
    label = np.float32(unit * claims(zeros=power < 2)[1])
    data = xgboost.DMatrix(FEATURES, label, weight=EXPOSURE)
    metrics = [f"tweedie-deviance@{power}"]
    metrics += {1: ["poisson-deviance"], 2: ["gamma-deviance"]}.get(power, [])
    model = xgboost.train(tweedie(power, eval_metric=metrics, device=device), data, 3)
    rows = (values.astype(float) for values in (label, model.predict(data)))
    expected = mean_tweedie_deviance(*rows, sample_weight=EXPOSURE, power=power)
    assert scores(model, data) == [(m, pytest.approx(expected, rel=2e-6, abs=0)) for m in metrics]


@pytest.mark.parametrize("power", [1.0000001, 1.0001, 1.9999, 1.9999999])
def test_the_likelihood_tells_close_models_apart_near_the_ends(device, power):
    name, label = f"tweedie-nloglik@{power}", np.float32(LABEL)
    means = [np.float32(label.mean() * np.exp(slope * FEATURES[:, 0])) for slope in (0.3, 0.301)]
    actual = [_native.evaluate(name, mean, label, device=device) for mean in means]
    expected = [reference.metric(name, mean, label) for mean in means]
    assert actual == pytest.approx(expected, rel=1e-9)
    assert np.diff(actual) == pytest.approx(np.diff(expected), rel=1e-2)


@pytest.mark.parametrize("name", ["tweedie-deviance@1.50", "tweedie-nloglik@1.9999999"])
def test_a_metric_keeps_its_name_and_power_when_saved(name):
    model = xgboost.train(tweedie(1.5, eval_metric=name), DATA, 2)
    model.set_param("eta", 0.1)
    assert names(pickle.loads(pickle.dumps(model))) == [name]


def test_a_likelihood_spelled_another_way_is_reported_once():
    model = xgboost.train(tweedie(1.5, eval_metric="tweedie-nloglik@1.50"), DATA, 2)
    model.set_param("eval_metric", "tweedie-nloglik@1.50")
    assert names(model) == ["tweedie-nloglik@1.5"]


@pytest.mark.parametrize("power", ["", "@", "@0.9", "@2.1", "@nan", "@1.5x", "@1,5"])
def test_a_bad_power_is_refused(power):
    with pytest.raises(xgboost.core.XGBoostError, match=r"needs a variance power p in \[1, 2\]"):
        xgboost.train(tweedie(1.5, eval_metric=f"tweedie-deviance{power}"), DATA, 1)


@pytest.mark.parametrize("name", ["poisson-deviance", "tweedie-deviance@1.7"])
def test_a_negative_label_is_named(device, name):
    with pytest.raises(xgboost.core.XGBoostError, match="Found -2 at row 1"):
        _native.evaluate(name, [1, 1, 1], [0, -2, 3], device=device)


def test_tiny_scores_stop_training_early_and_are_printed(capsys):
    def stop(unit):
        train, valid = (xgboost.DMatrix(FEATURES[i::2], unit * LABEL[i::2]) for i in (0, 1))
        params = {"objective": "count:poisson", "eval_metric": "poisson-deviance", "gamma": 0}
        return xgboost.train(params, train, 99, evals=[(valid, "v")], early_stopping_rounds=3)

    usual, tiny = stop(1), stop(1e-18)
    assert 2 < tiny.best_iteration == usual.best_iteration < 90
    assert f"{tiny.best_score:.4e}" in capsys.readouterr().out


@pytest.mark.parametrize(
    "carry", [lambda m: m, lambda m: m[:1], lambda m: pickle.loads(pickle.dumps(m))]
)
def test_the_default_metric_follows_the_objective(carry):
    model = carry(xgboost.train(tweedie(1.2), DATA, 2))
    assert json.loads(model.save_config())["learner"]["metrics"] == [
        {"name": "tweedie-nloglik@1.2"}
    ]
    model.set_param("tweedie_variance_power", 1.8)
    assert names(model) == ["tweedie-nloglik@1.8"]
    model.set_param("eval_metric", "mae")
    model = carry(model)
    model.set_param("objective", "reg:gamma")
    assert names(model) == ["gamma-deviance", "mae"]


def test_a_metric_that_was_asked_for_stays():
    model = xgboost.train(tweedie(1.2), DATA, 2)
    model.set_param("eval_metric", "tweedie-nloglik@1.2")
    assert names(xgboost.train(tweedie(1.8), DATA, 1, xgb_model=model)) == ["tweedie-nloglik@1.2"]


def test_a_default_that_becomes_a_requested_metric_is_reported_once():
    model = xgboost.train(tweedie(1.2), DATA, 2)
    model.set_param("eval_metric", "tweedie-nloglik@1.8")
    model.set_param("tweedie_variance_power", 1.8)
    assert names(model) == ["tweedie-nloglik@1.8"]
