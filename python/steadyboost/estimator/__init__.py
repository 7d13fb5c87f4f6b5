"""The regressor, with its training, balance, scoring and saved state."""

from .base import TweedieModel
from .onnx_graph import to_onnx
from .regressor import XGBTweedieRegressor
from .scoring import d2_scorer, unwrap

__all__ = ["TweedieModel", "XGBTweedieRegressor", "d2_scorer", "to_onnx", "unwrap"]

# Pickles and MLflow record a class by its module, so that name has to outlast the files here.
XGBTweedieRegressor.__module__ = __name__
