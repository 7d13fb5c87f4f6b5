"""The parameter `baseline`, on both estimators: a known rate that the trees multiply."""

import pickle
from functools import partial

import numpy as np
import polars as pl
import pytest
import xgboost
from sklearn.metrics import d2_tweedie_score
from sklearn.model_selection import cross_val_score

from portfolios import portfolio, tweedie_totals
from steadyboost import XGBTweedieRegressor, XGBTweedieRegressorCV


def book(seed):
    rng, (X, _, factor) = np.random.default_rng(seed + 10), portfolio(seed=seed)
    X.insert(1, "tariff", np.exp(rng.normal(size=len(X))))
    return X, tweedie_totals(rng, factor * X["tariff"], X["years"], 1.5, 2.0), factor


(X, Y, _), (NEW_X, NEW_Y, NEW_FACTOR) = book(0), book(1)
COMMON = {"exposure": "years", "baseline": "tariff", "n_estimators": 20, "n_jobs": 1}
plain = partial(XGBTweedieRegressor, **COMMON)


@pytest.fixture(params=[plain, partial(XGBTweedieRegressorCV, cv=2, **COMMON)], ids=["plain", "cv"])
def model(request):
    return request.param


def test_the_trees_find_the_factor_on_top_of_the_baseline(model):
    weight = np.linspace(0.5, 2, len(Y))
    fitted = model().fit(X, Y, weight)
    rate = fitted.predict_rate(NEW_X.drop(columns="years"))
    assert np.abs(np.log(rate / NEW_X["tariff"] / NEW_FACTOR)).mean() < 0.13
    assert fitted.predict(X) @ weight == pytest.approx(Y @ weight, rel=1e-5)
    np.testing.assert_array_equal(fitted.predict(NEW_X), rate * NEW_X["years"])
    doubled = fitted.predict_rate(NEW_X.assign(tariff=2 * NEW_X["tariff"]))
    np.testing.assert_array_equal(doubled, 2 * rate)
    assert fitted.predict(X.assign(region="abroad")).sum() == pytest.approx(Y.sum(), rel=0.06)


@pytest.mark.parametrize("power", [1, 1.4, 2])
def test_it_is_the_fit_with_the_log_of_the_baseline_as_an_offset(power):
    table, y = X[["power", "tariff", "years"]], Y + 0.1
    params = {"credibility": 0, "base_score": 1.0, "n_estimators": 5}
    name = {"objective": "reg:tweedie", "tweedie_variance_power": power}
    offset = xgboost.XGBRegressor(**params, **name if power < 2 else {"objective": "reg:gamma"})
    margin, years = np.log(X["tariff"]), X["years"]
    offset.fit(table[["power"]], y / years, sample_weight=years, base_margin=margin)
    ours = plain(power=power, **params).fit(table, y).predict_rate(table)
    ratio = ours / offset.predict(table[["power"]], base_margin=margin)
    np.testing.assert_allclose(ratio, ratio[0], rtol=1e-4)


def test_the_unit_of_the_baseline_does_not_matter(model):
    tiny = X.assign(tariff=X["tariff"] * 2.0**-30)
    expected = model().fit(X, Y).predict(X)
    np.testing.assert_allclose(model().fit(tiny, Y).predict(tiny), expected, rtol=1e-3)


def test_it_is_no_feature_but_is_among_the_factors(model):
    fitted = model().fit(X, Y)
    factors = fitted.predict_factors(NEW_X)
    assert list(factors) == ["(base rate)", "age", "region", "power", "tariff", "years"]
    np.testing.assert_allclose(factors.prod(axis=1), fitted.predict(NEW_X), rtol=1e-5)
    assert list(fitted.features_of(X)) == ["age", "region", "power"]
    assert list(fitted.feature_importances_ > 0) == [True, False, False, True, True]
    np.testing.assert_array_equal(fitted.baseline_of(X), X["tariff"])


@pytest.mark.parametrize("order", ["age tariff years power", "years age power tariff"])
def test_it_is_found_in_any_kind_of_table(order):
    names = order.split()
    frame = X[names]
    expected = plain().fit(frame, Y).predict_rate(frame)
    fitted = plain(exposure=names.index("years"), baseline=names.index("tariff"))
    fitted.fit(frame.to_numpy(), Y)
    for table in (frame, frame.drop(columns="years")):
        np.testing.assert_array_equal(fitted.predict_rate(table.to_numpy()), expected)
    by_name = plain().fit(pl.from_pandas(frame), Y)
    np.testing.assert_array_equal(by_name.predict_rate(frame.iloc[:, ::-1]), expected)
    with pytest.raises(ValueError, match="is the baseline"):
        fitted.predict_rate(frame[["age", "power"]].to_numpy())
    with pytest.raises(ValueError, match="no baseline column 'tariff'"):
        by_name.predict_rate(frame.drop(columns="tariff"))


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (np.nan, r"baseline 'tariff' is missing \(NaN\) at row {}"),
        (-1, "baseline 'tariff' is -1.0 at row {}"),
        (0, "positive at row {}, where the baseline 'tariff' is 0"),
        (1e-40, "over the baseline 'tariff'.* at row {}.* too large"),
    ],
)
def test_a_bad_baseline_is_an_error_that_names_the_row(model, value, message):
    bad, row = X.copy(), np.flatnonzero(Y)[9]
    bad.loc[row, "tariff"] = value
    bad.loc[np.flatnonzero(Y == 0)[0], "years"] = 0  # A row that is left out moves no position.
    with pytest.raises(ValueError, match=message.format(row)):
        model().fit(bad, Y)


def test_the_baseline_cannot_be_the_exposure_or_absent(model):
    with pytest.raises(ValueError, match="both the exposure and the baseline"):
        model(baseline="years").fit(X, Y)
    with pytest.raises(ValueError, match="no baseline column 'old'"):
        model(baseline="old").fit(X, Y)


def test_a_baseline_of_zero_without_a_total_teaches_nothing_and_predicts_zero(model):
    idle = (Y == 0) & (X["age"] > 1).to_numpy()
    table = X.assign(tariff=np.where(idle, 0, X["tariff"]))
    fitted = model().fit(table, Y)
    np.testing.assert_array_equal(fitted.predict(X), model().fit(X[~idle], Y[~idle]).predict(X))
    assert not fitted.predict(table)[idle].any()
    rates = np.maximum(fitted.predict_rate(table), 1e-300)
    expected = d2_tweedie_score(Y / X["years"], rates, sample_weight=X["years"], power=1.5)
    assert fitted.score(table, Y) == pytest.approx(expected)


def test_it_follows_its_rows_through_folds_and_evaluation_sets():
    with_it, without = (plain(baseline=name) for name in ("tariff", None))
    scores = cross_val_score(with_it, X, Y, cv=2), cross_val_score(without, X, Y, cv=2)
    assert scores[0].min() > scores[1].min()
    with_it.set_params(power="auto").fit(X, Y, eval_set=[(X, Y), (X.assign(tariff=1.0), Y)])
    right, wrong = (min(*each.values()) for each in with_it.evals_result().values())
    assert right < 0.9 * wrong
    assert with_it.power_ == pytest.approx(1.5, abs=0.05)


def test_saving_and_further_training_keep_it(model, tmp_path):
    fitted, loaded = model().fit(X, Y), model(baseline=None, exposure=None)
    fitted.save_model(tmp_path / "model.json")
    loaded.load_model(tmp_path / "model.json")
    assert loaded.baseline == "tariff"
    for each in (loaded, pickle.loads(pickle.dumps(fitted))):
        np.testing.assert_array_equal(each.predict(NEW_X), fitted.predict(NEW_X))
    further = plain(baseline=None).fit(NEW_X, NEW_Y, xgb_model=fitted)
    assert further.score(NEW_X, NEW_Y) > fitted.score(NEW_X, NEW_Y)
    with pytest.raises(ValueError, match="baseline is 'age', but xgb_model has 'tariff'"):
        plain(baseline="age").fit(X, Y, xgb_model=fitted)
