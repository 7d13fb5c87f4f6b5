"""Asks a booster about features."""

from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
import xgboost
from xgboost.data import PandasTransformed

from ..columns import Array, Columns, Features, as_matrix

_TINY = float(np.finfo(np.float32).tiny)
# Copying so many rows into one matrix takes about as long as describing the columns to a booster,
# and as many again for each factor.
_ROWS_TO_COPY = 2000


def positive(rates: Any) -> Array:
    """Return a booster's rates in double precision, with any that underflowed lifted above 0."""
    lifted: Array = np.maximum(rates, _TINY).astype(np.float64)
    return lifted


class Predictor(NamedTuple):
    """A booster, for features that `columns` has already matched."""

    booster: xgboost.Booster
    columns: Columns
    is_linear: bool
    n_jobs: int | None

    def rates(self, features: Features, rounds: tuple[int, int] | None = None) -> Array:
        """Return positive rates, from all rounds or from a range of them."""
        if self.is_linear:
            rates = self.ask(features)
        else:
            rates = self.booster.inplace_predict(
                self._quickest(features), iteration_range=rounds or (0, 0), validate_features=False
            )
        return positive(rates)

    def ask(self, features: Features, **options: Any) -> Any:
        """Return what :meth:`xgboost.Booster.predict` does under these options."""
        types = self.booster.feature_types
        data = xgboost.DMatrix(as_matrix(features), nthread=self.n_jobs, feature_types=types)
        return self.booster.predict(data, validate_features=False, **options)

    def _quickest(self, features: Features) -> Any:
        """Spare long columns both a copy and a pandas frame, which XGBoost would take apart.

        `PandasTransformed` is not a public name of XGBoost. But a frame would add up to a
        millisecond to each call, and a matrix would make long ones half as slow again.
        """
        factors = self.columns.factors
        if not isinstance(features, list) or len(features[0]) <= _ROWS_TO_COPY * (1 + len(factors)):
            return as_matrix(features)
        columns = [
            SimpleNamespace(categories=factors[name].categories, codes=values)
            if name in factors
            else values
            for name, values in zip(self.columns.features, features, strict=True)
        ]
        return PandasTransformed(columns, None)
