"""The tasks and settings that training and prediction are timed on."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from steadyboost.datasets import POWERS, Task, read_folder

from .peers import Fields, Job

_SETTINGS = {"max_depth": 6, "eta": 0.05, "lambda": 1, "min_child_weight": 1, "min_split_loss": 0}
_OTHERS = {"logistic": "binary:logistic", "charbonnier": "reg:squarederror"}
#: No code was profiled or tuned on these.
KEPT_ASIDE = ("fremtpl2_sev", "ausprivauto_freq", "ausautobi_sev", "bikeshare", "carparts", "wine")

Workload = tuple[str, Callable[[], Job]]


def _job(objective: str, fields: Fields, interface: str = "DMatrix", **settings: Any) -> Job:
    """Hold out a random fifth of the rows."""
    held = np.random.default_rng(0).random(len(fields["label"])) < 0.2
    train, valid = ({k: v[rows] for k, v in fields.items()} for rows in (~held, held))
    if settings.pop("defaults", False):
        return Job({"objective": objective}, 100, train, valid, interface)
    return Job({"objective": objective, **_SETTINGS, **settings}, 200, train, valid, interface)


def _real(task: Task, *, offset: bool = False, **options: Any) -> Job:
    fields = {"data": task.features, "label": task.rate}
    if offset:
        margin = np.log(task.mean_rate * task.exposure)
        fields |= {"label": task.total, "base_margin": margin}
    elif np.ptp(task.weight) > 0:
        fields["weight"] = task.weight
    objective = task.objective if task.family in POWERS else _OTHERS[task.family]
    return _job(objective, fields, **options)


def _synthetic(
    rows: int, columns: int, kind: str = "", objective: str = "count:poisson", **options: Any
) -> Job:
    """Draw normal features, all of which matter, the later ones less."""
    rng = np.random.default_rng(0)
    x = rng.standard_normal((rows, columns), dtype=np.float32)
    if kind == "sparse":
        x *= rng.random(x.shape, dtype=np.float32) < 0.05
    signal = np.tanh(x) @ (0.5 / np.arange(1, columns + 1)) + 0.2 * x[:, 0] * (x[:, 1] > 0)
    data: Any = pd.DataFrame(x, columns=[f"x{i}" for i in range(columns)])
    if kind == "sparse":
        data = sparse.csr_matrix(x)
    elif kind == "missing":
        data = data.mask(rng.random(x.shape) < 0.1)
    elif kind == "categories":
        for i, levels in enumerate((4, 30, 200, 600)):
            codes = (levels * rng.random(rows) ** 2).astype(int)
            data[f"x{columns - 1 - i}"] = pd.Categorical(codes, range(levels))
            signal += rng.normal(0, 0.3, levels)[codes]
    draws: dict[str, Callable[[], Any]] = {
        "count:poisson": lambda: rng.poisson(np.exp(signal)),
        "reg:squarederror": lambda: rng.normal(signal),
        "binary:logistic": lambda: rng.logistic(signal) > 0,
    }
    return _job(
        objective, {"data": data, "label": draws[objective]().astype(np.float32)}, **options
    )


def workloads(data: Path | None) -> Iterator[Workload]:
    """Yield the name of each, and a function that makes its data."""
    tasks = read_folder(data) if data else {}
    for name, task in tasks.items():
        offset = name == "fremtpl2_freq"
        note = ", offset" if offset else " (kept aside)" if name in KEPT_ASIDE else ""
        yield name + note, partial(_real, task, offset=offset)

    yield "5,000 x 5, squared error", partial(_synthetic, 5000, 5, "", "reg:squarederror")
    yield "5,000 x 500", partial(_synthetic, 5000, 500)
    yield "100,000 x 30, logistic", partial(_synthetic, 100_000, 30, "", "binary:logistic")
    yield "100,000 x 30, 10% missing", partial(_synthetic, 100_000, 30, "missing")
    yield "30,000 x 500, 95% sparse", partial(_synthetic, 30_000, 500, "sparse")
    yield "100,000 x 10, up to 600 levels", partial(_synthetic, 100_000, 10, "categories")
    variants: dict[str, dict[str, Any]] = {
        "depth 3": {"max_depth": 3},
        "depth 10": {"max_depth": 10},
        "sampling 0.7": {"subsample": 0.7, "colsample_bytree": 0.7},
        "default settings": {"defaults": True},
        **{
            i: {"interface": i} for i in ("early stopping", "QuantileDMatrix", "cv", "scikit-learn")
        },
    }
    for name, options in variants.items():
        yield f"100,000 x 10, {name}", partial(_synthetic, 100_000, 10, **options)
    for rows in (700_000, 7_000_000):
        yield f"{rows:,} x 5", partial(_synthetic, rows, 5)
