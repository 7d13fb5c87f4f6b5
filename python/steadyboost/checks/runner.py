"""Lists the checks with their limits, and runs them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import xgboost

from .. import _native
from . import kernels, training
from .devices import PLAIN, instruction_set, require_cuda

_EPS = float(np.finfo(np.float32).eps)

_Check = tuple[str, Callable[[str], float], float]
_COMPARISONS: list[_Check] = [
    ("pairs equal the scalar CPU's", partial(kernels.gradient_error, against_cpu=True), 20 * _EPS),
    ("models equal the scalar CPU's", training.model_error, 1e-3),
]
_CHECKS: list[_Check] = [
    ("gradient pairs", kernels.gradient_error, 10 * _EPS),
    ("prediction transform", kernels.transform_error, 2 * _EPS),
    ("metrics", kernels.metric_error, 10 * _EPS),
    ("stumps reach the optimum", training.stump_error, 1e-4),
    ("predictions follow a new offset", training.cache_error, 1e-5),
    ("the defaults work in any unit", training.unit_error, 1e-4),
    ("an impossible offset is refused", training.refusal_error, 0),
    ("the training loss never rises", training.guard_error, 1e-6),
]


@dataclass(frozen=True)
class Result:
    """The outcome of one check: an error against its limit, or why there is none.

    Parameters
    ----------
    name : str
        What was checked.
    backend : str
        The instruction set, or ``"cuda"``.
    error : float
        The largest error that was measured. It is NaN if the library raised an exception.
    limit : float
        The largest error that passes.
    exception : str, default=""
        The first line of any exception that the library raised.
    """

    name: str
    backend: str
    error: float
    limit: float
    exception: str = ""

    @property
    def passed(self) -> bool:
        """Whether the error is within the limit. A NaN never is."""
        return self.error <= self.limit


def _run(device: str, backend: str) -> Iterator[Result]:
    for name, measure, limit in _CHECKS + (_COMPARISONS if backend != PLAIN else []):
        try:
            yield Result(name, backend, measure(device), limit)
        except xgboost.core.XGBoostError as error:
            yield Result(name, backend, np.nan, limit, str(error).splitlines()[0])


def run_checks(device: str = "cpu") -> list[Result]:
    """Run every check on the GPU, or with each instruction set that the CPU has.

    Parameters
    ----------
    device : {"cpu", "cuda"}, default="cpu"
        Where the kernels run.

    Returns
    -------
    list of Result
        One for each check on each backend.

    Raises
    ------
    DeviceUnavailableError
        If the build or the machine lacks that device.
    """
    if device == "cuda":
        require_cuda()
        return list(_run(device, device))
    results: list[Result] = []
    for name in _native.instruction_sets():
        with instruction_set(name):
            results += _run(device, name)
    return results
