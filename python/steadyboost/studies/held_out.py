"""What the sources lack: whether curvature and step mode matter on rows that training never saw."""

from itertools import product
from typing import Any

import numpy as np
import xgboost
from matplotlib.figure import Figure
from scipy.stats import gmean

from .. import datasets
from ..datasets import POWERS, read_folder
from .study import Context, Results, Section

_DEFAULT = "default"
_SETTINGS: dict[str, dict[str, Any]] = {
    _DEFAULT: {},
    "newton": {"curvature": "newton"},
    "halley": {"curvature": "halley"},
    "none": {"step_control": "none"},
    "aicn": {"step_control": "aicn"},
    "aicn, leaf": {"step_control": "aicn", "step_scope": "leaf"},
    "ada_aicn": {"step_control": "ada_aicn"},
    "ada_aicn, leaf": {"step_control": "ada_aicn", "step_scope": "leaf"},
}
_METHOD = """Held-out deviance after {rounds} rounds, with one parameter changed from the defaults,
which are `bounded` and `guard`. The default's is given over that of a constant, and the others as
a change from it; lower is better. Each is a geometric mean over {splits} splits, by time or group
where the task has them. Rates are fitted with exposure as weight. Tweedie tasks use p = 1.5, where
the curvatures coincide."""


def compute(context: Context) -> Results:
    """Train each setting on each split of the folder's tasks, or else of the demo's."""
    found = read_folder(context.data).values() if context.data else []
    tasks = [task for task in found if task.family in POWERS] or datasets.examples()
    rounds, splits = context.size(100, 10), context.size(3, 1)
    ratios: Results = {task.name: {name: [] for name in _SETTINGS} for task in tasks}
    for task, number in context.progress(product(tasks, range(splits))):
        train, test = context.size(task, task.sample(2000)).split(number)
        data = xgboost.QuantileDMatrix(
            train.features, train.rate, weight=train.weight, enable_categorical=True
        )
        for name, setting in _SETTINGS.items():
            model = xgboost.train({"objective": task.objective, **setting}, data, rounds)
            deviance = test.deviance(model.inplace_predict(test.features))
            ratios[task.name][name].append(deviance / test.deviance(train.mean_rate))
    return {"rounds": rounds, "splits": splits, "ratios": ratios}


def _means(results: Results) -> Any:
    """Return a row for each task and a last one for all, with a column for each setting."""
    tasks = gmean([list(task.values()) for task in results["ratios"].values()], axis=2)
    return np.vstack([tasks, gmean(tasks)])


def describe(results: Results) -> Section:
    """Tabulate the changes, and recommend a setting."""
    means = _means(results)
    changes = means / means[:, :1] - 1
    rows = [
        (name, f"{mean[0]:#.3g}", *(f"{value:+.1%}" for value in change[1:]))
        for name, mean, change in zip([*results["ratios"], "All"], means, changes, strict=True)
    ]
    best = int(np.nanargmin(changes[-1]))
    # A mean can be carried by one task, so a winner must also win on most of them.
    wins = np.sum(changes[:-1, best] < 0)
    advice = (
        "**Keep the defaults.** No other setting is 1% better overall and better on most tasks."
    )
    if changes[-1, best] < -0.01 and wins > (len(means) - 1) / 2:
        advice = (
            f"**Try {list(_SETTINGS)[best]}** on data like this. It is {-changes[-1, best]:.1%} "
            f"better than the defaults overall, and better on {wins} of {len(means) - 1} tasks."
        )
    if worse := [
        f"`{name}`" for name, change in zip(_SETTINGS, changes[-1], strict=True) if change > 0.05
    ]:
        advice += f" Avoid {' and '.join(worse)}: more than 5% worse overall."
    title = "Held-out deviance of each curvature and step mode"
    return Section(title, _METHOD.format(**results), ("Task", *_SETTINGS), rows, comment=advice)


def plot(results: Results, figure: Figure) -> None:
    """Draw each setting's change on each task."""
    means = _means(results)
    changes = np.minimum(100 * (means[:, 1:] / means[:, :1] - 1), 1e6)
    places = np.arange(changes.shape[1])
    axes = figure.add_subplot(xlabel="Change in deviance from the defaults, % (left is better)")
    axes.scatter(
        changes[:-1], np.broadcast_to(places, changes[:-1].shape), alpha=0.5, label="one task"
    )
    axes.scatter(changes[-1], places, marker="|", s=350, color="black", label="all tasks")
    axes.axvline(0, color="0.3", linewidth=1)
    axes.set_xscale("symlog", linthresh=1)
    axes.set_xlim(min(2 * changes.min(), -2), max(2 * changes.max(), 2))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set_yticks(places, list(_SETTINGS)[1:])
    axes.invert_yaxis()
    figure.legend(loc="outside right center", labelspacing=1.5)
