"""Chooses a setting by changing one aspect of the best so far at a time."""

import math
import time
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..columns import Array
from .folds import Fold
from .parameters import unset
from .training import Trainer
from .trials import BinnedFolds, Rounds, Trial

# Settings are compared on the last folds that hold out this many rows between them. Those folds
# are in memory together, so there is also a limit on their training rows.
_ROWS_TO_COMPARE, _ROWS_IN_MEMORY = 50_000, 1_000_000
# A trial's learning rates add up to at most this, in at most so many rounds.
_LONGEST_PATH, _MOST_ROUNDS = 120, 5000
# The final model takes shorter steps than the trials: down to this rate, up to so many rounds.
_FINEST_RATE, _FINAL_ROUNDS = 0.04, 400
# A second setting doubles the model, so it has to gain this many times the least that matters.
_PARTNER_COST = 2
_DEFAULTS = {"learning_rate": 0.3, "max_depth": 6}

# After the defaults, the search starts from here. Early stopping takes over from the threshold.
_START = {"learning_rate": 0.2, "max_depth": 6, "credibility": 0.1, "gamma": 0}
_START |= {"subsample": 0.7, "colsample_bynode": 0.6}
# Stock's splits of a factor do not shrink its levels, which suits panels with little noise.
_STOCK_SPLITS = [[{"max_cat_to_onehot": 4}]]
# Each aspect has some directions. The search follows one while it gains, and else tries the next.
# None unsets a parameter, so that it is estimated.
_ASPECTS: list[list[list[dict[str, Any]]]] = [
    [[{"max_depth": 4}, {"max_depth": 2}], [{"max_depth": 9}]],
    [[{"subsample": 1.0, "colsample_bynode": 1.0}]],
    [[{"credibility": 1.0}, {"gamma": None}]],
    [[{"min_child_weight": 0}]],
]
#: The most settings that a search tries.
MOST_TRIALS = 3 + sum(len(steps) for aspect in _ASPECTS for steps in aspect)


def _n_compared(folds: Sequence[Fold]) -> int:
    train, test = (np.cumsum([len(fold[i]) for fold in folds[::-1]]) for i in (0, 1))
    enough = min(test.searchsorted(_ROWS_TO_COMPARE) + 1, train.searchsorted(_ROWS_IN_MEMORY))
    return int(np.clip(enough, 1, len(folds)))


class Search:
    """A search at one power, which ends in time to refit before a deadline.

    Attributes
    ----------
    trials : list of Trial
        All that were run, in order. The first has the estimator's defaults.
    best : Trial
        The best of them.
    compared : list of Fold
        The folds on which they were run.
    out_of_time : bool
        Whether the deadline has cut the search short.
    """

    def __init__(
        self, trainer: Trainer, power: float, folds: list[Fold], deadline: float, bar: Any
    ) -> None:
        self._trainer, self._power, self._deadline, self._bar = trainer, power, deadline, bar
        first = len(folds) - _n_compared(folds)
        self._others, self.compared = folds[:first], folds[first:]
        self._bins = trainer.matrix(trainer.boosted.relative(power), None)
        self._binned = BinnedFolds(trainer, power, self.compared, self._bins)
        self.null_deviance = self._binned.null_deviance
        self._n_rows = len(trainer.sample.rate)
        self.trials: list[Trial] = []
        self.out_of_time = False
        defaults = _DEFAULTS | trainer.defaults
        most = int(defaults.pop("n_estimators", 100))
        self.best = self._run(unset(defaults, trainer.params), most, None)
        self._partners: list[Trial] = []

    def _rounds(self, setting: dict[str, Any], most: int | None) -> Rounds:
        if (given := self._trainer.params["n_estimators"]) is not None:
            return Rounds(given, fixed="learning_rate" not in setting)
        rate = self._trainer.native_params(self._power, setting)["learning_rate"]
        longest = min(math.ceil(_LONGEST_PATH / rate), _MOST_ROUNDS)
        return Rounds(most if most and "learning_rate" in setting else longest)

    def _run(self, setting: dict[str, Any], most: int | None, best: Trial | None) -> Trial:
        """Run a trial, and return the better of it and `best`."""
        trial = self._binned.run(
            setting,
            self._rounds(setting, most),
            to_beat=best.deviance if best else math.inf,
            deadline=self._deadline - (self._refit_seconds(best) if best else 0),
            refit_rows=self._n_rows,
        )
        self.trials.append(trial)
        self._bar.update()
        return best if best and not self._prefers(trial, best) else trial

    def _refit_seconds(self, *trials: Trial) -> float:
        return sum(trial.pace * trial.rounds for trial in trials) * self._n_rows

    def _is_late(self) -> bool:
        """Return whether one more fit would leave no time for the final one."""
        left = self._deadline - time.perf_counter()
        self.out_of_time |= left < 2 * self._refit_seconds(self.best, *self._partners)
        return self.out_of_time

    def _prefers(self, trial: Trial, other: Trial) -> bool:
        """Prefer the lower deviance, or among about equal ones, the model that is smaller."""
        if trial.dropped and self._rounds(trial.setting, None).fixed:
            return False
        least = min(each.deviance for each in self.trials)
        if max(trial.deviance, other.deviance) > least + self._binned.tolerance(least):
            return trial.deviance < other.deviance
        return _size(trial) < _size(other)

    def _try(self, setting: dict[str, Any]) -> Trial | None:
        """Run a setting, unless it has been run or there is no time left."""
        setting = unset({k: v for k, v in setting.items() if v is not None}, self._trainer.params)
        if any(setting == each.setting for each in self.trials) or self._is_late():
            return None
        self.best = self._run(setting, None, self.best)
        return self.trials[-1]

    def explore(self) -> None:
        """Try other settings than the defaults, and choose one or two."""
        current = self._try(_START) or self.best
        many = any(len(factor.labels) > 4 for factor in self._trainer.columns.factors.values())
        for aspect in [_STOCK_SPLITS] * many + _ASPECTS:
            before = current
            for steps in aspect:
                for step in steps:
                    trial = self._try(current.setting | step)
                    if trial is None or not self._prefers(trial, current):
                        break
                    current = trial
                if current is not before:
                    break
        self._find_partner()

    def _find_partner(self) -> None:
        """Average the best trial with the one that helps it most, if that is worth its trees."""
        if self._trainer.params["n_estimators"] is not None or self._is_late():
            return
        folds = self._binned
        deviances = [folds.deviance(_average([self.best, other])) for other in self.trials]
        alone = deviances[self.trials.index(self.best)]
        partner = self.trials[int(np.argmin(deviances))]
        affordable = time.perf_counter() + self._refit_seconds(self.best, partner) < self._deadline
        if affordable and alone - min(deviances) > _PARTNER_COST * folds.tolerance(alone):
            self._partners = [partner]

    def held_out(self, *, all_folds: bool) -> Iterator[tuple[Fold, Array]]:
        """Yield the chosen settings' predictions for folds. This ends the search."""
        chosen = [self.best, *self._partners]
        yield from zip(self.compared, _average(chosen), strict=True)
        del self._binned
        for fold in self._others if all_folds else []:
            if self._is_late():
                return
            yield fold, self._predict(fold, chosen)

    def _predict(self, fold: Fold, trials: list[Trial]) -> Array:
        binned = BinnedFolds(self._trainer, self._power, [fold], self._bins)
        return _average([binned.run(t.setting, Rounds(t.rounds, fixed=True)) for t in trials])[0]

    def final_settings(self) -> list[dict[str, Any]]:
        """Return the parameters of each fit on all rows."""
        chosen = [self.best, *self._partners]
        spare = (self._deadline - time.perf_counter()) / self._refit_seconds(*chosen)
        return [self._final(trial, most_rounds=spare * trial.rounds) for trial in chosen]

    def _final(self, trial: Trial, most_rounds: float) -> dict[str, Any]:
        """Follow a trial's path in shorter steps, and a little further for the added rows."""
        given = self._trainer.params["n_estimators"]
        growth = self._n_rows / np.mean([len(fold.train) for fold in self.compared])
        rounds = trial.rounds * math.sqrt(min(growth, 2))
        if "learning_rate" not in trial.setting:
            return trial.setting | ({} if given else {"n_estimators": round(rounds)})
        path = rounds * trial.learning_rate
        count = given or round(max(rounds, min(path / _FINEST_RATE, _FINAL_ROUNDS, most_rounds)))
        rate = float(f"{min(path / count, trial.learning_rate):.2g}")
        return trial.setting | {"learning_rate": rate} | ({} if given else {"n_estimators": count})


def _average(trials: Sequence[Trial]) -> list[Array]:
    """Return the geometric mean of the trials' predictions for each fold."""
    folds = zip(*(trial.predictions for trial in trials), strict=True)
    return [np.exp(np.log(predictions).mean(axis=0)) for predictions in folds]


def _size(trial: Trial) -> float:
    """Return a measure of the final model's steps for one prediction."""
    return float(trial.rounds * trial.learning_rate * trial.setting.get("max_depth", 1))
