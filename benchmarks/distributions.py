"""Held-out quantiles, log scores and coverage of `predict_distribution`, beside the peers'."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from steadyboost.datasets import Task

from .quantile_fits import LEVELS
from .quantile_peers import predictions_of
from .tasks import task_sets
from .tuned import fit_tuned, numbered

# The peers fit a model for each level, so larger tasks are sampled down to this many rows.
_MOST_ROWS = 40_000
# hessboost's time grows with the sum of the counts. At this sum it takes minutes.
_MOST_COUNTED = 3e6
_PEERS = ("LightGBM", "XGBoost")
HEADER = (
    "Task",
    "Test rows",
    "Law",
    *(f"{level} / {peer}" for peer in _PEERS for level in LEVELS),
    "Log score / hessboost",
    "Above 90%",
)


def forecast(train: Task, test: Task) -> tuple[Any, Any]:
    """Return a tuned model, and its distribution of the test rows."""
    model = fit_tuned(train)
    return model, model.predict_distribution(test.features.assign(exposure=test.exposure))


def share_below(distribution: Any, total: Any, level: float) -> Any:
    """Return the chance that each total is below a quantile, placing it at random on an atom."""
    before, after = distribution.cdf(np.nextafter(total, -1)), distribution.cdf(total)
    return np.clip((level - before) / np.maximum(after - before, 1e-300), 0, 1)


def _pinball(total: Any, quantiles: Any) -> Any:
    levels = np.array(LEVELS)[:, None]
    return np.maximum(levels * (total - quantiles), (1 - levels) * (quantiles - total)).mean(axis=1)


def _ratios(task: Task, distribution: Any, *, with_hessboost: bool) -> list[float]:
    """Return our losses over the peers', and NaN for those that are not run."""
    train, test = task.split(0)
    ours = _pinball(test.total, distribution.ppf(np.array(LEVELS)[:, None]))
    ratios = [ours / _pinball(test.total, predictions_of(peer, train, test)) for peer in _PEERS]
    log_score = np.nan
    if with_hessboost and task.family == "poisson" and task.total.sum() < _MOST_COUNTED:
        theirs = predictions_of("hessboost", train, test)
        log_score = distribution.logpdf(test.total).mean() / theirs.mean()
    return [*np.ravel(ratios), log_score]


def _cells(ratios: Any, form: str) -> list[str]:
    return ["" if np.isnan(ratio) else form.format(ratio) for ratio in ratios]


def _mean(title: str, table: list[list[float]]) -> tuple[str, ...]:
    means = np.exp(np.ma.masked_invalid(np.log(table)).mean(axis=0)).filled(np.nan)
    return f"**Mean, {title}**", "", "", *_cells(means, "**{:.3f}**"), ""


def run(data: Path | None, *, quick: bool) -> Iterator[tuple[str, ...]]:
    """Yield a row for each task, and the geometric mean of each set of tasks and of all."""
    whole = []
    for title, tasks in task_sets(data, quick=quick).items():
        table = []
        for task in (each.sample(_MOST_ROWS) for each in tasks):
            train, test = numbered(task).split(0)
            model, distribution = forecast(train, test)
            table.append(_ratios(task, distribution, with_hessboost=not quick))
            above = 1 - share_below(distribution, test.total, 0.9).mean()
            facts = f"{len(test.total):,}", model.distribution_
            yield task.name, *facts, *_cells(table[-1], "{:.2f}"), f"{above:.1%}"
        yield _mean(title, table)
        whole += table
    yield _mean("all", whole)
