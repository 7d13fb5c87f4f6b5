"""A progress bar over the rounds of one or more fits."""

from typing import Any

import xgboost


class Progress(xgboost.callback.TrainingCallback):
    """Advances a tqdm bar by a round at a time, and past the rounds that early stopping spares."""

    def __init__(self, bar: Any, rounds: int) -> None:
        super().__init__()
        self._bar, self._rounds, self._end = bar, rounds, 0

    def before_training(self, model: Any) -> Any:
        """Note where this fit will end."""
        self._end += self._rounds
        return model

    def after_iteration(self, model: Any, epoch: int, evals_log: Any) -> bool:
        """Count the round."""
        self._bar.update()
        return False

    def after_training(self, model: Any) -> Any:
        """Go to the end of this fit."""
        self._bar.update(self._end - self._bar.n)
        return model
