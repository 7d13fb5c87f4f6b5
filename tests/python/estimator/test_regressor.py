"""`XGBTweedieRegressor`: exposure, balance, scoring, and its place in scikit-learn."""

import pickle

import numpy as np
import pytest
import xgboost
from sklearn import config_context
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import UnsetMetadataPassedError
from sklearn.metrics import d2_tweedie_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.estimator_checks import parametrize_with_checks

import tables
from portfolios import portfolio
from steadyboost import StepLog, XGBTweedieRegressor, d2_scorer

X, Y, RATE = portfolio()
NEW_X, NEW_Y, NEW_RATE = portfolio(seed=1)
FEATURES, YEARS = X.drop(columns="years"), X["years"].to_numpy()
_NOT_COPIES = "A weight is a precision, not a count of rows: doubling all of them changes nothing."


def model(**params):
    return XGBTweedieRegressor(**{"exposure": "years", "n_estimators": 20} | params)


@parametrize_with_checks(
    [XGBTweedieRegressor(n_estimators=20), XGBTweedieRegressor("auto", n_estimators=20)],
    expected_failed_checks=lambda _: {
        "check_sample_weight_equivalence_on_dense_data": _NOT_COPIES,
        "check_sample_weight_equivalence_on_sparse_data": _NOT_COPIES,
    },
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("power", [1, 1.3])
def test_it_is_the_weighted_fit_of_rates_up_to_one_factor(power):
    weight = np.linspace(0.5, 2, len(Y))
    plain = xgboost.XGBRegressor(
        objective="reg:tweedie", tweedie_variance_power=power, n_estimators=20
    )
    plain.fit(FEATURES, Y / YEARS, sample_weight=YEARS * weight)
    ratio = model(power=power).fit(X, Y, weight).predict_rate(X) / plain.predict(FEATURES)
    np.testing.assert_allclose(ratio, ratio[0], rtol=1e-5)


def test_totals_are_proportional_to_exposure_and_rates_need_none():
    fitted = model().fit(X, Y)
    np.testing.assert_array_equal(fitted.predict(X), fitted.predict_rate(FEATURES) * YEARS)
    np.testing.assert_array_equal(fitted.predict(X.assign(years=2 * YEARS)), 2 * fitted.predict(X))
    assert not fitted.predict(X.assign(years=0)).any()
    assert np.corrcoef(fitted.predict_rate(NEW_X), NEW_RATE)[0, 1] > 0.9


@pytest.mark.filterwarnings("ignore:(?s).*num_parallel_tree")  # From `set_params`, as in stock.
@pytest.mark.parametrize("unit", [1, 1e-9, 1e9])
@pytest.mark.parametrize(
    "params",
    [
        {"n_estimators": 2},
        {"power": 1, "subsample": 0.5, "num_parallel_tree": 2},
        {"power": 1.9, "credibility": 0},
        {"rate_drop": 0.3},
        {"base_score": 5.0},
        {"n_estimators": 200, "early_stopping_rounds": 5, "credibility": 0},
    ],
    ids=str,
)
def test_the_booster_is_balanced_in_stock_too(stock, params, unit):
    weight = np.linspace(0.5, 2, len(Y))
    fitted = model(**params).fit(X, unit * Y, weight, eval_set=[(NEW_X, unit * NEW_Y)])
    fitted.set_params(n_jobs=1)  # This hands the parameters to the booster again.
    assert fitted.predict(X) @ weight == pytest.approx(unit * Y @ weight, rel=1e-5, abs=0)
    rates = stock(tables.predict, fitted.get_booster().save_raw(), FEATURES, {})[-1]
    np.testing.assert_allclose(rates, fitted.predict_rate(X), rtol=1e-6)


@pytest.mark.filterwarnings("ignore:.*gblinear` is deprecated")
@pytest.mark.parametrize("unit", [1, 1e-9])
def test_the_linear_booster_is_balanced(tmp_path, unit):
    table = X[["age", "years"]]
    model(booster="gblinear", n_estimators=2).fit(table, unit * Y).save_model(tmp_path / "m.json")
    loaded = XGBTweedieRegressor()
    loaded.load_model(tmp_path / "m.json")
    assert loaded.predict(table).sum() == pytest.approx(unit * Y.sum(), rel=1e-5, abs=0)


def test_early_stopping_scores_weighted_rates_and_keeps_the_best_trees():
    weight = np.linspace(0.5, 2, len(Y))
    params = {"early_stopping_rounds": 5, "credibility": 0, "eval_metric": "mae"}
    fitted = model(n_estimators=200, **params)
    fitted.fit(X, Y, eval_set=[(NEW_X, NEW_Y)], sample_weight_eval_set=[weight])
    scores = fitted.evals_result()["validation_0"]["mae"]
    assert fitted.get_booster().num_boosted_rounds() == np.argmin(scores) + 1 == len(scores) - 5
    assert fitted.best_score == min(scores)
    plain = xgboost.XGBRegressor(objective="reg:tweedie", n_estimators=1, credibility=0)
    rate = plain.fit(FEATURES, Y / YEARS, sample_weight=YEARS).predict(NEW_X[FEATURES.columns])
    errors = abs(rate - NEW_Y / NEW_X["years"])
    assert scores[0] == pytest.approx(np.average(errors, weights=weight * NEW_X["years"]), 1e-5)


def test_score_is_d2_by_exposure():
    fitted, years = model(power=1.2).fit(X, Y), NEW_X["years"]
    arguments = NEW_Y / years, fitted.predict_rate(NEW_X)
    for score, power in (
        (fitted.score(NEW_X, NEW_Y), 1.2),
        (d2_scorer(1)(fitted, NEW_X, NEW_Y), 1),
    ):
        assert score == pytest.approx(
            d2_tweedie_score(*arguments, sample_weight=years, power=power)
        )


@pytest.mark.parametrize("routing", [False, True])
def test_a_search_gives_its_weights_to_the_scorer(routing):
    weight, halves = np.linspace(0.1, 9, len(Y)) ** 2, np.arange(len(Y)).reshape(-1, 2).T
    with config_context(enable_metadata_routing=routing):
        estimator, scoring = model(), {"one": d2_scorer(1), "other": d2_scorer(1.2)}
        if routing:
            estimator.set_fit_request(sample_weight=True)
            scoring["one"].set_score_request(sample_weight=True)
            scoring["other"].set_score_request(sample_weight=False)
        search = GridSearchCV(
            estimator, {"power": [1.5]}, scoring=scoring, cv=[halves], refit=False
        )
        results = (
            pickle.loads(pickle.dumps(clone(search))).fit(X, Y, sample_weight=weight).cv_results_
        )
    fitted = model().fit(X[::2], Y[::2], weight[::2])
    rest, weight = (X[1::2], Y[1::2]), weight[1::2]
    assert results["mean_test_one"] == fitted.score(*rest, weight, power=1)
    assert results["mean_test_other"] == fitted.score(*rest, None if routing else weight, power=1.2)


def test_routed_weights_that_the_scorer_has_not_asked_for_are_an_error():
    with config_context(enable_metadata_routing=True):
        estimator = model().set_fit_request(sample_weight=True)
        with pytest.raises(UnsetMetadataPassedError, match="D2Scorer"):
            cross_val_score(estimator, X, Y, scoring=d2_scorer(), params={"sample_weight": YEARS})


def test_a_search_carries_the_exposure_through_a_pipeline():
    encode = make_column_transformer(
        (OneHotEncoder(sparse_output=False), ["region"]),
        remainder="passthrough",
        verbose_feature_names_out=False,
    )
    pipeline = make_pipeline(encode, model()).set_output(transform="pandas")
    grid = {"power": [1.1, 1.8], "n_estimators": [1, 30], "curvature": ["halley"]}
    grid = {f"xgbtweedieregressor__{name}": values for name, values in grid.items()}
    search = GridSearchCV(pipeline, grid, scoring=d2_scorer(), cv=3).fit(X, Y)
    assert search.best_estimator_[-1].n_estimators == 30
    assert d2_scorer()(search, NEW_X, NEW_Y) > 0.05
    assert min(cross_val_score(model(), X, Y, cv=3, n_jobs=2)) > 0.03


@pytest.mark.parametrize("way", ["json", "ubj", "booster", "pickle"])
def test_saving_keeps_the_power_the_columns_and_the_balance(tmp_path, way):
    table = X.astype({"region": str}).fillna({"power": -1})
    fitted, loaded = model(power="auto", missing=-1).fit(table, Y), XGBTweedieRegressor()
    if way == "pickle":
        loaded = pickle.loads(pickle.dumps(fitted))
    else:
        path = tmp_path / f"model.{way.replace('booster', 'ubj')}"
        (fitted.get_booster() if way == "booster" else fitted).save_model(path)
        loaded.load_model(path)
    assert (loaded.power_, loaded.dispersion_) == (fitted.power_, fitted.dispersion_)
    assert loaded.exposure == "years"
    for each in (loaded, clone(loaded).set_params(n_estimators=20).fit(table, Y)):
        np.testing.assert_array_equal(each.predict(table.iloc[:, ::-1]), fitted.predict(table))


def test_a_model_of_another_class_is_refused_and_changes_nothing():
    fitted = model().fit(X, Y)
    before = fitted.predict(X)
    with pytest.raises(ValueError, match="not fitted by XGBTweedieRegressor"):
        fitted.load_model(xgboost.XGBRegressor().fit(FEATURES, Y).get_booster().save_raw())
    np.testing.assert_array_equal(fitted.predict(X), before)


def test_training_can_go_on_with_other_data():
    first = model(n_estimators=3, early_stopping_rounds=5).fit(X, Y, eval_set=[(X, Y)])
    before = first.predict(X)
    rows = NEW_X["region"] != "east"
    table = NEW_X[rows].astype({"region": str})
    second = model(n_estimators=10).fit(table, NEW_Y[rows], xgb_model=first)
    assert second.get_booster().num_boosted_rounds() == 13
    assert second.predict(table).sum() == pytest.approx(NEW_Y[rows].sum(), 1e-5)
    assert second.score(table, NEW_Y[rows]) > first.score(table, NEW_Y[rows])
    np.testing.assert_array_equal(first.predict(X), before)


def test_monotone_constraints_hold():
    fitted = model(monotone_constraints={"age": -1}, credibility=0).fit(X, Y)
    assert (fitted.predict(X.assign(age=X["age"] + 1)) <= fitted.predict(X)).all()


def test_factors_multiply_to_the_prediction():
    fitted, table = model().fit(X, Y), NEW_X[::-3]
    factors = fitted.predict_factors(table)
    assert list(factors) == ["(base rate)", "age", "region", "power", "years"]
    assert factors.index.equals(table.index)
    np.testing.assert_allclose(factors.prod(axis=1), fitted.predict(table), rtol=1e-5)
    north = table["region"] == "north"
    assert factors["region"][north].min() > 1 > factors["region"][~north].max()


def test_factors_of_a_quote_without_exposure_multiply_to_its_rate():
    for table, quotes in ((X, FEATURES), (X.to_numpy(), FEATURES.to_numpy())):
        fitted = model(exposure=1).fit(table, Y)
        factors = fitted.predict_factors(quotes[:50])
        assert factors.shape == (50, 4)
        np.testing.assert_allclose(factors.prod(axis=1), fitted.predict_rate(quotes[:50]), 1e-5)


def test_importances_line_up_with_the_columns():
    fitted = model().fit(X, Y)
    importance = dict(zip(fitted.feature_names_in_, fitted.feature_importances_, strict=True))
    assert importance["years"] == 0 < importance["age"]
    assert fitted.apply(X).shape == (len(X), 20)


def test_the_progress_bar_covers_the_folds_and_callbacks_only_the_last_fit(capsys):
    log = StepLog()
    model(power="auto", callbacks=[log]).fit(X, Y, progress=True)
    assert "80/80" in capsys.readouterr().err
    assert len(log.to_frame()) == 20
    model().fit(X, Y, eval_set=[(X, Y)])
    assert capsys.readouterr() == ("", "")


def test_a_range_of_rounds_gives_the_shorter_model_up_to_its_balance():
    table = X[["age", "power", "years"]]
    long, short = (model(n_estimators=rounds).fit(table, Y) for rounds in (20, 3))
    for name in ("predict", "predict_rate"):
        ratio = getattr(long, name)(table, iteration_range=(0, 3)) / getattr(short, name)(table)
        np.testing.assert_allclose(ratio, ratio[0], rtol=1e-5)
    np.testing.assert_array_equal(long.apply(table, (0, 3)), short.apply(table))


@pytest.mark.filterwarnings("ignore:.*gblinear` is deprecated")
def test_a_rate_that_underflows_stays_positive():
    fitted = model(booster="gblinear").fit(X[["age", "years"]], Y)
    assert 0 < fitted.predict_rate(X[["age"]][:1].assign(age=-1e6))[0] < 1e-37
