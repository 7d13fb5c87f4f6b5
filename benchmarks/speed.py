"""Training and prediction beside stock XGBoost, LightGBM and hessboost."""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.stats import gmean

from steadyboost.datasets import read_folder

from .builds import process
from .peers import Job, Times, time_library
from .workloads import workloads

HEADER = (
    *("Task", "Threads", "Stock, s", "LightGBM, s", "hessboost, s", "Ours, s"),
    *("Training", "Batch prediction", "One row", "Memory"),
)
# The Python that runs each, and the module that it imports.
_LIBRARIES = {
    "stock": ("stock", "xgboost"),
    "lightgbm": ("ours", "lightgbm"),
    "hessboost": ("hessboost", "hessboost"),
    "ours": ("ours", "xgboost"),
}
_MAX_TURNS, _SECONDS = 7, 3
_NOT_RUN = Times(*[np.nan] * 4)


def _time(job: Job, *, quick: bool) -> list[Times]:
    """Let the libraries take turns, so that a slow spell of the machine cannot favour one."""
    # Stock is quadratic with an offset, and so never the fastest. hessboost needs another Python.
    left_out = {"stock": "base_margin" in job.train, "hessboost": quick}
    names = [name for name in _LIBRARIES if not left_out.get(name)]
    turns: dict[str, list[Times]] = {name: [] for name in names}
    with ExitStack() as stack:
        calls = {name: stack.enter_context(process(_LIBRARIES[name][0])) for name in names}
        for _ in range(1 if quick else _MAX_TURNS):
            for name, times in turns.items():
                if _needs_a_turn(times):
                    times.append(calls[name](time_library, _LIBRARIES[name][1], job))
    return [
        Times(*np.min(turns[name], axis=0)) if name in turns else _NOT_RUN for name in _LIBRARIES
    ]


def _needs_a_turn(turns: list[Times]) -> bool:
    """Give each library two turns unless one takes very long, and more until its time is up."""
    spent = sum(times.train for times in turns)
    return spent < (_SECONDS if len(turns) > 1 else 5 * _SECONDS)


def _cells(values: list[float], digits: str) -> list[str]:
    return ["" if np.isnan(value) else f"{value:{digits}}" for value in values]


def run(data: Path | None, *, quick: bool) -> Iterator[tuple[str, ...]]:
    """Yield a row for each task and number of threads, and the geometric means.

    Training and batch prediction are speed-ups over the fastest peer, and one row over stock.
    Memory is our peak over stock's.
    """
    ratios: dict[int, list[list[float]]] = {1: [], 2: []}
    n_real = len(read_folder(data)) if data and not quick else 0
    for name, make in islice(workloads(None), 1) if quick else workloads(data):
        job = make()
        for threads, table in ratios.items():
            job = job._replace(params=job.params | {"nthread": threads})
            *peers, ours = times = _time(job, quick=quick)
            best, stock = Times(*np.fmin.reduce(peers)), peers[0]
            speedups = [best.train / ours.train, best.batch / ours.batch, stock.row / ours.row]
            table.append([*speedups, ours.memory / stock.memory])
            seconds = _cells([each.train for each in times], "#.3g")
            yield name, str(threads), *seconds, *_cells(table[-1], ".2f")
    # The real tasks come first.
    for title, end in (("Mean, real tasks", n_real), ("Mean, all tasks", None)):
        for threads, table in ratios.items():
            if table[:end]:
                means = (f"**{mean:.2f}**" for mean in gmean(table[:end], nan_policy="omit"))
                yield f"**{title}**", str(threads), *[""] * 4, *means
