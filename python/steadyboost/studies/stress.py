"""Full, unregularised steps under each curvature, on data that is hard for Newton's."""

from itertools import product

import numpy as np
import xgboost
from matplotlib.figure import Figure

from ..checks.reference import CURVATURES, Array, deviance
from .boosting import margins_by_round, rising_rounds
from .study import Claim, Context, Results, Section

# The median of final over initial deviance for each curvature, then Newton's rising rounds.
_PUBLISHED = {
    1.0: (0.238, 8.69e24, 0.236, 729),
    1.1: (0.244, 0.280, 0.241, 461),
    1.5: (0.313, 0.313, 0.313, 0),
    1.9: (0.454, 0.540, 0.457, 1891),
    2.0: (0.430, 1.41e19, 0.430, 128),
}
_METHOD = """Each data set has 1,000 rows and five normal features. The log mean is
`s * (x1 + x2 * x3) / sqrt(2)`, with `s` = 0.5 or 1.5, and the labels are Tweedie with dispersion
1. Training starts at the mean label, or a factor of e^3 away: above for half of the data sets and
below for the rest. It grows {rounds} trees of depth 3 at `eta=1`, with no regularisation and no
step control. There are {runs} data sets for each power. A round whose deviance has overflowed
counts as rising. The source did not publish its generator, so only the claims can be compared.
Published figures are in parentheses."""


def _draw(power: float, signal: float, distance: float, seed: int) -> tuple[xgboost.DMatrix, Array]:
    rng = np.random.default_rng([seed, int(10 * power), int(10 * signal), int(distance)])
    x = rng.normal(size=(1000, 5))
    mean = np.exp(signal * (x[:, 0] + x[:, 1] * x[:, 2]) / np.sqrt(2))
    if power == 1:
        label = rng.poisson(mean).astype(float)
    elif power == 2:
        label = rng.gamma(1, mean)
    else:
        events = rng.poisson(mean ** (2 - power) / (2 - power))
        label = rng.gamma(events * (2 - power) / (power - 1), (power - 1) * mean ** (power - 1))
    start = np.log(label.mean()) + distance * (-1) ** seed
    data = xgboost.DMatrix(x, label, base_margin=np.full(len(x), start), nthread=1)
    return data, data.get_label().astype(float)


def compute(context: Context) -> Results:
    """Train each curvature on each data set."""
    rounds = context.size(50, 20)
    runs: Results = {
        str(p): {c: {"ratio": [], "rising": []} for c in CURVATURES} for p in _PUBLISHED
    }
    settings = product(_PUBLISHED, (0.5, 1.5), (0, 3), range(context.size(30, 2)))
    for power, signal, distance, seed in context.progress(settings):
        data, label = _draw(power, signal, distance, seed)
        for curvature in CURVATURES:
            params = {"objective": "reg:tweedie", "tweedie_variance_power": power}
            params |= {"curvature": curvature, "eta": 1, "max_depth": 3}
            with np.errstate(all="ignore"):
                path = deviance(power, margins_by_round(params, data, rounds), label).mean(axis=1)
            run = runs[str(power)][curvature]
            run["ratio"].append(path[-1] / path[0] if np.isfinite(path[-1]) else np.inf)
            run["rising"].append(rising_rounds(path))
    return {"rounds": rounds, "runs": runs}


def describe(results: Results) -> Section:
    """Tabulate the medians and the rising rounds."""
    runs = results["runs"]

    def field(name: str, curvature: str, *powers: float) -> Array:
        return np.concatenate([runs[str(power)][curvature][name] for power in powers])

    rows = [
        (
            str(p),
            *(
                f"{np.median(field('ratio', curvature, p)):.3g} ({median:.3g})"
                for curvature, median in zip(CURVATURES, published, strict=True)
            ),
            f"{field('rising', 'bounded', p).sum():,} (0)",
            f"{field('rising', 'newton', p).sum():,} ({rising:,})",
        )
        for p, (*published, rising) in _PUBLISHED.items()
    ]
    rises = field("rising", "bounded", *_PUBLISHED).sum()
    middle = np.array([field("ratio", curvature, 1.5) for curvature in CURVATURES])
    same = (middle == middle[0]).all(axis=0)
    blown = [np.mean(field("ratio", "newton", p) > 1) for p in (1.0, 2.0)]
    bounded, newton, halley = (field("ratio", c, 1.0, 1.1, 1.9, 2.0) for c in CURVATURES)
    claims = [
        Claim("No round rises under bounded curvature", f"{rises} rose", rises == 0),
        Claim("The three are identical at p = 1.5", f"In {same.sum()} of {same.size}", same.all()),
        Claim(
            "Newton blows up at p = 1 and at p = 2",
            f"It ends above its start in {blown[0]:.0%} and {blown[1]:.0%} of the runs",
            min(blown) > 0,
        ),
        Claim(
            "Bounded ends below Newton in all 480 other pairs",
            f"In {np.sum(bounded < newton)} of {bounded.size}",
            (bounded < newton).all(),
        ),
    ]
    return Section(
        "Final over initial training deviance, with full steps",
        _METHOD.format(rounds=results["rounds"], runs=same.size),
        ("p", *CURVATURES, "Rising rounds, bounded", "Rising rounds, newton"),
        rows,
        claims,
        f"Bounded ended below Halley in {np.sum(bounded < halley)} of those pairs (291 of 480).",
    )


def plot(results: Results, figure: Figure) -> None:
    """Draw every run, with those that blew up along the top."""
    axes = figure.add_subplot(xlabel="Variance power p", ylabel="Final / initial deviance")
    rng = np.random.default_rng(0)
    for i, curvature in enumerate(CURVATURES):
        ratios = np.array([run[curvature]["ratio"] for run in results["runs"].values()])
        places = (
            np.arange(len(ratios))[:, None] + (i - 1) / 4 + rng.uniform(-0.08, 0.08, ratios.shape)
        )
        axes.scatter(places, np.minimum(ratios, 100), s=9, alpha=0.5, linewidths=0, label=curvature)
    axes.axhline(1, color="0.3", linewidth=1)
    axes.set_yscale("log")
    axes.set_yticks(
        [1e-3, 0.01, 0.1, 1, 10, 100], ["0.001", "0.01", "0.1", "1", "10", "100 or more"]
    )
    axes.set_xticks(range(len(results["runs"])), list(results["runs"]))
    figure.legend(loc="outside right center", markerscale=2.5, title="curvature")
