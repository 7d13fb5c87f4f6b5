"""The squared cosine of random directions, beside that of greedy trees."""

import numpy as np
import xgboost
from matplotlib.figure import Figure

from .boosting import cosines
from .study import Claim, Context, Results, Section

_ROWS, _FEATURES, _DEPTH = 64, 16, 4
_PUBLISHED = {
    "Random directions": "0.25",
    "Greedy tree, white noise": "0.25 for a proxy",
    "Greedy tree, smooth signal": "0.42 for a proxy",
}
_METHOD = """Each of {draws:,} draws has 64 rows and 16 uniform features. The gradient is white
noise, or the smooth signal `sin(2 pi x1) + cos(2 pi x2) * x3`, and the curvature is 1. It is
projected on 16 random directions, or fitted by one unregularised tree of depth 4. The source's
proxy for trees is not defined in the summary that we have, so only the first row can be checked:
within three standard errors."""


def compute(context: Context) -> Results:
    """Draw the three squared cosines many times."""
    draws = []
    for seed in context.progress(range(context.size(2000, 100))):
        rng = np.random.default_rng(seed)
        x, noise = rng.random((_ROWS, _FEATURES)), rng.normal(size=_ROWS)
        signal = np.sin(2 * np.pi * x[:, 0]) + np.cos(2 * np.pi * x[:, 1]) * x[:, 2]
        basis = np.linalg.qr(rng.normal(size=(_ROWS, 2**_DEPTH)))[0]
        params = {"max_depth": _DEPTH, "base_score": 0}
        trees = [cosines(params, xgboost.DMatrix(x, y, nthread=1), 1)[0] for y in (noise, signal)]
        draws.append([np.sum((noise @ basis) ** 2) / (noise @ noise), *np.square(trees)])
    return {"draws": len(draws), "squared": dict(zip(_PUBLISHED, np.transpose(draws), strict=True))}


def describe(results: Results) -> Section:
    """Tabulate the means."""
    squared = results["squared"]
    rows = [(name, f"{squared[name].mean():.3f}", text) for name, text in _PUBLISHED.items()]
    random = squared["Random directions"]
    error = random.std() / np.sqrt(len(random))
    claim = Claim(
        "Random directions have a mean Θ² of 16 / 64",
        f"{random.mean():.3f} ± {error:.3f}",
        abs(random.mean() - 2**_DEPTH / _ROWS) <= 3 * error,
    )
    header = "Weak learner", "Mean Θ²", "Published"
    return Section(
        "Random and greedy weak learners", _METHOD.format(**results), header, rows, [claim]
    )


def plot(results: Results, figure: Figure) -> None:
    """Draw the three distributions."""
    axes = figure.add_subplot(xlabel="Squared cosine Θ²", ylabel="Draws")
    for name, values in results["squared"].items():
        axes.hist(values, bins=80, range=(0, 1), alpha=0.7, label=name)
    axes.axvline(2**_DEPTH / _ROWS, color="0.2", linestyle=":", label="16 / 64")
    figure.legend(loc="outside right center")
