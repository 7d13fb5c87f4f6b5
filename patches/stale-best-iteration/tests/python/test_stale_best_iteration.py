"""The best iteration of one run does not hide the trees of the next."""

import numpy as np
import pytest
import xgboost as xgb

pytest.importorskip("sklearn")

RNG = np.random.default_rng(0)
X, Y = RNG.normal(size=(400, 2)), RNG.normal(size=400)


@pytest.fixture
def stopped():
    model = xgb.XGBRegressor(early_stopping_rounds=2)
    return model.fit(X[:200], Y[:200], eval_set=[(X[200:], Y[200:])], verbose=False)


def test_predictions_use_the_new_trees(stopped):
    best = stopped.best_iteration
    model = xgb.XGBRegressor(n_estimators=30).fit(X, Y + 10, xgb_model=stopped)
    assert model.predict(X).mean() == pytest.approx(10, abs=0.2)
    assert stopped.best_iteration == best


def test_early_stopping_finds_a_new_best(stopped):
    model = xgb.XGBRegressor(n_estimators=5, early_stopping_rounds=2)
    model.fit(X, Y + 10, eval_set=[(X, Y + 10)], xgb_model=stopped, verbose=False)
    assert model.best_iteration == stopped.get_booster().num_boosted_rounds() + 4


def test_it_stays_if_no_round_is_added(stopped):
    model = xgb.train({}, xgb.DMatrix(X, Y), 0, xgb_model=stopped.get_booster())
    assert model.best_iteration == stopped.best_iteration


@pytest.mark.parametrize("method", ["update", "boost"])
def test_a_loop_of_the_callers_drops_the_old_best_and_keeps_its_own(stopped, method):
    booster, data = stopped.get_booster(), xgb.DMatrix(X, Y)
    options = {"grad": Y, "hess": np.ones(400)} if method == "boost" else {}
    getattr(booster, method)(data, 0, **options)
    assert booster.attributes() == {}
    booster.best_iteration = 1
    getattr(booster, method)(data, 1, **options)
    assert booster.best_iteration == 1


@pytest.mark.filterwarnings("ignore:.*manually specified")
def test_it_stays_if_the_trees_are_only_refreshed(stopped):
    booster, params = stopped.get_booster(), {"process_type": "update", "updater": "refresh"}
    model = xgb.train(params, xgb.DMatrix(X, Y), booster.num_boosted_rounds(), xgb_model=booster)
    assert model.best_iteration == stopped.best_iteration
