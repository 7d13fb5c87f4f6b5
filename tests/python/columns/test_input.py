"""`XGBTweedieRegressor` gives one result for ordinary input, and names the cause of bad input."""

from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

from portfolios import portfolio
from steadyboost import XGBTweedieRegressor

X, Y, _ = portfolio(2500)
X.loc[::50, "region"] = None
REGIONS = list(X["region"].cat.categories)


def fit(table=X, y=Y, exposure="years", power=1.5, **options):
    return XGBTweedieRegressor(power, exposure, n_estimators=10).fit(table, y, **options)


MODEL = fit()
EXPECTED = MODEL.predict(X)
TEXT = X.astype({"region": object})
FORMS = {
    "objects": X.astype(object),
    "text": X.astype({"region": "string"}),
    "nullable": TEXT.convert_dtypes(),
    "arrow": TEXT.convert_dtypes(dtype_backend="pyarrow"),
    "another index": X.set_axis(X.index[::-1]),
    "exposure first": X[["years", "age", "region", "power"]],
    "polars text": pl.from_pandas(TEXT),
    "polars categories": pl.from_pandas(TEXT).cast({"region": pl.Categorical}),
    "polars enum": pl.from_pandas(TEXT).cast({"region": pl.Enum(REGIONS)}),
    "polars lazy": pl.from_pandas(TEXT).lazy(),
    "arrow table": pa.Table.from_pandas(X),
    "arrow batch": pa.RecordBatch.from_pandas(TEXT),
    "arrow chunks": pa.concat_tables(
        pa.Table.from_pandas(part.astype({"region": "category"})) for part in (TEXT[:3], TEXT[3:])
    ),
    "arrow dictionary": pa.Table.from_pandas(X).to_pandas(types_mapper=pd.ArrowDtype),
    "sparse columns": X.astype({"power": "Sparse[float]"}),
    "decimals": X.assign(power=[Decimal(v) if v == v else None for v in X["power"]]),
    "polars decimals": pl.from_pandas(TEXT).cast({"power": pl.Decimal(4, 1)}),
    "empty text for blanks": TEXT.fillna({"region": ""}),
}
LATER_FORMS = {
    "reordered categories": X.assign(region=X["region"].cat.reorder_categories(REGIONS[::-1])),
    "arrow in another order": pa.Table.from_pandas(X.iloc[:, ::-1]),
    "arrow batch in another order": pa.RecordBatch.from_pandas(X.iloc[:, ::-1]),
    "columns that cannot be features": X.assign(day=pd.Timestamp(0), tags=[["a"]] * len(X)),
    "masked array": np.ma.array(X.fillna({"power": 99, "region": "east"}), mask=X.isna()),
    "unused categories": X.assign(region=X["region"].cat.add_categories(["abroad"])),
    "reordered and more columns": X.iloc[:, ::-1].assign(note="a"),
    "numbers as categories": X.astype({"power": "category"}),
    "array": X.to_numpy(),
    "list": X.to_numpy().tolist(),
}


@pytest.mark.parametrize("name", FORMS | LATER_FORMS)
def test_each_form_gives_the_same_predictions(name):
    np.testing.assert_array_equal(MODEL.predict((FORMS | LATER_FORMS)[name]), EXPECTED)


@pytest.mark.parametrize("name", FORMS)
def test_each_form_gives_the_same_model(name):
    np.testing.assert_allclose(fit(FORMS[name], pl.Series(Y)).predict(X), EXPECTED, rtol=1e-6)


def test_an_array_of_objects_may_hold_text():
    np.testing.assert_array_equal(fit(X.to_numpy(), exposure=1).predict(X.to_numpy()), EXPECTED)


@pytest.mark.parametrize(
    "form",
    [
        lambda frame: frame.astype({"urban": "boolean"}),
        lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
        pa.Table.from_pandas,
        pl.from_pandas,
    ],
)
@pytest.mark.parametrize("gaps", [False, True])
def test_true_and_false_are_numbers_in_any_backing(form, gaps):
    urban = (X["age"] > 0).astype(object).mask(gaps & X["power"].isna(), None)
    table = pd.DataFrame({"urban": urban.infer_objects(), "years": X["years"]})
    plain = table.astype(float)
    np.testing.assert_array_equal(fit(form(table)).predict(form(table)), fit(plain).predict(plain))


@pytest.mark.parametrize("form", [np.ma.asarray, list])
def test_masked_features_are_blanks(form):
    numbers = X[["power", "years"]].to_numpy()
    masked = np.ma.array(np.nan_to_num(numbers, nan=7), mask=np.isnan(numbers))
    expected = fit(numbers, exposure=1).predict(numbers)
    np.testing.assert_array_equal(fit(form(masked), exposure=1).predict(form(masked)), expected)


def test_names_may_have_the_signs_that_xgboost_forbids():
    names = {"age": "age<25", "region": "[region]"}
    table, later = X.rename(columns=names), TEXT.fillna({"region": "abroad"})
    fitted = XGBTweedieRegressor(exposure="years", monotone_constraints={"age<25": -1}).fit(
        table, Y
    )
    plain = XGBTweedieRegressor(exposure="years", monotone_constraints={"age": -1}).fit(X, Y)
    np.testing.assert_array_equal(fitted.predict(later.rename(columns=names)), plain.predict(later))
    assert list(fitted.predict_factors(table[:1]))[1:3] == ["age<25", "[region]"]


def test_long_and_short_batches_agree():
    table = pd.concat([TEXT.fillna({"region": "abroad"}), TEXT] * 2)
    for form in (table, pl.from_pandas(table)):
        np.testing.assert_array_equal(MODEL.predict(form)[-len(X) :], EXPECTED)
        np.testing.assert_array_equal(MODEL.predict(form)[:60], MODEL.predict(form[:60]))
        assert MODEL.predict(form[:0]).shape == (0,)


def test_single_rows_keep_their_categories():
    rows = TEXT.astype(object).where(X.notna(), None)[:60].to_dict("records")
    totals = [MODEL.predict(pd.DataFrame([row]))[0] for row in rows]
    np.testing.assert_allclose(totals, EXPECTED[:60], rtol=1e-6)


@pytest.mark.parametrize(
    "labels",
    [[7, 10, 20, 30], [1.0, 2.0, 3.0, 4.0], [0.5, 1.0, 1.5, 2.0], pd.interval_range(0, 4)],
    ids=str,
)
def test_categories_of_any_type_are_matched_by_label(labels):
    table = X.assign(region=X["region"].cat.rename_categories(labels))
    fitted = fit(table)
    for form in (table, table.astype({"region": object})):
        np.testing.assert_array_equal(fitted.predict(form), EXPECTED)
    north = (X["region"] == "north").to_numpy()
    np.testing.assert_array_equal(fitted.predict(table.astype(object)[north]), EXPECTED[north])


@pytest.mark.parametrize("position", [0, 1, 2, -1])
@pytest.mark.parametrize(
    "form", [np.array, np.asfortranarray, sparse.csr_array, sparse.coo_matrix, pd.DataFrame]
)
def test_arrays_give_the_exposure_by_position(form, position):
    features = X[["age", "power"]].fillna(9).to_numpy()
    table = np.insert(features, position % 3, X["years"], axis=1)
    fitted = fit(form(table), exposure=position)
    expected = fit(X[["age", "power", "years"]].fillna(9)).predict(X.fillna({"power": 9}))
    np.testing.assert_array_equal(fitted.predict(form(table)), expected)
    np.testing.assert_array_equal(fitted.predict_rate(features) * X["years"], expected)
    assert fitted.feature_importances_[position] == 0


@pytest.mark.parametrize("missing", [np.nan, 0, 2])
@pytest.mark.parametrize("in_training", [np.array, sparse.csr_array])
def test_a_zero_means_the_same_whether_or_not_it_is_stored(in_training, missing):
    rng = np.random.default_rng(0)
    dense = rng.integers(-1, 3, (2000, 3)).astype(float)
    fitted = XGBTweedieRegressor(1, n_estimators=10, missing=missing)
    fitted.fit(in_training(dense), rng.poisson(np.where(dense[:, 0] % 2 == 0, 9, 1)))
    expected = fitted.predict(in_training(dense))
    assert expected[dense[:, 0] == 0].mean() > 8
    rows, columns = np.indices(dense.shape).reshape(2, -1)
    stored_zeros = sparse.csr_array((dense.ravel(), (rows, columns)))
    backwards = sparse.csr_array((dense[:, ::-1].ravel(), 2 - columns, stored_zeros.indptr))
    for form in (dense, pd.DataFrame(dense), sparse.csc_array(dense), stored_zeros, backwards):
        np.testing.assert_array_equal(fitted.predict(form), expected)
    assert stored_zeros.nnz == backwards.nnz == dense.size


STEPS = np.random.default_rng(0).integers(0, 24, len(X))
STEP_TOTALS = np.where(STEPS >= 13, 10.0, 1.0)


@pytest.mark.parametrize(
    "values",
    [
        2026031400 + STEPS,
        20260301.0 + STEPS,
        -1.7e9 + STEPS / 8,
        2**62 + STEPS,
        48.85 + 1e-7 * STEPS,
        np.where(np.arange(len(X)) % 9, 2026031400 + STEPS, np.where(STEPS >= 13, np.nan, 0)),
    ],
    ids=["hours", "days", "seconds", "long integers", "degrees", "zeros and gaps"],
)
@pytest.mark.parametrize("form", [pd.DataFrame, lambda columns: columns["period"][:, None]])
def test_values_that_single_precision_would_merge_stay_apart(tmp_path, form, values):
    table = form({"period": values})
    XGBTweedieRegressor(1, credibility=0).fit(table, STEP_TOTALS).save_model(tmp_path / "m.json")
    fitted = XGBTweedieRegressor()
    fitted.load_model(tmp_path / "m.json")
    np.testing.assert_allclose(fitted.predict(table), STEP_TOTALS, rtol=0.01)
    alone = fitted.get_booster().inplace_predict(fitted.features_of(table))
    np.testing.assert_array_equal(alone, fitted.predict(table))


def test_a_column_with_an_origin_keeps_its_constraint_and_cannot_lose_its_digits():
    table = pd.DataFrame({"period": 2026031400 + STEPS})
    fitted = XGBTweedieRegressor(1, monotone_constraints={"period": -1}).fit(table, STEP_TOTALS)
    assert np.ptp(fitted.set_params(n_jobs=1).predict(table)) < 1e-4
    assert list(fitted.predict_factors(table)) == ["(base rate)", "period"]
    with pytest.raises(ValueError, match="feature_names mismatch"):
        fitted.get_booster().inplace_predict(table)
    with pytest.raises(
        ValueError, match=r"'period' has .* at row 0 \(2500 rows in all\) in single"
    ):
        fitted.predict(table.astype(np.float32))


@pytest.mark.parametrize(
    "table",
    [
        pd.DataFrame({"0": STEPS + 10**12 * (np.arange(len(X)) % 3)}),
        sparse.csr_array(2026031400 + STEPS[:, None]),
    ],
    ids=["far apart", "sparse"],
)
def test_values_that_no_origin_keeps_apart_are_refused(table):
    with pytest.raises(ValueError, match=r"'0' has \d+ at row \d+ \(\d+ rows in all\).* precision"):
        XGBTweedieRegressor().fit(table, STEP_TOTALS)


def test_large_or_noisy_numbers_that_lose_nothing_are_left_alone():
    rng, tenths = np.random.default_rng(0), STEPS / 10
    table = pd.DataFrame({"seconds": rng.integers(1.6e9, 1.7e9, len(X)), "constant": 2026031400})
    table["insured"] = rng.lognormal(16, 2, len(X)).round()
    table["two sources"] = np.where(rng.random(len(X)) < 0.5, tenths, tenths.astype(np.float32))
    table["sums"] = rng.choice([0.1 + 0.2, 0.3], len(X))
    pd.testing.assert_frame_equal(fit(table, exposure=None).features_of(table), table)


@pytest.mark.parametrize("unit", [1e-22, 1e-8, 1e18])
@pytest.mark.parametrize("power", [1, 1.5, 2])
def test_the_unit_of_the_totals_changes_nothing_else(power, unit):
    expected = fit(y=Y + 1, power=power).predict(X)
    np.testing.assert_allclose(fit(y=unit * (Y + 1), power=power).predict(X) / unit, expected, 1e-4)


def test_rows_without_exposure_or_weight_change_nothing():
    table = pd.concat([X[:9].assign(years=0), X, X[:2]])
    y, weight = np.r_[np.zeros(9), Y + 1, 0, 99], np.r_[np.ones(9 + len(Y)), 0, 0]
    fitted, plain = fit(table, y, power=2, sample_weight=weight), fit(X, Y + 1, power=2)
    np.testing.assert_array_equal(fitted.predict(X), plain.predict(X))
    assert fitted.dispersion_ == plain.dispersion_
    assert fitted.score(table, y, weight) == plain.score(X, Y + 1)


def changed(values, value):
    values = np.array(values, dtype=object if isinstance(value, str) else float)
    values[7] = value
    return values


def twice(value):
    return np.where(np.isin(np.arange(len(X)), [7, 70]), value, 1.0)


DAYS = pd.Series(pd.to_datetime([None, None] + ["2026-01-01"] * (len(X) - 2)))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"X": X.assign(years=changed(X["years"], -1))}, "exposure 'years' is -1.0 at row 7"),
        ({"X": X.assign(years=changed(X["years"], np.nan))}, "'years' is missing .* at row 7"),
        ({"X": X.assign(years=pd.array(changed(X["years"], np.nan), "Float64"))}, "missing .* 7"),
        ({"X": X.assign(years=changed(X["years"], "one"))}, "'years' is one at row 7"),
        ({"X": X.assign(years=changed(X["years"], 0))}, "y is .* at row 7, where 'years' is 0"),
        ({"X": X.drop(columns="years")}, "no exposure column 'years'"),
        ({"X": X.to_numpy()}, "no exposure column 'years'.* give a position"),
        ({"X": X.rename(columns={"age": "power"})}, "more than one column named 'power'"),
        ({"X": X.assign(age=changed(X["age"], "old"))}, "'age' has 'old' at row 7"),
        ({"X": X.assign(age=pd.Timestamp(0))}, "'age' is of type datetime"),
        ({"X": X.assign(age=DAYS)}, r"'age' is of type datetime.* at row 2 \(2498 rows in all"),
        ({"X": X.assign(age=DAYS.dt.date)}, r"'age' .*date\(2026, 1, 1\) at row 2 \(2498 rows"),
        ({"X": X.assign(age=DAYS - DAYS[2])}, r"'age' is of type timedelta.* at row 2 \(2498"),
        ({"X": pl.from_pandas(X.assign(age=DAYS))}, r"'age' is of type Datetime.* at row 2 \(2498"),
        ({"X": X.assign(years=DAYS - DAYS[2])}, r"'years' is missing .* at row 0 \(2500 rows"),
        ({"X": X.assign(age=twice(np.inf))}, r"'age' has inf at row 7 \(2 rows in all\)"),
        ({"X": X.assign(age=twice(-1e39))}, r"'age' has -1e\+39 at row 7 \(2 rows in all\)"),
        ({"X": pa.table([Y, Y], ["a", "a"])}, "more than one column named 'a'"),
        ({"y": twice(-1)}, r"y is -1.0 at row 7 \(2 rows in all\)"),
        ({"y": np.ma.masked_equal(twice(9), 9)}, r"y is missing \(masked\) at row 7 \(2 rows"),
        ({"sample_weight": np.ma.masked_equal(twice(9), 9)}, r"weight is missing \(masked\) at"),
        ({"y": pa.array(twice(np.nan), from_pandas=True)}, r"y is missing .* at row 7 \(2 rows"),
        ({"y": 1e-40 * (Y + 1)}, r"y is .* at row 0 \(2500 rows in all\): too small for single"),
        ({"y": twice(1e-50), "power": 2}, r"y is .* at row 7 \(2 rows in all\): too small"),
        ({"sample_weight": twice(1e33)}, r"weight, is .* at row 7 \(2 rows in all\): too large"),
        (
            {"X": TEXT.assign(region=TEXT["region"].mask(twice(2) == 2, 3))},
            r"has 3 at row 7 \(2 rows",
        ),
        ({"X": X[["years"]]}, "0 feature"),
        ({"X": X[:0], "y": []}, "no rows"),
        ({"y": pd.Series(changed(Y, -2), name="cost")}, "total 'cost' is -2.0 at row 7"),
        ({"y": changed(Y, np.inf)}, "y is inf at row 7"),
        ({"y": changed(Y, 1e300)}, "y is .* at row 7"),
        ({"y": changed(Y + 1, 0), "power": 2}, "y is 0 at row 7, which power 2"),
        ({"y": Y[1:]}, "one value for each row"),
        ({"y": 0 * Y}, "0 in every row"),
        ({"sample_weight": changed(Y, -1)}, "sample_weight is -1.0 at row 7"),
        ({"eval_set": [(X, Y), (X, changed(Y, -1))]}, r"eval_set\[1\].* at row 7"),
        ({"eval_set": [(X.drop(columns="years"), Y)]}, r"eval_set\[0\].*no exposure column"),
        ({"power": 2.5}, "power is 2.5"),
        ({"power": "best"}, "power is 'best'"),
        ({"objective": "reg:gamma"}, "`objective` cannot be set"),
        ({"tweedie_variance_power": 1.2}, "follows from `power`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named_and_leaves_the_model_as_it_was(changes, message):
    fitted, arguments = fit(), {"X": X, "y": Y + 1}
    for name, value in changes.items():
        if name in ("X", "y", "sample_weight", "eval_set"):
            arguments[name] = value
        else:
            fitted.set_params(**{name: value})
    with pytest.raises((ValueError, TypeError), match=message):
        fitted.fit(**arguments)
    np.testing.assert_array_equal(fitted.predict(X), EXPECTED)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (X.drop(columns="years"), "no exposure column 'years'. `predict_rate`"),
        (X.drop(columns="years").to_numpy(), "3 features.* Column 1 is the exposure"),
        (X.drop(columns="age"), r"lacks the columns \['age'\]"),
        (X.assign(years=changed(X["years"], -1)), "'years' is -1.0 at row 7"),
        (X.assign(region=X["region"].cat.codes), "'region' has categories like .*'east'"),
        (X.astype({"age": str}), "'age' has '.*' at row 0"),
        (X.assign(age=twice(np.inf)), r"'age' has inf at row 7 \(2 rows in all\)"),
        (X.assign(age=DAYS), r"'age' is of type datetime.* at row 2 \(2498 rows in all\)"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_to_predict_is_named(table, message):
    with pytest.raises((ValueError, TypeError), match=message):
        MODEL.predict(table)


@pytest.mark.parametrize("form", [np.array, np.float32, sparse.csr_array, pd.DataFrame])
def test_an_infinity_in_a_matrix_is_named(form):
    fitted, table = (
        fit(X[["years", "age"]].to_numpy(), exposure=0),
        np.c_[X["years"], twice(np.inf)],
    )
    with pytest.raises(ValueError, match=r"'1' has inf at row 7 \(2 rows in all\)"):
        fitted.predict(form(table))
    assert np.isfinite(fitted.predict_rate(form(table[:, ::-1]))).all()  # It is now the exposure.


def test_a_total_without_exposure_is_no_error_in_a_row_without_weight():
    table, weight = pd.concat([X, X[:1].assign(years=0)]), np.r_[np.ones(len(Y)), 0]
    fitted = fit(table, np.r_[Y, 5], sample_weight=weight)
    np.testing.assert_array_equal(fitted.predict(X), EXPECTED)


def test_repeated_entries_of_a_sparse_matrix_add_up():
    whole = sparse.csr_array(X[["years", "age"]].to_numpy())
    parts = whole.data.repeat(2) / 2, whole.indices.repeat(2), 2 * whole.indptr
    fitted = fit(whole, exposure=0)
    repeated = fitted.features_of(sparse.csr_array(parts), as_codes=True)
    np.testing.assert_array_equal(repeated, fitted.features_of(whole, as_codes=True))
