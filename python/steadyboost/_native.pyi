from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray
from xgboost.core import XGBoostError

class NativeError(XGBoostError): ...

# An objective from the library's registry. Arrays are (rows,) or (rows, targets), with one weight
# for each row. A device that is not there is an error, where the library would use the CPU.
class Objective:
    def __init__(self, name: str, params: dict[str, str] = ..., device: str = "cpu") -> None: ...
    def gradient(
        self, margin: ArrayLike, label: ArrayLike, weight: ArrayLike | None = None
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]: ...
    def transform(self, margin: ArrayLike) -> NDArray[np.float32]: ...

# A metric from the library's registry.
def evaluate(
    name: str,
    prediction: ArrayLike,
    label: ArrayLike,
    weight: ArrayLike | None = None,
    device: str = "cpu",
) -> float: ...

# AICN's factor for a fixed constant.
def damping(cubic_constant: float, delta: float) -> float: ...

# AICN's adaptive rule, for a step of slope <g, f>. `change` maps a factor to the change in the
# loss, of which rounding can hide `resolution`. Returns the factor, the constant to start the next
# step from, and False if no factor passed.
def adapt(
    cubic_constant: float, slope: float, resolution: float, change: Callable[[float], float]
) -> tuple[float, float, bool]: ...

# What this CPU can run, slowest first. The selection holds for the whole process.
def instruction_sets() -> list[str]: ...
def selected_instruction_set() -> str: ...
def select_instruction_set(name: str) -> None: ...
def visible_gpus() -> int: ...

# Whether each of our kernels has a CUDA variant. One without would silently run on the CPU.
