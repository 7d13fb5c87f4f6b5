"""What each step mode costs, as a multiple of the time without step control."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import xgboost
from xgboost._custom_objective import mark_if_undisturbed

from steadyboost import StepLog
from steadyboost.datasets import Task, read_folder

from .tasks import synthetic

_MODES = {
    "none": {"step_control": "none"},
    "guard": {"step_control": "guard"},
    "aicn": {"step_control": "aicn"},
    "aicn, leaf": {"step_control": "aicn", "step_scope": "leaf"},
    "ada_aicn": {"step_control": "ada_aicn"},
    "ada_aicn, leaf": {"step_control": "ada_aicn", "step_scope": "leaf"},
}
HEADER = ("Objective", "Data", "none, ms/round", *list(_MODES)[1:], "Rounds shortened")

# The name of a row, the kind of label that it needs, and its parameters.
_CASES: list[tuple[str, str, dict[str, Any]]] = [
    ("Poisson", "count", {"objective": "count:poisson"}),
    ("Poisson, subsample 0.8", "count", {"objective": "count:poisson", "subsample": 0.8}),
    ("Tweedie", "count", {"objective": "reg:tweedie"}),
    ("logistic", "binary", {"objective": "binary:logistic"}),
    ("logistic, subsample 0.8", "binary", {"objective": "binary:logistic", "subsample": 0.8}),
    ("squared error", "amount", {}),
    ("pseudo-Huber", "amount", {"objective": "reg:pseudohubererror"}),
    ("squared log", "amount", {"objective": "reg:squaredlog1perror"}),
    ("absolute error", "amount", {"objective": "reg:absoluteerror"}),
    ("quantile", "amount", {"objective": "reg:quantileerror", "quantile_alpha": 0.8}),
    ("2 expectiles", "amount", {"objective": "reg:expectileerror", "expectile_alpha": [0.2, 0.8]}),
    ("normal", "amount", {"objective": "reg:normal"}),
    ("softmax, 3 classes", "class", {"objective": "multi:softprob", "num_class": 3}),
    ("hinge", "binary", {"objective": "binary:hinge"}),
    ("Cox", "time", {"objective": "survival:cox"}),
    ("AFT", "interval", {"objective": "survival:aft"}),
    ("custom log loss", "binary", {}),
    ("custom log loss, with loss", "binary", {}),
    ("custom log loss, by `update`", "binary", {}),
]


def _matrix(task: Task, kind: str) -> xgboost.DMatrix:
    """Make labels of any kind from the task's counts."""
    rng = np.random.default_rng(0)
    amount = rng.gamma(4, (1 + task.total) / 4)
    censored = rng.random(len(amount)) < 0.3
    fields: dict[str, Any] = {
        "count": {"label": task.total},
        "binary": {"label": task.total > 0},
        "class": {"label": np.minimum(task.total, 2)},
        "amount": {"label": amount},
        "time": {"label": np.where(censored, -amount, amount)},
        "interval": {
            "label_lower_bound": amount,
            "label_upper_bound": np.where(censored, np.inf, amount),
        },
    }
    return xgboost.DMatrix(task.features, enable_categorical=True, **fields[kind])


def _log_loss(*, with_loss: bool) -> Callable[[Any, xgboost.DMatrix], Any]:
    def objective(margin: Any, data: xgboost.DMatrix) -> Any:
        label, p = data.get_label(), 1 / (1 + np.exp(-margin))
        pair = p - label, p * (1 - p)
        return (*pair, np.logaddexp(0, margin) - label * margin) if with_loss else pair

    return objective


def _time_modes(name: str, params: dict[str, Any], data: xgboost.DMatrix, rounds: int) -> list[str]:
    params = {"eta": 0.1, "max_depth": 6, "nthread": 2, "credibility": 0, **params}
    objective = _log_loss(with_loss="with loss" in name) if "custom" in name else None
    if "update" not in name:
        objective = mark_if_undisturbed(objective, [])  # As `train` does.
    has_loss = objective is None or "with loss" in name
    modes = [mode for mode in _MODES if has_loss or "ada" not in mode]
    # The modes take turns in random order, so that they all see the same machine. A round does
    # the same work each time, so the fastest of three is the least disturbed.
    times = {mode: np.empty((3, rounds + 1)) for mode in modes}
    rng = np.random.default_rng(0)
    for repeat in range(3):
        models = {mode: xgboost.Booster(params | _MODES[mode], [data]) for mode in modes}
        for iteration in range(rounds + 1):
            for mode in rng.permutation(modes):
                start = time.perf_counter()
                models[mode].update(data, iteration, objective)
                times[mode][repeat, iteration] = time.perf_counter() - start
    # The first round also sketches and bins the data.
    seconds = {mode: times[mode].min(axis=0)[1:].sum() for mode in modes}

    log = StepLog()
    xgboost.train(params, data, rounds + 1, obj=objective, callbacks=[log])
    ratios = [f"{seconds[m] / seconds['none']:.2f}" if m in modes else "" for m in list(_MODES)[1:]]
    shortened = (log.to_frame()["alpha"] < 1).sum()
    return [f"{1000 * seconds['none'] / rounds:.1f}", *ratios, str(shortened)]


def run(data: Path | None, *, quick: bool) -> Iterator[tuple[str, ...]]:
    """Yield the rows of the table."""
    tasks = [("5,000 rows", synthetic(5000), _CASES[:5])]
    if not quick:
        tasks.append(("200,000 rows", synthetic(200_000), _CASES))
    if data:
        tasks.append(
            ("fremtpl2_freq", read_folder(data, "fremtpl2_freq")["fremtpl2_freq"], _CASES[:5])
        )
    for title, task, cases in tasks:
        for name, kind, params in cases:
            yield name, title, *_time_modes(name, params, _matrix(task, kind), 2 if quick else 50)
