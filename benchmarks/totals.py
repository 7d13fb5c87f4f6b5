"""How often the 95% interval of a sum of held-out rows holds it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from steadyboost.datasets import Task

from .distributions import forecast, share_below
from .tasks import synthetic, task_sets
from .tuned import numbered

_BOOKS = (300, 1000, 5000)
# Books of one size are drawn without overlap, again and again, until there are so many.
_N_BOOKS = 200
# All books share the luck of their test set, so it has to be this many times their size.
_LEAST_SHARES = 3
_LEAD_TIME = 3
HEADER = (
    "Task",
    "Test rows",
    "Observed / predicted",
    *(f"Books of {size:,}" for size in _BOOKS),
    "Correlation",
    "Series, independent",
    "Series, correlated",
)


def _held(totals: Any, sums: Any) -> Any:
    return share_below(totals, sums, 0.975) - share_below(totals, sums, 0.025)


def _books(distribution: Any, total: Any, size: int) -> str:
    if (n_books := len(total) // size) < _LEAST_SHARES:
        return ""
    rng, held = np.random.default_rng(0), []
    for _ in range(-(-_N_BOOKS // n_books)):
        book = rng.permutation(len(total)) // size
        held.append(_held(distribution.total(book), np.bincount(book, total))[:n_books])
    return f"{np.mean(held):.0%}"


def _series(distribution: Any, test: Task) -> tuple[str, ...]:
    """Add up each group over a lead time, or over all its rows if the task has no order in time.

    The earlier periods, or else every other group, give the correlation. The rest are scored.
    """
    if len(np.unique(test.group)) == len(test.group):
        return "", "", ""
    period, is_scored = 0 * test.group, test.group % 2 == 1
    if test.time is not None:
        period = np.unique(test.time, return_inverse=True)[1] // _LEAD_TIME
        is_scored = period > (period.max() - 1) // 2
    keys, first, window = np.unique(
        period * (test.group.max() + 1) + test.group, return_index=True, return_inverse=True
    )
    # A row in a group of its own is in no pair.
    correlation = distribution.correlation(
        test.total, np.where(is_scored, len(keys) + np.arange(len(window)), window)
    )
    sums, scored = np.bincount(window, test.total), is_scored[first] & (np.bincount(window) > 1)
    totals = (distribution.total(window, correlation=each) for each in (0, correlation))
    return f"{correlation:.2f}", *(f"{_held(each, sums)[scored].mean():.1%}" for each in totals)


def row_of(task: Task) -> tuple[str, ...]:
    """Fit a task, and return its row of the table."""
    train, test = numbered(task).split(0)
    distribution = forecast(train, test)[1]
    facts = f"{len(test.total):,}", f"{test.total.sum() / distribution.mean().sum():.3f}"
    books = (_books(distribution, test.total, size) for size in _BOOKS)
    return task.name, *facts, *books, *_series(distribution, test)


def run(data: Path | None, *, quick: bool) -> Iterator[tuple[str, ...]]:
    """Yield a row for each task that is large enough for the smallest books."""
    for tasks in [[synthetic(4000)]] if quick else task_sets(data, quick=False).values():
        for task in tasks:
            if len(task.split(0)[1].total) >= _LEAST_SHARES * _BOOKS[0]:
                yield row_of(task)
