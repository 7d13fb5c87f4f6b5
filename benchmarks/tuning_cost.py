"""What the estimator that tunes itself costs, beside CatBoost's default fit and one of our own."""

import time
import timeit
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.stats import gmean

from steadyboost import XGBTweedieRegressor
from steadyboost.datasets import Task

from . import fits
from .builds import measure
from .peers import peak_memory
from .tasks import task_sets
from .tuned import fit_tuned, numbered

HEADER = (
    *("Task", "Rows", "CPU seconds", "Over CatBoost's", "Peak memory over one fit's"),
    *("Trees", "File, kB", "Prediction, µs a row"),
)


def _ours(train: Task, test: Task) -> tuple[float, ...]:
    """Measure in a process of its own. The memory is the whole process's, with the data."""
    XGBTweedieRegressor(train.power).fit(train.features, train.rate, train.weight)
    one_fit, start = peak_memory(), time.process_time()
    model = fit_tuned(train)
    seconds, memory = time.process_time() - start, peak_memory() / one_fit
    booster = model.get_booster()
    predicting = min(timeit.repeat(lambda: model.predict_rate(test.features), number=1, repeat=3))
    size = booster.num_boosted_rounds(), len(booster.save_raw()) / 1000
    return seconds, memory, *size, 1e6 * predicting / len(test.total)


def _cells(*values: float) -> Iterator[str]:
    return map(format, values, (".1f", ".2f", ".2f", ",.0f", ",.0f", ".2f"))


def measure_task(task: Task) -> list[float]:
    """Return the numbers of a task's row."""
    train, test = numbered(task).split(0)
    seconds, *rest = measure("ours", _ours, train, test)
    rows, start = fits.Rows(train.features, train.rate, train.weight), time.process_time()
    fits.catboost_defaults(task.objective, rows, test.features[:1])
    return [seconds, seconds / (time.process_time() - start), *rest]


def run(data: Path | None, *, quick: bool) -> Iterator[tuple[str, ...]]:
    """Yield a row for each task, and their geometric mean."""
    table = []
    for task in chain(*task_sets(data, quick=quick).values()):
        table.append(measure_task(task))
        yield task.name, f"{len(task.total):,}", *_cells(*table[-1])
    yield "**Mean**", "", *_cells(*gmean(np.array(table)))
