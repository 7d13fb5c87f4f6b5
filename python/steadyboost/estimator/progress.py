"""A progress bar over the rounds of one or more fits."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import xgboost
from tqdm.auto import tqdm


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


@contextmanager
def progress_callbacks(n_fits: int, rounds: int, *, show: bool) -> Iterator[list[Progress]]:
    """Yield the callbacks that advance one bar over so many fits, or none if it is not shown."""
    if not show:
        yield []
        return
    with tqdm(total=n_fits * rounds, unit="round") as bar:
        yield [Progress(bar, rounds)]
