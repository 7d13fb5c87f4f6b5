"""Held-out deviance with default settings, beside the peers' and a tuned stock's."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.stats import gmean

from steadyboost.datasets import POWERS, Task, read_folder

from . import fits
from .builds import measure
from .tasks import KEPT_ASIDE, PANELS, from_r, synthetic

HEADER = ("Task", "Rows", "Constant", "Stock", "Tuned stock", "LightGBM", "CatBoost", "Ours")


def _rows(task: Task) -> fits.Rows:
    return fits.Rows(task.features, task.rate, task.weight)


def _ratios(train: Task, test: Task) -> list[float]:
    """Return each model's deviance over that of a constant."""
    # The test rows of a split have the lowest random numbers, so tuning has to draw others.
    tuning = train.split(0 if train.time is not None else 100)
    common = train.objective, _rows(train), test.features
    rates: list[fits.Array | float] = [
        train.mean_rate,
        measure("stock", fits.xgboost_defaults, *common),
        measure("stock", fits.xgboost_tuned, train.objective, *map(_rows, tuning), test.features),
        fits.lightgbm_defaults(*common),
        fits.catboost_defaults(*common),
        fits.xgboost_defaults(*common),
    ]
    return [test.deviance(rate) / test.deviance(train.mean_rate) for rate in rates]


def _mean(title: str, table: list[fits.Array]) -> tuple[str, ...]:
    return f"**Mean, {title}**", "", *(f"**{ratio:.4f}**" for ratio in gmean(np.array(table)))


def run(data: Path | None, *, quick: bool) -> Iterator[tuple[str, ...]]:
    """Yield a row for each task, and the geometric mean of each set of tasks."""
    sets = {"kept aside": from_r(KEPT_ASIDE), "panels": from_r(PANELS)}
    if quick:
        sets = {"synthetic": iter([synthetic(1000)])}
    elif data:
        sets = {"folder": (t for t in read_folder(data).values() if t.family in POWERS)} | sets
    unseen = []
    for title, tasks in sets.items():
        table = []
        for task in tasks:
            splits = map(task.split, range(1 if quick else 3))
            table.append(gmean([_ratios(*split) for split in splits]))
            yield task.name, f"{len(task.total):,}", *(f"{ratio:#.3g}" for ratio in table[-1])
        yield _mean(title, table)
        unseen += [] if title == "folder" else table
    yield _mean("all but the folder", unseen)
