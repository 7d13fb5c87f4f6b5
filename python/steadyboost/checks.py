"""Verifies the installed build against the float64 reference, on the machine at hand."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import xgboost
from numpy.typing import NDArray

from . import _native, reference

_EPS = float(np.finfo(np.float32).eps)
_ROWS = 10_007  # Several blocks, and a partial batch at the end.
_PLAIN = "scalar"  # The kernels that the others are compared with.
_OBJECTIVES = [
    ("count:poisson", 1.0),
    ("reg:gamma", 2.0),
    *(("reg:tweedie", power) for power in (1.0, 1.125, 1.5, 1.9375, 2.0)),
]


class DeviceUnavailableError(RuntimeError):
    """The checks cannot run on the device that was asked for."""


@dataclass(frozen=True)
class Result:
    """The outcome of one check: an error against its limit, or why there is none."""

    name: str
    backend: str
    error: float
    limit: float
    exception: str = ""

    @property
    def passed(self) -> bool:
        """Whether the error is within the limit. A NaN never is."""
        return self.error <= self.limit


def _params(objective: str, power: float) -> dict[str, str]:
    return {"tweedie_variance_power": str(power)} if objective == "reg:tweedie" else {}


def _rows(*, zeros: bool) -> tuple[NDArray[np.float32], ...]:
    """Draw margins, labels and weights for two targets."""
    rng = np.random.default_rng(0)
    margin = rng.uniform(-12, 12, (_ROWS, 2))
    label = np.exp(margin + rng.normal(0, 2, margin.shape))
    if zeros:
        label[rng.random(label.shape) < 0.3] = 0
    return tuple(a.astype(np.float32) for a in (margin, label, rng.lognormal(size=_ROWS)))


def _gradient_error(device: str, *, against_cpu: bool = False) -> float:
    errors = []
    for name, power in _OBJECTIVES:
        margin, label, weight = _rows(zeros=power < 2)
        size = np.add(*reference.terms(power, margin, label, weight[:, None]))
        for curvature in reference.CURVATURES:
            params = {"curvature": curvature, **_params(name, power)}
            actual = _native.Objective(name, params, device).gradient(margin, label, weight)
            exact: Any = reference.gradient_pair(power, margin, label, weight[:, None], curvature)
            if against_cpu:
                with instruction_set(_PLAIN):
                    exact = _native.Objective(name, params).gradient(margin, label, weight)
            errors.append(np.abs(np.subtract(actual, exact)) / size)
    return float(np.max(errors))


def _transform_error(device: str) -> float:
    margin = np.linspace(-87.3, 88.7, _ROWS, dtype=np.float32)
    actual = _native.Objective("count:poisson", device=device).transform(margin)
    return float(np.max(np.abs(actual / np.exp(margin, dtype=np.float64) - 1)))


def _metric_error(device: str) -> float:
    names = ["poisson-nloglik", "gamma-nloglik", "gamma-deviance", "poisson-deviance"]
    names += [f"tweedie-deviance@{power}" for power in (1.001, 1.5, 1.999)]
    names += [f"tweedie-nloglik@{power}" for power in (1, 1.5, 2)]
    errors = []
    for name in names:
        margin, label, weight = _rows(zeros=name != "gamma-deviance")
        rows = np.exp(margin), label, weight
        errors.append(_native.evaluate(name, *rows, device) / reference.metric(name, *rows) - 1)
    return float(np.max(np.abs(errors)))


def _stump_error(device: str) -> float:
    """Fit two groups, with offsets and a row that has no exposure, and compare with the optimum."""
    rng = np.random.default_rng(0)
    group = np.arange(200) % 2
    offset = rng.normal(size=group.size)
    label = rng.gamma(2, np.exp(offset + 3 * group))
    data = xgboost.DMatrix(
        np.append(group, 0)[:, None], np.append(label, 0), base_margin=np.append(offset, -np.inf)
    )
    errors = []
    for name, power in _OBJECTIVES:
        params = {"objective": name, "device": device, "max_depth": 1, "eta": 1, "lambda": 0}
        params |= {"credibility": 0}
        model = xgboost.train(params | _params(name, power), data, 20)
        a, b = reference.terms(power, offset, label)
        optimum = np.exp(offset) * (np.bincount(group, a) / np.bincount(group, b))[group]
        errors.append(model.predict(data)[:-1] / optimum - 1)
    return float(np.max(np.abs(errors)))


def _cache_error(device: str) -> float:
    """Move the offset of a matrix that has been predicted, and see that its predictions follow."""
    rng = np.random.default_rng(0)
    data = xgboost.DMatrix(rng.random((200, 2)), rng.poisson(2, 200), base_margin=np.zeros(200))
    model = xgboost.train({"objective": "count:poisson", "device": device}, data, 5)
    before = model.predict(data)
    data.set_base_margin(np.full(200, np.log(2)))
    return float(np.max(np.abs(model.predict(data) / (2 * before) - 1)))


def _unit_error(device: str) -> float:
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


def _guard_error(device: str) -> float:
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


def _refusal_error(device: str) -> float:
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


def _model_error(device: str) -> float:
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
    errors = []
    for name, fields, params in cases:
        job = {"objective": name, "max_depth": 2, **params}, features, fields
        actual = _margins(device, *job)
        with instruction_set(_PLAIN):
            errors.append(np.max(np.abs(actual - _margins("cpu", *job))))
    return float(np.max(errors))


_Check = tuple[str, Callable[[str], float], float]
_COMPARISONS: list[_Check] = [
    ("pairs equal the scalar CPU's", partial(_gradient_error, against_cpu=True), 20 * _EPS),
    ("models equal the scalar CPU's", _model_error, 1e-3),
]
_CHECKS: list[_Check] = [
    ("gradient pairs", _gradient_error, 10 * _EPS),
    ("prediction transform", _transform_error, 2 * _EPS),
    ("metrics", _metric_error, 10 * _EPS),
    ("stumps reach the optimum", _stump_error, 1e-4),
    ("predictions follow a new offset", _cache_error, 1e-5),
    ("the defaults work in any unit", _unit_error, 1e-4),
    ("an impossible offset is refused", _refusal_error, 0),
    ("the training loss never rises", _guard_error, 1e-6),
]


@contextmanager
def instruction_set(name: str) -> Iterator[None]:
    """Run the CPU kernels with another instruction set for a while, in the whole process."""
    original = _native.selected_instruction_set()
    _native.select_instruction_set(name)
    try:
        yield
    finally:
        _native.select_instruction_set(original)


def require_cuda() -> None:
    """Raise `DeviceUnavailableError` unless all of our kernels can run on a GPU."""
    if not xgboost.build_info()["USE_CUDA"]:
        raise DeviceUnavailableError(
            "This build has no CUDA support. Install again with STEADYBOOST_CUDA=ON."
        )
    if missing := [name for name, found in _native.cuda_kernels().items() if not found]:
        raise DeviceUnavailableError(f"These kernels have no CUDA variant: {', '.join(missing)}.")
    if _native.visible_gpus() == 0:
        raise DeviceUnavailableError("No GPU is visible, so nothing was checked.")


def _run(device: str, backend: str) -> Iterator[Result]:
    for name, measure, limit in _CHECKS + (_COMPARISONS if backend != _PLAIN else []):
        try:
            yield Result(name, backend, measure(device), limit)
        except xgboost.core.XGBoostError as error:
            yield Result(name, backend, np.nan, limit, str(error).splitlines()[0])


def run_checks(device: str = "cpu") -> list[Result]:
    """Run every check on the GPU, or with each instruction set that the CPU has.

    Parameters
    ----------
    device : {"cpu", "cuda"}
        Where the kernels run.

    Raises
    ------
    DeviceUnavailableError
        If the build or the machine lacks that device.
    """
    if device == "cuda":
        require_cuda()
        return list(_run(device, device))
    results: list[Result] = []
    for name in _native.instruction_sets():
        with instruction_set(name):
            results += _run(device, name)
    return results
