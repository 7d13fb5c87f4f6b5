"""The built library's kernels against the float64 reference, through the bindings."""

import numpy as np
import pytest
import xgboost

from samples import POWERS
from steadyboost import _native
from steadyboost.checks import reference

EPS = np.finfo(np.float32).eps
OBJECTIVES = [("count:poisson", 1.0), ("reg:gamma", 2.0), *(("reg:tweedie", p) for p in POWERS)]


def rows(shape, *, zeros):
    rng = np.random.default_rng(1)
    margin = rng.uniform(-20, 20, shape).astype(np.float32)
    label = rng.lognormal(0, 5, shape).astype(np.float32)
    label[rng.random(shape) < 0.3 * zeros] = 0
    return margin, label, rng.lognormal(0, 3, shape[0]).astype(np.float32)


@pytest.mark.parametrize(("name", "power"), OBJECTIVES)
@pytest.mark.parametrize("curvature", reference.CURVATURES)
def test_gradient_pairs_are_within_their_stated_error(device, name, power, curvature):
    params = {"curvature": curvature}
    if name == "reg:tweedie":
        params["tweedie_variance_power"] = str(power)
    margin, label, weight = rows((4099, 3), zeros=power < 2)
    grad, hess = _native.Objective(name, params, device).gradient(margin, label, weight)

    arguments = float(np.float32(power)), margin, label, weight[:, None]
    exact_grad, exact_hess = reference.gradient_pair(*arguments, curvature)
    size = np.add(*reference.terms(*arguments))
    assert np.all(np.abs(grad - exact_grad) <= (3 + np.abs(margin) / 2) * EPS * size)
    assert np.all(np.abs(hess - exact_hess) <= (4 + np.abs(margin) / 2) * EPS * exact_hess)


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
@pytest.mark.parametrize(
    "name",
    ["poisson-nloglik", "gamma-nloglik", "gamma-deviance"]
    + [f"tweedie-nloglik@{power}" for power in POWERS],
)
def test_metrics_match_at_any_scale_of_the_labels(device, name, scale):
    rng = np.random.default_rng(2)
    mean = (scale * rng.lognormal(size=5000)).astype(np.float32)
    label = (mean * rng.gamma(2, 0.5, mean.size)).astype(np.float32)
    for weight in (None, rng.random(mean.size).astype(np.float32)):
        expected = reference.metric(name, mean, label, weight)
        assert _native.evaluate(name, mean, label, weight, device) == pytest.approx(
            expected, rel=2e-6, abs=0
        )


def test_bindings_reach_any_registered_objective():
    objective = _native.Objective("binary:logistic")
    np.testing.assert_allclose(objective.gradient([0, 0], [0, 1]), [[0.5, -0.5], [0.25, 0.25]])
    np.testing.assert_allclose(objective.transform([0]), [0.5])


def test_bindings_convert_other_dtypes_and_layouts():
    margin, label, _ = rows((50, 2), zeros=True)
    objective = _native.Objective("count:poisson")
    converted = objective.gradient(np.asfortranarray(margin, float), label.tolist())
    np.testing.assert_array_equal(converted, objective.gradient(margin, label))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([0, 0], [1]), "same shape"),
        (([0], [1], [1, 1]), "Number of weights"),
        (([0], [np.nan]), "Label contains NaN"),
        (([0, np.nan], [1, 1]), "nan at row 1"),
    ],
)
def test_bindings_refuse_bad_arrays(arguments, message):
    with pytest.raises(ValueError, match=message):
        _native.Objective("count:poisson").gradient(*arguments)


def test_bindings_refuse_unknown_names():
    with pytest.raises(xgboost.core.XGBoostError, match="Unknown objective"):
        _native.Objective("count:fish")
    with pytest.raises(ValueError, match="no parameter `power`"):
        _native.Objective("reg:tweedie", {"power": "1.2"})
