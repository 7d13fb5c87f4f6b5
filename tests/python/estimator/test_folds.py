"""The folds of `XGBTweedieRegressorCV`: splitters, groups, time, and rows that are left out."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import config_context
from sklearn.model_selection import GroupKFold, KFold, RepeatedKFold, TimeSeriesSplit
from sklearn.pipeline import make_pipeline

from portfolios import portfolio
from steadyboost import XGBTweedieRegressorCV
from steadyboost.estimator import search

X, Y, RATE = portfolio(1500)
ROWS = np.arange(len(Y))
HALVES = [(ROWS[:750], ROWS[750:]), (ROWS[750:], ROWS[:750])]
# With these, the search has nothing to choose.
FIXED = {"n_estimators": 10, "learning_rate": 0.3, "max_depth": 3, "credibility": 1, "gamma": 0}
FIXED |= {"subsample": 1, "colsample_bynode": 1}


def model(**params):
    return XGBTweedieRegressorCV(**{"exposure": "years", "n_jobs": 1} | params)


@pytest.mark.parametrize(
    "cv", [KFold(2), HALVES, iter(HALVES), [(ROWS < 750, ROWS >= 750), (ROWS >= 750, ROWS < 750)]]
)
def test_a_row_is_predicted_by_a_fold_that_has_not_seen_it(cv):
    predicted = model(cv=cv, **FIXED).fit(X, np.where(ROWS < 750, Y, 10 * Y)).oof_prediction_
    assert predicted[:750].sum() == pytest.approx(10 * Y[750:].sum(), rel=0.15)
    assert predicted[750:].sum() == pytest.approx(Y[:750].sum(), rel=0.15)


def test_splits_count_the_rows_that_have_no_weight():
    weight, kept = ROWS % 3, ROWS % 3 > 0
    whole = model(cv=HALVES, **FIXED).fit(X, Y, weight).oof_prediction_
    part = model(cv=KFold(2), **FIXED).fit(X[kept], Y[kept], weight[kept]).oof_prediction_
    np.testing.assert_array_equal(whole[kept], part)
    assert np.isnan(whole[~kept]).all()


def test_repeated_folds_are_averaged():
    once = model(cv=HALVES, **FIXED).fit(X, Y).oof_prediction_
    np.testing.assert_allclose(model(cv=HALVES * 2, **FIXED).fit(X, Y).oof_prediction_, once)
    repeated = model(cv=RepeatedKFold(n_splits=2, n_repeats=3, random_state=0), **FIXED).fit(X, Y)
    errors = [np.std(np.log(each / X["years"] / RATE)) for each in (repeated.oof_prediction_, once)]
    assert errors[0] < errors[1]


def test_large_data_compares_on_the_last_folds_and_still_predicts_every_row(monkeypatch):
    expected = model(cv=KFold(4), **FIXED).fit(X, Y).oof_prediction_
    monkeypatch.setattr(search, "_ROWS_TO_COMPARE", 400)
    fitted = model(cv=KFold(4), **FIXED).fit(X, Y)
    assert "Folds: 2 of 4" in fitted.summary()
    np.testing.assert_allclose(fitted.oof_prediction_, expected, rtol=1e-6)


@pytest.mark.parametrize("cv", [3, GroupKFold(3)])
def test_groups_stop_copies_of_a_row_from_vouching_for_each_other(cv):
    rng = np.random.default_rng(0)
    rows = np.repeat(np.arange(200), 6)
    noise, y = rng.normal(size=(200, 3))[rows], rng.poisson(3, 200)[rows]
    estimator = model(power=1, exposure=None, cv=cv, n_estimators=40)
    assert estimator.fit(noise, y, groups=pl.Series(rows.astype(str))).best_score_ < 0.05
    with config_context(enable_metadata_routing=True):
        assert make_pipeline(estimator).fit(noise, y, groups=rows)[-1].best_score_ < 0.05
    assert estimator.set_params(cv=3).fit(noise, y).best_score_ > 0.5


def test_with_folds_in_time_order_the_model_still_learns_the_latest_rows():
    y = np.random.default_rng(0).poisson(np.where(ROWS < 1400, 5, 20))
    table = pd.DataFrame({"day": ROWS, "age": X["age"]})
    fitted = model(power=1, exposure=None, cv=TimeSeriesSplit(4)).fit(table, y)
    assert fitted.predict(table[-50:]).mean() > 15
    assert list(np.isnan(fitted.oof_prediction_)) == list(ROWS < 300)


@pytest.mark.parametrize("power", [1, 1.5])
@pytest.mark.parametrize("n_rows", [5, 200])
def test_a_single_claim_gives_a_balanced_model(power, n_rows):
    y = np.where(ROWS == 3, 2.0, 0)[:n_rows]
    estimator = model(power=power)
    assert estimator.fit(X[:n_rows], y).predict(X[:n_rows]).sum() == pytest.approx(2, rel=1e-4)
    assert 0 < estimator.dispersion_ < np.inf
    with pytest.raises(ValueError, match="power='auto' needs a positive total among the rows"):
        model(power="auto").fit(X[:n_rows], y)


@pytest.mark.parametrize(
    ("cv", "groups", "message"),
    [
        (1, None, "cv is 1"),
        (2000, None, "needs 2000 rows"),
        (5, ROWS % 3, "needs 5 groups, but there are 3"),
        (5, ROWS[1:], "groups has the shape"),
        (5, np.where(ROWS == 8, np.nan, ROWS), "groups is missing at row 8"),
        (GroupKFold(), None, "'groups' parameter should not be None"),
        ([], None, "None of the 0 splits"),
        ([(ROWS[Y == 0], ROWS[Y > 0])], None, "None of the 1 splits"),
        ([(ROWS[:9], ROWS[7:])], None, "Split 0 of cv both trains and tests at row 7"),
        ([HALVES[0], (ROWS[:9], [1500])], None, "Split 1 of cv must be two arrays of positions"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_folds_that_cannot_work_are_refused(cv, groups, message):
    with pytest.raises(ValueError, match=message):
        model(cv=cv).fit(X, Y, groups=groups)
