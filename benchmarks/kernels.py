"""The gradient, the prediction transform and the metrics, in nanoseconds per row on one thread."""

import timeit
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import xgboost

from .builds import measure
from .monitor import monitored

HEADER = ("Kernel", "Rows", "Stock, ns/row", "Ours, ns/row", "Speed-up")
_TWEEDIE = {"objective": "reg:tweedie", "tweedie_variance_power": 1.6}
_OBJECTIVES: list[dict[str, Any]] = [
    {"objective": "count:poisson"},
    _TWEEDIE,
    {"objective": "reg:gamma"},
]
_METRICS = ["poisson-nloglik", "tweedie-nloglik@1.6", "gamma-nloglik", "gamma-deviance"]


def _matrix(rows: int, *, positive: bool) -> xgboost.DMatrix:
    rng = np.random.default_rng(0)
    feature = rng.normal(size=(rows, 1))
    label = rng.poisson(np.exp(feature[:, 0])) + positive
    return xgboost.DMatrix(feature, label, weight=rng.uniform(0.1, 1, rows), nthread=1)


def _gradient_seconds(params: dict[str, Any], data: xgboost.DMatrix, calls: int) -> float:
    def train() -> None:
        model = xgboost.Booster({"max_depth": 1, "nthread": 1, **params}, [data])
        for iteration in range(calls):
            model.update(data, iteration)

    return monitored(train)["GetGradient"] / calls


def _extra_seconds(work: Callable[[], object], base: Callable[[], object], calls: int) -> float:
    """Time what one call does beyond another, alternating so that both see the same machine."""
    times = [[timeit.timeit(call, number=1) for call in (work, base)] for _ in range(calls)]
    return float(np.subtract(*np.median(times, axis=0)))


def time_kernels(rows: int) -> dict[str, float]:
    """Return the seconds that one call of each kernel takes."""
    calls = max(20, min(2000, 10**7 // rows))
    seconds = {}
    for params in _OBJECTIVES:
        data = _matrix(rows, positive=params["objective"] == "reg:gamma")
        seconds[f"gradient, {params['objective']}"] = _gradient_seconds(params, data, calls)

    # The margins come from the prediction cache, so these calls walk no trees.
    silent = {"nthread": 1, "disable_default_eval_metric": True, **_TWEEDIE}
    model = xgboost.train(silent, data, 5)
    seconds["prediction transform"] = _extra_seconds(
        lambda: model.predict(data), lambda: model.predict(data, output_margin=True), calls
    )
    for metric in _METRICS:
        data = _matrix(rows, positive=metric.startswith("gamma"))
        scored = model.copy()
        scored.set_param("eval_metric", metric)
        seconds[metric] = _extra_seconds(
            partial(scored.eval, data), partial(model.eval, data), calls
        )
    return seconds


def run(_: object, *, quick: bool) -> Iterator[tuple[str, ...]]:
    """Yield the rows of the table, each the median of several alternating runs."""
    for rows in (100,) if quick else (100, 10_000, 1_000_000):
        runs = [
            [measure(build, time_kernels, rows) for build in ("stock", "ours")]
            for _ in range(1 if quick else 3)
        ]
        for name in runs[0][0]:
            stock, ours = np.median([[s[name] for s in pair] for pair in runs], axis=0) * 1e9 / rows
            yield name, f"{rows:,}", f"{stock:.2f}", f"{ours:.2f}", f"{stock / ours:.1f}"
