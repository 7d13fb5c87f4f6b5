"""Chooses where the kernels run: with which of the CPU's instruction sets, or on a GPU."""

from collections.abc import Iterator
from contextlib import contextmanager

import xgboost

from .. import _native

#: The instruction set whose kernels the others are compared with.
PLAIN = "scalar"


class DeviceUnavailableError(RuntimeError):
    """The checks cannot run on the device that was asked for."""


@contextmanager
def instruction_set(name: str) -> Iterator[None]:
    """Run the CPU kernels with another instruction set for a while, in the whole process.

    Parameters
    ----------
    name : str
        One that this CPU has, such as ``"scalar"`` or ``"avx2"``.

    Yields
    ------
    None
        The earlier instruction set is restored when the block ends.
    """
    original = _native.selected_instruction_set()
    _native.select_instruction_set(name)
    try:
        yield
    finally:
        _native.select_instruction_set(original)


def require_cuda() -> None:
    """Make sure that all of our kernels can run on a GPU.

    Raises
    ------
    DeviceUnavailableError
        If the build has no CUDA support, or no GPU is visible.
    """
    if not xgboost.build_info()["USE_CUDA"]:
        raise DeviceUnavailableError(
            "This build has no CUDA support. Install again with STEADYBOOST_CUDA=ON."
        )
    if _native.visible_gpus() == 0:
        raise DeviceUnavailableError("No GPU is visible, so nothing was checked.")
