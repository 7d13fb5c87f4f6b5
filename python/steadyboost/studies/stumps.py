"""Whether unregularised stumps reach the optimum that a closed form gives."""

import numpy as np
import xgboost
from matplotlib.figure import Figure

from ..checks.reference import terms
from .boosting import margins_by_round
from .study import Claim, Context, Results, Section

_TOLERANCE = 1e-5
_METHOD = f"""Two groups of 500 rows, with random weights and offsets, have rates of e^-4 and e^6.
Twenty stumps at `eta=1` start from the offsets, under bounded curvature. A group's optimum is
log(A / B), and the error is the larger distance from it. Converged means below {_TOLERANCE:g}."""


def compute(context: Context) -> Results:
    """Follow the error at each power."""
    errors = {}
    for power in context.progress([1.0, 1.1, 1.5, 1.9, 2.0]):
        rng = np.random.default_rng(0)
        group = np.arange(1000) % 2
        offset, weight = rng.normal(size=1000), rng.lognormal(size=1000)
        label = rng.gamma(1, np.exp(offset + np.array([-4, 6])[group]))
        a, b = (np.bincount(group, term) for term in terms(power, offset, label, weight))
        data = xgboost.DMatrix(group[:, None], label, weight=weight, base_margin=offset)
        params = {"objective": "reg:tweedie", "tweedie_variance_power": power, "eta": 1}
        margins = margins_by_round(params | {"max_depth": 1}, data, 20)
        errors[str(power)] = np.abs(margins - offset - np.log(a / b)[group]).max(axis=1)
    return {"errors": errors}


def describe(results: Results) -> Section:
    """Tabulate the last error, and the rounds that it took."""
    errors = results["errors"]
    rows = [(p, f"{e[-1]:.1e}", str(np.sum(e >= _TOLERANCE))) for p, e in errors.items()]
    worst = max(e[-1] for e in errors.values())
    claim = Claim(
        "Stumps converge to the aggregate optimum at all five powers",
        f"The largest error is {worst:.1e}",
        worst < _TOLERANCE,
    )
    header = "p", "Final error", "Rounds to converge"
    return Section("Stumps against the exact optimum", _METHOD, header, rows, [claim])


def plot(results: Results, figure: Figure) -> None:
    """Draw the error against the round."""
    axes = figure.add_subplot(xlabel="Round", ylabel="Error of the margin", yscale="log")
    for power, errors in results["errors"].items():
        axes.plot(errors, marker=".", label=f"p = {power}")
    axes.set_xticks(range(0, 21, 2))
    axes.legend()
