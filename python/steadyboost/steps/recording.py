"""Asks the library for the steps that it took, through the C API of ``c_api_step_log.h``."""

import ctypes

import numpy as np
import xgboost
from numpy.typing import NDArray

#: The numbers that the library records for each round, in its order.
STEP_FIELDS = ("loss", "delta", "alpha", "cubic_constant", "cosine", "trials")

# XGBoost has loaded this file already, so this is the same library and not a second copy.
_LIBRARY = ctypes.CDLL(xgboost.build_info()["libxgboost"])
_LIBRARY.XGBGetLastError.restype = ctypes.c_char_p


def _check(status: int) -> None:
    if status != 0:
        raise xgboost.core.XGBoostError(_LIBRARY.XGBGetLastError().decode(errors="replace"))


def record_steps(booster: xgboost.Booster, enable: bool) -> None:
    """Start or stop recording the step of each round."""
    _check(_LIBRARY.XGBoosterRecordSteps(booster.handle, enable))


def take_steps(booster: xgboost.Booster) -> NDArray[np.float64]:
    """Return the rounds recorded since the last call, with `STEP_FIELDS` as columns."""
    n_rounds, steps = ctypes.c_uint64(), ctypes.POINTER(ctypes.c_double)()
    _check(_LIBRARY.XGBoosterTakeSteps(booster.handle, ctypes.byref(n_rounds), ctypes.byref(steps)))
    return np.reshape(steps[: n_rounds.value * len(STEP_FIELDS)], (-1, len(STEP_FIELDS)))
