"""What a saved `XGBTweedieRegressor` keeps, in each format, and how its training goes on."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
import xgboost
from sklearn.base import clone

from projects import ROOT
from saved.estimator_samples import policies, quotes, with_baseline
from steadyboost import XGBTweedieRegressor, XGBTweedieRegressorCV
from steadyboost.estimator import ubjson

X, Y = policies(4000, seed=3)


def model(**params):
    return XGBTweedieRegressor(**{"exposure": "years", "n_estimators": 10, "n_jobs": 1} | params)


def loaded(path, **params):
    estimator = XGBTweedieRegressor(**{"n_estimators": 10, "n_jobs": 1} | params)
    estimator.load_model(path)
    return estimator


def sample(version, suffix):
    return ROOT / "tests" / "saved" / f"estimator_format{version}.{suffix}"


def opened(version, suffix):
    path = sample(version, suffix)
    return loaded(path) if suffix == "ubj" else pickle.loads(path.read_bytes()).best_estimator_


def largest_fall(fitted):
    rates = [fitted.predict_rate(X.assign(bonus=bonus)) for bonus in range(1, 9)]
    return -np.diff(np.log(rates), axis=0).min()


@pytest.mark.parametrize("suffix", ["ubj", "pickle"])
@pytest.mark.parametrize("version", [1, 2, 3])
def test_each_format_opens_whole_and_predicts_as_it_did(tmp_path, version, suffix):
    expected, first = json.loads(sample(version, "json").read_text()), opened(version, suffix)
    first.save_model(tmp_path / "again.json")
    for each in (first, loaded(tmp_path / "again.json"), pickle.loads(pickle.dumps(first))):
        np.testing.assert_allclose(each.predict(quotes()), expected["totals"], rtol=1e-6)
        assert (each.power_, each.dispersion_) == (1.3, expected["dispersion"])
        assert (each.exposure, each.missing, each.handle_unknown) == ("years", 0, "average")
        alone = each.get_booster().inplace_predict(each.features_of(quotes()))
        alone = alone * (quotes()["old"] if version > 2 else 1)
        np.testing.assert_allclose(alone * quotes()["years"], expected["totals"], rtol=1e-6)
    with pytest.raises(ValueError, match="'job' has 'pilot' at row 0"):
        first.set_params(handle_unknown="error").predict(quotes())


@pytest.mark.parametrize("suffix", ["ubj", "pickle"])
def test_a_saved_tuned_estimator_keeps_its_settings_and_its_distribution(suffix):
    expected, tuned = json.loads(sample(3, "json").read_text()), opened(3, "pickle")
    if suffix == "ubj":
        tuned = XGBTweedieRegressorCV()
        tuned.load_model(sample(3, "ubj"))
    assert tuned.settings_ == expected["settings"]
    quantiles = tuned.predict_distribution(quotes()).ppf(0.9)
    np.testing.assert_allclose(quantiles, expected["quantiles"], rtol=1e-5)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_pickled_search_keeps_its_scorer(version):
    search = pickle.loads(sample(version, "pickle").read_bytes())
    expected = json.loads(sample(version, "json").read_text())["score"]
    table, y = policies(500, seed=2)
    assert search.score(with_baseline(table), y) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("version", [1, 2])
def test_a_pickle_of_each_format_trains_on_with_its_constraint_and_prices_new_labels(version):
    fitted = model().fit(X, Y, xgb_model=opened(version, "pickle"))
    assert fitted.power_ == 1.3
    assert largest_fall(fitted) < 1e-6
    assert fitted.predict(X.assign(job="pilot")).sum() == pytest.approx(Y.sum(), rel=0.05)


def test_a_later_format_is_refused():
    booster = model().fit(X, Y).get_booster()
    booster.set_attr(steadyboost=json.dumps({"format": 4}))
    with pytest.raises(ValueError, match=r"format 4.* later steadyboost"):
        loaded(booster.save_raw())


@pytest.mark.parametrize("signs", [{"bonus": 1}, (1, 0, 0), "(1,0,0)"], ids=str)
@pytest.mark.parametrize("way", ["load", "path", "booster", "clone", "pickle", "auto"])
def test_further_training_keeps_the_power_and_the_constraints(tmp_path, signs, way):
    path, alone = tmp_path / "model.json", [["bonus"], ["job"], ["zone"]]
    first = model(power=1.1, monotone_constraints=signs, interaction_constraints=alone).fit(X, Y)
    first.save_model(path)
    second = {
        "load": loaded(path),
        "clone": clone(model()),
        "pickle": pickle.loads(pickle.dumps(model())),
        "auto": model(power="auto"),
    }.get(way, model())
    second.fit(X, Y * (1 + (X["bonus"] < 4) * X["job"].isna()), xgb_model=path)
    if way == "booster":  # A third fit shows that the second passed them on.
        second = model().fit(X, Y, xgb_model=second.get_booster().save_raw())
    assert second.power_ == 1.1
    assert largest_fall(second) < 1e-6
    ratios = second.predict(X.assign(bonus=8)) / second.predict(X.assign(bonus=1))
    np.testing.assert_allclose(ratios, ratios[0], rtol=1e-5)


def test_further_training_takes_a_power_and_constraints_that_are_named():
    first = model(power=1, monotone_constraints={"bonus": 1}).fit(X, Y)
    second = model(power=1.5, monotone_constraints={}).fit(X, Y, xgb_model=first)
    assert second.power_ == 1.5
    assert largest_fall(second) > 0.1


def test_further_training_refuses_another_exposure():
    with pytest.raises(ValueError, match="exposure is 'bonus', but xgb_model has 'years'"):
        model(exposure="bonus").fit(X, Y, xgb_model=model().fit(X, Y))


def test_loading_replaces_the_last_models_constraints_but_not_the_users(tmp_path):
    strict = model(monotone_constraints={"bonus": 1}, feature_weights=np.array([1.0, 2, 3]))
    strict.fit(X, Y).set_params(handle_unknown="error").save_model(tmp_path / "strict.json")
    model().fit(X, Y).save_model(tmp_path / "free.json")
    reused = loaded(tmp_path / "strict.json")
    assert (reused.monotone_constraints, reused.feature_weights) == ({"bonus": 1}, [1, 2, 3])
    assert reused.handle_unknown == "error"
    reused.load_model(tmp_path / "free.json")
    assert reused.monotone_constraints is reused.feature_weights is None
    own = loaded(tmp_path / "free.json", monotone_constraints={"bonus": -1})
    assert own.monotone_constraints == {"bonus": -1}


@pytest.mark.parametrize("suffix", ["json", "ubj"])
def test_names_and_labels_stay_text(tmp_path, suffix):
    labels = ['say "hi"', r"C:\users\n", "東京", "(new)", "trees", "nan", "a\nb", "🚗"]
    table = pd.DataFrame({'é "x"': labels * 200})
    fitted = model(exposure=None, power=1).fit(table, np.tile(np.arange(1, 9), 200))
    fitted.save_model(tmp_path / f"model.{suffix}")
    rows = pd.DataFrame({'é "x"': [*labels, "other"]})
    np.testing.assert_array_equal(
        loaded(tmp_path / f"model.{suffix}").predict(rows), fitted.predict(rows)
    )
    assert (np.diff(fitted.predict(rows[:8])) > 0).all()


@pytest.mark.filterwarnings("ignore:.*gblinear` is deprecated")
@pytest.mark.parametrize(
    "params", [{}, {"rate_drop": 0.5}, {"booster": "gblinear"}, {"n_estimators": 0}], ids=str
)
def test_a_model_file_is_written_back_as_it_was_read(params):
    table = X[["bonus"]] if "booster" in params else X
    booster = xgboost.XGBRegressor(**{"n_estimators": 4, "n_jobs": 1} | params)
    booster = booster.fit(table.astype({"job": "category"} if "job" in table else {}), Y)
    booster = booster.get_booster()
    content = ubjson.decode(bytes(booster.save_raw()))
    for i, tree in enumerate(
        trees := content["learner"]["gradient_booster"]["model"].get("trees", [])
    ):
        trees[i] = ubjson.decode(tree)
    again = xgboost.Booster(model_file=bytearray(ubjson.encode(content)))
    assert again.save_raw("json") == booster.save_raw("json")


def test_further_training_after_early_stopping_keeps_its_new_trees():
    first = model(n_estimators=200, early_stopping_rounds=2, credibility=0)
    first.fit(X, Y, eval_set=[policies(500, seed=4)])
    second = model().fit(X, Y, xgb_model=first)
    assert second.get_booster().num_boosted_rounds() == first.best_iteration + 1 + 10


def test_the_booster_for_converters_cannot_be_loaded_as_the_estimator():
    with pytest.raises(ValueError, match="not fitted by XGBTweedieRegressor"):
        loaded(model().fit(X, Y).booster_for_codes().save_raw())
