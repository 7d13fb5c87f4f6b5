"""The held-out deviance of each model that the accuracy benchmarks compare.

The peers take over an hour, and do not depend on our code. So their scores are kept in
`build/peer-scores`. Delete that folder after changing a peer, its version or a task.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import joblib
from scipy.stats import gmean

from steadyboost.datasets import Task

from . import fits
from .builds import ROOT, measure

_MEMORY = joblib.Memory(ROOT / "build" / "peer-scores", verbose=0)
_FEW_ROWS = 10_000


class Model(NamedTuple):
    """A function of `fits`, which takes any `settings` last."""

    fit: Callable[..., fits.Array]
    #: "ours", "stock", or "other" for a library that is not XGBoost.
    build: str
    #: Whether it takes its training rows in two parts, to stop early on the second.
    validates: bool = False
    settings: tuple[dict[str, Any], ...] = ()


def _ratio(model: Model, task: Task, number: int) -> float:
    train, test = task.split(number)
    # The test rows of a split have the lowest random numbers, so validation has to draw others.
    parts = train.split(0 if train.time is not None else 100) if model.validates else [train]
    rows = (fits.Rows(part.features, part.rate, part.weight) for part in parts)
    arguments = train.objective, *rows, test.features, *model.settings
    stock = model.build == "stock"
    rate = measure("stock", model.fit, *arguments) if stock else model.fit(*arguments)
    return test.deviance(rate) / test.deviance(train.mean_rate)


@_MEMORY.cache(ignore=["task"])  # type: ignore[untyped-decorator]
def _kept_ratio(model: Model, task: Task, number: int, name: str, rows: int) -> float:
    return _ratio(model, task, number)


def splits_for(task: Task) -> int:
    """Return how often to split a task for the slow peers. One split of a large task is steady."""
    return 3 if len(task.total) < _FEW_ROWS else 1


def score(model: Model, task: Task, splits: int) -> float:
    """Return the deviance over that of a constant, as a geometric mean over the splits."""
    if model.build == "ours":
        return float(gmean([_ratio(model, task, number) for number in range(splits)]))
    key = task.name, len(task.total)
    return float(gmean([_kept_ratio(model, task, number, *key) for number in range(splits)]))
