"""Measures how far the gradients, the transform and the metrics are from the reference."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _native
from . import reference
from .devices import PLAIN, instruction_set

_ROWS = 10_007  # Several blocks, and a partial batch at the end.
#: Each objective of the power-variance family that is checked, with its power.
OBJECTIVES = [
    ("count:poisson", 1.0),
    ("reg:gamma", 2.0),
    *(("reg:tweedie", power) for power in (1.0, 1.125, 1.5, 1.9375, 2.0)),
]


def power_params(objective: str, power: float) -> dict[str, str]:
    """Return the parameters that give an objective its power."""
    return {"tweedie_variance_power": str(power)} if objective == "reg:tweedie" else {}


def _rows(*, zeros: bool) -> tuple[NDArray[np.float32], ...]:
    """Draw margins, labels and weights for two targets."""
    rng = np.random.default_rng(0)
    margin = rng.uniform(-12, 12, (_ROWS, 2))
    label = np.exp(margin + rng.normal(0, 2, margin.shape))
    if zeros:
        label[rng.random(label.shape) < 0.3] = 0
    return tuple(a.astype(np.float32) for a in (margin, label, rng.lognormal(size=_ROWS)))


def gradient_error(device: str, *, against_cpu: bool = False) -> float:
    """Compare gradient pairs with the reference's, or with those of the plain CPU kernels."""
    errors = []
    for name, power in OBJECTIVES:
        margin, label, weight = _rows(zeros=power < 2)
        size = np.add(*reference.terms(power, margin, label, weight[:, None]))
        for curvature in reference.CURVATURES:
            params = {"curvature": curvature, **power_params(name, power)}
            actual = _native.Objective(name, params, device).gradient(margin, label, weight)
            exact: Any = reference.gradient_pair(power, margin, label, weight[:, None], curvature)
            if against_cpu:
                with instruction_set(PLAIN):
                    exact = _native.Objective(name, params).gradient(margin, label, weight)
            errors.append(np.abs(np.subtract(actual, exact)) / size)
    return float(np.max(errors))


def transform_error(device: str) -> float:
    """Compare the exponential with NumPy's, wherever its result is a normal float32."""
    margin = np.linspace(-87.3, 88.7, _ROWS, dtype=np.float32)
    actual = _native.Objective("count:poisson", device=device).transform(margin)
    return float(np.max(np.abs(actual / np.exp(margin, dtype=np.float64) - 1)))


def metric_error(device: str) -> float:
    """Compare each metric of the family with the reference's."""
    names = ["poisson-nloglik", "gamma-nloglik", "gamma-deviance", "poisson-deviance"]
    names += [f"tweedie-deviance@{power}" for power in (1.001, 1.5, 1.999)]
    names += [f"tweedie-nloglik@{power}" for power in (1, 1.5, 2)]
    errors = []
    for name in names:
        margin, label, weight = _rows(zeros=name != "gamma-deviance")
        rows = np.exp(margin), label, weight
        errors.append(_native.evaluate(name, *rows, device) / reference.metric(name, *rows) - 1)
    return float(np.max(np.abs(errors)))
