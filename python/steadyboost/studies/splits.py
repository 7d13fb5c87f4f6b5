"""How well each curvature's split score stands in for the exact gain."""

import json

import numpy as np
import xgboost
from matplotlib.figure import Figure
from scipy.special import kl_div

from ..checks.reference import Array
from .boosting import PLAIN
from .study import Claim, Context, Results, Section

_MEASURES = (
    *("Picks the exact best", "Mean regret"),
    *("Overstates the best gain", "Overstates its own gain"),
)
_PUBLISHED = {
    "newton": (0.793, 0.0290, 0.549, 0.582),
    "halley": (0.750, 0.0494, 0.259, 0.473),
    "bounded": (0.788, 0.0378, 0.0, 0.0),
}
_METHOD = """Each of {parents:,} parents has 40 rows with standard normal margins. Its Poisson
labels have log means that differ from those by a standard normal for the parent and another for
each row; they are drawn again if all are zero. The 36 candidates are random partitions, given to
the library as binary features, and it grows one unregularised stump. A gain is the fall in loss
from the parent's optimum to the children's, and regret is the share of the best gain that is
missed. The source did not publish its generator. Published figures are in parentheses."""


def _exact_gains(sides: Array, label: Array, mean: Array) -> Array:
    def reduction(rows: Array) -> Array:
        return np.asarray(kl_div(label @ rows, mean @ rows))  # A log(A / B) - A + B

    return reduction(sides) + reduction(1 - sides) - reduction(np.ones_like(sides))


def _choice(data: xgboost.DMatrix, curvature: str) -> tuple[int, float]:
    """Return the candidate that the library splits on, and the gain that it scores."""
    params = {"objective": "count:poisson", "curvature": curvature, "max_depth": 1, "base_score": 1}
    model = json.loads(xgboost.train(PLAIN | params, data, 1).save_raw("json"))
    (tree,) = model["learner"]["gradient_booster"]["model"]["trees"]
    return tree["split_indices"][0], tree["loss_changes"][0] / 2  # XGBoost's gain is G^2 / H.


def compute(context: Context) -> Results:
    """Let each curvature choose among the same candidates."""
    results: Results = {name: {"score": [], "gain": [], "best": []} for name in _PUBLISHED}
    for seed in context.progress(range(context.size(1000, 100))):
        rng = np.random.default_rng(seed)
        margin = rng.normal(size=40).astype(np.float32)
        label = np.zeros(40)
        while not label.any():  # With no events, no split has any gain.
            label += rng.poisson(np.exp(margin + rng.normal() + rng.normal(size=40)))
        sides = np.column_stack([rng.permutation(40) < rng.integers(1, 40) for _ in range(36)])
        gains = _exact_gains(sides.astype(float), label, np.exp(margin, dtype=float))
        data = xgboost.DMatrix(sides, label, base_margin=margin, nthread=1)
        for curvature, found in results.items():
            chosen, score = _choice(data, curvature)
            for key, value in zip(found, (score, gains[chosen], gains.max()), strict=True):
                found[key].append(value)
    return results


def _shares(found: Results) -> list[float]:
    score, gain, best = (np.array(found[key]) for key in ("score", "gain", "best"))
    slack = 1 + 1e-4  # The library scores in single precision.
    measures = gain * slack >= best, 1 - gain / best, score > best * slack, score > gain * slack
    return [float(np.mean(values)) for values in measures]


def describe(results: Results) -> Section:
    """Tabulate how often each choice is the best, and how often its score is too high."""
    shares = {name: _shares(results[name]) for name in _PUBLISHED}
    rows = [
        (name, *(f"{a:.1%} ({b:.1%})" for a, b in zip(shares[name], published, strict=True)))
        for name, published in _PUBLISHED.items()
    ]
    newton, halley, bounded = (values[-1] for values in shares.values())
    claims = [
        Claim("Bounded never overstates a split's gain", f"In {bounded:.1%}", bounded == 0),
        Claim("Newton and Halley do", f"In {newton:.1%} and {halley:.1%}", min(newton, halley) > 0),
    ]
    method = _METHOD.format(parents=len(results["newton"]["score"]))
    return Section(
        "Split scores against exact gains", method, ("Curvature", *_MEASURES), rows, claims
    )


def plot(results: Results, figure: Figure) -> None:
    """Draw the ratio of each chosen split's score to its exact gain."""
    panels = figure.subplots(1, 3, sharex=True, sharey=True)
    for axes, name, colour in zip(panels, _PUBLISHED, ("C1", "C2", "C0"), strict=True):
        score, gain = (np.array(results[name][key]) for key in ("score", "gain"))
        axes.scatter(gain, score / gain, s=7, alpha=0.5, linewidths=0, color=colour)
        axes.axhline(1, color="0.3", linewidth=1)
        axes.set(title=name, xscale="log", yscale="log", xlabel="Exact gain of the chosen split")
    panels[0].set_ylabel("Score / exact gain (above 1 overstates)")
