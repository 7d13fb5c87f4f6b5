"""The query has the tariff's rates in SQLite and in DuckDB."""

import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from steadyboost import Tariff, XGBTweedieRegressor

TABLE = 'the "policies"; --'


@pytest.fixture(params=["SQLite", "DuckDB"])
def run(request):
    def run(query, X):
        if request.param == "DuckDB":
            with duckdb.connect() as database:
                database.register(TABLE, X)
                return database.execute(query).df()
        with closing(sqlite3.connect(":memory:")) as database:
            X.to_sql(TABLE, database, index=False)
            return pd.read_sql(query, database)

    return run


def assert_same_rates(run, tariff, X):
    assert_allclose(run(tariff.to_sql(TABLE), X)["rate"], tariff.predict_rate(X), rtol=1e-13)


def test_edges_blanks_and_new_or_misspelt_labels_get_the_same_rates(run, tariff, quotes):
    assert_same_rates(run, tariff, quotes)
    assert_same_rates(run, tariff, quotes.astype({"value": "float32", "zone": "Int64"}))
    assert_same_rates(run, tariff, quotes.assign(zone=["01", " 2", "3.0", "10"] * 1000))


def test_names_and_labels_stay_text(run, awkward):
    assert_same_rates(run, *awkward)


def test_a_baseline_a_marker_an_origin_and_truth_values_carry_over(run):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"hour": 2026031400 + rng.integers(0, 24, 900), "x": rng.integers(-1, 5, 900)})
    X = X.assign(current=rng.uniform(1, 2, 900), sport=pd.Categorical(rng.random(900) < 0.5))
    y = rng.poisson(1 + X["hour"] % 100 + 9 * X["x"].isin([-1, 4]) + 9 * X["sport"].astype(int))
    model = XGBTweedieRegressor(1, baseline="current", missing=-1, interactions=0).fit(X, y)
    tariff = Tariff.from_estimator(model, X)
    assert len(tariff.tables) == 3
    assert_allclose(tariff.predict(X), model.predict(X), rtol=1e-4)
    assert_same_rates(run, tariff, X.astype({"sport": bool}))


def test_a_label_that_the_tariff_refuses_has_no_rate(run):
    X = pd.DataFrame({"code": ["ab", "AB", "c"] * 99})
    model = XGBTweedieRegressor(1, interactions=0, handle_unknown="error").fit(X, [1, 5, 9] * 99)
    query = Tariff.from_estimator(model, X).to_sql(TABLE)
    rates = run(query, pd.DataFrame({"code": ["ab", "AB", "C", None, "Ab", "new"]}))["rate"]
    assert rates.isna().tolist() == [False] * 4 + [True] * 2


def test_other_columns_can_be_kept(run, tariff, book):
    X = book[0].assign(id=range(len(book[1])))
    result = run(tariff.to_sql(TABLE, keep=["id", "age"]), X)
    assert list(result) == ["id", "age", "rate"]
    assert result["age"].tolist() == X["age"].tolist()
    assert run(Tariff(2, {}).to_sql(TABLE), X)["rate"].tolist() == [2] * len(X)


def test_an_absent_column_is_an_error_and_not_a_label(run, tariff, book):
    with pytest.raises((pd.errors.DatabaseError, duckdb.Error), match="region"):
        run(tariff.to_sql(TABLE), book[0].drop(columns="region"))


def test_a_stored_nan_is_a_blank_and_a_schema_can_be_named(tariff, book):
    X = book[0]
    with duckdb.connect() as database:
        database.register("X", X)
        database.execute("CREATE SCHEMA s")
        database.execute("CREATE TABLE s.t AS SELECT * REPLACE ('nan'::DOUBLE AS value) FROM X")
        rates = database.execute(tariff.to_sql(("s", "t"))).df()["rate"]
    assert_allclose(rates, tariff.predict_rate(X.assign(value=np.nan)))


def test_what_sql_cannot_express_is_refused(tariff):
    with pytest.raises(ValueError, match="cannot tell names apart by their case"):
        tariff.to_sql("t", keep="AGE")
    with pytest.raises(ValueError, match="null character"):
        tariff.to_sql("t\0")
    index = pd.Index([*range(100_000), "(other)", "(blank)"])
    with pytest.raises(ValueError, match="100,002 rows, but a query holds at most 100,000"):
        Tariff(1, {("x",): pd.DataFrame({"factor": 1.0}, index)}).to_sql("t")


@pytest.mark.parametrize("marker", [-999, np.inf, float(np.finfo(np.float32).min)])
def test_any_marker_of_blanks_holds_beside_an_origin_and_in_files(run, marker, tmp_path):
    hours = 2026031400.0 + np.arange(240) % 24
    X = pd.DataFrame({"hour": np.where(hours % 100 == 7, np.nan, hours)})
    model = XGBTweedieRegressor(1, missing=marker, interactions=0).fit(
        X, 9 * (hours % 100 == 7) + 1
    )
    marked = X.fillna(marker)
    for name in ("rates", "rates.xlsx"):
        Tariff.from_estimator(model, X).save(tmp_path / name)
        tariff = Tariff.load(tmp_path / name)
        assert_allclose(tariff.predict(marked), model.predict(X), rtol=1e-4)
    assert_same_rates(run, tariff, marked)
