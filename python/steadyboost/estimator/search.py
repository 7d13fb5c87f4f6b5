"""Chooses a setting by changing one aspect of the best so far at a time."""

import math
import time
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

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


class Best(NamedTuple):
    """The best trial so far, with its predictions for the test rows of the folds compared."""

    trial: Trial
    predictions: list[Array]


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
        most = defaults.pop("n_estimators", 100)
        self.best = self._run(unset(defaults, trainer.params), most, None)

    def _rounds(self, setting: dict[str, Any], most: int | None) -> Rounds:
        if (given := self._trainer.params["n_estimators"]) is not None:
            return Rounds(given, fixed="learning_rate" not in setting)
        rate = self._trainer.native_params(self._power, setting)["learning_rate"]
        longest = min(math.ceil(_LONGEST_PATH / rate), _MOST_ROUNDS)
        return Rounds(most if most and "learning_rate" in setting else longest)

    def _run(self, setting: dict[str, Any], most: int | None, best: Best | None) -> Best:
        """Run a trial, and return the better of it and `best`."""
        trial, boosters = self._binned.run(
            setting,
            self._rounds(setting, most),
            to_beat=best.trial.deviance if best else math.inf,
            deadline=self._deadline - (self._refit_seconds(best.trial) if best else 0),
            refit_rows=self._n_rows,
        )
        self.trials.append(trial)
        self._bar.update()
        if best and not self._prefers(trial, best.trial):
            return best
        return Best(trial, self._binned.held_out(boosters, trial.rounds))

    def _refit_seconds(self, trial: Trial) -> float:
        return trial.pace * trial.rounds * self._n_rows

    def _is_late(self) -> bool:
        """Return whether one more fit would leave no time for the final one."""
        left = self._deadline - time.monotonic()
        self.out_of_time |= left < 2 * self._refit_seconds(self.best.trial)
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
        """Try other settings than the defaults."""
        current = self._try(_START) or self.best.trial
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

    def held_out(self, *, all_folds: bool) -> Iterator[tuple[Fold, Array]]:
        """Yield the best setting's predictions for folds. This ends the search."""
        trial = self.best.trial
        yield from zip(self.compared, self.best.predictions, strict=True)
        del self._binned
        for fold in self._others if all_folds else []:
            if self._is_late():
                return
            binned = BinnedFolds(self._trainer, self._power, [fold], self._bins)
            boosters = binned.run(trial.setting, Rounds(trial.rounds, fixed=True))[1]
            yield fold, binned.held_out(boosters, trial.rounds)[0]
            del binned, boosters

    def final_setting(self) -> dict[str, Any]:
        """Return the parameters for all rows: the best trial's path, in shorter steps."""
        trial, given = self.best.trial, self._trainer.params["n_estimators"]
        # More rows bear more rounds.
        growth = self._n_rows / np.mean([len(fold.train) for fold in self.compared])
        rounds = trial.rounds * min(growth, 2) ** 0.5
        if "learning_rate" not in trial.setting:
            return trial.setting | ({} if given else {"n_estimators": round(rounds)})
        path = rounds * trial.learning_rate
        affordable = (self._deadline - time.monotonic()) / (trial.pace * self._n_rows)
        count = given or round(max(rounds, min(path / _FINEST_RATE, _FINAL_ROUNDS, affordable)))
        rate = float(f"{min(path / count, trial.learning_rate):.2g}")
        return trial.setting | {"learning_rate": rate} | ({} if given else {"n_estimators": count})


def _size(trial: Trial) -> float:
    """Return a measure of the final model's steps for one prediction."""
    return float(trial.rounds * trial.learning_rate * trial.setting.get("max_depth", 1))
