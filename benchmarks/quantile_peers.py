"""The peers' held-out predictions of distributions, kept in `build/peer-scores`."""

from typing import Any

import joblib
import numpy as np

from steadyboost.datasets import Task

from . import quantile_fits
from .builds import ROOT, measure

_MEMORY = joblib.Memory(ROOT / "build" / "peer-scores", verbose=0)


def _part(task: Task) -> quantile_fits.Part:
    exposure = {"exposure_": task.exposure} if np.ptp(task.exposure) else {}
    return task.features.assign(**exposure), task.total


@_MEMORY.cache(ignore=["train", "test"])  # type: ignore[untyped-decorator]
def _kept(peer: str, train: Task, test: Task, name: str, rows: int) -> Any:
    # The test rows of a split have the lowest random numbers, so validation has to draw others.
    parts = [_part(part) for part in train.split(0 if train.time is not None else 100)]
    if peer == "hessboost":
        return measure(peer, quantile_fits.hessboost_log_masses, *parts, _part(test))
    if peer == "XGBoost":
        return measure("stock", quantile_fits.xgboost_quantiles, *parts, _part(test)[0])
    return quantile_fits.lightgbm_quantiles(parts[0], parts[1], _part(test)[0])


def predictions_of(peer: str, train: Task, test: Task) -> Any:
    """Return the quantiles of "LightGBM" or "XGBoost", or the log masses of "hessboost"."""
    return _kept(peer, train, test, train.name, len(train.total))
