"""How `XGBTweedieRegressor` matches labels, and what it gives those that training never had."""

import io
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xgboost

import tables
from steadyboost import XGBTweedieRegressor

ROWS = 6000


def model(**params):
    return XGBTweedieRegressor(**{"power": 1, "n_estimators": 30, "n_jobs": 1} | params)


def by_label(labels, dtype=object):
    """Fit one factor, whose labels have the rates 1, 2, 3 and so on."""
    table = pd.DataFrame({"code": pd.Series(labels * 300, dtype=object).astype(dtype)})
    return model(credibility=0).fit(table, np.tile(1 + np.arange(len(labels)), 300))


def rates(fitted, values):
    return fitted.predict(pd.DataFrame({"code": values})).round(1).tolist()


@pytest.mark.parametrize(
    ("labels", "others"),
    [
        (["Private", "Fleet use", "Straße"], [" private\t", "FLEET\u00a0 USE", "\ufeffSTRASSE"]),
        (["Café", "B", "C"], ["cafe\u0301", "b ", "\uff23"]),
        (["01", "007", "02A"], ["1", "07", "2a"]),
        (["01", "007", "2A"], [1, 7]),
        (["01", "007", "2A"], [1.0, 7.0]),
        (["01", "007", "2A"], ["1.0", Decimal(7)]),
        (["1", "0", "x"], ["001", "00"]),
        (["1.10", "2E3", "x"], np.array([1.1, 2000], np.float32)),
        (["TRUE", "FALSE", "n/a"], [True, False]),
        ([str(2**60 + 1), str(2**60 + 2)], [2**60 + 1, 2**60 + 2]),
        ([1, 7, 0], ["01", " 7", "0.0"]),
        (["2026-01-31", "2026-02-28"], pd.to_datetime(["2026-01-31", "2026-02-28"])),
    ],
    ids=str,
)
def test_another_form_of_a_label_is_that_label(labels, others):
    fitted = by_label(labels, "category").set_params(handle_unknown="error")
    assert rates(fitted, others) == [1, 2, 3][: len(others)]


def test_codes_survive_a_csv_file_with_gaps():
    fitted = by_label(["01", "06", None, "2A"])
    assert rates(fitted, pd.read_csv(io.StringIO("code,x\n06,0\n,0\n01,0"))["code"]) == [2, 3, 1]
    assert rates(fitted, ["", "  "]) == [3, 3]


@pytest.mark.parametrize(
    ("labels", "value"), [(["a", "A"], "a "), (["01", "1"], 1), (["1.1", "1.10"], 1.1)], ids=str
)
def test_labels_that_training_told_apart_stay_apart(labels, value):
    fitted = by_label(labels)
    assert rates(fitted, labels) == [1, 2]
    with pytest.raises(ValueError, match=r"'code' has .* at row 1 \(2 rows in all\).* any of"):
        rates(fitted, [None, value, value])


@pytest.mark.parametrize(
    ("labels", "value"),
    [(["a", "b"], 1), (["a", "b"], b"a"), (["a", "b"], ["a"]), ([1, 2], "two"), ([1, 2], 1.5)],
    ids=str,
)
def test_a_value_of_another_type_is_refused_even_among_known_labels(labels, value):
    with pytest.raises(TypeError, match=r"'code' has .* at row 1 \(1 row in all\)"):
        rates(by_label(labels, "category"), pd.Series([labels[0], value], dtype=object))


def test_new_labels_can_be_refused_but_blanks_and_unused_categories_are_not():
    fitted = by_label(["a", "b"]).set_params(handle_unknown="error")
    assert rates(fitted, pd.Categorical(["b", None], ["c", "b"])) == [2, 1.5]
    table = pd.DataFrame({"code": ["a", "c", "d"]})
    message = r"'code' has 'c' at row 1 \(2 rows in all\)"
    for name in ("predict", "predict_rate", "predict_factors", "features_of", "apply"):
        with pytest.raises(ValueError, match=message):
            getattr(fitted, name)(table)
    with pytest.raises(ValueError, match=message):
        fitted.score(table, [1, 2, 3])
    with pytest.raises(ValueError, match=r"eval_set\[0\].*" + message):
        fitted.fit(table[:1], [1], eval_set=[(table, [1, 2, 3])])
    with pytest.raises(ValueError, match="handle_unknown is 'ignore'"):
        model(handle_unknown="ignore").fit(table, [1, 2, 3])


def book(seed=0):
    """Return factors of 2, 4 and 150 levels with a skewed mix, risky blanks and a nested one."""
    rng = np.random.default_rng(seed)
    town = rng.integers(0, 150, ROWS)
    X = pd.DataFrame({"x": rng.normal(size=ROWS), "years": rng.uniform(0.2, 2, ROWS)})
    X["use"] = rng.choice(["fleet", "private"], ROWS, p=[0.1, 0.9])
    X["job"] = rng.choice(["clerk", "nurse", "pilot", None], ROWS, p=[0.6, 0.3, 0.07, 0.03])
    X["town"], X["county"] = pd.Categorical(town), pd.Categorical(town // 50)
    effect = 0.5 * X["x"] + 2 * (X["use"] == "fleet") + 2 * X["job"].isna() - (X["job"] == "nurse")
    return X, rng.poisson(5 * X["years"] * np.exp(effect + 0.5 * np.sin(town) + 0.4 * (town // 50)))


X, Y = book()
NEW = {"use": "taxi", "job": "baker", "town": 999, "county": 9}
SETTINGS = [
    {},
    {"n_estimators": 1, "learning_rate": 1, "max_depth": 8},
    {"max_cat_to_onehot": 1},
    {"credibility": 0, "power": 1.5, "max_depth": 8},
    {"rate_drop": 0.2},
    {"num_parallel_tree": 2, "subsample": 0.7},
    {"tree_method": "approx", "gamma": 50},
    {"n_estimators": 100, "early_stopping_rounds": 2, "credibility": 0, "learning_rate": 0.8},
]


@pytest.mark.parametrize("params", SETTINGS, ids=str)
def test_a_new_label_gets_the_average_rate_from_the_booster_alone(stock, params):
    fitted = model(exposure="years", **params).fit(X, Y, eval_set=[book(1)])
    for name, label in NEW.items():
        assert fitted.predict(X.assign(**{name: label})).sum() == pytest.approx(Y.sum(), rel=0.07)
    assert fitted.predict(X.assign(**NEW)).sum() == pytest.approx(Y.sum(), rel=0.3)

    mixed = X.astype(dict.fromkeys(NEW, object))
    for step, (name, label) in enumerate(NEW.items(), 2):
        mixed.loc[::step, name] = label
    alone = stock(tables.predict, fitted.get_booster().save_raw(), fitted.features_of(mixed), {})
    np.testing.assert_allclose(alone[-1], fitted.predict_rate(mixed), rtol=1e-6)
    factors = fitted.predict_factors(mixed[:100])
    np.testing.assert_allclose(factors.prod(axis=1), fitted.predict(mixed[:100]), rtol=1e-4)


def test_known_labels_keep_their_predictions_factors_and_importances():
    table = X.drop(columns="years").astype({"use": "category", "job": "category"})
    plain = xgboost.XGBRegressor(objective="count:poisson", n_estimators=30, n_jobs=1).fit(table, Y)
    fitted = model().fit(table, Y)
    assert fitted.get_booster().num_boosted_rounds() == 30
    ratio = fitted.predict(table) / plain.predict(table)
    np.testing.assert_allclose(ratio, ratio[0], rtol=1e-5)
    logs = plain.get_booster().predict(xgboost.DMatrix(table[:50]), pred_contribs=True)
    factors = fitted.predict_factors(table[:50]).iloc[:, 1:]
    np.testing.assert_allclose(factors, np.exp(logs[:, :-1]), rtol=1e-4)
    np.testing.assert_allclose(fitted.feature_importances_, plain.feature_importances_, rtol=1e-4)


def test_other_features_act_on_a_new_label_as_on_most_rows_and_not_as_on_blanks():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"job": rng.choice(["a", "b", None], ROWS, p=[0.9, 0.02, 0.08])})
    table["young"] = rng.random(ROWS) < 0.5
    rate = np.where(table["job"] == "a", 2 + 2 * table["young"], 30 - 25 * table["young"])
    fitted = model().fit(table, rng.poisson(rate))
    old, young = fitted.predict(pd.DataFrame({"job": "c", "young": [False, True]}))
    assert young / old == pytest.approx(2, rel=0.2)


def test_new_labels_in_factors_that_interact_get_the_average_together():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.choice(["p", "q"], (ROWS, 2), p=[0.6, 0.4]), columns=["a", "b"])
    y = rng.poisson(np.where((table == "q").all(axis=1), 30, 1))
    rate = model().fit(table, y).predict(pd.DataFrame({"a": ["r"], "b": ["r"]}))
    assert rate == pytest.approx(y.mean(), rel=0.05)


def test_the_average_is_weighted_and_does_not_miss_a_rare_large_risk():
    table = pd.DataFrame({"code": ["home"] * 19_990 + ["plant"] * 10})
    y, weight = np.r_[np.ones(19_990), np.full(10, 1000)], np.r_[np.ones(19_990), np.full(10, 2)]
    fitted = model(credibility=0).fit(table, y, weight)
    assert rates(fitted, ["shop"])[0] == pytest.approx(np.average(y, weights=weight), rel=0.06)


def test_a_level_without_weight_is_new_whatever_the_dtype_declares():
    text, levels = X[["use", "x"]], ["taxi", "private", "van", "fleet"]
    quote, dictionary = (
        pd.DataFrame({"use": ["taxi", "van"], "x": 0}),
        pa.dictionary(pa.int8(), pa.string()),
    )
    declared = text.astype({"use": pd.CategoricalDtype(levels, ordered=True)})
    expected = model().fit(text, Y).predict(quote)
    for table in (
        declared,
        pl.from_pandas(text).cast({"use": pl.Enum(levels)}),
        pa.Table.from_pandas(declared),
        text.astype({"use": pd.ArrowDtype(dictionary)}),
    ):
        np.testing.assert_array_equal(model().fit(table, Y).predict(quote), expected)
    weightless = model().fit(pd.concat([text, quote]), [*Y, 9, 9], [*np.ones(ROWS), 0, 0])
    np.testing.assert_array_equal(weightless.predict(quote), expected)


def test_codes_that_feature_types_calls_categorical_are_labels():
    codes = np.tile([[0], [2], [5]], (300, 1))
    fitted = model(feature_types=["c"], credibility=0).fit(codes, np.tile([1, 2, 9], 300))
    np.testing.assert_allclose(fitted.predict([[0], [1], [2], [5], [6]]), [1, 4, 2, 9, 4], 0.02)


def test_a_factor_that_is_all_blank_in_training_takes_any_label():
    table = X[["x"]].assign(note=pd.Series(index=X.index, dtype="string"))
    fitted = model().fit(table, Y)
    np.testing.assert_array_equal(fitted.predict(table.assign(note="a")), fitted.predict(table))


def test_a_marker_for_missing_numbers_swallows_no_label():
    table = pd.DataFrame({"code": ["a", "b", None] * 300})
    assert rates(
        model(missing=0, credibility=0).fit(table, [1, 2, 3] * 300), table["code"][:3]
    ) == [1, 2, 3]


def test_an_evaluation_set_does_not_score_a_new_label_as_the_last_known():
    table, y = pd.DataFrame({"code": [*"abcdefgz"] * 300}), np.tile([1] * 7 + [50], 300)
    new = pd.DataFrame({"code": ["new"]})
    fitted = model(eval_metric="mae").fit(table, y, eval_set=[(new, [1])])
    assert fitted.evals_result()["validation_0"]["mae"][-1] < 1


@pytest.mark.parametrize("labels", [["m", "n", "z", "a", "other"], [5, 6, 7, -1, -2]], ids=str)
@pytest.mark.parametrize("onehot", [None, 1])
def test_further_training_learns_new_labels_from_the_average_rate(stock, labels, onehot):
    def frame(values):
        return pd.DataFrame({"code": pd.Categorical(values)})

    params = {"credibility": 0, "max_cat_to_onehot": onehot}
    first = model(**params).fit(frame(labels[:2] * 300), [1, 9] * 300)
    later, quote = (frame(labels[:4] * 300), [1, 9, 2, 20] * 300), frame(labels)
    start = model(**params, learning_rate=1e-6).fit(*later, xgb_model=first).predict(quote)
    np.testing.assert_allclose(start[:4] / start[0], [1, 9, 5, 5], rtol=0.02)

    second = model(**params, handle_unknown="error").fit(*later, xgb_model=first)
    predicted = second.set_params(handle_unknown="average").predict(quote)
    np.testing.assert_allclose(predicted, [1, 9, 2, 20, 8], rtol=0.02)
    alone = stock(tables.predict, second.get_booster().save_raw(), second.features_of(quote), {})
    np.testing.assert_allclose(alone[-1], predicted, rtol=1e-6)
    np.testing.assert_allclose(first.predict(quote), [1, 9, 5, 5, 5], rtol=0.02)


def test_more_factors_than_one_tree_holds_in_a_group_each_get_the_average():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.choice(["p", "q"], (ROWS, 5)), columns=list("abcde"))
    y = rng.poisson(20 * np.exp((table == "q") @ [0.8, 0.7, 0.6, 0.5, 0.4]))
    fitted = model(n_estimators=1, learning_rate=1, credibility=0).fit(table, y)
    assert len(fitted.get_booster().get_score()) == 5
    for name in table:
        assert fitted.predict(table.assign(**{name: "r"})).sum() == pytest.approx(y.sum(), rel=0.05)


def test_a_label_that_first_occurs_in_a_late_row_is_learned():
    table = pd.DataFrame({"code": ["early"] * 12_000 + ["late"] * 300})
    fitted = model(credibility=0, handle_unknown="error").fit(table, 1 + (table["code"] == "late"))
    assert rates(fitted, ["early", "late"]) == [1, 2]
