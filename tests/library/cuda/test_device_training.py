"""Training on a CUDA device gives the CPU's models, for every kind of objective and setting.

Where there is no GPU, test_mock_gpu.py runs this file on a mock of one.
"""

import pickle

import mock_gpu
import numpy as np
import pytest
import xgboost

from steadyboost import StepLog, _native
from steadyboost.checks import instruction_set

pytestmark = pytest.mark.skipif(not _native.visible_gpus(), reason="There is no GPU.")

rng = np.random.default_rng(0)
# The features have few values, so that the sketches of both devices find the same cuts.
FEATURES = rng.integers(6, size=(2000, 3)).astype(float)
MEAN = np.exp(FEATURES[:, 0] / 3 - FEATURES[:, 1] * FEATURES[:, 2] / 12)
WEIGHT = rng.uniform(0.5, 2, len(MEAN))
OFFSET = np.log(WEIGHT)
AMOUNT = rng.gamma(2, MEAN / 2)
COUNT = rng.poisson(MEAN * WEIGHT)
TWO_TARGETS = {"label": np.c_[AMOUNT, WEIGHT * MEAN], "base_margin": np.c_[OFFSET, -OFFSET]}


# The guard tries steps that are far too long, and refuses those whose gradient is infinite.
@np.errstate(over="ignore")
def poisson(margin, data):
    return np.exp(margin) - data.get_label(), np.exp(margin)


def poisson_with_loss(margin, data):
    gradient, mean = poisson(margin, data)
    return gradient, mean, mean - data.get_label() * margin


def absolute_error(margin, data):
    residual = margin - data.get_label()
    return np.sign(residual), np.ones_like(residual), np.abs(residual)


def log_cosh(margin, data):
    slope = np.tanh(margin - data.get_label())
    return slope, 1 - slope**2


def problem(objective, fields, **params):
    return {"obj" if callable(objective) else "objective": objective, **params}, fields


PROBLEMS = {
    "poisson": problem("count:poisson", {"label": COUNT}),
    "offset": problem("count:poisson", {"label": COUNT, "base_margin": OFFSET}),
    "offset, base_score": problem(
        "count:poisson", {"label": COUNT, "base_margin": OFFSET}, base_score=2
    ),
    "newton": problem(
        "count:poisson",
        {"label": COUNT, "base_margin": OFFSET - 6, "weight": WEIGHT},
        curvature="newton",
    ),
    "tiny": problem("reg:tweedie", {"label": 1e-9 * AMOUNT * (COUNT > 0), "weight": WEIGHT}),
    "two targets": problem("reg:gamma", TWO_TARGETS),
    "vector leaves": problem("reg:gamma", TWO_TARGETS, multi_strategy="multi_output_tree"),
    "squared": problem("reg:squarederror", {"label": AMOUNT, "base_margin": OFFSET}),
    "logistic": problem(
        "binary:logistic", {"label": AMOUNT > 1, "base_margin": OFFSET + 5, "weight": WEIGHT}
    ),
    "hinge": problem("binary:hinge", {"label": AMOUNT > 1, "weight": WEIGHT}),
    "huber": problem("reg:pseudohubererror", {"label": 100 * AMOUNT}),
    "softmax": problem(
        "multi:softprob", {"label": np.digitize(AMOUNT, [1, 2])}, num_class=3, base_score=0.5
    ),
    "quantile": problem(
        "reg:quantileerror",
        {"label": AMOUNT, "weight": WEIGHT},
        quantile_alpha=[0.2, 0.7],
        base_score=1,
    ),
    "absolute": problem("reg:absoluteerror", {"label": AMOUNT}, base_score=1),
    "expectile": problem(
        "reg:expectileerror", {"label": AMOUNT}, expectile_alpha=[0.2, 0.7], base_score=1
    ),
    "cox": problem("survival:cox", {"label": AMOUNT, "base_margin": OFFSET}, base_score=1),
    "aft": problem(
        "survival:aft",
        {"label_lower_bound": AMOUNT, "label_upper_bound": np.where(COUNT > 2, np.inf, AMOUNT)},
    ),
    "custom": problem(poisson, {"label": COUNT, "base_margin": OFFSET - 4}),
    "custom with loss": problem(poisson_with_loss, {"label": COUNT, "base_margin": OFFSET - 4}),
    "custom with kinks": problem(absolute_error, {"label": COUNT, "weight": WEIGHT}),
    "custom that stalls": problem(log_cosh, {"label": 50 * AMOUNT}),
}
# The devices draw different samples of rows, so sampling has a test of its own.
SETTINGS = [
    {},
    {"eta": 4},
    {"eta": 3, "num_parallel_tree": 2},
    {"eta": 3, "monotone_constraints": "(1,0,0)"},
    {"step_control": "none"},
    {"step_control": "aicn", "step_scope": "leaf", "hessian_ridge": 0.5},
    {"step_control": "ada_aicn"},
    {"step_control": "ada_aicn", "step_scope": "leaf"},
    {"rate_drop": 0.3},
]


def host_matrix(fields):
    return xgboost.DMatrix(FEATURES, **{key: value.astype("f4") for key, value in fields.items()})


def device_matrix(fields):
    if mock_gpu.LOADED:
        matrix = host_matrix(fields)
        mock_gpu.move_fields_to_device(matrix)
        return matrix
    cupy = pytest.importorskip("cupy")
    arrays = {key: cupy.asarray(value, dtype="f4") for key, value in fields.items()}
    return xgboost.DMatrix(cupy.asarray(FEATURES), **arrays)


@pytest.fixture(params=[host_matrix, device_matrix], ids=["host", "device"])
def make_matrix(request):
    """Make a matrix from arrays that the user has on the host, or on the device."""
    return request.param


def margins(name, settings, device, make_matrix=host_matrix):
    """Train, go on from a pickle, and return the margins, or else the error."""
    params, fields = PROBLEMS[name]
    params = params | settings | {"device": device, "max_depth": 2, "nthread": 1}
    if params.get("objective") in ("count:poisson", "reg:tweedie", "reg:gamma"):
        # Only the CPU adapts estimated penalties to each node.
        params |= {"credibility": 0, "lambda": 0, "min_child_weight": 0}
    objective = params.pop("obj", None)
    data = make_matrix(fields)
    log = [StepLog()] if settings == {"eta": 4} else []
    try:
        model = xgboost.train(params, data, 4, obj=objective, callbacks=log)
        # A model that has trees keeps this setting, and upstream warns if it is given again.
        params.pop("num_parallel_tree", None)
        model = xgboost.train(
            params, data, 2, obj=objective, xgb_model=pickle.loads(pickle.dumps(model))
        )
    except xgboost.core.XGBoostError as error:
        return str(error).splitlines()[0].split(": ", 1)[1]
    return model.predict(data, output_margin=True)


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
@pytest.mark.parametrize("name", PROBLEMS)
def test_the_model_is_the_cpus(name, settings, make_matrix):
    with instruction_set("scalar"):
        expected = margins(name, settings, "cpu")
    actual = margins(name, settings, "cuda", make_matrix)
    if isinstance(expected, str):
        assert "needs the loss" in expected
        assert actual == expected
    else:
        np.testing.assert_allclose(actual, expected, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("sampling", ["uniform", "gradient_based"])
def test_no_round_raises_the_loss_under_sampling(sampling, make_matrix):
    data, history = make_matrix({"label": COUNT}), {}
    params = {"objective": "count:poisson", "device": "cuda", "eta": 4, "subsample": 0.5}
    options = {"evals": [(data, "train")], "evals_result": history, "verbose_eval": False}
    xgboost.train(params | {"sampling_method": sampling}, data, 20, **options)
    losses = np.array(history["train"]["poisson-nloglik"])
    assert (losses[1:] <= losses[:-1] * (1 + 1e-7)).all()
    assert losses[-1] < losses[0]


@pytest.mark.skipif(_native.visible_gpus() < 2, reason="There is no second GPU.")
@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_the_second_gpu_gives_the_firsts_model(settings):
    expected = margins("offset", settings, "cuda:0")
    np.testing.assert_allclose(
        margins("offset", settings, "cuda:1"), expected, rtol=1e-4, atol=1e-4
    )
