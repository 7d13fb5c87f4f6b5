"""Tunes a model by cross-validation, and refits it on all rows."""

import math
from typing import Any, NamedTuple

import numpy as np
import xgboost
from numpy.typing import NDArray
from scipy.stats import rankdata
from tqdm.auto import tqdm

from ..columns import Array
from .folds import Fold
from .likelihood import Likelihood
from .search import MOST_TRIALS, Search
from .training import TRIAL_POWER, Trainer, balanced_likelihood, likeliest_power


class OutOfFold(NamedTuple):
    """The rows of a sample that were held out, and what was predicted for them."""

    rows: NDArray[np.intp]
    #: If several folds held a row out, this is the geometric mean of their predictions.
    rate: Array
    #: The last of those folds.
    fold: NDArray[np.intp]


class Tuned(NamedTuple):
    """A finished booster, and what its search found."""

    booster: xgboost.Booster
    power: float
    dispersion: float
    out_of_fold: OutOfFold
    #: Plain JSON, for the saved state.
    record: dict[str, Any]


def _out_of_fold(trainer: Trainer, search: Search, *, all_folds: bool) -> OutOfFold:
    n_rows = len(trainer.sample.rate)
    logs, counts, numbers = np.zeros(n_rows), np.zeros(n_rows), np.zeros(n_rows, np.intp)
    for number, (fold, predicted) in enumerate(search.held_out(all_folds=all_folds)):
        logs[fold.test] += np.log(predicted)
        counts[fold.test] += 1
        numbers[fold.test] = number
    rows = np.flatnonzero(counts)
    rates = trainer.sample.means(np.exp(logs / np.maximum(counts, 1)))
    return OutOfFold(rows, rates[rows], numbers[rows])


def _likelihood(trainer: Trainer, held_out: OutOfFold, fitted: Array | None) -> Likelihood | None:
    """Return that of the held-out rows. If they have no positive total, use the `fitted` rates."""
    sample = trainer.sample.without_features()
    rows = sample.take(held_out.rows)
    if not rows.rate.any():
        return None if fitted is None else Likelihood(sample.rate, fitted, sample.weight)
    return balanced_likelihood(rows, held_out.rate)


def _find_power(trainer: Trainer, search: Search, *, whole_totals: bool) -> float:
    likelihood = _likelihood(trainer, _out_of_fold(trainer, search, all_folds=False), None)
    if likelihood is None:
        raise ValueError("power='auto' needs a positive total among the rows that cv holds out.")
    return likeliest_power(likelihood, [trainer.sample], whole_totals=whole_totals)


def _record(search: Search, chosen: list[dict[str, Any]], n_folds: int) -> dict[str, Any]:
    trials = search.trials
    deviances = np.array([trial.deviance for trial in trials])
    scores = 1 - deviances / (search.null_deviance or math.nan)
    results = {
        "params": [trial.setting for trial in trials],
        "rounds": [trial.rounds for trial in trials],
        "dropped": [trial.dropped for trial in trials],
        "mean_test_deviance": deviances.tolist(),
        "mean_test_score": scores.tolist(),
        "rank_test_score": rankdata(deviances, "min").astype(int).tolist(),
    }
    return {
        "settings": chosen,
        "best_index": trials.index(search.best),
        "results": results,
        "n_folds": n_folds,
        "n_compared": len(search.compared),
        "out_of_time": search.out_of_time,
    }


def tune(
    trainer: Trainer,
    power: float | None,
    folds: list[Fold],
    *,
    whole_totals: bool,
    deadline: float,
    progress: bool,
) -> Tuned:
    """Find the power if it is None, then the best setting, and fit that on all rows."""
    with tqdm(total=MOST_TRIALS + 1 + (power is None), unit="step", disable=not progress) as bar:
        if power is None:
            pilot = Search(trainer, TRIAL_POWER, folds, deadline, bar)
            power = _find_power(trainer, pilot, whole_totals=whole_totals)
            del pilot  # Its folds would double the memory.
        search = Search(trainer, power, folds, deadline, bar)
        search.explore()
        held_out = _out_of_fold(trainer, search, all_folds=True)
        chosen = search.final_settings()
        bar.update(bar.total - 1 - bar.n)
        booster, fitted = trainer.refit(power, chosen)
        bar.update()
    likelihood = _likelihood(trainer, held_out, fitted)
    assert likelihood is not None
    record = _record(search, chosen, len(folds))
    return Tuned(booster, power, likelihood.dispersion(power), held_out, record)
