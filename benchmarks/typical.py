"""Held-out deviance with a typical tuned set of parameters, over the peers' with the same set."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.stats import gmean

from . import fits
from .scores import Model, score
from .tasks import task_sets

HEADER = ("Also set", "Tasks", "Ours / stock", "Worst", "Ours / LightGBM", "Worst")
_PENALTIES: list[dict[str, float]] = [{}, {"reg_lambda": 5}, {"min_child_weight": 10}, {"gamma": 1}]
_FITS = (
    (fits.xgboost_typical, "ours"),
    (fits.xgboost_typical, "stock"),
    (fits.lightgbm_typical, "other"),
)


def run(data: Path | None, *, quick: bool) -> Iterator[tuple[str, ...]]:
    """Yield a row for each penalty, from two splits of at most 20,000 rows of every task."""
    tasks = [task.sample(20_000) for task in chain(*task_sets(data, quick=quick).values())]
    for penalty in _PENALTIES[: 1 if quick else None]:
        models = [Model(fit, build, validates=True, settings=(penalty,)) for fit, build in _FITS]
        ours, *peers = np.array([[score(model, task, 2) for task in tasks] for model in models])
        ratios = (f"{of(ours / peer):.3f}" for peer in peers for of in (gmean, np.max))
        title = "".join(f"`{name}={value}`" for name, value in penalty.items()) or "Nothing"
        yield title, str(len(tasks)), *ratios
