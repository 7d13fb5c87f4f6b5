"""Whole fits with the power-variance objectives."""

import numpy as np
import pytest
import xgboost

from samples import FAMILY, POWERS, claims, objective_name, tweedie
from steadyboost.checks import reference

UNREGULARISED = {
    "eta": 1,
    "lambda": 0,
    "min_child_weight": 0,
    "credibility": 0,
    "boost_from_average": 0,
}


@pytest.mark.parametrize("power", POWERS)
def test_unregularised_stumps_reach_the_aggregate_optimum(device, power):
    features, label, exposure = claims(zeros=power < 2)
    group = (features[:, 0] > 0).astype(int)
    weight = np.abs(features[:, 2])
    # A poor start, from which Newton's steps overshoot.
    offset = np.log(exposure) + np.where(group, -8, 8)
    data = xgboost.DMatrix(group[:, None], label, weight=weight, base_margin=offset)
    model = xgboost.train(tweedie(power, device=device, max_depth=1, **UNREGULARISED), data, 25)

    a, b = reference.terms(power, offset, label, weight)
    optimum = np.log(np.bincount(group, a) / np.bincount(group, b))
    fitted = model.predict(data, output_margin=True) - offset
    np.testing.assert_allclose(fitted, optimum[group], atol=1e-5)


@pytest.mark.parametrize(
    ("power", "objective", "metric"),
    [(1, "count:poisson", "poisson-nloglik"), (2, "reg:gamma", "gamma-nloglik")],
)
def test_tweedie_at_an_end_of_its_range_is_that_objective(power, objective, metric):
    features, label, exposure = claims(zeros=power < 2)
    data = xgboost.DMatrix(features, label, weight=exposure)
    history = {}
    model = xgboost.train(
        tweedie(power), data, 20, evals=[(data, "d")], evals_result=history, verbose_eval=False
    )
    twin = xgboost.train({"objective": objective, "eval_metric": metric}, data, 20)
    np.testing.assert_array_equal(model.predict(data), twin.predict(data))

    own = history["d"][f"tweedie-nloglik@{power}"][-1]
    # The Poisson metric alone has a term that depends on the labels only.
    mean = twin.predict(data)
    constant = reference.metric(metric, mean, label, exposure)
    constant -= reference.metric(f"tweedie-nloglik@{power}", mean, label, exposure)
    assert own + constant == pytest.approx(float(twin.eval(data).split(":")[1]), rel=1e-6)


def test_margins_of_zero_labels_can_fall_far_without_harm(device):
    features, label, _ = claims(500)
    data = xgboost.DMatrix(features, 1000 * label)
    params = tweedie(1.95, device=device, eta=1, min_split_loss=0, min_child_weight=0, reg_lambda=0)
    model = xgboost.train(params, data, 150)
    margin = model.predict(data, output_margin=True)
    assert np.isfinite(margin).all()
    assert margin.min() < -94  # Where mu^(1-p) overflows a float.
    assert np.isfinite(float(model.eval(data).split(":")[1]))


@pytest.mark.parametrize("params", FAMILY, ids=objective_name)
@pytest.mark.parametrize("offset", [-1e30, -200, -89, 89, 200, 1e30])
@pytest.mark.parametrize("rows", [1, 300])
def test_extreme_offsets_leave_the_model_finite(params, offset, rows):
    features, label, _ = claims(300, zeros=False)
    margin = np.where(np.arange(300) < rows, offset, 0)
    data = xgboost.DMatrix(features, label, base_margin=margin)
    model = xgboost.train(params, data, 10)
    assert np.isfinite(model.predict(data, pred_contribs=True)).all()
    assert np.isfinite(model.trees_to_dataframe()[["Gain", "Cover"]]).all(axis=None)


@pytest.mark.parametrize("params", FAMILY, ids=objective_name)
@pytest.mark.parametrize(
    ("label_scale", "weight_scale"), [(1e36, 1), (1, 1e36), (1e30, 1e30), (1e-36, 1), (1, 1e-36)]
)
def test_extreme_units_leave_the_model_finite(params, label_scale, weight_scale):
    features, label, exposure = claims(300, zeros=False)
    data = xgboost.DMatrix(features, label_scale * label, weight=weight_scale * exposure)
    assert np.isfinite(xgboost.train(params, data, 10).predict(data)).all()


@pytest.mark.parametrize("params", [*FAMILY, tweedie(2)], ids=objective_name)
def test_rows_without_exposure_do_not_change_the_model(params):
    features, label, exposure = claims(zeros=False)
    features = features.round(1)  # So that the extra rows move no bin.
    offset = np.log(exposure)
    clean = xgboost.DMatrix(features, label, base_margin=offset)
    padded = xgboost.DMatrix(
        np.vstack([features, features[:50]]),
        np.append(label, np.zeros(50)),
        base_margin=np.append(offset, np.full(50, -np.inf)),
    )
    params = params | {"nthread": 1}
    expected = np.append(xgboost.train(params, clean, 10).predict(clean), np.zeros(50))
    np.testing.assert_allclose(xgboost.train(params, padded, 10).predict(padded), expected, 1e-6)
