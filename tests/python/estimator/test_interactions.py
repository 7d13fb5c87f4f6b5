"""The parameter `interactions`, and the bands that it cuts numbers into."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse
from xgboost import XGBRegressor

from portfolios import motor_book
from steadyboost import Tariff, XGBTweedieRegressor, XGBTweedieRegressorCV
from steadyboost.estimator.bands import as_single, band_edges, shortest

# In about one sample of ten, a pair that has no effect passes by chance. In this one none does.
X, Y = motor_book(seed=2)
MAINS = {("age",), ("value",), ("region",), ("fuel",), ("zone",)}


def fitted(interactions, X=X, y=Y, power=1, **params):
    exposure = "years" if "years" in X else None
    return XGBTweedieRegressor(power, exposure, interactions=interactions, **params).fit(X, y)


def tables(interactions, X=X, y=Y, **params):
    return Tariff.from_estimator(fitted(interactions, X, y, **params), X).tables


def edges_of(values, n_bands=32):
    edges = band_edges(as_single(values), np.ones(len(values)), n_bands, 0)
    return [shortest(edge, 0) for edge in edges.tolist()]


def test_zero_fits_main_effects_and_leaves_out_noise():
    assert set(tables(0)) == MAINS


@pytest.mark.parametrize("power", [1, 1.5, "auto"])
def test_a_number_adds_only_the_pairs_that_earn_a_table(power):
    assert set(tables(5, power=power)) == MAINS | {("age", "fuel")}


def test_a_list_names_the_pairs_in_either_order():
    pairs = [("zone", "region"), ["noise", "age"], ("region", "zone")]
    assert set(tables(pairs)) == MAINS | {("noise",), ("region", "zone"), ("age", "noise")}


def test_the_strongest_pairs_come_first_and_a_twin_takes_no_place():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.choice([-1, 1], (6000, 4)), columns=list("abcd")).eval("twin = a")
    y = rng.poisson(np.exp(X.eval("0.4 * a * b + 0.15 * c * d")))
    assert fitted(1, X, y).kept_params_["interactions"] == [["a", "b"]]
    model = fitted(5, X, y)
    assert model.kept_params_["interactions"] == [["a", "b"], ["c", "d"]]
    # Neither feature has an effect of its own, and the trees still find the pair's.
    assert np.log(model.predict(X)[X.eval("a * b > 0")]).mean() == pytest.approx(0.4, abs=0.06)


@pytest.mark.parametrize("power", [1, 1.5, 2])
def test_noise_earns_a_table_about_as_rarely_as_stated(power):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(1500, 12))).rename(columns=str)
    X = X.assign(**{f"f{n}": pd.Categorical(rng.integers(0, n, 1500)) for n in (2, 5, 30, 300)})
    draws = [rng.poisson(0.3, (6, 1500)), rng.lognormal(0, 1.5, (6, 1500))]
    totals = {1: draws[0], 1.5: draws[0] * draws[1], 2: draws[1]}[power]
    found = [key for y in totals for key in tables(3, X, y, power=power)]
    # Of 96 features 2.4 are expected, and of six fits 0.3 with a pair.
    assert sum(len(key) == 1 for key in found) <= 8
    assert sum(len(key) == 2 for key in found) <= 2


def test_many_levels_earn_a_table_together_and_are_shrunk():
    rng = np.random.default_rng(0)
    district, effect = rng.integers(0, 500, 5000), rng.normal(0, 0.3, 500)
    X, y = (
        pd.DataFrame({"district": pd.Categorical(district)}),
        rng.poisson(np.exp(effect[district])),
    )
    observed = pd.Series(y).groupby(district).transform("mean")
    errors = [
        np.std(rate - np.exp(effect[district])) for rate in (fitted(0, X, y).predict(X), observed)
    ]
    assert errors[0] < 0.85 * errors[1]


def test_the_unit_of_totals_and_exposures_changes_nothing():
    scaled = tables(5, X.assign(years=X["years"] * 2.0**40), Y * 2.0**-20, power=1.5)
    plain = tables(5, power=1.5)
    assert list(scaled) == list(plain)
    assert_allclose(scaled["region",]["factor"], plain["region",]["factor"], rtol=0.01)


def test_a_lower_learning_rate_gets_more_rounds():
    slow, usual = (fitted(0, learning_rate=rate).get_booster() for rate in (0.05, None))
    assert slow.num_boosted_rounds() == pytest.approx(4 * usual.num_boosted_rounds(), rel=0.05)


def test_new_labels_get_the_average_rate_without_joining_features():
    model = fitted(5)
    for name, label in {"region": "mars", "fuel": "steam", "zone": 99}.items():
        assert model.predict(X.assign(**{name: label})).sum() == pytest.approx(Y.sum(), rel=0.04)
    assert set(Tariff.from_estimator(model, X).tables) == MAINS | {("age", "fuel")}


def test_the_estimator_that_tunes_itself_gives_tables_too():
    model = XGBTweedieRegressorCV(1, "years", cv=2, interactions=5).fit(X, Y)
    tariff = Tariff.from_estimator(model, X)
    assert set(tariff.tables) == MAINS | {("age", "fuel")}
    assert_allclose(tariff.predict(X), model.predict(X), rtol=1e-4)
    assert model.predict_rate(X[:1].assign(value=1e3)) == model.predict_rate(
        X[:1].assign(value=1e30)
    )


def test_further_training_keeps_the_pairs_and_the_earlier_edges():
    first, (more, claims) = fitted(5), motor_book(seed=1)
    model = XGBTweedieRegressor(n_estimators=10).fit(more, claims, xgb_model=first)
    assert [key for key in Tariff.from_estimator(model, X).tables if len(key) == 2] == [
        ("age", "fuel")
    ]
    before, after = (
        [tree["split_conditions"] for tree in trees_of(each)] for each in (first, model)
    )
    assert after[: len(before)] == before


def test_stock_estimators_do_not_stop_before_the_trees_for_new_labels(tmp_path):
    model = XGBTweedieRegressor(1, "years", interactions=0, early_stopping_rounds=3)
    model.fit(X, Y, eval_set=[motor_book(seed=1)]).get_booster().save_model(tmp_path / "trees.json")
    plain = XGBRegressor()
    plain.load_model(tmp_path / "trees.json")
    new = X.assign(region="mars", fuel="steam")
    assert_allclose(plain.predict(model.features_of(new)), model.predict_rate(new), rtol=1e-6)
    assert_allclose(model.predict_factors(new).prod(axis=1), model.predict(new), rtol=1e-4)


def trees_of(model):
    saved = json.loads(model.get_booster().save_raw("json"))
    return saved["learner"]["gradient_booster"]["model"]["trees"]


@pytest.mark.parametrize(("max_bin", "most"), [(None, 32), (5, 5)])
def test_a_number_has_few_bands_with_round_edges(max_bin, most):
    bands = tables(0, max_bin=max_bin, n_estimators=400)["value",].index[1:-1]
    edges = [float(band[1:].split(",")[0]) for band in bands]
    assert most / 2 < len(edges) < most
    assert edges == [float(f"{edge:.2g}") for edge in edges]


def test_numbers_far_above_the_last_edge_are_not_taken_for_blanks(tmp_path):
    model = fitted(0)
    model.save_model(tmp_path / "model.json")
    model.load_model(tmp_path / "model.json")
    high, higher, blank = model.predict_rate(X.iloc[[0] * 3].assign(value=[20, 1e30, np.nan]))
    assert high == higher < 0.9 * blank


def test_few_values_get_a_band_each():
    assert edges_of([0, 1, 2, 5, 100]) == [1, 2, 5, 100]
    assert edges_of([-7.3, 1 / 3, 2 / 3, 1987.2]) == [0, 0.5, 1000]
    assert edges_of([3, 3]) == edges_of([np.nan]) == []


def test_a_common_value_and_thin_tails_leave_bands_for_the_rest():
    rng = np.random.default_rng(0)
    values = np.where(rng.random(50_000) < 0.9, 0, rng.lognormal(5, 1, 50_000))
    edges = edges_of(values)
    assert len(edges) > 20
    assert 0 < np.mean(values >= edges[-1]) < 0.001


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.floats(width=32, allow_infinity=False), min_size=1), st.integers(2, 8))
def test_edges_lie_within_any_values(values, n_bands):
    edges = as_single(edges_of(values, n_bands))
    assert len(edges) < n_bands
    assert len(edges) > 0 or len(np.unique(np.array(values)[~np.isnan(values)])) < 2
    assert all(np.nanmin(values) < edge <= np.nanmax(values) for edge in edges)


def test_blank_constant_and_tiny_data_are_fitted():
    odd = X.assign(value=np.nan, noise=1, region="north")
    assert set(tables(5, odd)) == {("age",), ("fuel",), ("zone",), ("age", "fuel")}
    assert tables(5, X[:1], [2]) == tables(5, X[["noise"]], np.ones(len(X))) == {}


@pytest.mark.parametrize(
    ("interactions", "params", "message"),
    [
        (-1, {}, "interactions is -1, but must be"),
        (True, {}, "interactions is True"),
        (0.5, {}, "interactions is 0.5"),
        ("age", {}, "interactions is 'age'"),
        (("age", "fuel"), {}, "interactions has 'age', but must be"),
        ([("age", "fuel", "zone")], {}, r"interactions has \('age', 'fuel', 'zone'\)"),
        ([("age", "years")], {}, "interactions has 'years', which is not among"),
        ([("age", "age")], {}, "pairs 'age' with itself"),
        (1, {"interaction_constraints": [["age"]]}, "but not both"),
        (1, {"booster": "gblinear"}, "needs trees"),
        (1, {"tree_method": "exact"}, "needs bands"),
        (1, {"max_bin": 1}, "max_bin is 1, but"),
    ],
)
def test_bad_settings_are_refused(interactions, params, message):
    with pytest.raises(ValueError, match=message):
        fitted(interactions, **params)


def test_a_sparse_matrix_that_would_not_fit_as_a_dense_one_is_refused():
    with pytest.raises(ValueError, match="takes at most 250,000,000 values"):
        XGBTweedieRegressor(interactions=0).fit(sparse.eye(20_000, format="csr"), np.ones(20_000))


def test_a_few_huge_losses_do_not_hide_the_features():
    rng = np.random.default_rng(0)
    costs = Y * rng.gamma(5, size=len(Y))
    costs[np.flatnonzero(Y)[:10]] *= 100
    assert set(tables(0, y=costs, power=1.5)) >= {("age",), ("value",), ("region",)}


def test_a_pair_of_closely_related_features_is_found():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"a": rng.normal(size=20_000)})
    X["b"] = X["a"] + rng.normal(0, 0.3, len(X))
    y = rng.poisson(np.exp(-0.8 * (X["a"] - X["b"]) ** 2))
    assert ("a", "b") in tables(1, X, y)


@pytest.mark.parametrize("power", [1, 1.5, 2])
def test_a_feature_that_explains_everything_is_kept(power):
    X = pd.DataFrame({f"x{i}": np.arange(4096) >> i & 1 for i in range(12)})
    assert set(tables(5, X, 1 + 2 * X["x0"], power=power, credibility=0)) == {("x0",)}
