"""Where step control applies, and what it does with a request that it cannot meet."""

import json
import pickle

import numpy as np
import pytest
import xgboost
from sklearn.base import clone
from xgboost.core import XGBoostError

from samples import claims

pytestmark = pytest.mark.filterwarnings("ignore:.*(is deprecated|manually specified the `updater`)")
FEATURES, LABEL, WEIGHT = claims(200)
DATA = xgboost.DMatrix(FEATURES, LABEL)
GROUPED = xgboost.DMatrix(FEATURES, LABEL > 0, group=[50] * 4)
WILD = {"eta": 5, "max_depth": 2}  # The guard would change every round.


def squared(margin, data):
    return margin - data.get_label(), np.ones_like(margin)


def handed_to_boost(params):
    model = xgboost.Booster(params, [DATA])
    model.boost(DATA, 0, grad=-LABEL, hess=np.ones(200))
    return model


def updated(params):
    params = params | {"process_type": "update", "updater": "refresh"}
    return xgboost.train(params, DATA, 3, xgb_model=xgboost.train({}, DATA, 3))


OUT_OF_REACH = {
    "ranking": lambda p: xgboost.train(p | {"objective": "rank:ndcg"}, GROUPED, 3),
    "query groups": lambda p: xgboost.train(p, GROUPED, 3, obj=squared),
    "dropout": lambda p: xgboost.train(p | {"rate_drop": 0.3}, DATA, 3),
    "linear booster": lambda p: xgboost.train(
        p | {"booster": "gblinear", "max_depth": None, "nthread": 1}, DATA, 3
    ),
    "process_type=update": updated,
    "handed to `boost`": handed_to_boost,
}


@pytest.mark.parametrize("reason", OUT_OF_REACH)
def test_the_default_steps_aside_and_a_request_is_an_error(reason):
    train = OUT_OF_REACH[reason]
    assert train(WILD).get_dump() == train(WILD | {"step_control": "none"}).get_dump()
    for mode in ("guard", "aicn", "ada_aicn"):
        with pytest.raises(XGBoostError, match=f"`step_control={mode}` does not apply.*{reason}"):
            train({"step_control": mode})


def test_saving_keeps_a_default_apart_from_a_request():
    unset, requested = (
        pickle.loads(pickle.dumps(xgboost.train(params, DATA, 1)))
        for params in ({}, {"step_control": "guard"})
    )
    assert xgboost.train({"rate_drop": 0.1}, DATA, 1, xgb_model=unset).num_boosted_rounds() == 2
    with pytest.raises(XGBoostError, match="dropout"):
        xgboost.train({"rate_drop": 0.1}, DATA, 1, xgb_model=requested)


def test_a_model_trained_with_dropout_is_guarded_once_dropout_ends():
    start = xgboost.train({"rate_drop": 0.5}, DATA, 5)
    model = xgboost.train(WILD | {"rate_drop": 0}, DATA, 5, xgb_model=start)
    errors = [np.mean((each.predict(DATA) - LABEL) ** 2) for each in (start, model)]
    assert errors[1] < errors[0]


@pytest.mark.parametrize(
    ("name", "value", "allowed"),
    [
        ("step_control", "armijo", "'ada_aicn', 'aicn', 'guard', 'none'"),
        ("step_scope", "node", "'leaf', 'tree'"),
        *(
            ("cubic_constant", value, "finite and greater than 0")
            for value in (0, -1, "nan", "inf")
        ),
        *(("hessian_ridge", value, "finite and at least 0") for value in (-1, "nan")),
    ],
)
def test_a_bad_value_lists_what_is_allowed_and_changes_nothing(name, value, allowed):
    model = xgboost.train({}, DATA, 1)
    config = model.save_config()
    with pytest.raises(XGBoostError, match=f"`{name}`.*{allowed}"):
        model.set_param({"eta": 1, "step_control": "aicn", name: value})
    assert model.save_config() == config


def test_the_parameters_survive_cloning_and_the_configuration():
    params = {"step_control": "aicn", "step_scope": "leaf", "cubic_constant": 0.5}
    estimator = clone(xgboost.XGBRegressor(n_estimators=3, **params)).fit(FEATURES, LABEL)
    model = xgboost.Booster({}, [DATA])
    model.load_config(estimator.get_booster().save_config())
    saved = json.loads(model.save_config())["learner"]["step_control_param"]
    assert saved.items() > {name: str(value) for name, value in params.items()}.items()


@pytest.mark.parametrize("mode", ["guard", "none"])
def test_the_ridge_adds_to_each_rows_curvature_by_its_weight(mode):
    data = xgboost.DMatrix(FEATURES, LABEL, weight=WEIGHT)
    params = {"hessian_ridge": 0.25, "step_control": mode, "subsample": 1}
    cover = xgboost.train(params, data, 3).trees_to_dataframe().query("Node == 0")["Cover"]
    np.testing.assert_allclose(cover, 1.25 * WEIGHT.sum(), rtol=1e-6)
    cover = xgboost.train(params, data, 3, obj=squared).trees_to_dataframe()
    np.testing.assert_allclose(cover.query("Node == 0")["Cover"], 200 + WEIGHT.sum() / 4, rtol=1e-6)
    assert handed_to_boost({"hessian_ridge": 1}).trees_to_dataframe()["Cover"][0] == 400


def test_pseudo_huber_has_an_exact_hessian_and_the_same_intercept():
    params = {"objective": "reg:pseudohubererror", "huber_slope": 2}
    bounded, newton = (
        xgboost.train(params | {"curvature": c}, DATA, 1) for c in ("bounded", "newton")
    )
    start = newton.predict(DATA, iteration_range=(1, 1))
    np.testing.assert_array_equal(start, bounded.predict(DATA, iteration_range=(1, 1)))
    exact = np.sum((1 + ((start - LABEL) / 2) ** 2) ** -1.5)
    assert newton.trees_to_dataframe()["Cover"][0] == pytest.approx(exact, rel=1e-5)
    with pytest.raises(XGBoostError, match="`curvature=halley` does not apply"):
        xgboost.train(params | {"curvature": "halley"}, DATA, 1)


@pytest.mark.parametrize("scope", ["tree", "leaf"])
def test_the_largest_cubic_constant_leaves_a_model_that_loads(scope):
    params = {"step_control": "ada_aicn", "step_scope": scope, "cubic_constant": 1e308}
    model = xgboost.train(params, xgboost.DMatrix(FEATURES, LABEL / 1000), 3)
    assert np.isfinite(xgboost.Booster(model_file=model.save_raw()).predict(DATA)).all()
