"""Ctrl-C raises KeyboardInterrupt, whichever callback of the library it falls on."""

import _thread
import ctypes
import functools
import operator
import random
import signal
import sys
import time
import warnings

import numpy as np
import pytest
import xgboost as xgb
from xgboost._c_api import _LIB
from xgboost._callbacks import Trap

FEATURES = np.random.default_rng(0).normal(size=(300, 4))
each_matrix = pytest.mark.parametrize(
    "kind", [xgb.DMatrix, xgb.QuantileDMatrix, xgb.ExtMemQuantileDMatrix]
)


@pytest.fixture(autouse=True)
def swallowed(monkeypatch):
    """The exceptions that ctypes would print and ignore. A test must leave none."""
    errors = []
    monkeypatch.setattr(sys, "unraisablehook", lambda report: errors.append(report.exc_value))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield errors
    signal.signal(signal.SIGINT, previous)
    assert errors == []


def after_ctrl_c(function):
    """Wrap a C function, as if Ctrl-C were pressed once it had started."""

    def call(*arguments):
        # No Python code runs between the two, so the handler has to wait for a callback.
        steps = [_thread.interrupt_main, functools.partial(function, *arguments)]
        return list(map(operator.call, steps))[-1]

    return call


class Batches(xgb.DataIter):
    """Presses Ctrl-C in one of its calls."""

    def __init__(self, kind, folder, interrupted_call=None):
        super().__init__(None if kind is xgb.QuantileDMatrix else str(folder / "cache"))
        self.interrupted_call, self.calls, self.parts = interrupted_call, 0, []

    def count(self):
        self.calls += 1
        if self.calls == self.interrupted_call:
            signal.raise_signal(signal.SIGINT)

    def reset(self):
        self.count()
        self.parts = np.split(FEATURES, 3)

    def next(self, input_data):
        self.count()
        if not self.parts:
            return False
        input_data(data=self.parts.pop())
        return True


def test_a_callback_that_is_interrupted_as_it_starts_gives_the_failing_answer():
    trap = Trap()
    callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int)(trap.guard(abs, failure=-7))
    assert [callback(-1), after_ctrl_c(callback)(-2), callback(-3)] == [1, -7, -7]
    with pytest.raises(KeyboardInterrupt):
        trap.reraise()
    assert callback(-4) == 4


class CtrlCWhenDropped:
    __del__ = staticmethod(_thread.interrupt_main)


@pytest.mark.parametrize("raises", [False, True])
def test_a_callback_that_is_interrupted_as_it_ends_gives_the_failing_answer(raises):
    def function(argument):
        # It is dropped as the function ends, after its last chance to run the handler.
        return [CtrlCWhenDropped(), 1 // argument][1]

    trap = Trap()
    callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int)(trap.guard(function, failure=-7))
    assert [callback(0 if raises else 1), callback(1)] == [-7, -7]
    with pytest.raises(ZeroDivisionError if raises else KeyboardInterrupt):
        trap.reraise()


@each_matrix
def test_in_any_call_of_an_iterator_which_can_then_be_used_again(kind, tmp_path):
    whole = Batches(kind, tmp_path)
    kind(whole)
    for call in range(1, whole.calls + 1):
        batches = Batches(kind, tmp_path, call)
        with pytest.raises(KeyboardInterrupt):
            kind(batches)
        assert batches.calls == call
        assert list(tmp_path.iterdir()) == []
        assert kind(batches).num_row() == len(FEATURES)


@pytest.mark.parametrize(
    ("kind", "function"),
    [
        (xgb.DMatrix, "XGDMatrixCreateFromCallback"),
        (xgb.QuantileDMatrix, "XGQuantileDMatrixCreateFromCallback"),
        (xgb.ExtMemQuantileDMatrix, "XGExtMemQuantileDMatrixCreateFromCallback"),
    ],
)
def test_while_the_library_is_between_calls_of_an_iterator(kind, function, tmp_path, monkeypatch):
    monkeypatch.setattr(_LIB, function, after_ctrl_c(getattr(_LIB, function)))
    with pytest.raises(KeyboardInterrupt):
        kind(Batches(kind, tmp_path))


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="Needs a timer that sends signals.")
@each_matrix
def test_at_random_moments_and_from_any_signal(kind, tmp_path):
    rng, built = random.Random(0), []
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        for _ in range(40):
            with pytest.raises(KeyboardInterrupt):  # noqa: PT012
                signal.setitimer(signal.ITIMER_VIRTUAL, rng.uniform(1e-4, 5e-3))
                for _ in range(1000):
                    # A finalizer passes on only the real Ctrl-C, so none is left to run.
                    built.append(Batches(kind, tmp_path))
                    built.append(kind(built[-1]))
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


@pytest.mark.parametrize("free", ["XGDMatrixFree", "XGBoosterFree"])
def test_while_one_object_after_another_is_freed(free, monkeypatch):
    objects = [xgb.DMatrix(FEATURES), xgb.Booster(), xgb.DMatrix(FEATURES), xgb.Booster()]
    original = getattr(_LIB, free)

    def interrupted_once(handle):
        setattr(_LIB, free, original)
        return after_ctrl_c(original)(handle)

    monkeypatch.setattr(_LIB, free, interrupted_once)
    with pytest.raises(KeyboardInterrupt):  # noqa: PT012
        objects.clear()
        time.sleep(5)


def log_a_warning():
    xgb.Booster({"validate_parameters": True, "no_such_parameter": 1})


def test_before_a_message_is_logged_and_later_ones_still_arrive(monkeypatch):
    booster = xgb.Booster({"validate_parameters": True})
    with monkeypatch.context() as patch:
        patch.setattr(_LIB, "XGBoosterSetParams", after_ctrl_c(_LIB.XGBoosterSetParams))
        with pytest.raises(KeyboardInterrupt):
            booster.set_param("no_such_parameter", 1)
    with pytest.warns(UserWarning, match="no_such_parameter") as caught:
        booster.set_param("no_such_parameter", 1)
    assert caught[0].filename == xgb.core.__file__


def test_a_warning_that_is_an_error_does_not_fail_the_call(swallowed):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        log_a_warning()
    assert [type(error) for error in swallowed] == [UserWarning]
    swallowed.clear()


def test_showing_a_message_may_log_another():
    shown = []

    def show(message, *_):
        shown.append(message)
        if len(shown) == 1:
            log_a_warning()

    with warnings.catch_warnings():
        warnings.simplefilter("always")
        warnings.showwarning = show
        log_a_warning()
    assert len(shown) == 2
