"""Default training on a GPU beside stock's, and an offset beside weights."""

from collections.abc import Iterator

import numpy as np

from steadyboost.checks import require_cuda

from .builds import process
from .fits import time_training
from .offset import forms
from .tasks import synthetic

HEADER = ("Rows", "Stock, s", "Defaults / stock", "Full trees / stock", "Offset / weights")
# The estimate makes trees smaller, which hides its cost. This one only takes `lambda` to 0.
_FULL_TREES = {"credibility": 1e-30, "min_split_loss": 0, "min_child_weight": 1}


def run(_: object, *, quick: bool) -> Iterator[tuple[str, ...]]:
    """Yield the fastest of five alternating fits. A quick run uses the CPU instead."""
    if not quick:
        require_cuda()
    params: dict[str, object] = {"objective": "count:poisson", "device": "cpu" if quick else "cuda"}
    with process("stock") as stock, process("ours") as ours:
        for rows in (3000,) if quick else (100_000, 1_000_000, 10_000_000):
            task = synthetic(rows)
            weights, offset = forms(task, task.mean_rate)
            fits = [(stock, params, weights), (ours, params, weights)]
            fits += [(ours, params | _FULL_TREES, weights), (ours, params, offset)]
            turns = [
                [call(time_training, settings, 100, data, None) for call, settings, data in fits]
                for _ in range(1 if quick else 5)
            ]
            base, default, same, with_offset = np.min(turns, axis=0)
            ratios = default / base, same / base, with_offset / default
            yield f"{rows:,}", f"{base:.3f}", *(f"{ratio:.2f}" for ratio in ratios)
