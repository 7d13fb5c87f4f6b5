"""How well real trees match the full Newton step."""

from itertools import product

import numpy as np
import xgboost
from matplotlib.figure import Figure
from scipy.special import expit, logit

from ..checks.reference import Array
from .boosting import cosines, gradient_regularised, margins_by_round
from .study import Claim, Context, Results, Section

_ETA = 0.1
_PUBLISHED = {"2": 0.05, "4": 0.10, "6": 0.20}
_PUBLISHED_EDGE = 0.10
_METHOD = """Log loss on {rows:,} rows of UCI HIGGS (Baldi, Sadowski and Whiteson, 2014); the
source has 10,000. There are {rounds:,} unregularised rounds at `eta=0.1`. The cosine Θ is
`StepLog`'s, with a ridge of 1e-4, and the gradient edge γ is that of GRN with M = 0.1. Θ falls as
training goes on, and our summary of the source gives neither its rounds nor its rule for C. The
verdicts are for the whole `ada_aicn` path, which is the closest; the table shows how much that
choice matters. We read "about" as within a factor of 1.5."""


def _edges(data: xgboost.DMatrix, rounds: int) -> Array:
    label = data.get_label()

    def newton(margin: Array) -> tuple[Array, Array]:
        return expit(margin) - label, expit(margin) * expit(-margin)

    pairs = gradient_regularised(newton, 0.1)
    margins = margins_by_round({"eta": _ETA, "max_depth": 4}, data, rounds, pairs)
    grad, hess = np.stack([pairs(margin) for margin in margins[:-1]], axis=1)
    left = grad + hess * np.diff(margins, axis=0) / _ETA
    return np.asarray(np.sqrt(1 - np.sum(left**2, axis=1) / np.sum(grad**2, axis=1)))


def compute(context: Context) -> Results:
    """Follow the cosine at three depths, and GRN's edge at one."""
    task = context.task("higgs").sample(context.size(10_000, 1000))
    rounds = context.size(1000, 10)
    start = np.full(len(task.total), logit(task.total.mean()))
    data = xgboost.DMatrix(task.features, task.total, base_margin=start, enable_categorical=True)
    params = {"objective": "binary:logistic", "eta": _ETA, "hessian_ridge": 1e-4}
    paths: Results = {"ada_aicn": {}, "aicn": {}}
    for mode, depth in context.progress(product(paths, _PUBLISHED)):
        setting = {"step_control": mode, "max_depth": depth}
        paths[mode][depth] = cosines(params | setting, data, rounds)
    return {"rows": len(start), "rounds": rounds, "cosines": paths, "edges": _edges(data, rounds)}


def _about(claim: str, ours: list[float], published: list[float]) -> Claim:
    close = np.abs(np.log(np.divide(ours, published))) <= np.log(1.5)
    return Claim(claim, ", ".join(f"{value:.3f}" for value in ours), close.all())


def describe(results: Results) -> Section:
    """Tabulate each path's mean and minimum."""
    paths, edges = results["cosines"]["ada_aicn"], results["edges"]
    series = [
        (f"Θ, {mode}, depth {depth}", path, _PUBLISHED[depth])
        for mode, depths in results["cosines"].items()
        for depth, path in depths.items()
    ]
    rows = [
        (
            name,
            *(f"{v:.3f}" for v in (path[: len(path) // 5].mean(), path.min(), path.mean())),
            f"{mean:.2f}",
        )
        for name, path, mean in [*series, ("γ, GRN, depth 4", edges, _PUBLISHED_EDGE)]
    ]
    means = [path.mean() for path in paths.values()]
    shares = [path.min() / path.mean() for path in paths.values()]
    claims = [
        _about("Mean Θ is about 0.05, 0.10 and 0.20", means, list(_PUBLISHED.values())),
        _about("Its minimum is about 0.5 of that", shares, [0.5]),
        _about("Mean γ is about 0.10", [edges.mean()], [_PUBLISHED_EDGE]),
    ]
    header = "Path", "Mean of the first fifth", "Minimum", "Mean", "Published mean"
    title = "Trees against the Newton step on HIGGS"
    return Section(title, _METHOD.format(**results), header, rows, claims)


def plot(results: Results, figure: Figure) -> None:
    """Draw each path, with its published mean."""
    axes = figure.add_subplot(xlabel="Round", ylabel="Cosine Θ under ada_aicn")
    for depth, path in results["cosines"]["ada_aicn"].items():
        (line,) = axes.plot(path, linewidth=0.8, label=f"depth {depth}")
        axes.axhline(_PUBLISHED[depth], color=line.get_color(), linestyle=":")
    axes.plot([], color="0.3", linestyle=":", label="published mean")
    axes.set_ylim(bottom=0)
    figure.legend(loc="outside right center")
