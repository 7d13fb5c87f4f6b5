"""The regressor, with its training, balance, scoring and saved state."""

from .regressor import XGBTweedieRegressor
from .scoring import d2_scorer, unwrap

__all__ = ["XGBTweedieRegressor", "d2_scorer", "unwrap"]
