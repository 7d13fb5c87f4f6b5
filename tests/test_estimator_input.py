"""`XGBTweedieRegressor` gives one result for ordinary input, and names the cause of bad input."""

import numpy as np
import pandas as pd
import polars as pl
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
}
LATER_FORMS = {
    "reordered categories": X.assign(region=X["region"].cat.reorder_categories(REGIONS[::-1])),
    "unseen for missing": TEXT.fillna({"region": "abroad"}),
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
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_to_predict_is_named(table, message):
    with pytest.raises((ValueError, TypeError), match=message):
        MODEL.predict(table)
