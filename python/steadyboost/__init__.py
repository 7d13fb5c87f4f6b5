"""The Python layer of steadyboost, a patched build of XGBoost for counts, costs and rates."""

import importlib.metadata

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

from .minimization import minimize
from .step_log import StepLog

__all__ = ["StepLog", "minimize"]
__version__ = importlib.metadata.version("xgboost")
