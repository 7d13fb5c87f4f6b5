"""Step control from Python: the record of a booster's steps, and their rule for any function."""

from .log import StepLog
from .minimization import minimize

__all__ = ["StepLog", "minimize"]
