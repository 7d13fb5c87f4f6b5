"""Credibility for each node, and for the levels of a factor."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
import xgboost
from sklearn.metrics import mean_tweedie_deviance

from samples import tweedie

POISSON = {"objective": "count:poisson"}
FIXED = {"lambda": 1, "min_child_weight": 1, "min_split_loss": 0}


def districts(rows=12_000, levels=400, spread=0.4):
    """Return features, counts and true means. Twenty further districts have no rows."""
    rng = np.random.default_rng(0)
    district, x = rng.integers(0, levels, rows), rng.normal(size=rows).round(1)
    mean = 0.5 * np.exp(0.4 * x + rng.normal(0, spread, levels)[district])
    features = pd.DataFrame({"district": pd.Categorical(district, range(levels + 20)), "x": x})
    return features, rng.poisson(mean), mean


FEATURES, COUNTS, MEAN = districts()


def train(params, rounds=20, label=COUNTS, weight=None, **options):
    data = xgboost.DMatrix(FEATURES, label, weight=weight)
    return xgboost.train(POISSON | params, data, rounds, **options)


def largest_set(model):
    trees = json.loads(model.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]
    return max(size for tree in trees for size in [0, *tree["categories_sizes"]])


@pytest.mark.parametrize("params", [{}, {"tree_method": "approx"}, {"subsample": 0.7}], ids=str)
def test_many_small_effects_are_learned(params):
    blind = mean_tweedie_deviance(MEAN, 0.5 * np.exp(0.4 * FEATURES["x"] + 0.08), power=1)
    left = mean_tweedie_deviance(MEAN, train(params, 100).inplace_predict(FEATURES), power=1)
    assert left < 0.6 * blind


@pytest.mark.parametrize("levels", [10, 1000, 100_000, None])
@pytest.mark.parametrize("power", [1, 1.5, 2])
def test_a_factor_of_noise_costs_under_half_a_percent(power, levels):
    rng = np.random.default_rng(1)
    x = rng.normal(size=20_000)
    label = rng.lognormal(2 + 0.5 * x, 1)
    noise = pd.Categorical(rng.integers(0, levels, len(x)) if levels else rng.permutation(len(x)))

    def deviance(features):
        model = xgboost.XGBRegressor(**tweedie(power)).fit(features[::2], label[::2])
        return mean_tweedie_deviance(label[1::2], model.predict(features[1::2]), power=power)

    plain = pd.DataFrame({"x": x})
    assert deviance(plain.assign(noise=noise)) < 1.005 * deviance(plain)


def test_a_level_with_no_rows_gets_no_effect_of_its_own():
    every = pd.Categorical(range(420))
    margins = train({}, 100).inplace_predict(
        pd.DataFrame({"district": every, "x": 0.0}), predict_type="margin"
    )
    known, absent = margins[:400], margins[400:]
    assert np.ptp(absent) == 0
    assert abs(absent[0] - known.mean()) < 0.5 * known.std()


@pytest.mark.parametrize("as_factor", [True, False])
def test_the_small_series_of_a_mixed_panel_are_forecast_at_their_own_scale(as_factor):
    rng = np.random.default_rng(0)
    item, week = np.divmod(np.arange(200 * 40), 40)
    sales = rng.poisson(np.logspace(0, 4.5, 200)[item] * rng.gamma(25, 1 / 25, len(item)))
    name = pd.Categorical(rng.permutation(200)[item]) if as_factor else item
    features = pd.DataFrame({"item": name, "week": week})
    forecast = xgboost.XGBRegressor(**POISSON).fit(features, sales).predict(features)
    assert 0.67 < forecast[item < 66].sum() / sales[item < 66].sum() < 1.5


@pytest.mark.parametrize("choice", [{"credibility": 0}, {"max_cat_to_onehot": 2**32 - 1}], ids=str)
def test_stocks_splits_can_be_asked_for_and_the_choice_survives(choice):
    assert largest_set(train(FIXED, 4)) > 64
    first = pickle.loads(pickle.dumps(train(FIXED | choice, 2)))
    assert train({}, 2, xgb_model=first).get_dump() == train({"credibility": 0}, 4).get_dump()


@pytest.mark.parametrize("power", [1, 1.5])
@pytest.mark.parametrize(("label_unit", "weight_unit"), [(2.0**-20, 1), (1, 2.0**20)])
def test_sets_are_the_same_in_any_unit(power, label_unit, weight_unit):
    usual, scaled = (
        train(tweedie(power), 5, COUNTS * a, np.full(len(COUNTS), b)).inplace_predict(FEATURES) / a
        for a, b in ((1, 1), (label_unit, weight_unit))
    )
    np.testing.assert_allclose(scaled, usual, rtol=1e-4)


@pytest.mark.parametrize("method", ["hist", "approx"])
def test_threads_do_not_change_the_model(method):
    one, three = (train({"tree_method": method, "nthread": n}) for n in (1, 3))
    assert largest_set(one) > 64
    np.testing.assert_allclose(*(m.inplace_predict(FEATURES) for m in (one, three)), rtol=1e-6)


def test_no_leaf_moves_against_its_rows_or_past_their_step():
    """The guard takes this for granted, and does not compute the loss of such a round."""
    data = xgboost.DMatrix(FEATURES, COUNTS)
    model = train({"eta": 1}, 8)
    leaves = model.predict(data, pred_leaf=True).astype(int)
    for done in range(1, 8):
        before, after = (model[:n].predict(data, output_margin=True) for n in (done, done + 1))
        mean, leaf = np.exp(before, dtype=float), leaves[:, done]
        sums = (np.bincount(leaf, w)[leaf] for w in (COUNTS - mean, (COUNTS + 2 * mean) / 3))
        step = np.divide(*sums)
        moved = np.clip(after - before, np.minimum(step, 0), np.maximum(step, 0))
        np.testing.assert_allclose(after - before, moved, atol=1e-5)


def test_constraints_hold_under_sets():
    grid = pd.MultiIndex.from_product([range(420), np.linspace(-3, 3, 13)]).to_frame()
    grid = pd.DataFrame({"district": pd.Categorical(grid[0]), "x": grid[1].to_numpy()})

    def slopes(params):
        model = train(params | {"min_split_loss": 0})
        assert largest_set(model) > 64
        return np.diff(model.inplace_predict(grid, predict_type="margin").reshape(420, -1))

    assert slopes({}).min() < 0 <= slopes({"monotone_constraints": "(0,1)"}).min()
    apart = slopes({"interaction_constraints": [["district"], ["x"]]})
    assert np.ptp(apart, axis=0).max() < 1e-5 < np.ptp(slopes({}), axis=0).max()


def test_a_distant_start_is_made_up():
    costs = 1500 * np.random.default_rng(0).gamma(2 * COUNTS)
    model = train(tweedie(1.5, base_score=0.5, eta=0.1), 100, costs)
    assert model.inplace_predict(FEATURES).sum() > 0.9 * costs.sum()


def test_a_forest_learns_as_much_as_with_fixed_penalties():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(2000, 4))
    mean = np.exp(0.5 * x[:, 0] - 0.3 * x[:, 1])
    data = xgboost.DMatrix(x, rng.poisson(mean))
    forest = POISSON | {"num_parallel_tree": 50, "eta": 1, "subsample": 0.8}
    ours, fixed = (
        mean_tweedie_deviance(mean, xgboost.train(forest | more, data, 1).predict(data), power=1)
        for more in ({}, FIXED)
    )
    assert ours < 1.25 * fixed


@pytest.mark.parametrize("strength", [1, 0.5, 0.3])
def test_less_credibility_has_no_cliff_on_a_few_heavy_tailed_rows(strength):
    rng = np.random.default_rng(0)
    x, cost = rng.normal(size=(20_000, 8)), rng.lognormal(7, 1.2, 20_000)
    model = xgboost.XGBRegressor(objective="reg:gamma", credibility=strength)
    fitted, constant = (
        mean_tweedie_deviance(cost[400:], mean, power=2)
        for mean in (model.fit(x[:400], cost[:400]).predict(x[400:]), 0 * cost[400:] + cost.mean())
    )
    assert fitted < 1.1 * constant
