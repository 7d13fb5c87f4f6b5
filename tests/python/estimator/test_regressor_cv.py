"""`XGBTweedieRegressorCV`: what it chooses, what it leaves alone, and what it keeps."""

import itertools
import json
import pickle
import time

import numpy as np
import pandas as pd
import pytest
import xgboost
from sklearn.base import clone
from sklearn.utils.estimator_checks import parametrize_with_checks

import tables
from portfolios import portfolio
from steadyboost import StepLog, XGBTweedieRegressor, XGBTweedieRegressorCV
from steadyboost.estimator import search

X, Y, _ = portfolio()
NEW_X, NEW_Y, NEW_RATE = portfolio(20_000, seed=1)
_NOT_COPIES = "A weight is a precision, not a count of rows: doubling all of them changes nothing."


def model(**params):
    return XGBTweedieRegressorCV(**{"exposure": "years", "n_jobs": 1} | params)


def plain(**params):
    return XGBTweedieRegressor(**{"exposure": "years", "n_jobs": 1} | params)


@pytest.fixture(scope="module")
def fitted():
    return model().fit(X, Y)


@parametrize_with_checks(
    [XGBTweedieRegressorCV(cv=2, n_estimators=20, n_jobs=1)],
    expected_failed_checks=lambda _: {
        "check_sample_weight_equivalence_on_dense_data": _NOT_COPIES,
        "check_sample_weight_equivalence_on_sparse_data": _NOT_COPIES,
    },
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_a_noisy_book_gets_shallow_trees_and_beats_the_defaults(fitted):
    assert fitted.best_params_["max_depth"] <= 4
    assert fitted.score(NEW_X, NEW_Y) > plain().fit(X, Y).score(NEW_X, NEW_Y)


def test_data_with_little_noise_gets_deep_trees_and_beats_the_defaults():
    rng = np.random.default_rng(0)
    cells = rng.integers(0, 2, (4000, 8))
    y = rng.poisson(200 * np.exp(rng.normal(0, 0.5, 256))[cells @ 2 ** np.arange(8)])
    tuned, default = (
        make(power=1, exposure=None).fit(cells[::2], y[::2]) for make in (model, plain)
    )
    assert tuned.best_params_["max_depth"] >= 6
    assert tuned.score(cells[1::2], y[1::2]) > default.score(cells[1::2], y[1::2])


@pytest.mark.parametrize(
    ("params", "unit"),
    [({}, 1), ({"num_parallel_tree": 2}, 1e-9), ({"rate_drop": 0.01}, 1)],
    ids=str,
)
def test_the_result_is_one_balanced_booster_that_averages_its_settings(stock, params, unit):
    table, y = X[:600], unit * Y[:600]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "_PARTNER_COST", 1e-9)
        tuned = model(cv=2, **params).fit(table, y)
    assert tuned.predict(table).sum() == pytest.approx(y.sum(), rel=1e-5, abs=0)
    first, second = (plain(**params, **each).fit(table, y).predict(X) for each in tuned.settings_)
    ratio = tuned.predict(X) / np.sqrt(first * second)
    np.testing.assert_allclose(ratio, ratio[0], rtol=1e-4)
    assert tuned.get_booster().num_boosted_rounds() == sum(
        each["n_estimators"] for each in tuned.settings_
    )
    assert "Averaged with" in tuned.summary()
    rates = stock(tables.predict, tuned.get_booster().save_raw(), tuned.features_of(X), {})[-1]
    np.testing.assert_allclose(rates, tuned.predict_rate(X), rtol=1e-5)


def test_a_second_setting_that_gains_too_little_is_left_out(monkeypatch):
    monkeypatch.setattr(search, "_PARTNER_COST", 1e3)
    tuned = model(cv=2).fit(X[:600], Y[:600])
    again = plain(**tuned.best_params_).fit(X[:600], Y[:600])
    np.testing.assert_array_equal(again.predict(X), tuned.predict(X))


def test_the_results_describe_each_setting(fitted):
    results = pd.DataFrame(fitted.cv_results_)
    assert 5 <= len(results) <= search.MOST_TRIALS
    assert results["params"][0] == {"learning_rate": 0.3, "max_depth": 6}
    assert results["mean_test_score"][results["rank_test_score"].argmin()] < (
        fitted.best_score_ * 1.003
    )
    assert fitted.best_score_ == pytest.approx(fitted.score(NEW_X, NEW_Y), abs=0.03)
    summary = fitted.summary()
    assert f"max_depth={fitted.best_params_['max_depth']}" in summary
    assert f"{fitted.get_booster().num_boosted_rounds()} trees" in summary
    assert "time limit" not in summary


@pytest.mark.parametrize(
    ("name", "chosen", "value"),
    [
        ("max_depth", "max_depth", 7),
        ("subsample", "subsample", 0.5),
        ("learning_rate", "learning_rate", 0.25),
        ("eta", "learning_rate", 0.25),
        ("min_split_loss", "gamma", 0.5),
    ],
)
def test_a_parameter_that_is_set_stays_fixed(monkeypatch, name, chosen, value):
    seen, update = set(), xgboost.Booster.update

    def watched(booster, data, iteration, **options):
        update(booster, data, iteration, **options)
        config = json.loads(booster.save_config())["learner"]
        if config["objective"]["name"] == "reg:tweedie":  # The spread has trees of its own.
            seen.add(float(config["gradient_booster"]["tree_train_param"][name]))

    monkeypatch.setattr(xgboost.Booster, "update", watched)
    tuned = model(cv=2, **{name: value}).fit(X[:500], Y[:500])
    assert all(chosen not in each for each in [tuned.best_params_, *tuned.cv_results_["params"]])
    assert seen == {value}


@pytest.mark.parametrize("rate", [None, 0.3])
def test_a_number_of_rounds_that_is_set_stays_fixed(rate):
    tuned = model(cv=2, n_estimators=150, learning_rate=rate).fit(X, Y)
    assert tuned.get_booster().num_boosted_rounds() == 150
    assert "n_estimators" not in tuned.best_params_
    assert tuned.score(NEW_X, NEW_Y) > 0.95 * plain().fit(X, Y).score(NEW_X, NEW_Y)


@pytest.mark.parametrize(
    "params", [{"tree_method": "approx"}, {"max_bin": 16}, {"feature_weights": [1, 2, 3]}], ids=str
)
def test_constraints_and_other_parameters_reach_the_folds(params):
    tuned = model(cv=2, monotone_constraints={"age": -1}, **params).fit(X, Y)
    assert (tuned.predict(X.assign(age=X["age"] + 1)) <= tuned.predict(X)).all()
    rate = tuned.oof_prediction_ / X["years"]
    assert np.corrcoef(rate, X["age"])[0, 1] < 0.1  # The true rate rises with the age.


def test_the_seed_alone_decides_the_result(fitted):
    np.testing.assert_array_equal(model(n_jobs=2).fit(X, Y).predict(X), fitted.predict(X))
    first, second = (model(random_state=7, cv=2).fit(X, Y) for _ in range(2))
    np.testing.assert_array_equal(first.predict(X), second.predict(X))
    assert (model(cv=2).fit(X, Y).oof_prediction_ != first.oof_prediction_).any()


@pytest.mark.parametrize("power", [1.2, 1.7])
def test_the_power_and_the_dispersion_are_found(power):
    table, y, _ = portfolio(8000, power)
    tuned = model(power="auto", cv=3, n_estimators=30).fit(table, y)
    assert tuned.power_ == pytest.approx(power, abs=0.04)
    assert tuned.dispersion_ == pytest.approx(2, rel=0.12)


@pytest.fixture
def ticking_clock(monkeypatch):
    """Make each round take a second, and nothing else any time."""
    now, update = [0.0], xgboost.Booster.update

    def slow_update(*arguments, **options):
        now[0] += 1
        update(*arguments, **options)

    monkeypatch.setattr(xgboost.Booster, "update", slow_update)
    monkeypatch.setattr(time, "perf_counter", lambda: now[0])
    return now


@pytest.mark.parametrize("limit", [60, 200, 500])
def test_a_time_limit_is_kept_and_gives_a_useful_model(ticking_clock, fitted, limit):
    tuned = model(time_limit=limit).fit(X, Y)
    assert limit / 2 < ticking_clock[0] <= 1.15 * limit
    assert len(tuned.cv_results_["params"]) < len(fitted.cv_results_["params"])
    assert tuned.score(NEW_X, NEW_Y) > 0.8 * fitted.score(NEW_X, NEW_Y)
    assert "time limit" in tuned.summary()


def test_a_time_limit_that_cannot_be_kept_still_gives_a_model():
    assert model(time_limit=1e-9, power="auto").fit(X, Y).score(NEW_X, NEW_Y) > 0.03


@pytest.mark.parametrize("after", [0, 40, 400])
def test_an_interrupt_leaves_the_earlier_fit(fitted, monkeypatch, after):
    earlier, calls, update = (
        pickle.loads(pickle.dumps(fitted)),
        itertools.count(),
        xgboost.Booster.update,
    )

    def interrupted(*arguments, **options):
        if next(calls) == after:
            raise KeyboardInterrupt
        update(*arguments, **options)

    monkeypatch.setattr(xgboost.Booster, "update", interrupted)
    with pytest.raises(KeyboardInterrupt):
        earlier.fit(X[:900], 5 * Y[:900])
    np.testing.assert_array_equal(earlier.predict(X), fitted.predict(X))
    np.testing.assert_array_equal(earlier.oof_prediction_, fitted.oof_prediction_)
    assert earlier.summary() == fitted.summary()


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"time_limit": 0}, "time_limit is 0"),
        ({"time_limit": "1m"}, "time_limit is '1m'"),
        ({"early_stopping_rounds": 5}, "`early_stopping_rounds` cannot be set"),
        ({"eval_metric": "mae"}, "`eval_metric` cannot be set"),
        ({"booster": "gblinear"}, "no trees to tune"),
        ({"n_estimators": 0}, "n_estimators is 0"),
        ({"learning_rate": 0}, "learning_rate is 0"),
        ({"distribution": "normal"}, "distribution is 'normal'"),
    ],
    ids=str,
)
def test_a_parameter_that_cannot_apply_is_refused(params, message):
    with pytest.raises(ValueError, match=message):
        model(**params).fit(X, Y)


@pytest.mark.parametrize("way", ["json", "ubj", "pickle"])
def test_saving_keeps_the_search_and_the_distribution(fitted, tmp_path, way):
    loaded = pickle.loads(pickle.dumps(fitted))
    if way != "pickle":
        fitted.save_model(tmp_path / f"model.{way}")
        loaded = model(cv=2, n_estimators=1).fit(X[:99], Y[:99])
        loaded.load_model(tmp_path / f"model.{way}")
    assert hasattr(loaded, "oof_prediction_") == (way == "pickle")
    assert (loaded.summary(), loaded.dispersion_) == (fitted.summary(), fitted.dispersion_)
    laws = [each.predict_distribution(NEW_X[:50]) for each in (loaded, fitted)]
    np.testing.assert_array_equal(laws[0].ppf(0.9), laws[1].ppf(0.9))
    np.testing.assert_array_equal(laws[0].mean(), fitted.predict(NEW_X[:50]))


def test_each_estimator_loads_the_others_file(fitted):
    simple, tuned = plain(), clone(fitted)
    simple.load_model(fitted.get_booster().save_raw())
    np.testing.assert_array_equal(simple.predict(X), fitted.predict(X))
    tuned.load_model(simple.fit(X, Y, xgb_model=simple).get_booster().save_raw())
    np.testing.assert_array_equal(tuned.predict(X), simple.predict(X))
    with pytest.raises(AttributeError, match="neither a search nor a distribution"):
        tuned.predict_distribution(X)


def test_the_progress_bar_ends_full_and_callbacks_see_only_the_final_fit(capsys):
    log = StepLog()
    tuned = model(cv=2, callbacks=[log]).fit(X, Y, progress=True)
    assert "100%" in capsys.readouterr().err
    assert len(log.to_frame()) == tuned.settings_[-1]["n_estimators"]
    model(cv=2).fit(X, Y)
    assert capsys.readouterr() == ("", "")
