"""Carries exceptions out of the callbacks that the native library makes.

An exception cannot cross C code: ctypes prints it, and gives the library an arbitrary answer.
A ``try`` in the callback is not enough to prevent that. Python runs signal handlers as it enters
a function, so a Ctrl-C pressed while the library was at work is raised before the first line.

The callbacks here are therefore generators that wait inside their ``try``. The library resumes one
through its ``send`` method, which is written in C, so no Python code runs outside the ``try``.
"""

import _thread
import ctypes
import functools
import signal
import threading
from collections.abc import Callable, Generator
from typing import Any

_Server = Generator[Any, Any, None]


class Trap:
    """Holds the first exception of a group of callbacks, until the library has returned."""

    error: BaseException | None = None

    def guard(self, function: Callable[[Any], Any], failure: Any = None) -> Callable[[Any], Any]:
        """Make a function of one argument safe for ctypes to call. It must not call itself.

        While an exception is held, the function is skipped and the answer is `failure`.
        """

        def answer() -> _Server:
            result = failure
            while True:
                argument = yield result
                result = function(argument) if self.error is None else failure

        # The outer layer is for a second signal that comes as the inner one starts again, which
        # happens when a parent process passes on a Ctrl-C that its child has also had.
        server = self._catch(lambda: self._catch(answer))
        next(server)
        return server.send

    def _catch(self, start: Callable[[], _Server]) -> _Server:
        # Some Pythons leave a loop's jump outside the `try` around it, so `start` has the loop.
        while True:
            try:
                yield from start()
            except GeneratorExit:
                return
            except BaseException as error:
                if self.error is None:
                    self.error = error

    def reraise(self) -> None:
        """Raise the exception, if one is held, and let the callbacks run again."""
        try:
            if self.error is not None:
                raise self.error
        finally:
            self.error = None


class _ThreadTrap(Trap, threading.local):
    """Holds an exception for each thread."""


#: Any call may log, so every call has to check this when it returns.
LOG_TRAP = _ThreadTrap()
_LogCallback = ctypes.CFUNCTYPE(None, ctypes.c_char_p)


def _print_unraisable(error: Exception) -> None:
    """Have ctypes report the error, which it does through ``sys.unraisablehook``."""

    def log_callback() -> None:
        raise error

    ctypes.CFUNCTYPE(None)(log_callback)()


def guard_log(lib: ctypes.CDLL, log: Callable[[bytes], None]) -> Any:
    """Return a callback for the library's messages that lets an interrupt through.

    A message that cannot be shown is reported, but does not fail the call that logged it.
    """
    nested = _LogCallback(log)

    def deliver(message: bytes) -> None:
        try:
            # Showing a message can cause another, as when it sets off the garbage collector.
            lib.XGBRegisterLogCallback(nested)
            log(message)
        except Exception as error:
            _print_unraisable(error)
        finally:
            lib.XGBRegisterLogCallback(guarded)

    guarded = _LogCallback(LOG_TRAP.guard(deliver))
    return guarded


def _press_ctrl_c() -> None:
    if hasattr(signal, "pthread_kill") and callable(signal.getsignal(signal.SIGINT)):
        # Unlike a simulated signal, a real one also ends a sleep or a wait.
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
    else:
        _thread.interrupt_main()


def repeats_interrupt(finalizer: Callable[[Any], None]) -> Callable[[Any], None]:
    """Decorate a slow ``__del__``, in which Python would print a Ctrl-C and carry on."""

    @functools.wraps(finalizer)
    def finalize(self: Any) -> None:
        try:
            finalizer(self)
        except KeyboardInterrupt:
            # Sent from here, it would be raised here. A new thread first waits for the GIL, which
            # `threading.Thread.start` would hand to it at once.
            _thread.start_new_thread(_press_ctrl_c, ())

    return finalize
