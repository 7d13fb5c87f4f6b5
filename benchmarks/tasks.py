"""Data for the benchmarks."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray


@dataclass(frozen=True)
class Task:
    """Totals, the exposure over which each was observed, and features."""

    features: pd.DataFrame
    target: NDArray[np.float64]
    exposure: NDArray[np.float64]


def load(folder: Path, name: str) -> Task:
    """Read a task from a folder of Parquet files, as its ``manifest.json`` describes it."""
    manifest = json.loads((folder / "manifest.json").read_text())
    (entry,) = (entry for entry in manifest if entry["name"] == name)
    frame = pd.read_parquet(folder / entry["file"])
    features = frame[entry["features"]].astype(dict.fromkeys(entry["categorical"], "category"))
    exposure = frame[entry["exposure"]] if entry["exposure"] else np.ones(len(frame))
    return Task(features, frame[entry["target"]].to_numpy(float), np.asarray(exposure, float))


def synthetic(rows: int) -> Task:
    """Draw Poisson counts that depend on three of eight features."""
    rng = np.random.default_rng(0)
    features = rng.normal(size=(rows, 8))
    exposure = rng.uniform(0.1, 1, rows)
    rate = np.exp(0.5 * features[:, 0] - 0.3 * features[:, 1] * (features[:, 2] > 0))
    return Task(pd.DataFrame(features), rng.poisson(exposure * rate).astype(float), exposure)
