"""Training on a CUDA device gives the CPU's models, for every kind of objective and setting."""

import pickle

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


def poisson(margin, data):
    return np.exp(margin) - data.get_label(), np.exp(margin)


def poisson_with_loss(margin, data):
    return *poisson(margin, data), np.exp(margin) - data.get_label() * margin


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


def margins(name, settings, device, place=np.asarray):
    """Train, go on from a pickle, and return the margins, or else the error."""
    params, fields = PROBLEMS[name]
    params = params | settings | {"device": device, "max_depth": 2, "nthread": 1}
    objective = params.pop("obj", None)
    data = xgboost.DMatrix(
        place(FEATURES), **{key: place(value.astype("f4")) for key, value in fields.items()}
    )
    log = [StepLog()] if settings == {"eta": 4} else []
    try:
        model = xgboost.train(params, data, 4, obj=objective, callbacks=log)
        model = xgboost.train(
            params, data, 2, obj=objective, xgb_model=pickle.loads(pickle.dumps(model))
        )
    except xgboost.core.XGBoostError as error:
        return str(error).splitlines()[0].split(": ", 1)[1]
    return model.predict(data, output_margin=True)


@pytest.fixture(params=["host", "device"])
def place(request):
    """Where the user's arrays are."""
    return np.asarray if request.param == "host" else pytest.importorskip("cupy").asarray


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
@pytest.mark.parametrize("name", PROBLEMS)
def test_the_model_is_the_cpus(name, settings, place):
    with instruction_set("scalar"):
        expected = margins(name, settings, "cpu")
    actual = margins(name, settings, "cuda", place)
    if isinstance(expected, str):
        assert "needs the loss" in expected
        assert actual == expected
    else:
        np.testing.assert_allclose(actual, expected, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("sampling", ["uniform", "gradient_based"])
def test_no_round_raises_the_loss_under_sampling(sampling, place):
    data, history = xgboost.DMatrix(place(FEATURES), place(COUNT)), {}
    params = {"objective": "count:poisson", "device": "cuda", "eta": 4, "subsample": 0.5}
    options = {"evals": [(data, "train")], "evals_result": history, "verbose_eval": False}
    xgboost.train(params | {"sampling_method": sampling}, data, 20, **options)
    losses = np.array(history["train"]["poisson-nloglik"])
    assert (losses[1:] <= losses[:-1] * (1 + 1e-7)).all()
    assert losses[-1] < losses[0]
