"""Verifies the installed build against the float64 reference, on the machine at hand."""

from .devices import DeviceUnavailableError, instruction_set, require_cuda
from .runner import Result, run_checks

__all__ = ["DeviceUnavailableError", "Result", "instruction_set", "require_cuda", "run_checks"]
