"""The name under which released pickles find `StepLog`, as those of a model with callbacks do."""

from .steps.log import StepLog

__all__ = ["StepLog"]
