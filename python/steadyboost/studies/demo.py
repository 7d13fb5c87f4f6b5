"""Fits a Poisson, a Tweedie and a Gamma model on real data, and scores them on held-out rows."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..extras import needs_extra

with needs_extra("The demo"):
    from matplotlib.figure import Figure
    from sklearn.model_selection import GroupKFold

    from .. import datasets, displays
    from ..datasets import Task
    from ..estimator import XGBTweedieRegressor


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


def _charts(title: str, model: Any, stumps: Any, X: Any, y: Any) -> Figure:
    figure = Figure(figsize=(11, 8), layout="constrained")
    figure.suptitle(f"{title}: held-out rows")
    lift, lorenz, double, by_feature = figure.subplots(2, 2).flat
    feature = model.feature_names_in_[model.feature_importances_.argmax()]
    displays.LiftDisplay.from_estimator(model, X, y, ax=lift)
    displays.LorenzDisplay.from_estimator(model, X, y, ax=lorenz)
    names = "Model", "Stumps"
    displays.DoubleLiftDisplay.from_estimators(model, stumps, X, y, names=names, ax=double)
    displays.ObservedPredictedDisplay.from_estimator(model, X, y, feature, ax=by_feature)
    return figure


def fit(task: Task, charts: Path | None) -> Fit:
    """Train on three fifths of the groups, stop early on another, and score on the last."""
    folds = [rows for _, rows in GroupKFold(5).split(task.features, groups=task.group)]
    table = task.features.assign(exposure=task.exposure)
    parts = np.concatenate(folds[:3]), folds[3], folds[4]
    train, valid, test = ((table.iloc[rows], task.total[rows]) for rows in parts)

    def boost(depth: int) -> XGBTweedieRegressor:
        params: dict[str, Any] = {
            "n_estimators": 500,
            "learning_rate": 0.1,
            "early_stopping_rounds": 20,
        }
        model = XGBTweedieRegressor(task.power, "exposure", max_depth=depth, **params)
        return model.fit(*train, eval_set=[valid])

    start = time.perf_counter()
    model = boost(3)
    seconds = time.perf_counter() - start

    held_out = task.take(folds[4])
    constant = held_out.deviance(task.take(parts[0]).mean_rate)
    fitted = held_out.deviance(model.predict_rate(test[0]))
    if charts:
        _charts(task.name, model, boost(1), *test).savefig(charts / f"{task.family}.png")
    trees = model.best_iteration + 1
    return Fit(task.name, task.objective, len(table), trees, constant, fitted, seconds)


def run_demo(charts: Path | None) -> Iterator[Fit]:
    """Fit the three example tasks, one after the other, and save their charts in a folder."""
    if charts:
        charts.mkdir(parents=True, exist_ok=True)
    for task in datasets.examples():
        yield fit(task, charts)
