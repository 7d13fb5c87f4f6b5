"""Tariffs of five pairs, beside other models that are tables or curves, and unrestricted trees.

The scores of t-boost and of the EBM are kept between runs, as in `scores`. Times never are.
"""

import json
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import joblib
import numpy as np
import pandas as pd
from scipy.stats import gmean

from steadyboost import Tariff, XGBTweedieRegressor
from steadyboost.datasets import Task, read_folder

from . import fits
from .builds import ROOT
from .fits import Array
from .scores import Model, score
from .tasks import synthetic

HEADER = (
    *("Task", "Tariff", "t-boost", "GLM", "Trees", "Tariff, first split", "EBM, first split"),
    *("Tables", "t-boost's tables", "Fit, s", "Tables, s", "t-boost, s", "A million rows, s"),
)
# The last four were kept aside at first. docs/tariffs.md says what they changed.
TASKS = (
    *("fremtpl2_freq", "fremtpl2_sev", "autoclaim", "pg15_pp"),
    *("fremtpl2_pp", "ausprivauto_freq", "ausautobi_sev", "pg15_freq"),
)
# On more rows, or more than one split, the EBM would take hours.
_MOST_ROWS, _SPLITS, _PAIRS = 100_000, 3, 5
_MEMORY = joblib.Memory(ROOT / "build" / "peer-scores", verbose=0)


class Fitted(NamedTuple):
    """A model's rates for the test rows, the number of its tables, and the time of its fit."""

    rate: Array
    tables: int = 0
    seconds: float = np.nan


def t_boost_defaults(train: Task, test: pd.DataFrame) -> Fitted:
    """Fit with nothing set but the objective, on one thread. Its tables have up to three ways."""
    import polars as pl
    from t_boost import TBoostRegressor

    text = dict.fromkeys(test.select_dtypes("category"), str)
    fit, new = (pl.from_pandas(frame.astype(text)) for frame in (train.features, test))
    model = TBoostRegressor(objective=train.family, n_jobs=1)
    with warnings.catch_warnings(action="ignore"):  # It warns that it works in single precision.
        start = time.perf_counter()
        if train.family == "poisson":
            model.fit(fit, train.total, exposure=train.exposure)
        else:
            model.fit(fit, train.rate, sample_weight=train.weight)
        seconds = time.perf_counter() - start
        bank, rate = json.loads(model.tables(fit)), np.asarray(model.predict(new))
    return Fitted(rate, len(bank["tables"]) + len(bank["factored"]), seconds)


def ebm_five_pairs(train: Task, test: pd.DataFrame) -> Fitted:
    """Fit an explainable boosting machine, with its defaults but for the number of pairs."""
    from interpret.glassbox import ExplainableBoostingRegressor

    loss = f"{train.family}_deviance" + (":variance_power=1.5" if train.power == 1.5 else "")
    model = ExplainableBoostingRegressor(objective=loss, interactions=_PAIRS, n_jobs=1)
    model.fit(train.features, train.rate / train.mean_rate, sample_weight=train.weight)
    return Fitted(train.mean_rate * model.predict(test), len(model.term_features_))


def _fit(train: Task, interactions: int | None) -> tuple[XGBTweedieRegressor, pd.DataFrame]:
    X = train.features.assign(weight=train.weight)
    model = XGBTweedieRegressor(train.power, "weight", interactions=interactions, n_jobs=1)
    return model.fit(X, train.rate * train.weight), X


def tariff_five_pairs(train: Task, test: pd.DataFrame) -> Fitted:
    """Rate from the tables of our estimator, with nothing set but the number of pairs."""
    tariff = Tariff.from_estimator(*_fit(train, _PAIRS))
    return Fitted(tariff.predict_rate(test), len(tariff.tables))


def unrestricted_trees(train: Task, test: pd.DataFrame) -> Fitted:
    """Predict by our estimator, with its defaults."""
    return Fitted(_fit(train, None)[0].predict_rate(test))


_Fit = Callable[[Task, pd.DataFrame], Fitted]


def _result(fit: _Fit, task: Task, number: int) -> tuple[float, int]:
    """Return the held-out deviance over that of a constant, and the number of tables."""
    train, test = task.split(number)
    fitted = fit(train, test.features)
    return test.deviance(fitted.rate) / test.deviance(train.mean_rate), fitted.tables


@_MEMORY.cache(ignore=["task"])  # type: ignore[untyped-decorator]
def _kept_result(fit: _Fit, task: Task, number: int, name: str, rows: int) -> tuple[float, int]:
    return _result(fit, task, number)


def accuracy(task: Task, splits: int, *, with_peers: bool) -> list[float]:
    """Return the columns of deviances and of tables. A peer that is not run has NaN."""

    def of_peer(fit: _Fit, count: int) -> Any:
        key = task.name, len(task.total)
        results = [_kept_result(fit, task, number, *key) for number in range(count * with_peers)]
        return np.array(results or [(np.nan, np.nan)])

    ours, trees = (
        np.array([_result(fit, task, number) for number in range(splits)])
        for fit in (tariff_five_pairs, unrestricted_trees)
    )
    t_boost, ebm = of_peer(t_boost_defaults, splits), of_peer(ebm_five_pairs, 1)
    glm = score(Model(fits.glum_splines, "other", True), task, splits) if with_peers else np.nan
    deviances = gmean(ours[:, 0]), gmean(t_boost[:, 0]), glm, gmean(trees[:, 0])
    return [*deviances, ours[0, 0], ebm[0, 0], ours[:, 1].mean(), t_boost[:, 1].mean()]


def timings(task: Task, n_rated: int) -> list[float]:
    """Return the seconds of our fit, of making its tables, of t-boost's fit, and of rating."""

    def timed(call: Callable[[], Any]) -> tuple[Any, float]:
        start = time.perf_counter()
        return call(), time.perf_counter() - start

    train, test = task.split(0)
    fitted, fit_seconds = timed(lambda: _fit(train, _PAIRS))
    tariff, table_seconds = timed(lambda: Tariff.from_estimator(*fitted))
    rows = test.features.sample(n_rated, replace=True, random_state=0)
    theirs = t_boost_defaults(train, test.features).seconds
    return [fit_seconds, table_seconds, theirs, timed(lambda: tariff.predict_rate(rows))[1]]


def _cells(figures: Any) -> tuple[str, ...]:
    digits = [4] * 6 + [1] * 2 + [2] * 4
    return tuple("" if np.isnan(x) else f"{x:.{d}f}" for x, d in zip(figures, digits, strict=True))


def run(data: Path | None, *, quick: bool) -> Iterator[tuple[str, ...]]:
    """Yield a row for each task, and last the geometric means. A quick run has no slow peers."""
    tasks = [synthetic(600 if quick else 20_000)]
    if data and not quick:
        tasks = [task.sample(_MOST_ROWS) for task in read_folder(data, *TASKS).values()]
    rows = []
    for task in tasks:
        scores = accuracy(task, 1 if quick else _SPLITS, with_peers=not quick)
        rows.append([*scores, *timings(task, 1000 if quick else 1_000_000)])
        yield task.name, *_cells(rows[-1])
    yield "Geometric mean", *_cells(gmean(rows))
