"""The collective calls that a round makes, under each setting."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from . import cluster
from .tasks import synthetic

HEADER = ("Setting", "Histogram calls", "Histogram kB", "Other calls", "Other bytes")
_SMALLEST_HISTOGRAM = 16_000
_SETTINGS: dict[str, dict[str, Any]] = {
    "As stock": {"step_control": "none", "credibility": 0},
    "Defaults": {},
    "`subsample=0.8`": {"subsample": 0.8},
    "`aicn`": {"step_control": "aicn"},
    "`ada_aicn`": {"step_control": "ada_aicn"},
    "`ada_aicn` by leaf": {"step_control": "ada_aicn", "step_scope": "leaf"},
    "Shortened rounds (`newton`, `eta=5`)": {"curvature": "newton", "eta": 5},
}


def run(_: object, *, quick: bool) -> Iterator[tuple[str, ...]]:
    """Yield the mean over the rounds after the first, on two workers."""
    task, rounds = (synthetic(2000), 1) if quick else (synthetic(100_000), 20)
    fields = {
        "data": task.features.to_numpy(),
        "label": task.total,
        "base_margin": np.log(task.exposure),
    }
    with cluster.start(2) as client:
        data = cluster.matrix(client, [{k: v[i::2] for k, v in fields.items()} for i in range(2)])

        def totals(params: dict[str, Any], rounds: int) -> Any:
            # With no threshold on gains, every tree reaches the full depth.
            params = {"objective": "count:poisson", "min_split_loss": 0, **params}
            with cluster.collective_calls(client) as calls:
                cluster.train(client, params, data, rounds)
            sizes = np.array([size for _, size in calls[0]])
            large, small = sizes[sizes >= _SMALLEST_HISTOGRAM], sizes[sizes < _SMALLEST_HISTOGRAM]
            return np.array([len(large), large.sum() / 1000, len(small), small.sum()])

        for name, params in _SETTINGS.items():
            means = (totals(params, 1 + rounds) - totals(params, 1)) / rounds
            yield (
                name,
                *(f"{mean:,.{digits}f}" for mean, digits in zip(means, (1, 0, 1, 0), strict=True)),
            )
