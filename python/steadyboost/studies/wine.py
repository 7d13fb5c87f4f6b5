"""AICN and its comparators on a loss whose curvature vanishes."""

from itertools import product
from typing import Any

import numpy as np
import xgboost
from matplotlib.figure import Figure

from ..checks.reference import Array
from .boosting import gradient_regularised, margins_by_round, rising_rounds
from .study import Claim, Context, Results, Section

_NEWTON = {"objective": "reg:pseudohubererror", "curvature": "newton"}
_LIBRARY: dict[str, dict[str, Any]] = {
    "Newton": _NEWTON,
    "aicn": _NEWTON | {"step_control": "aicn"},
    "ada_aicn": _NEWTON | {"step_control": "ada_aicn"},
    "aicn, leaf": _NEWTON | {"step_control": "aicn", "step_scope": "leaf"},
    "ada_aicn, leaf": _NEWTON | {"step_control": "ada_aicn", "step_scope": "leaf"},
    "guard": _NEWTON | {"step_control": "guard"},
    "upper bound (default)": {"objective": "reg:pseudohubererror"},
}
_METHOD = """The mean Charbonnier loss (pseudo-Huber with slope 1) on {rows:,} wines of UCI Wine
Quality (Cortez and others, 2009), from {start:.3f} at the mean label. There are {rounds}
unregularised trees of depth 4, with the exact Hessian and C = 10, and M = 1 for GRN. The source
has curves and no figures. We read "tracks" as a fall in loss within a tenth of GRN's, and "well
ahead" as a final loss that is lower by a tenth or more."""


def compute(context: Context) -> Results:
    """Follow the training loss of each method at both learning rates."""
    task = context.task("wine").sample(context.size(10_000, 1000))
    label, rounds = task.total, context.size(200, 20)
    start = np.full(len(label), label.mean())
    data = xgboost.DMatrix(task.features, label, base_margin=start, enable_categorical=True)

    def newton(margin: Array) -> tuple[Array, Array]:
        root = np.hypot(1, margin - label)
        return (margin - label) / root, root**-3

    comparators = {
        "GRN": gradient_regularised(newton, 1),
        "first-order": lambda margin: (newton(margin)[0], np.ones_like(margin)),
    }
    losses: Results = {"1": {}, "0.1": {}}
    for eta, name in context.progress(product(losses, [*_LIBRARY, *comparators])):
        params = {"eta": eta, "max_depth": 4, **_LIBRARY.get(name, {})}
        margins = margins_by_round(params, data, rounds, comparators.get(name))
        losses[eta][name] = np.mean(np.hypot(1, margins - label) - 1, axis=1)
    return {"rows": len(label), "rounds": rounds, "start": losses["1"]["GRN"][0], "losses": losses}


def describe(results: Results) -> Section:
    """Tabulate the final losses."""
    start, (full, short) = results["start"], results["losses"].values()
    rows = [
        (name, *(f"{full[name][-1]:.3g}", str(rising_rounds(full[name]))), f"{short[name][-1]:.3g}")
        for name in full
    ]
    newton, rises = full["Newton"][-1], rising_rounds(full["aicn"])
    aicn, grn, first = (short[name][-1] for name in ("aicn", "GRN", "first-order"))
    fall = (start - aicn) / (start - grn)
    claims = [
        Claim("At η = 1 Newton diverges", f"It ends at {newton:.3g}", not newton <= start),
        Claim(
            "At η = 1 AICN falls steadily",
            f"To {full['aicn'][-1]:.3g}, with {rises} rising rounds",
            rises == 0 and full["aicn"][-1] < start,
        ),
        Claim("At η = 0.1 AICN tracks GRN", f"It falls {fall:.2f} as far", abs(fall - 1) <= 0.1),
        Claim(
            "At η = 0.1 AICN is well ahead of first-order boosting",
            f"{aicn:.3g} against {first:.3g}",
            aicn <= 0.9 * first,
        ),
    ]
    header = "Method", "Final loss, η = 1", "Rising rounds, η = 1", "Final loss, η = 0.1"
    return Section("Training loss on Wine Quality", _METHOD.format(**results), header, rows, claims)


def plot(results: Results, figure: Figure) -> None:
    """Draw the source's methods, and the adaptive rule, at each learning rate."""
    panels = figure.subplots(1, 2, sharey=True)
    for axes, (eta, losses) in zip(panels, results["losses"].items(), strict=True):
        for name in ("Newton", "aicn", "ada_aicn", "GRN", "first-order"):
            axes.plot(losses[name], label=name, linestyle="-" if name in _LIBRARY else "--")
        axes.set(title=f"η = {eta}", xlabel="Round", ylim=(0, 1.3 * results["start"]))
    panels[0].set_ylabel("Mean Charbonnier loss")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center")
