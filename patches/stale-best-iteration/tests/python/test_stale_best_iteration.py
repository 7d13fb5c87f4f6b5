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
