"""Python's side of ``c_api_step.h``: custom objectives, and the record of steps."""

import ctypes
import functools
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._c_api import _LIB, _check_call
from ._data_utils import _ensure_np_dtype
from ._typing import c_bst_ulong

if TYPE_CHECKING:
    from .core import Booster, DMatrix

STEP_FIELDS = ("loss", "delta", "alpha", "cubic_constant", "cosine", "trials")

_Doubles = ctypes.POINTER(ctypes.c_double)
_ObjectiveCallback = ctypes.CFUNCTYPE(
    ctypes.c_int,
    ctypes.c_void_p,
    ctypes.POINTER(ctypes.c_float),
    c_bst_ulong,
    c_bst_ulong,
    ctypes.POINTER(ctypes.c_char_p),
    ctypes.POINTER(ctypes.c_char_p),
    ctypes.POINTER(_Doubles),
)


def _copy(pointer: Any, shape: tuple[int, ...], dtype: type) -> NDArray[Any]:
    return np.ctypeslib.as_array(pointer, shape).copy() if shape[0] else np.empty(shape, dtype)


def _row_losses(loss: Any, n_rows: int) -> NDArray[np.float64]:
    losses = np.asarray(loss.get() if hasattr(loss, "__cuda_array_interface__") else loss)
    if losses.ndim not in (1, 2) or losses.shape[0] != n_rows:
        raise ValueError(
            f"The custom objective must return one loss for each of the {n_rows} rows, or for "
            f"each row and output. Got the shape {losses.shape}."
        )
    if losses.ndim == 2:
        losses = losses.sum(axis=1, dtype=np.float64)
    return np.ascontiguousarray(losses, dtype=np.float64)


class _Undisturbed(functools.partial[Any]):
    """An objective that nothing will change between one round and the next."""


def mark_if_undisturbed(objective: Any, callbacks: Iterable[object]) -> Any:
    """Let a run use each round's last call of `objective` again for the next, if that is safe.

    A user's callback may be there to change the objective, as in annealing a parameter.
    """
    if objective is not None and all(
        type(callback).__module__ == "xgboost.callback"
        or getattr(callback, "leaves_objective_alone", False)
        for callback in callbacks
    ):
        return _Undisturbed(objective)
    return objective


def update_with_objective(
    booster: "Booster",
    dtrain: "DMatrix",
    iteration: int,
    objective: Callable[[NDArray[np.float32], "DMatrix"], Any],
) -> None:
    """Train one round, letting the library call `objective` as often as it needs."""
    from .core import _grad_arrinf  # core imports this module.

    alive: list[Any] = []  # What the library reads after the callback has returned.
    errors: list[BaseException] = []

    def answer(margins: NDArray[np.float32], outputs: tuple[Any, Any, Any]) -> None:
        values = tuple(objective(margins, dtrain))
        if len(values) not in (2, 3):
            raise ValueError("A custom objective must return (grad, hess) or (grad, hess, loss).")
        alive.clear()
        for array, output in zip(values[:2], outputs, strict=False):
            if isinstance(array, np.ndarray):
                array, _ = _ensure_np_dtype(array, array.dtype)
            output[0] = interface = _grad_arrinf(array, len(margins))
            alive.extend((array, interface))
        if len(values) == 3:
            alive.append(_row_losses(values[2], len(margins)))
            outputs[2][0] = alive[-1].ctypes.data_as(_Doubles)

    def callback(_: Any, margins: Any, n_rows: int, n_outputs: int, *outputs: Any) -> int:
        try:
            shape = (n_rows,) if n_outputs == 1 else (n_rows, n_outputs)
            answer(_copy(margins, shape, np.float32), outputs)
        except BaseException as error:  # ctypes would print it and carry on.
            errors.append(error)
            return 1
        return 0

    unchanged = isinstance(objective, _Undisturbed)
    status = _LIB.XGBoosterUpdateWithObjective(
        booster.handle, dtrain.handle, iteration, _ObjectiveCallback(callback), None, unchanged
    )
    if errors:
        raise errors.pop()
    _check_call(status)


def record_steps(booster: "Booster", enable: bool) -> None:
    """Start or stop recording the step of each round."""
    _check_call(_LIB.XGBoosterRecordSteps(booster.handle, enable))


def take_steps(booster: "Booster") -> NDArray[np.float64]:
    """Return the rounds recorded since the last call, with `STEP_FIELDS` as columns."""
    n_rounds, steps = c_bst_ulong(), _Doubles()
    _check_call(
        _LIB.XGBoosterTakeSteps(booster.handle, ctypes.byref(n_rounds), ctypes.byref(steps))
    )
    return _copy(steps, (n_rounds.value, len(STEP_FIELDS)), np.float64)
