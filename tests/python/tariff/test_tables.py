"""A tariff has its model's prices, in tables that are unique."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from portfolios import motor_book
from steadyboost import Tariff, XGBTweedieRegressor

QUICK = {"n_estimators": 25, "min_split_loss": 0, "learning_rate": 0.3}


def assert_reproduces(model, X, rows=None):
    tariff = Tariff.from_estimator(model, X)
    rows = X if rows is None else rows
    assert_allclose(tariff.predict(rows), model.predict(rows), rtol=2e-5)
    return tariff


def test_it_reproduces_the_model_on_edges_blanks_and_new_labels(model, tariff, quotes):
    assert_allclose(tariff.predict(quotes), model.predict(quotes), rtol=1e-5)
    rates = tariff.predict_rate(quotes.drop(columns="years"))
    assert_allclose(rates, model.predict_rate(quotes), rtol=1e-5)
    assert {key for key in tariff.tables if len(key) == 2} == set(model.interactions)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(
    power=st.sampled_from([1, 1.5, 2]),
    unit=st.sampled_from([1e-9, 1, 1e9]),
    interactions=st.sampled_from([0, 2, [("zone", "fuel"), ("fuel", "value"), ("value", "zone")]]),
    params=st.sampled_from(
        [
            {"max_depth": 6},
            {"rate_drop": 0.3},
            {"num_parallel_tree": 3, "subsample": 0.5},
            {"tree_method": "approx"},
            {"grow_policy": "lossguide", "max_leaves": 9, "max_depth": 0},
            {"credibility": 0},
            {"missing": 30},
            {"n_estimators": 1},
        ]
    ),
)
def test_it_reproduces_models_of_any_settings(quotes, power, unit, interactions, params):
    X, y = motor_book(800)
    model = XGBTweedieRegressor(power, "years", interactions=interactions, **QUICK | params)
    assert_reproduces(model.fit(X, unit * (y + 0.1)), X, quotes)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix, pd.DataFrame])
def test_it_takes_numbers_in_the_form_that_the_model_did(form):
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.uniform(1, 2, 2000), rng.integers(-2, 3, (2000, 3))])
    y = rng.poisson(np.exp(0.3 * X[:, 1] * (X[:, 2] > 0) + (X[:, 3] == 0)))
    model = XGBTweedieRegressor(1, 0, interactions=[(1, 2)], **QUICK).fit(form(X), y)
    tariff = assert_reproduces(model, form(X))
    assert ("1", "2") in tariff.tables
    assert_allclose(tariff.predict_rate(X[:, 1:]), model.predict_rate(X), rtol=1e-5)
    with pytest.raises(ValueError, match="X has 2 columns, but the tariff takes"):
        tariff.predict_rate(X[:, 2:])


def test_shallow_trees_need_no_interactions_and_keep_their_own_thresholds(book):
    X = book[0][["age", "value", "noise"]]
    assert_reproduces(XGBTweedieRegressor(1, max_depth=2, **QUICK).fit(X, book[1]), X)


def test_hours_that_single_precision_would_merge_keep_their_bands():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"hour": 2026031400 + rng.integers(0, 24, 3000)})
    model = XGBTweedieRegressor(1, interactions=0, **QUICK)
    tariff = assert_reproduces(model.fit(X, rng.poisson(1 + 3 * (X["hour"] > 2026031416))), X)
    assert any(band.startswith("[2026031417, ") for band in tariff.tables["hour",].index)


def test_a_baseline_multiplies_the_tables(book):
    X = book[0].assign(current=np.random.default_rng(0).uniform(0.5, 2, len(book[1])))
    model = XGBTweedieRegressor(1, "years", baseline="current", interactions=1, **QUICK)
    tariff = assert_reproduces(model.fit(X, book[1]), X)
    with pytest.raises(ValueError, match="no baseline column 'current'"):
        tariff.predict_rate(book[0])


def test_a_model_that_refuses_new_labels_gives_a_tariff_that_does(book, quotes):
    model = XGBTweedieRegressor(1, "years", interactions=0, handle_unknown="error", **QUICK)
    with pytest.raises(ValueError, match="'region' has 'mars' at row"):
        assert_reproduces(model.fit(*book), book[0]).predict(quotes)


def test_other_frames_and_column_orders_give_the_same_rates(tariff, book):
    X = book[0]
    forms = [X[X.columns[::-1]].assign(extra=1), X.convert_dtypes(), X.to_numpy(object)]
    for form in [*forms, pl.from_pandas(X.astype({"zone": int}))]:
        assert_allclose(tariff.predict(form), tariff.predict(X), rtol=1e-15)
    assert tariff.predict(X[:0]).shape == (0,)


def test_only_the_columns_that_have_tables_are_needed(tariff, book):
    assert_allclose(tariff.predict(book[0].drop(columns="noise")), tariff.predict(book[0]))
    with pytest.raises(ValueError, match=r"X lacks the columns \['age'\]"):
        tariff.predict(book[0].drop(columns="age"))


def test_a_model_with_no_splits_gives_a_base_rate_alone(book):
    model = XGBTweedieRegressor(1, "years", min_split_loss=1e9, n_estimators=2).fit(*book)
    assert assert_reproduces(model, book[0]).tables == {}


@pytest.mark.filterwarnings("ignore:.*gblinear` is deprecated")
def test_deeper_and_linear_models_are_refused_with_advice(book):
    X = book[0][["age", "value", "noise"]].fillna(0)
    with pytest.raises(ValueError, match=r"A tree joins \[.*`interactions=5`"):
        Tariff.from_estimator(XGBTweedieRegressor(**QUICK).fit(X, book[1]), X)
    with pytest.raises(ValueError, match="linear booster has no tables"):
        Tariff.from_estimator(XGBTweedieRegressor(booster="gblinear").fit(X, book[1]), X)


def test_a_search_is_opened_but_a_pipeline_that_changes_the_rows_is_refused(book):
    X, y = book[0][["age", "value"]], book[1]
    model = XGBTweedieRegressor(interactions=0, **QUICK)
    assert_reproduces(GridSearchCV(model, {"max_depth": [1]}, cv=2).fit(X, y), X)
    with pytest.raises(TypeError, match=r"pipeline\[-1\]"):
        Tariff.from_estimator(make_pipeline(FunctionTransformer(np.log), model).fit(X, y), X)


def test_every_table_and_every_row_and_column_of_a_pair_is_centred(tariff, book):
    for key, table in tariff.tables.items():
        assert table["exposure"].sum() == pytest.approx(book[0]["years"].sum())
        logs = np.log(table["factor"]) * table["exposure"]
        assert abs(logs.sum()) < 1e-6
        for name in key if len(key) == 2 else ():
            assert logs.groupby(name, sort=False).sum().abs().max() < 1e-6
    by_region = book[0].groupby("region")["years"].sum()
    assert_allclose(tariff.tables["region",]["exposure"][by_region.index], by_region)


def test_the_same_prices_give_the_same_tables_even_where_cells_are_empty(tariff, book):
    # Here each zone lies in one region, so the exposure cannot say which has an effect.
    X = book[0].assign(region=np.where(book[0]["zone"].astype(int) < 4, "east", "west"))
    moved = tariff.rebase({"region": "north", "zone": 2, "age": 30})
    one, other = tariff.centre(X), moved.centre(X)
    assert one.base_rate == pytest.approx(other.base_rate, rel=1e-6)
    for key, table in one.tables.items():
        pd.testing.assert_frame_equal(table, other.tables[key], rtol=1e-5)
    assert_allclose(one.predict(book[0]), tariff.predict(book[0]), rtol=1e-12)


def test_sample_weights_count_as_exposure(model, book):
    X, weight = book[0], np.arange(len(book[1])) % 3
    weighted = Tariff.from_estimator(model, X, weight)
    scaled = Tariff.from_estimator(model, X.assign(years=X["years"] * weight))
    pd.testing.assert_frame_equal(weighted.tables["age", "fuel"], scaled.tables["age", "fuel"])
    with pytest.raises(ValueError, match="zero in all"):
        Tariff.from_estimator(model, X, 0 * weight)


def test_a_monotone_constraint_holds_in_the_prices(book):
    X, pairs = book[0], [("age", "fuel"), ("age", "value")]
    model = XGBTweedieRegressor(1, "years", interactions=pairs, **QUICK)
    grid = X[:100].drop(columns="age").merge(pd.DataFrame({"age": range(10, 100)}), how="cross")

    def largest_rise(**params):
        tariff = Tariff.from_estimator(model.set_params(**params).fit(*book), X)
        return np.diff(np.log(tariff.rebase({"age": 50}).predict(grid)).reshape(100, -1)).max()

    assert largest_rise() > 0.01
    assert largest_rise(monotone_constraints={"age": -1}) < 1e-12


def large_pair(n_levels, rows):
    rng = np.random.default_rng(0)
    first, second = rng.integers(0, n_levels, (2, rows))
    X = pd.DataFrame({"a": first, "b": second}).astype("category")
    y = rng.poisson(np.exp(first % 2 + (first % 2) * (second % 2)) * 20)
    return XGBTweedieRegressor(1, interactions=[("a", "b")], n_estimators=8).fit(X, y), X


def test_a_pair_of_large_factors_lists_only_the_levels_that_it_tells_apart():
    model, X = large_pair(300, 6000)
    tariff = assert_reproduces(model, X, X.assign(a=X["a"].to_numpy()[::-1]))
    assert len(tariff.tables["a",]) == 302
    assert len(tariff.tables["a", "b"]) < 300**2 * 0.7


def test_a_pair_that_is_too_large_is_refused_before_it_takes_memory():
    model, X = large_pair(12_000, 100_000)
    tracemalloc.start()
    with pytest.raises(ValueError, match=r"\('a', 'b'\) would have .* the limit is 10,000,000"):
        Tariff.from_estimator(model, X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6


def test_a_pickle_holds_no_booster_and_no_class_but_the_public_one(tariff, quotes):
    data = pickle.dumps(tariff)
    assert b"xgboost" not in data
    assert data.count(b"steadyboost") == 1
    assert_allclose(pickle.loads(data).predict(quotes), tariff.predict(quotes), rtol=0)
