"""Fits a Poisson, a Tweedie and a Gamma model on real data, and scores them on held-out rows."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from xgboost.sklearn import XGBRegressor

from . import datasets
from .extras import needs_extra
from .tasks import Task

with needs_extra("The demo"):
    from sklearn.metrics import mean_tweedie_deviance
    from sklearn.model_selection import GroupKFold


@dataclass(frozen=True)
class Fit:
    """One model's deviance on held-out rows, beside that of a constant rate."""

    task: str
    objective: str
    rows: int
    trees: int
    constant_deviance: float
    deviance: float
    seconds: float


def fit(task: Task) -> Fit:
    """Train on three fifths of the groups, stop early on another, and score on the last."""
    folds = [rows for _, rows in GroupKFold(5).split(task.features, groups=task.group)]
    train, valid, test = np.concatenate(folds[:3]), folds[3], folds[4]
    x, y, offset = task.features.iloc, task.total, np.log(task.exposure)
    rate = y[train].sum() / task.exposure[train].sum()

    model = XGBRegressor(
        objective=task.objective,
        n_estimators=500,
        learning_rate=0.1,
        max_depth=3,
        early_stopping_rounds=20,
        enable_categorical=True,
    )
    start = time.perf_counter()
    model.fit(
        x[train],
        y[train],
        base_margin=offset[train],
        eval_set=[(x[valid], y[valid])],
        base_margin_eval_set=[offset[valid]],
        verbose=False,
    )
    seconds = time.perf_counter() - start

    constant, fitted = (
        mean_tweedie_deviance(y[test], mean, power=task.power)
        for mean in (rate * task.exposure[test], model.predict(x[test], base_margin=offset[test]))
    )
    return Fit(
        task.name, task.objective, len(y), model.best_iteration + 1, constant, fitted, seconds
    )


def run_demo() -> Iterator[Fit]:
    """Fit the three example tasks, one after the other."""
    for task in datasets.examples():
        yield fit(task)
