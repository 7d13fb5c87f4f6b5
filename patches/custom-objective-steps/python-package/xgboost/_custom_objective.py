"""Custom objectives as callbacks, which step control may call several times in a round."""

import ctypes
import functools
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._c_api import _LIB, _check_call
from ._callbacks import Trap
from ._data_utils import _ensure_np_dtype
from ._typing import c_bst_ulong

if TYPE_CHECKING:
    from .core import Booster, DMatrix

_Doubles = ctypes.POINTER(ctypes.c_double)


class _ObjectiveCall(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("margins", ctypes.POINTER(ctypes.c_float)),
        ("n_rows", c_bst_ulong),
        ("n_outputs", c_bst_ulong),
        ("out_grad", ctypes.c_char_p),
        ("out_hess", ctypes.c_char_p),
        ("out_loss", _Doubles),
    )


_ObjectiveCallback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(_ObjectiveCall))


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

    def answer(pointer: Any) -> int:
        call = pointer.contents
        shape = (call.n_rows,) if call.n_outputs == 1 else (call.n_rows, call.n_outputs)
        values = tuple(objective(_copy(call.margins, shape, np.float32), dtrain))
        if len(values) not in (2, 3):
            raise ValueError("A custom objective must return (grad, hess) or (grad, hess, loss).")
        alive.clear()
        for array, field in zip(values[:2], ("out_grad", "out_hess"), strict=True):
            if isinstance(array, np.ndarray):
                array, _ = _ensure_np_dtype(array, array.dtype)
            interface = _grad_arrinf(array, call.n_rows)
            setattr(call, field, interface)
            alive.extend((array, interface))
        if len(values) == 3:
            alive.append(_row_losses(values[2], call.n_rows))
            call.out_loss = alive[-1].ctypes.data_as(_Doubles)
        return 0

    trap = Trap()
    callback = _ObjectiveCallback(trap.guard(answer, failure=1))
    unchanged = isinstance(objective, _Undisturbed)
    status = _LIB.XGBoosterUpdateWithObjective(
        booster.handle, dtrain.handle, iteration, callback, None, unchanged
    )
    trap.reraise()
    _check_call(status)
