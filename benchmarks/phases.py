"""Each speed-up by itself: the step that it changes, before and after."""

import timeit
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
import xgboost

from .builds import measure
from .monitor import monitored

HEADER = ("Topic and step", "Rows", "Stock, ms", "Ours, ms", "Speed-up")
_ROW_STEPS = ("InitRoot", "UpdatePosition", "BuildHistogram", "LeafPartition")
_TREE_STEPS = (*_ROW_STEPS, "InitData", "EvaluateSplits")


def time_phases(rows: int, rounds: int) -> dict[str, float]:
    """Return the seconds of each step, on ten normal features."""
    rng = np.random.default_rng(0)
    x = rng.standard_normal((rows, 10), dtype=np.float32)
    label = rng.logistic(np.tanh(x).sum(axis=1)) > 0
    frame = pd.DataFrame(rng.standard_normal((100, 100)))
    train, valid = (xgboost.DMatrix(x, label, nthread=1) for _ in range(2))

    def fit(**settings: object) -> xgboost.Booster:
        params = {"eta": 0.05, "nthread": 1, "eval_metric": "rmse", **settings}
        return xgboost.train(params, train, rounds, evals=[(valid, "valid")], verbose_eval=False)

    def steps(**settings: object) -> dict[str, float]:
        return monitored(lambda: fit(**settings).num_features())

    model = fit()  # This bins the matrix too.
    squared, logistic, sampled = steps(), steps(objective="binary:logistic"), steps(subsample=0.7)
    # The root's splits count in two timers. With so few bins they take next to no time.
    coarse = steps(max_bin=2)
    outside_steps = coarse["UpdateTree"] - sum(coarse.get(s, 0) for s in _TREE_STEPS)
    calls: dict[str, Callable[[], object]] = {
        "`byte-forest`: `inplace_predict`": partial(model.inplace_predict, x),
        "`fast-binning`: `QuantileDMatrix`": partial(xgboost.QuantileDMatrix, x, nthread=1),
        "`python-overhead`: `DMatrix` of a 100 x 100 frame": partial(
            xgboost.DMatrix, frame, nthread=1
        ),
    }
    return {
        "`row-shards`: partitions and histograms": sum(squared.get(s, 0) for s in _ROW_STEPS),
        "`split-screen`: evaluating splits": squared["EvaluateSplits"],
        "`coded-evaluation`: the evaluation set": squared["EvalOneIter"],
        "`flat-loops`: squared error's gradient": squared["GetGradient"],
        "`flat-loops`: the logistic gradient": logistic["GetGradient"],
        "`flat-loops`: sampling rows": sampled["BoostNewTrees"] - sampled["UpdateTree"],
        "`round-buffers`: a round's margins, on two threads": steps(nthread=2)["PredictRaw"],
        "`inline-sums`: queueing and applying splits": outside_steps,
        **{name: min(timeit.repeat(call, number=1, repeat=3)) for name, call in calls.items()},
    }


def run(_: object, *, quick: bool) -> Iterator[tuple[str, ...]]:
    """Yield the rows of the table, each the fastest of several alternating runs."""
    for rows in (500,) if quick else (5000, 200_000):
        runs = [
            [measure(build, time_phases, rows, 3 if quick else 100) for build in ("stock", "ours")]
            for _ in range(1 if quick else 3)
        ]
        for name in runs[0][0]:
            stock, ours = 1e3 * np.min([[s[name] for s in pair] for pair in runs], axis=0)
            yield name, f"{rows:,}", f"{stock:.2f}", f"{ours:.2f}", f"{stock / ours:.1f}"
