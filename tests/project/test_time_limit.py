"""A test that hangs fails, wherever it is stuck."""

import json
import os
import sys
import textwrap

import psutil
import pytest

from projects import BUILD, ROOT, run

# The second lock of a mutex waits for good. No signal ends it, and PyDLL keeps the GIL.
PREAMBLE = """
import ctypes, pytest
from projects import run

def stuck_in_c():
    mutex = ctypes.create_string_buffer(256)
    for _ in range(2):
        ctypes.PyDLL(None).pthread_mutex_lock(mutex)
"""


def failing_run(folder, tests):
    (folder / "test_stuck.py").write_text(PREAMBLE + textwrap.dedent(tests))
    command = sys.executable, "-m", "pytest", "-p", "timeout", "-p", "time_limit", "--timeout=1"
    path = os.pathsep.join(str(ROOT / name) for name in ("tests/support", "scripts"))
    variables = {"PYTHONPATH": path, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": 1}
    return run(*command, cwd=folder, ok=False, **variables)


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere a mutex is not just zeros.")
@pytest.mark.parametrize(
    "tests",
    [
        "def test_it(): stuck_in_c()",
        "def test_it(request): request.addfinalizer(stuck_in_c); assert False",
    ],
    ids=["in the test", "in cleaning up after a failure"],
)
def test_native_code_that_never_returns_ends_the_run_with_its_stack(tmp_path, tests):
    output = failing_run(tmp_path, tests)
    assert "Timeout (0:00:02)!" in output
    assert "in stuck_in_c" in output


def test_a_stuck_command_is_killed_with_its_children_and_the_run_goes_on(tmp_path):
    tests = """
    def test_it(): run("sh", "-c", "sleep 300 & echo $! > pid; wait")
    def test_next(): pass
    """
    assert "1 failed, 1 passed" in failing_run(tmp_path, tests)
    pid = int((tmp_path / "pid").read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_every_googletest_has_a_limit():
    listing = json.loads(run("ctest", "--test-dir", BUILD, "--show-only=json-v1"))
    for test in listing["tests"]:
        assert "TIMEOUT" in {setting["name"] for setting in test["properties"]}
