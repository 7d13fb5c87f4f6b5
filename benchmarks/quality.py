"""Held-out deviance with default settings, beside the peers' and a tuned stock's."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.stats import gmean

from . import fits
from .scores import Model, score
from .tasks import task_sets

_MODELS = {
    "Stock": Model(fits.xgboost_defaults, "stock"),
    "Tuned stock": Model(fits.xgboost_tuned, "stock", validates=True),
    "LightGBM": Model(fits.lightgbm_defaults, "other"),
    "CatBoost": Model(fits.catboost_defaults, "other"),
    "Ours": Model(fits.xgboost_defaults, "ours"),
}
HEADER = ("Task", "Rows", *_MODELS, "Ours / best peer")


def _mean(title: str, table: list[list[float]]) -> tuple[str, ...]:
    return f"**Mean, {title}**", "", *(f"**{ratio:.4f}**" for ratio in gmean(np.array(table)))


def run(data: Path | None, *, quick: bool) -> Iterator[tuple[str, ...]]:
    """Yield a row for each task, and the geometric mean of each set of tasks and of all."""
    whole = []
    for title, tasks in task_sets(data, quick=quick).items():
        table = []
        for task in tasks:
            *peers, ours = (score(model, task, 1 if quick else 3) for model in _MODELS.values())
            table.append([*peers, ours, ours / min(peers)])
            yield task.name, f"{len(task.total):,}", *(f"{ratio:#.3g}" for ratio in table[-1])
        yield _mean(title, table)
        whole += table
    yield _mean("all", whole)
