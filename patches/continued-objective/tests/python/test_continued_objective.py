"""An objective changes in further training only if the user names it, or the link stays."""

import json
import pickle

import numpy as np
import pytest
import xgboost as xgb

clone = pytest.importorskip("sklearn.base").clone

X = np.random.default_rng(0).uniform(size=(100, 2))
Y = (X[:, 0] > 0.5).astype(int)


def saved(objective):
    return xgb.train({"objective": objective}, xgb.DMatrix(X, Y), 2)


@pytest.mark.parametrize("objective", ["count:poisson", "reg:tweedie", "reg:logistic"])
def test_the_default_does_not_replace_another_link(objective, tmp_path):
    booster, new = saved(objective), xgb.XGBRegressor(n_estimators=1)
    booster.save_model(tmp_path / "model.json")
    for model in (new, clone(new), pickle.loads(pickle.dumps(new))):
        for source in (booster, booster.save_raw(), tmp_path / "model.json"):
            with pytest.raises(ValueError, match=f"Pass `objective='{objective}'`"):
                model.fit(X, Y, xgb_model=source)


def test_nor_does_a_classifiers():
    with pytest.raises(ValueError, match="binary:hinge"):
        xgb.XGBClassifier().fit(X, Y, xgb_model=saved("binary:hinge"))


@pytest.mark.parametrize(
    ("objective", "model"),
    [
        ("count:poisson", xgb.XGBRegressor(objective="reg:squarederror")),
        ("count:poisson", xgb.XGBRegressor().set_params(objective="reg:squarederror")),
        ("reg:absoluteerror", xgb.XGBRegressor()),
    ],
)
def test_a_named_objective_or_the_same_link_is_legal(objective, model):
    booster = clone(model).fit(X, Y, xgb_model=saved(objective)).get_booster()
    assert json.loads(booster.save_config())["learner"]["objective"]["name"] == "reg:squarederror"


def test_setting_another_parameter_keeps_the_boosters_objective():
    model = xgb.XGBRegressor()
    model._Booster = saved("count:poisson")
    before = model.predict(X)
    np.testing.assert_array_equal(model.set_params(n_jobs=1).predict(X), before)
