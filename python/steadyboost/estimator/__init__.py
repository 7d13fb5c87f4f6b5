"""The regressors, with their training, balance, scoring and saved state."""

from .base import TweedieModel
from .onnx_graph import to_onnx
from .regressor import XGBTweedieRegressor
from .regressor_cv import XGBTweedieRegressorCV
from .scoring import d2_scorer, unwrap

__all__ = [
    "TweedieModel",
    "XGBTweedieRegressor",
    "XGBTweedieRegressorCV",
    "d2_scorer",
    "to_onnx",
    "unwrap",
]

# Pickles and MLflow record a class by its module, so that name has to outlast the files here.
XGBTweedieRegressor.__module__ = XGBTweedieRegressorCV.__module__ = __name__
