"""Nesterov's chain of cubes, on which two studies compare adaptive and fixed constants."""

import time
from collections.abc import Sequence
from typing import Literal

import numpy as np
from matplotlib.figure import Figure
from scipy.optimize import OptimizeResult

from ..checks.reference import Array
from ..steps import minimize
from .study import Context, Results

_GAP = 1e-6
ADAPTIVE = "adaptive"
HEADER = ("C", "Steps", "Function values", "Seconds")
METHOD = """`steadyboost.minimize` on `sum(abs(U x)^3) / 3 - x1`, where U has 1 on its diagonal and
-1 above, in {size} dimensions. The source gives no starting point. We start at 0, where the
Hessian vanishes, with a ridge of 1e-4, and stop within 1e-6 of the minimum, or after {limit:,}
steps."""


def _links(x: Array) -> Array:
    return -np.diff(x, append=0)


def _value(x: Array) -> float:
    return float(np.sum(np.abs(_links(x)) ** 3) / 3 - x[0])


def _gradient(x: Array) -> Array:
    links = _links(x)
    return np.diff(links * np.abs(links), prepend=1)


def _hessian(x: Array) -> Array:
    curvature = 2 * np.abs(_links(x))
    beside = np.diag(curvature[:-1], 1)
    return np.asarray(np.diag(curvature + np.append(0, curvature[:-1])) - beside - beside.T)


def _run(
    method: Literal["newton", "coordinate"], size: int, c: int | None, limit: int
) -> tuple[Results, float]:
    minimum = -2 * size / 3
    gaps = [-minimum]

    def watch(step: OptimizeResult) -> None:
        gaps.append(step.fun - minimum)
        if gaps[-1] <= _GAP:
            raise StopIteration

    start = time.perf_counter()
    with np.errstate(all="ignore"):
        result = minimize(
            _value,
            np.zeros(size),
            method=method,
            jac=_gradient,
            hess=_hessian,
            step_control="aicn" if c else "ada_aicn",
            cubic_constant=c or 10,
            hessian_ridge=1e-4,
            maxiter=limit,
            callback=watch,
        )
    seconds = time.perf_counter() - start
    shown = np.unique(np.append(np.linspace(0, result.nit, 200), np.argmax(gaps)).astype(int))
    return {
        "steps": result.nit if gaps[-1] <= _GAP else np.inf,
        "values": result.nfev,
        "curve": {"step": shown, "gap": np.array(gaps)[shown]},
    }, seconds


def compare(
    context: Context,
    method: Literal["newton", "coordinate"],
    size: int,
    constants: Sequence[int],
    limit: int,
) -> Results:
    """Minimise with the adaptive rule and with each constant."""
    runs, seconds = {}, {}
    for c in context.progress([None, *constants]):
        runs[str(c or ADAPTIVE)], seconds[str(c or ADAPTIVE)] = _run(method, size, c, limit)
    best = min(map(str, constants), key=lambda c: runs[c]["steps"])
    return {"size": size, "limit": limit, "best_fixed": best, "runs": runs, "seconds": seconds}


def rows(results: Results) -> list[tuple[str, ...]]:
    """Return the table of the runs."""
    return [
        (c, f"{run['steps']:,}", f"{run['values']:,}", f"{results['seconds'][c]:.2f}")
        if np.isfinite(run["steps"])
        else (c, "does not arrive", "", "")
        for c, run in results["runs"].items()
    ]


def share(results: Results, constant: str) -> float:
    """Return the adaptive rule's steps over those of a fixed constant."""
    return float(results["runs"][ADAPTIVE]["steps"] / results["runs"][constant]["steps"])


def against(results: Results, published: str) -> str:
    """Set the adaptive rule's steps against our best constant's, and the source's."""
    best = results["best_fixed"]
    ours, theirs = share(results, best), share(results, published)
    return f"{ours:.2f} of those of our best, C = {best}, and {theirs:.2f} of C = {published}"


def plot(results: Results, figure: Figure) -> None:
    """Draw the gap to the minimum against the step."""
    axes = figure.add_subplot(xlabel="Step", ylabel="Gap to the minimum", yscale="log")
    for c, run in results["runs"].items():
        style: Results = {"color": "black", "linewidth": 2.2, "zorder": 3} if c == ADAPTIVE else {}
        axes.plot(
            *run["curve"].values(), label=f"C = {c}" if c != ADAPTIVE else "adaptive C", **style
        )
    axes.set_ylim(bottom=_GAP)
    figure.legend(loc="outside right center")
