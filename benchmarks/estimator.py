"""What `XGBTweedieRegressor` adds to the time of `XGBRegressor` on ready-made rates."""

import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from xgboost.sklearn import XGBRegressor

from steadyboost import XGBTweedieRegressor
from steadyboost.datasets import Task, read_folder

from .tasks import synthetic

HEADER = ("Data", "Form", "Fit, s", "Fit", 'Fit, `"auto"`', "Batch prediction", "One row")


def _to_polars(frame: Any) -> pl.DataFrame:
    """Use enumerations, the only categories of Polars that XGBoost reads."""
    levels = {
        name: frame[name].cat.categories.astype(str) for name in frame.select_dtypes("category")
    }
    text = frame.astype(dict.fromkeys(levels, str))
    return pl.from_pandas(text).cast({name: pl.Enum(list(each)) for name, each in levels.items()})


def _fastest(calls: list[Callable[[], object]], turns: int) -> Any:
    return np.min([[timeit.timeit(call, number=1) for call in calls] for _ in range(turns)], axis=0)


def _time(task: Task, convert: Callable[[Any], Any], turns: int) -> tuple[str, ...]:
    features, table = map(convert, (task.features, task.features.assign(years=task.exposure)))
    plain = XGBRegressor(objective="reg:tweedie")
    fixed, auto = (XGBTweedieRegressor(power, -1) for power in (1.5, "auto"))
    weight = task.weight if np.ptp(task.weight) else None
    fits: list[Callable[[], object]] = [
        partial(plain.fit, features, task.rate, sample_weight=weight)
    ]
    fits += [partial(model.fit, table, task.total) for model in (fixed, auto)]
    base, *ours = _fastest(fits, turns)
    ratios = [seconds / base for seconds in ours]
    for rows in (len(task.total), 1):
        calls: list[Callable[[], object]] = [partial(fixed.predict, table[:rows])]
        calls.append(partial(plain.predict, features[:rows]))
        ratios.append(np.divide(*_fastest(calls, 5 * turns)))
    return f"{base:.3f}", *(f"{ratio:.2f}" for ratio in ratios)


def run(data: Path | None, *, quick: bool) -> Iterator[tuple[str, ...]]:
    """Yield the rows of the table, as multiples of the fastest of several alternating runs."""
    tasks = [synthetic(2000)] if quick else [synthetic(5000), synthetic(40_000)]
    if data:
        tasks += read_folder(data, "autoclaim", "fremtpl2_pp").values()
    forms: dict[str, Callable[[Any], Any]] = {
        "pandas": lambda frame: frame,
        "Polars": _to_polars,
        "NumPy": lambda frame: np.ascontiguousarray(frame.select_dtypes("number"), np.float32),
    }
    for task in tasks:
        for name, convert in forms.items():
            turns = 1 if quick else 2 if len(task.total) > 100_000 else 7
            yield task.name, name, *_time(task, convert, turns)
