"""A loaded estimator has the `base_score` that the saved one had."""

import numpy as np
import pytest
import xgboost as xgb

clone = pytest.importorskip("sklearn.base").clone

X = np.random.default_rng(0).uniform(size=(200, 2))


def reloaded(**params):
    saved = xgb.XGBRegressor(n_estimators=1, **params).fit(X, X[:, 0])
    model = xgb.XGBRegressor(n_estimators=1)
    model.load_model(saved.get_booster().save_raw())
    np.testing.assert_array_equal(model.intercept_, saved.intercept_)
    return model


def test_the_next_fit_estimates_its_own():
    for model in (reloaded(), clone(reloaded())):
        assert model.fit(X, 1000 + X[:, 0]).intercept_ == pytest.approx(1000 + X[:, 0].mean())


def test_one_that_the_user_set_is_kept():
    assert reloaded(base_score=3).fit(X, X[:, 0]).intercept_ == 3
