"""Trains with the library, for studies that follow the margins from round to round."""

from collections.abc import Callable
from typing import Any

import numpy as np
import xgboost

from ..checks.reference import Array
from ..steps import StepLog

#: Plain Newton boosting, as both sources have it. One thread, since the data is small.
PLAIN = {"lambda": 0, "min_child_weight": 0, "credibility": 0, "step_control": "none", "nthread": 1}

#: Maps margins to the gradient and curvature of each row.
Pairs = Callable[[Array], tuple[Array, Array]]


class _Margins(xgboost.callback.TrainingCallback):
    def __init__(self, data: xgboost.DMatrix) -> None:
        super().__init__()
        self.data = data
        self.rounds: list[Any] = []

    def after_iteration(self, model: Any, epoch: int, evals_log: Any) -> bool:
        self.rounds.append(model.predict(self.data, output_margin=True))
        return False


def margins_by_round(
    params: dict[str, Any], data: xgboost.DMatrix, rounds: int, pairs: Pairs | None = None
) -> Array:
    """Return the margins before the first round and after each. `data` needs a base margin."""
    margins = _Margins(data)
    objective = (lambda margin, _: pairs(margin.astype(float))) if pairs else None
    params = PLAIN | {"boost_from_average": 0} | params
    xgboost.train(params, data, rounds, obj=objective, callbacks=[margins])
    return np.array([data.get_base_margin(), *margins.rounds], dtype=float)


def cosines(params: dict[str, Any], data: xgboost.DMatrix, rounds: int) -> Array:
    """Return each round's cosine between its tree and the full Newton step."""
    log = StepLog()
    xgboost.train(PLAIN | params, data, rounds, callbacks=[log])
    return np.asarray(log.to_frame()["cosine"])


def gradient_regularised(pairs: Pairs, m: float) -> Pairs:
    """Return the comparator GRN, which adds ``sqrt(M * rms(g))`` to each row's curvature."""

    def regularised(margin: Array) -> tuple[Array, Array]:
        grad, hess = pairs(margin)
        return grad, hess + np.sqrt(m * np.sqrt(np.mean(grad**2)))

    return regularised


def rising_rounds(losses: Array) -> int:
    """Count the rounds that raised the loss by more than rounding, or left it not finite."""
    return int(np.sum(~(np.isfinite(losses[1:]) & (losses[1:] <= losses[:-1] * (1 + 1e-6)))))
