"""Held-out deviance of the estimator that tunes itself, beside the best that each peer offers."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import gmean

from steadyboost import XGBTweedieRegressor, XGBTweedieRegressorCV
from steadyboost.datasets import Task

from . import fits
from .scores import Model, score, splits_for
from .tasks import task_sets

_PEERS = {
    "Tuned stock": Model(fits.xgboost_tuned, "stock", validates=True),
    "CatBoost": Model(fits.catboost_defaults, "other"),
    "ChimeraBoost": Model(fits.chimeraboost_defaults, "other"),
    "Tuned LightGBM": Model(fits.lightgbm_optuna, "other", validates=True),
}
_GLM = Model(fits.glum_splines, "other", validates=True)
_INSURANCE = ("fremtpl2", "pg15", "ausprivauto", "ausautobi", "autoclaim")
# The tuned peers would take hours on more. Only the two largest French tasks have more.
_MOST_ROWS = 100_000
HEADER = ("Task", *_PEERS, "Our defaults", "Ours", "Ours / best peer", "Ours / GLM")


def fit_tuned(train: Task, **params: Any) -> XGBTweedieRegressorCV:
    """Fit on folds that keep the task's groups whole, or that follow its order in time."""
    cv: Any = 5
    if (time := train.time) is not None:
        ends = np.quantile(time, [0.7, 0.8, 0.9, 1])
        cv = [(time <= ends[i], (time > ends[i]) & (time <= ends[i + 1])) for i in range(3)]
    groups = train.group if len(np.unique(train.group)) < len(train.group) else None
    model = XGBTweedieRegressorCV(train.power, "exposure", cv, **params)
    table = train.features.assign(exposure=train.exposure)
    return model.fit(table, train.total, train.weight / train.exposure, groups)


def numbered(task: Task) -> Task:
    """Replace each label by its code, which is all that the peers see.

    One task spells a job in several ways, and the estimator refuses to guess which a new one means.
    """
    factors = task.features.select_dtypes("category")
    codes = {
        name: column.cat.rename_categories(range(len(column.cat.categories)))
        for name, column in factors.items()
    }
    return replace(task, features=task.features.assign(**codes))


def _ours(task: Task, number: int) -> list[float]:
    train, test = numbered(task).split(number)
    plain = XGBTweedieRegressor(task.power).fit(train.features, train.rate, train.weight)
    rates = (model.predict_rate(test.features) for model in (plain, fit_tuned(train)))
    return [test.deviance(rate) / test.deviance(train.mean_rate) for rate in rates]


def _mean(title: str, table: list[list[float]]) -> tuple[str, ...]:
    return f"**Mean, {title}**", *(f"**{ratio:.4f}**" for ratio in gmean(np.array(table))), ""


def run(data: Path | None, *, quick: bool) -> Iterator[tuple[str, ...]]:
    """Yield a row for each task, and the geometric mean of each set of tasks and of all."""
    whole = []
    for title, tasks in task_sets(data, quick=quick).items():
        table = []
        for task in (each.sample(_MOST_ROWS) for each in tasks):
            splits = 1 if quick else splits_for(task)
            peers = [score(model, task, splits) for model in _PEERS.values()]
            plain, ours = gmean([_ours(task, number) for number in range(splits)])
            table.append([*peers, plain, ours, ours / min(peers)])
            has_glm = quick or task.name.startswith(_INSURANCE)
            glm = f"{ours / score(_GLM, task, splits):.3f}" if has_glm else ""
            *deviances, ratio = table[-1]
            yield task.name, *(f"{each:#.3g}" for each in deviances), f"{ratio:.3f}", glm
        yield _mean(title, table)
        whole += table
    yield _mean("all", whole)
