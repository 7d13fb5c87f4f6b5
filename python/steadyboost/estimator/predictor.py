"""Asks a booster about a matrix of features."""

from typing import Any, NamedTuple

import numpy as np
import xgboost

from ..columns import Array, Matrix

_TINY = float(np.finfo(np.float32).tiny)


class Predictor(NamedTuple):
    """A booster, for features whose names and labels have already been matched."""

    booster: xgboost.Booster
    is_linear: bool
    n_jobs: int | None

    def rates(self, features: Matrix, rounds: tuple[int, int] | None = None) -> Array:
        """Return positive rates, from all rounds or from a range of them."""
        if self.is_linear:
            rates = self.ask(features)
        else:
            rates = self.booster.inplace_predict(
                features, iteration_range=rounds or (0, 0), validate_features=False
            )
        positive: Array = np.maximum(rates, _TINY, dtype=np.float64)
        return positive

    def ask(self, features: Matrix, **options: Any) -> Any:
        """Return what :meth:`xgboost.Booster.predict` does under these options."""
        types = self.booster.feature_types
        data = xgboost.DMatrix(features, nthread=self.n_jobs, feature_types=types)
        return self.booster.predict(data, validate_features=False, **options)
