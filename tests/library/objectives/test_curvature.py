"""The `curvature` parameter, through each interface."""

import copy
import pickle

import numpy as np
import pytest
import xgboost
from sklearn.base import clone
from xgboost.core import XGBoostError

from samples import FAMILY, claims, objective_name
from steadyboost.checks import reference

FEATURES, LABEL, _ = claims(300, zeros=False)
DATA = xgboost.DMatrix(FEATURES, LABEL)
NEWTON = {"objective": "count:poisson", "curvature": "newton"}


@pytest.mark.parametrize("curvature", reference.CURVATURES)
@pytest.mark.parametrize("params", FAMILY, ids=objective_name)
def test_the_tree_is_grown_on_the_chosen_curvature(params, curvature):
    power = {"count:poisson": 1, "reg:tweedie": 1.3, "reg:gamma": 2}[params["objective"]]
    params = params | {"curvature": curvature, "base_score": 1}
    expected = reference.gradient_pair(power, 0, LABEL, curvature=curvature)[1].sum()
    estimator = clone(xgboost.XGBRegressor(n_estimators=1, **params)).fit(FEATURES, LABEL)
    for model in (xgboost.train(params, DATA, 1), estimator.get_booster()):
        assert model.trees_to_dataframe()["Cover"][0] == pytest.approx(expected, rel=1e-5)


def test_it_reaches_cross_validation():
    newton, bounded = (
        xgboost.cv(NEWTON | {"curvature": c}, DATA, 2) for c in ("newton", "bounded")
    )
    assert not np.allclose(newton, bounded)


@pytest.mark.parametrize(
    "carry",
    [copy.copy, lambda m: pickle.loads(pickle.dumps(m)), lambda m: m.save_raw(), lambda m: m[:]],
    ids=["copy", "pickle", "save", "slice"],
)
def test_continued_training_keeps_it(carry):
    continued = xgboost.train({}, DATA, 3, xgb_model=carry(xgboost.train(NEWTON, DATA, 3)))
    expected = xgboost.train(NEWTON, DATA, 6).predict(DATA)
    np.testing.assert_array_equal(continued.predict(DATA), expected)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"curvature": "exact"}, "`curvature`.*'exact'.*'bounded', 'halley', 'newton'"),
        ({"objective": "reg:logistic", "curvature": "newton"}, "not apply to `reg:logistic`"),
    ],
)
def test_a_request_that_cannot_be_met_is_an_error_and_changes_nothing(change, message):
    model = xgboost.train(NEWTON, DATA, 1)
    config = model.save_config()
    with pytest.raises(XGBoostError, match=message):
        model.set_param(change | {"eta": 0.9})
    assert model.save_config() == config


def test_it_is_an_error_with_the_default_or_a_custom_objective():
    with pytest.raises(XGBoostError, match="`curvature=halley` does not apply"):
        xgboost.train({"curvature": "halley"}, DATA, 1)
    with pytest.raises(XGBoostError, match="does not apply to a custom objective"):
        xgboost.train(NEWTON, DATA, 1, obj=lambda margin, _: (margin - LABEL, np.ones(300)))


def test_other_unused_parameters_still_only_warn():
    with pytest.warns(UserWarning, match="tweedie_variance_power.*not used"):
        xgboost.train({"objective": "count:poisson", "tweedie_variance_power": 1.2}, DATA, 1)
