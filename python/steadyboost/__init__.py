"""The Python layer of steadyboost, a patched build of XGBoost for counts, costs and rates."""

import importlib.metadata
from typing import TYPE_CHECKING, Any

import xgboost

try:
    from . import _native  # noqa: F401
except ImportError as error:
    raise ImportError(
        f"The XGBoost at {xgboost.__file__} is not steadyboost's build. Another distribution, "
        "such as stock xgboost or xgboost-cpu, has overwritten or is shadowing it. Run "
        "`pip uninstall xgboost xgboost-cpu`, then install steadyboost again with "
        "`pip install .` in its clone, or from its wheel."
    ) from error

from .extras import needs_extra
from .steps import StepLog, minimize

if TYPE_CHECKING:
    from .displays import (
        CalibrationDisplay,
        DoubleLiftDisplay,
        LiftDisplay,
        LorenzDisplay,
        ObservedPredictedDisplay,
    )
    from .estimator import XGBTweedieRegressor, XGBTweedieRegressorCV, d2_scorer, to_onnx
    from .tariff import Tariff

__all__ = [
    "CalibrationDisplay",
    "DoubleLiftDisplay",
    "LiftDisplay",
    "LorenzDisplay",
    "ObservedPredictedDisplay",
    "StepLog",
    "Tariff",
    "XGBTweedieRegressor",
    "XGBTweedieRegressorCV",
    "d2_scorer",
    "minimize",
    "to_onnx",
]
__version__ = importlib.metadata.version("xgboost")


def __getattr__(name: str) -> Any:
    """Import what needs the optional packages on first use."""
    if name not in __all__:
        raise AttributeError(f"module 'steadyboost' has no attribute {name!r}")
    module = (
        "displays" if name.endswith("Display") else "tariff" if name == "Tariff" else "estimator"
    )
    with needs_extra(name):
        return getattr(importlib.import_module(f".{module}", __name__), name)
