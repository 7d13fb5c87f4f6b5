"""A Poisson fit on counts with an offset, beside the same fit on rates with weights."""

import time
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
import xgboost
from numpy.typing import NDArray

from .builds import measure
from .tasks import Task, load, synthetic

HEADER = (
    *("Task", "Rounds", "Evaluation set"),
    *("Stock weights, s", "Stock offset, s", "Our weights, s", "Our offset, s"),
    "Our offset / weights",
)
_PARAMS = {"objective": "count:poisson", "max_depth": 6, "eta": 0.05, "nthread": 2}
_LONGEST_STOCK_OFFSET = 200  # Its time is quadratic in the rounds: hours at 2,000.


def _matrix(task: Task, rows: NDArray[np.bool_], form: str) -> xgboost.DMatrix:
    counts, exposure = task.target[rows], task.exposure[rows]
    if form == "weights":
        info = {"label": counts / exposure, "weight": exposure}
    else:
        # With the average rate in the offset, both forms start from the same model.
        rate = task.target.sum() / task.exposure.sum()
        info = {"label": counts, "base_margin": np.log(rate * exposure)}
    return xgboost.DMatrix(task.features[rows], enable_categorical=True, nthread=2, **info)


def time_fit(data: str | None, rows: int, form: str, rounds: int, evaluate: bool) -> float:
    """Return the seconds from data frame to model, training on four fifths of the rows."""
    task = load(Path(data), "fremtpl2_freq") if data else synthetic(rows)
    held_out = np.random.default_rng(0).random(len(task.target)) < 0.2
    start = time.perf_counter()
    evals = [(_matrix(task, held_out, form), "valid")] if evaluate else []
    xgboost.train(_PARAMS, _matrix(task, ~held_out, form), rounds, evals=evals, verbose_eval=False)
    return time.perf_counter() - start


def run(data: Path | None, *, quick: bool) -> Iterator[tuple[str, ...]]:
    """Yield the rows of the table. Our times are medians of alternating runs."""
    # Short fits vary more from one process to the next, so they are repeated more.
    tasks: list[tuple[str, int, str | None, int]] = [("5,000 rows", 1 if quick else 9, None, 5000)]
    if data:
        tasks.append(("fremtpl2_freq", 1 if quick else 3, str(data.resolve()), 0))
    lengths, evaluations = ((5,), (True,)) if quick else ((200, 2000), (False, True))
    for (name, repeats, *source), rounds, evaluate in product(tasks, lengths, evaluations):
        fits = [(*source, form, rounds, evaluate) for form in ("weights", "offset")]
        runs = [[measure("ours", time_fit, *fit) for fit in fits] for _ in range(repeats)]
        weights, offset = np.median(runs, axis=0)
        stock = [f"{measure('stock', time_fit, *fits[0]):.2f}", "not run"]
        if rounds <= _LONGEST_STOCK_OFFSET:
            stock[1] = f"{measure('stock', time_fit, *fits[1]):.2f}"
        ours = (f"{value:.2f}" for value in (weights, offset, offset / weights))
        yield name, f"{rounds:,}", "yes" if evaluate else "no", *stock, *ours
