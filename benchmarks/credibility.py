"""The time of a round with estimated regularisation, which also changes the size of the trees."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import xgboost

from steadyboost.datasets import POWERS, Task, read_folder

from .fits import Rows
from .tasks import synthetic

HEADER = ("Task", "Rows", "`credibility=0`, ms/round", "Default")
_SETTINGS: tuple[dict[str, float], ...] = ({"credibility": 0}, {})


def _time(task: Task, rounds: int) -> list[float]:
    data = Rows(task.features, task.rate, task.weight).matrix()
    # The settings take turns in random order, and each round counts at its fastest of five.
    times = np.empty((5, len(_SETTINGS), rounds + 1))
    rng = np.random.default_rng(0)
    for repeat in times:
        models = [xgboost.Booster({"objective": task.objective, **s}, [data]) for s in _SETTINGS]
        for iteration in range(rounds + 1):
            for i in rng.permutation(len(models)):
                start = time.perf_counter()
                models[i].update(data, iteration)
                repeat[i, iteration] = time.perf_counter() - start
    return list(times.min(axis=0)[:, 1:].mean(axis=1))  # The first round also bins the data.


def run(data: Path | None, *, quick: bool) -> Iterator[tuple[str, ...]]:
    """Yield the rows of the table."""
    tasks = [synthetic(5000)]
    if data:
        tasks += [task for task in read_folder(data).values() if task.family in POWERS]
    for task in tasks:
        stock, *others = _time(task, 2 if quick else 100)
        ratios = (f"{seconds / stock:.3f}" for seconds in others)
        yield task.name, f"{len(task.total):,}", f"{1000 * stock:.2f}", *ratios
