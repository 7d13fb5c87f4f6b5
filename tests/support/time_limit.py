"""A pytest plugin that makes the time limit hold inside native code too.

pytest-timeout fails a test from a signal handler, so the rest of the run goes on. But Python runs
no handler until native code returns, and there is no limit on cleaning up after a failure. In
both cases this prints every thread's stack and ends the run, a little after the limit.
"""

import faulthandler
import os
import sys

import pytest
from pytest_timeout import is_debugging

LONGEST_GRACE_SECONDS = 60
LIMIT = pytest.StashKey[float]()
TERMINAL = pytest.StashKey[int]()


def pytest_configure(config):
    # While a test runs, what it writes to stderr is captured, and would be lost.
    config.stash[TERMINAL] = terminal = os.dup(sys.__stderr__.fileno())
    config.add_cleanup(lambda: os.close(terminal))


def pytest_timeout_set_timer(item, settings):
    item.stash[LIMIT] = settings.timeout


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    if LIMIT in item.stash and not is_debugging():
        seconds = item.stash[LIMIT] + min(item.stash[LIMIT], LONGEST_GRACE_SECONDS)
        faulthandler.dump_traceback_later(seconds, exit=True, file=item.config.stash[TERMINAL])
    try:
        return (yield)
    finally:
        faulthandler.cancel_dump_traceback_later()


pytest_runtest_setup = pytest_runtest_teardown = pytest_runtest_call
