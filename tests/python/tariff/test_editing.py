"""Tariffs are edited, rebased, multiplied and rebalanced."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from steadyboost import Tariff, XGBTweedieRegressor


def by_hand(feature, factors, **options):
    table = pd.DataFrame({"factor": factors.values()}, pd.Index(list(factors), dtype=object))
    return Tariff(1, {(feature,): table}, **options)


def levels(factors):
    return factors | {"(other)": 1, "(blank)": 1}


def test_a_band_includes_its_lower_edge_in_either_precision():
    tariff = by_hand("x", {"[0.7, inf)": 2, "(blank)": 3, "(-inf, 0.7)": 1})
    X = pd.DataFrame({"x": [0.6999, 0.7, np.nan]})
    assert tariff.predict(X).tolist() == tariff.predict(X.astype("float32")).tolist() == [1, 2, 3]


def test_edits_of_the_frames_and_the_base_rate_change_the_prices(tariff, book):
    X = book[0]
    before = tariff.predict(X)
    tariff.tables["region",].loc["north", "factor"] *= 1.5
    tariff.base_rate *= 2
    assert_allclose(tariff.predict(X) / before, np.where(X["region"] == "north", 3, 2))


def test_the_order_of_rows_and_of_index_levels_does_not_matter(tariff, quotes):
    before = tariff.predict(quotes)
    tariff.tables = {k: table.sample(frac=1, random_state=0) for k, table in tariff.tables.items()}
    tariff.tables["age", "fuel"] = tariff.tables["age", "fuel"].swaplevel()
    assert_allclose(tariff.predict(quotes), before, rtol=1e-15)


@pytest.mark.parametrize(
    ("factors", "message"),
    [
        ({"[-inf, 1)": 1, "[2, inf)": 1, "(blank)": 1}, "row 1: .* gap from 1 to 2"),
        ({"[0, inf)": 1, "(blank)": 1}, "row 0: .* gap from -inf to 0"),
        ({"[-inf, 1)": 1, "(blank)": 1}, "row 0: .* gap from 1 to inf"),
        ({"[-inf, 2)": 1, "[1, inf)": 1, "(blank)": 1}, r"row 1: .* overlaps \[-inf, 2\)"),
        ({"[-inf, 1)": 1, "[1, 1)": 1, "[1, inf)": 1, "(blank)": 1}, "row 1: .* holds no number"),
        ({"[-inf, inf)": 1, "[-inf,inf)": 1, "(blank)": 1}, "row 1: .* repeated from row 0"),
        ({"[-inf, inf)": 1}, r"no row \(blank\)"),
        ({"a": 1, "(blank)": 1}, r"row 0: 'a' is not a band.* needs a row \(other\)"),
        (levels({1: 1, "1": 2}), "row 1: '1' is repeated from row 0"),
        (levels({1.5: 1}), "row 0: 'x' is 1.5, but must be a band, text or a whole number"),
        (levels({"a": 0}), "row 0: The factor is 0, but must be a positive number"),
        (levels({"a": None}), "row 0: The factor is missing"),
        (levels({"a": np.inf}), "row 0: The factor is inf"),
        (levels({"a": "high"}), "row 0: The factor is high"),
    ],
)
def test_a_bad_table_is_refused_with_its_row(factors, message):
    with pytest.raises(ValueError, match=rf"The table of \('x',\).*{message}"):
        by_hand("x", factors)


def test_a_bad_edit_is_refused_at_every_use_until_it_is_mended(tariff, book):
    table = tariff.tables["region", "zone"]
    tariff.tables["region", "zone"] = table.drop(("north", 3))
    for _ in range(2):
        with pytest.raises(ValueError, match="The row for 'north' with 3 is missing"):
            tariff.predict(book[0])
    tariff.tables["region", "zone"] = table.rename({"north": "nroth"})
    with pytest.raises(ValueError, match="'nroth' is not in the table of 'region' itself"):
        tariff.predict(book[0])
    tariff.tables["region", "zone"] = table
    assert tariff.predict(book[0]).all()


@pytest.mark.parametrize("key", ["x", ("x", "x"), ("a", "b", "c"), (1,)])
def test_a_key_is_one_or_two_names(key, tariff):
    with pytest.raises(ValueError, match="must be a tuple of one or two names"):
        Tariff(1, {key: tariff.tables["age",]})


def test_rebasing_changes_no_price_and_makes_the_base_rate_that_of_one_risk(tariff, quotes):
    risk = {"age": 45, "value": 1.0, "region": "north", "fuel": "petrol", "zone": 3}
    rebased = tariff.rebase(risk)
    assert_allclose(rebased.predict(quotes), tariff.predict(quotes), rtol=1e-12)
    assert rebased.base_rate == pytest.approx(tariff.predict_rate(pd.DataFrame([risk]))[0])
    assert rebased.tables["region",].loc["north", "factor"] == 1
    assert_allclose(rebased.tables["region", "zone"].xs(3, level="zone")["factor"], 1)
    assert_allclose(rebased.tables["region", "zone"].xs("north")["factor"], 1)
    for key, table in tariff.tables.items():
        assert rebased.tables[key]["exposure"].equals(table["exposure"])


def test_a_base_may_be_the_name_of_a_row_but_has_to_exist(tariff):
    band = tariff.tables["age",].index[3]
    rebased = tariff.rebase({"age": band, "fuel": "(blank)"})
    assert rebased.tables["age",].loc[band, "factor"] == 1
    assert rebased.tables["fuel",].loc["(blank)", "factor"] == 1
    with pytest.raises(ValueError, match="'region' has no level 'mars'"):
        tariff.rebase({"region": "mars"})
    with pytest.raises(ValueError, match=r"\['years'\] have no tables"):
        tariff.rebase({"years": 1})


def test_frequency_times_severity_is_one_tariff_in_either_order(tariff, book, quotes):
    X = book[0][["fuel", "value", "region", "age"]].assign(claims=book[1])
    X = X[X["region"] != "east"]
    costs = X["claims"] * np.random.default_rng(0).gamma(9, 100 + X["age"] * X["value"].fillna(1))
    model = XGBTweedieRegressor(2, "claims", interactions=[("value", "age")], n_estimators=30)
    severity = Tariff.from_estimator(model.fit(X, costs), X)
    expected = tariff.predict(quotes) * severity.predict_rate(quotes)
    for both in (tariff * severity, severity * tariff):
        assert_allclose(both.predict(quotes), expected, rtol=1e-12)
        assert both.tables.keys() == tariff.tables.keys()
    assert both.tables["region",]["exposure"].equals(tariff.tables["region",]["exposure"])
    # The exposure of a band that the severity splits is not known until it is counted.
    assert both.tables["value",]["exposure"].isna().any()
    counted = both.centre(book[0])
    assert counted.tables["value",]["exposure"].sum() == pytest.approx(book[0]["years"].sum())
    assert_allclose(counted.predict(quotes), expected, rtol=1e-12)


def test_a_product_matches_labels_that_its_parts_spell_differently():
    first, second = by_hand("x", levels({"01": 2, "02": 3})), by_hand("x", levels({1: 5, 7: 7}))
    X = pd.DataFrame({"x": ["01", "1", "02", "7", "8"]})
    assert (first * second).predict(X).tolist() == [10, 10, 3, 7, 1]


def test_tariffs_that_cannot_be_one_are_not_multiplied():
    number = by_hand("x", {"[-inf, inf)": 1, "(blank)": 1}, baseline="b")
    with pytest.raises(ValueError, match="'x' is a number in one tariff, and a factor"):
        number * by_hand("x", levels({"a": 1}))
    with pytest.raises(ValueError, match="Both tariffs have a baseline"):
        number * number
    with pytest.raises(ValueError, match="The multiplier is -1"):
        -1 * number


def test_rebalancing_changes_only_the_base_rate_of_a_copy(tariff, book):
    X, weight = book[0], np.arange(len(book[1])) % 2
    tariff.tables["fuel",].loc["diesel", "factor"] = 3
    before = tariff.base_rate
    balanced = tariff.rebalance(X, 1234, weight)
    assert balanced.predict(X) @ weight == pytest.approx(1234)
    assert balanced.tables["fuel",].equals(tariff.tables["fuel",])
    balanced.tables["fuel",].loc["diesel", "factor"] = 4
    assert (tariff.base_rate, tariff.tables["fuel",].loc["diesel", "factor"]) == (before, 3)
    with pytest.raises(ValueError, match="total is 0, but must be a positive number"):
        tariff.rebalance(X, 0)


def test_a_table_can_be_added_for_a_column_that_the_model_never_had(tariff, book):
    X = book[0].assign(channel=["web", "agent"] * 2000)
    before = tariff.predict(X)
    tariff.tables |= by_hand("channel", levels({"web": 0.9})).tables
    assert_allclose(tariff.centre(X).predict(X) / before, [0.9, 1] * 2000)
