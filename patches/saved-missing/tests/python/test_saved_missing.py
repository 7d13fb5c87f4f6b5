"""The marker of missing values comes back with the model."""

import numpy as np
import pytest
import xgboost as xgb

pytest.importorskip("sklearn")

X = np.random.default_rng(0).normal(size=(300, 1))
Y = (X[:, 0] > 0) | (np.arange(300) < 60)


def fitted(kind, missing):
    marked = np.where(np.arange(300)[:, None] < 60, missing, X)
    return kind(n_estimators=3, missing=missing).fit(marked, Y), marked


@pytest.mark.parametrize("kind", [xgb.XGBRegressor, xgb.XGBClassifier])
@pytest.mark.parametrize("missing", [-999, 0, -np.inf, -0.1])
def test_a_loaded_estimator_predicts_the_same(kind, missing, tmp_path):
    saved, marked = fitted(kind, missing)
    saved.save_model(tmp_path / "model.json")
    for source in (tmp_path / "model.json", saved.get_booster().save_raw()):
        loaded = kind()
        loaded.load_model(source)
        assert loaded.missing == missing
        np.testing.assert_array_equal(loaded.predict(marked), saved.predict(marked))


def test_a_loaded_marker_goes_with_its_model_and_a_given_one_stays():
    marked, plain = (fitted(xgb.XGBRegressor, m)[0].get_booster() for m in (-999, np.nan))
    assert plain.attributes() == {}
    reused, given = xgb.XGBRegressor(), xgb.XGBRegressor(missing=-1)
    for booster in (marked, plain):
        reused.load_model(booster.save_raw())
        given.load_model(booster.save_raw())
    assert np.isnan(reused.missing)
    assert given.missing == -1
