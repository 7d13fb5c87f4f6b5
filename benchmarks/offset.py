"""A Poisson fit on counts with an offset, beside the same fit on rates with weights."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np

from steadyboost.datasets import Task, read_folder

from .builds import measure
from .fits import Rows, time_training
from .tasks import synthetic

HEADER = (
    *("Task", "Rounds", "Evaluation set"),
    *("Stock weights, s", "Stock offset, s", "Our weights, s", "Our offset, s"),
    "Our offset / weights",
)
_PARAMS = {"objective": "count:poisson", "max_depth": 6, "eta": 0.05, "nthread": 2}
_PARAMS |= {"lambda": 1, "min_child_weight": 1, "min_split_loss": 0}
_LONGEST_STOCK_OFFSET = 200  # Its time is quadratic in the rounds: hours at 2,000.


def forms(task: Task, mean_rate: float) -> tuple[Rows, Rows]:
    """Return the task as rates with weights, and as totals with an offset."""
    # With the average rate in the offset, stock too starts both forms from the same model.
    offset = np.log(mean_rate * task.exposure)
    return Rows(task.features, task.rate, task.weight), Rows(
        task.features, task.total, None, offset
    )


def run(data: Path | None, *, quick: bool) -> Iterator[tuple[str, ...]]:
    """Yield the rows of the table. Our times are medians of alternating runs."""
    # Short fits vary more from one process to the next, so they are repeated more.
    tasks = [(synthetic(5000), 1 if quick else 9)]
    if data:
        tasks.append((read_folder(data, "fremtpl2_freq")["fremtpl2_freq"], 1 if quick else 3))
    lengths, evaluations = ((5,), (True,)) if quick else ((200, 2000), (False, True))
    for (task, repeats), rounds, evaluate in product(tasks, lengths, evaluations):
        held_out = np.random.default_rng(0).random(len(task.total)) < 0.2
        train, valid = (forms(task.take(rows), task.mean_rate) for rows in (~held_out, held_out))
        fits = [(_PARAMS, rounds, train[i], valid[i] if evaluate else None) for i in (0, 1)]
        runs = [[measure("ours", time_training, *fit) for fit in fits] for _ in range(repeats)]
        weights, offset = np.median(runs, axis=0)
        stock = [f"{measure('stock', time_training, *fits[0]):.2f}", "not run"]
        if rounds <= _LONGEST_STOCK_OFFSET:
            stock[1] = f"{measure('stock', time_training, *fits[1]):.2f}"
        ours = (f"{value:.2f}" for value in (weights, offset, offset / weights))
        yield task.name, f"{rounds:,}", "yes" if evaluate else "no", *stock, *ours
