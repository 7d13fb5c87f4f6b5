"""Cross-validates one setting at a time, on folds that are binned only once."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import xgboost
from sklearn.metrics import mean_tweedie_deviance

from ..columns import Array
from .folds import Fold
from .predictor import positive
from .training import Trainer, imbalance

# The folds are scored after every so many rounds.
_STRIDE = 5
# A trial stops once it has not gained for so much of the sum of its learning rates.
_PATIENCE = 3.0
# Two deviances are about equal if they differ by less than this share of what is explained, or of
# what is left, whichever is less.
_TOLERANCE = 0.002


@dataclass(frozen=True, eq=False)
class Trial:
    """What cross-validation found for a setting."""

    #: The parameters that the search chose.
    setting: dict[str, Any]
    learning_rate: float
    #: The best number of rounds.
    rounds: int
    #: The mean deviance of the held-out rows after `rounds`.
    deviance: float
    #: Whether it was given up while it still improved.
    dropped: bool
    #: What one round takes for each training row.
    pace: float
    #: For the test rows of each fold.
    predictions: list[Array]


@dataclass(frozen=True)
class Rounds:
    """The rounds that a trial may run. If they are `fixed`, it runs them all."""

    most: int
    fixed: bool = False


class BinnedFolds:
    """Folds that are trained in step, so that they stop after the same round."""

    def __init__(
        self, trainer: Trainer, power: float, folds: Sequence[Fold], bins: xgboost.DMatrix
    ) -> None:
        self._trainer, self._power, self._folds = trainer, power, folds
        sample = trainer.boosted.relative(power)
        self._matrices = []
        for fold in folds:
            train = trainer.matrix(sample.take(fold.train), bins)
            self._matrices.append((train, trainer.matrix(sample.take(fold.test), train)))
        self._tests = [(sample.rate[test], sample.weight[test]) for _, test in folds]
        self._weights = [weight.sum() for _, weight in self._tests]
        self._n_rows = sum(len(fold.train) for fold in folds)
        constants = [
            np.full(len(test), np.average(sample.rate[train], weights=sample.weight[train]))
            for train, test in folds
        ]
        #: The held-out deviance of a model that has no trees.
        self.null_deviance = self.deviance(constants)

    def deviance(self, predictions: Sequence[Array]) -> float:
        """Return the mean deviance of predictions for each fold's test rows."""
        rate, weight = map(np.concatenate, zip(*self._tests, strict=True))
        mean = np.concatenate(predictions)
        return float(mean_tweedie_deviance(rate, mean, sample_weight=weight, power=self._power))

    def tolerance(self, deviance: float) -> float:
        """Return the least change from this deviance that matters."""
        return _TOLERANCE * min(deviance, abs(self.null_deviance - deviance))

    def run(
        self,
        setting: dict[str, Any],
        rounds: Rounds,
        *,
        to_beat: float = math.inf,
        deadline: float = math.inf,
        refit_rows: int = 0,
    ) -> Trial:
        """Boost until the held-out deviance stops falling, or is unlikely to reach `to_beat`.

        It also stops in time to repeat its best rounds on `refit_rows` before the deadline.
        """
        started = time.perf_counter()
        params = self._trainer.native_params(self._power, setting)
        params["eval_metric"] = f"tweedie-deviance@{self._power}"
        rate = params["learning_rate"]
        boosters = [xgboost.Booster(params, pair) for pair in self._matrices]
        done, best, least, curve = 0, 0, math.inf, list[float]()
        while True:
            end = min(done + _STRIDE, rounds.most)
            curve.append(deviance := self._advance(boosters, range(done, end)))
            done, now = end, time.perf_counter()
            pace = (now - started) / (done * self._n_rows)
            if not best or rounds.fixed or deviance < least - self.tolerance(least) / 10:
                best, least = done, deviance
            # The gain from the second half of the rounds so far bounds what is likely to come.
            hopeless = len(curve) > 3 and least - (curve[len(curve) // 2 - 1] - least) > to_beat
            dropped = hopeless or now + pace * best * refit_rows > deadline
            settled = (done - best) * rate >= _PATIENCE or done == rounds.most
            if settled or dropped:
                predictions = self._held_out(boosters, best)
                return Trial(setting, rate, best, least, not settled, pace, predictions)

    def _advance(self, boosters: list[xgboost.Booster], rounds: range) -> float:
        scores = []
        for booster, (train, test) in zip(boosters, self._matrices, strict=True):
            for number in rounds:
                booster.update(train, number)
            scores.append(float(booster.eval(test).rpartition(":")[2]))
        return float(np.average(scores, weights=self._weights))

    def _held_out(self, boosters: list[xgboost.Booster], rounds: int) -> list[Array]:
        """Return each fold's predictions for its test rows, balanced on its training rows."""
        totals, predictions = self._trainer.boosted.without_features().relative(1), []
        for booster, pair, fold in zip(boosters, self._matrices, self._folds, strict=True):
            train, test = (booster.predict(each, iteration_range=(0, rounds)) for each in pair)
            factor = imbalance(totals.take(fold.train), positive(train))
            predictions.append(factor * positive(test))
        return predictions
