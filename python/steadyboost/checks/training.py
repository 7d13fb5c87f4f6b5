"""Trains small models whose right result is known, and measures how far off they are."""

from typing import Any

import numpy as np
import xgboost

from . import reference
from .devices import PLAIN, instruction_set
from .kernels import OBJECTIVES, power_params


def stump_error(device: str) -> float:
    """Fit two groups, with offsets and a row that has no exposure, and compare with the optimum."""
    rng = np.random.default_rng(0)
    group = np.arange(200) % 2
    offset = rng.normal(size=group.size)
    label = rng.gamma(2, np.exp(offset + 3 * group))
    data = xgboost.DMatrix(
        np.append(group, 0)[:, None], np.append(label, 0), base_margin=np.append(offset, -np.inf)
    )
    errors = []
    for name, power in OBJECTIVES:
        params = {"objective": name, "device": device, "max_depth": 1, "eta": 1, "lambda": 0}
        params |= {"credibility": 0}
        model = xgboost.train(params | power_params(name, power), data, 20)
        a, b = reference.terms(power, offset, label)
        optimum = np.exp(offset) * (np.bincount(group, a) / np.bincount(group, b))[group]
        errors.append(model.predict(data)[:-1] / optimum - 1)
    return float(np.max(np.abs(errors)))


def cache_error(device: str) -> float:
    """Move the offset of a matrix that has been predicted, and see that its predictions follow."""
    rng = np.random.default_rng(0)
    data = xgboost.DMatrix(rng.random((200, 2)), rng.poisson(2, 200), base_margin=np.zeros(200))
    model = xgboost.train({"objective": "count:poisson", "device": device}, data, 5)
    before = model.predict(data)
    data.set_base_margin(np.full(200, np.log(2)))
    return float(np.max(np.abs(model.predict(data) / (2 * before) - 1)))


def unit_error(device: str) -> float:
    """Train with the defaults, on counts with an offset and on tiny rates with weights."""
    rng = np.random.default_rng(0)
    features, days = rng.integers(4, size=(2000, 2)), rng.uniform(30, 365, 2000)
    counts = rng.poisson(0.01 * days * np.exp(features[:, 0] / 2))
    forms = (
        xgboost.DMatrix(features, counts, base_margin=np.log(days)),
        xgboost.DMatrix(features, 1e-9 * counts / days, weight=days),
    )
    params = {"objective": "count:poisson", "device": device}
    usual, tiny = (
        xgboost.train(params, form, 10).predict(xgboost.DMatrix(features)) for form in forms
    )
    return float(np.max(np.abs(tiny / (1e-9 * usual) - 1)))


def guard_error(device: str) -> float:
    """Take Newton steps that are far too long, and find the largest rise of the loss."""
    rng = np.random.default_rng(0)
    features = rng.normal(size=(500, 2))
    label = rng.poisson(np.exp(2 * features[:, 0]))
    data = xgboost.DMatrix(features, label)
    params = {"objective": "count:poisson", "curvature": "newton", "eta": 3, "subsample": 0.5}
    model = xgboost.train(params | {"device": device}, data, 10)
    means = (model.predict(data, iteration_range=(0, rounds)) for rounds in range(1, 11))
    path = np.array([reference.metric("poisson-nloglik", mean, label) for mean in means])
    return float(np.max(path[1:] / path[:-1] - 1, initial=0))


def refusal_error(device: str) -> float:
    """Count the objectives that train on an offset that gives them an infinite gradient."""
    data = xgboost.DMatrix(np.eye(4), np.ones(4), base_margin=np.array([0, 0, -np.inf, 0]))
    accepted = 0
    for name in ("count:poisson", "reg:squarederror"):
        try:
            xgboost.train({"objective": name, "device": device}, data, 1)
            accepted += 1
        except xgboost.core.XGBoostError as error:
            if "at row 2" not in str(error):
                raise
    return accepted


def _margins(device: str, params: dict[str, Any], features: Any, fields: dict[str, Any]) -> Any:
    data = xgboost.DMatrix(features, **fields)
    model = xgboost.train(
        params | {"device": device}, data, 4, evals=[(data, "")], verbose_eval=False
    )
    return model.predict(data, output_margin=True)


def model_error(device: str) -> float:
    """Train with each step mode and kind of loss, here and with the plain CPU kernels."""
    rng = np.random.default_rng(0)
    features = rng.integers(4, size=(3000, 3))  # Few values, so that all sketches agree.
    mean = np.exp(features[:, 0] / 2 - features[:, 1] * features[:, 2] / 5)
    amounts, weights = rng.gamma(2, mean / 2), rng.uniform(0.5, 2, len(mean))
    poisson = {"label": rng.poisson(weights * mean), "base_margin": np.log(weights)}
    modes: list[dict[str, Any]] = [
        {"step_control": m, "step_scope": s} for m in ("aicn", "ada_aicn") for s in ("tree", "leaf")
    ]
    newton: dict[str, Any] = {"curvature": "newton", "eta": 3}  # The guard has to shorten these.
    cases: list[tuple[str, dict[str, Any], dict[str, Any]]] = [
        *(
            ("count:poisson", poisson, params)
            for params in ({}, {"hessian_ridge": 1}, newton, *modes)
        ),
        ("reg:tweedie", {"label": amounts, "weight": weights}, {}),
        ("reg:gamma", {"label": amounts, "weight": weights}, modes[-1]),
        ("binary:logistic", {"label": amounts > 1, "base_margin": np.log(weights)}, {"eta": 5}),
        ("multi:softprob", {"label": np.digitize(amounts, [1, 2])}, {"num_class": 3, **modes[-1]}),
        ("reg:gamma", {"label": np.c_[amounts, weights]}, {"multi_strategy": "multi_output_tree"}),
        ("reg:quantileerror", {"label": amounts}, {"quantile_alpha": 0.7, **modes[-2]}),
        (
            "survival:aft",
            dict.fromkeys(("label_lower_bound", "label_upper_bound"), amounts),
            modes[-1],
        ),
        ("survival:cox", {"label": amounts}, modes[-2]),
    ]
    # Only the CPU adapts estimated penalties to each node, so a GPU is compared on fixed ones.
    common: dict[str, Any] = {"max_depth": 2} | ({} if device == "cpu" else {"credibility": 0})
    errors = []
    for name, fields, params in cases:
        job = {"objective": name, **common, **params}, features, fields
        actual = _margins(device, *job)
        with instruction_set(PLAIN):
            errors.append(np.max(np.abs(actual - _margins("cpu", *job))))
    return float(np.max(errors))
