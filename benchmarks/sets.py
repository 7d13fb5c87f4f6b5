"""Prediction beside stock XGBoost, with trees that split a factor on sets of its levels."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import xgboost
from xgboost.sklearn import XGBRegressor

from .builds import process

HEADER = (
    *("Levels", "Input", "Rows", "First call: stock, ms", "Ours, ms", "Speed-up"),
    *("Fastest: stock, ms", "Ours, ms", "Speed-up"),
)
_SETS = {"max_cat_to_onehot": 1, "max_cat_threshold": 1_000_000, "credibility": 0}
_INPUTS = ("pandas", "NumPy codes", "DMatrix", "XGBRegressor")
# Turns end once they have made so many calls, or have taken so long.
_MAX_CALLS, _SECONDS = 20, 1.0
_ROWS_COMPARED = 10_000


def table(levels: int, rows: int, seed: int) -> tuple[pd.DataFrame, Any]:
    """Return six numbers, factors of ten levels and of `levels`, and counts that all affect."""
    rng, effects = np.random.default_rng(seed), np.random.default_rng(0)
    numbers = rng.standard_normal((rows, 6), dtype=np.float32)
    frame, signal = pd.DataFrame(numbers).add_prefix("x"), np.tanh(numbers) @ np.full(6, 0.3)
    for name, count in (("few", 10), ("many", levels)):
        codes = rng.integers(count, size=rows)
        frame[name] = pd.Categorical.from_codes(codes, [f"level {i:06}" for i in range(count)])
        signal += effects.normal(0, 0.4, count)[codes]
    return frame, rng.poisson(np.exp(signal))


def _train(levels: int, rounds: int, path: Path) -> None:
    data = xgboost.DMatrix(*table(levels, max(20_000, 3 * levels), seed=1))
    params = {"objective": "count:poisson", "max_depth": 6, "eta": 0.1, **_SETS}
    xgboost.train(params, data, rounds).save_model(path)


def _timer(model: Any, frame: pd.DataFrame, form: str) -> Callable[[], float]:
    """Return a function that predicts once, and returns the seconds."""
    booster, data = model.get_booster(), frame
    if form == "NumPy codes":
        data = frame.assign(few=frame["few"].cat.codes, many=frame["many"].cat.codes)
        data = np.ascontiguousarray(data, np.float32)
    calls = {"DMatrix": booster.predict, "XGBRegressor": model.predict}
    predict = calls.get(form, booster.inplace_predict)

    def timed() -> float:
        # A matrix that has been predicted once would be answered from the booster's cache.
        batch = xgboost.DMatrix(data, nthread=1) if form == "DMatrix" else data
        start = time.process_time()
        predict(batch)
        return time.process_time() - start

    return timed


def _time(path: Path, levels: int, rows: int, form: str) -> tuple[float, float, Any]:
    """Return the seconds of a loaded model's first call and of its fastest, and some margins."""
    model = XGBRegressor(n_jobs=1)
    model.load_model(path)
    model.get_booster().set_param({"nthread": 1})
    frame = table(levels, rows, seed=2)[0]
    timed = _timer(model, frame, form)
    seconds = [timed()]
    while len(seconds) < _MAX_CALLS and sum(seconds) < _SECONDS:
        seconds.append(timed())
    return seconds[0], min(seconds), model.predict(frame[:_ROWS_COMPARED], output_margin=True)


def run(data: Path | None, *, quick: bool) -> Iterator[tuple[str, ...]]:
    """Yield CPU times on one thread for 100 trees of depth 6, once the margins agree."""
    with TemporaryDirectory() as folder, process("stock") as stock, process("ours") as ours:
        path = Path(folder) / "model.ubj"
        for levels in (100,) if quick else (100, 1000, 10_000, 100_000):
            _train(levels, 5 if quick else 100, path)
            for form in _INPUTS:
                for rows in (200,) if quick else (200, 10_000, 1_000_000):
                    job = (_time, path, levels, rows, form)
                    (*theirs, expected), (*own, found) = stock(*job), ours(*job)
                    np.testing.assert_array_equal(found, expected)
                    cells = [
                        cell
                        for a, b in zip(theirs, own, strict=True)
                        for cell in (f"{1000 * a:,.2f}", f"{1000 * b:,.2f}", f"{a / b:.2f}")
                    ]
                    yield f"{levels:,} levels", form, f"{rows:,}", *cells
