"""Our `.cu` files run on a mock GPU, which ends the process if they misuse memory.

The mock has to be loaded before the library, so each test starts a process of its own.
"""

import re
import shutil
import sys
from pathlib import Path

import pytest
import xgboost

from projects import run

HERE = Path(__file__).parent

pytestmark = [
    pytest.mark.skipif(xgboost.build_info()["USE_CUDA"], reason="The mock needs a CPU build."),
    pytest.mark.skipif(
        sys.platform != "linux" or not shutil.which("g++"), reason="The mock needs Linux and g++."
    ),
]


@pytest.fixture(scope="module")
def python_on_mock():
    """Run Python with the mock loaded, and return what it prints."""
    from mock_build import build_mock  # Not every system has the modules that this imports.

    library = build_mock()

    def python(*arguments, ok=True):
        # A path in LD_PRELOAD cannot have spaces, so the loader is given the folder apart.
        preload = {"LD_PRELOAD": library.name, "LD_LIBRARY_PATH": library.parent}
        return run(
            sys.executable, *arguments, ok=ok, cwd=library.parent, PYTHONPATH=HERE, **preload
        )

    return python


def sum_ten_ones(mistake):
    return "-c", f"import mock_gpu; print(mock_gpu.sum_ten_ones({mistake!r}))"


def assert_all_pass(python, file):
    # If pytest captured the output of native code, the report of a fault would be lost.
    options = ["--quiet", "--capture=sys", "--color=no", "-p", "no:cacheprovider"]
    output = python("-m", "pytest", *options, HERE / file)
    assert re.search(r"^\d+ passed in ", output, re.MULTILINE), output


def test_a_correct_pass_gives_its_sum(python_on_mock):
    assert python_on_mock(*sum_ten_ones("none")) == "10\n"


@pytest.mark.parametrize(
    ("mistake", "report"),
    [
        ("host pointer", "a kernel touched host memory"),
        ("past the end", "a kernel touched memory that is not allocated"),
        ("freed memory", "a kernel touched memory that is not allocated"),
        ("wrong device", "a kernel touched another device's memory"),
        ("host access", "the host touched device memory"),
    ],
)
def test_a_mistake_is_caught(python_on_mock, mistake, report):
    assert report in python_on_mock(*sum_ten_ones(mistake), ok=False)


def test_the_checks_of_the_command_pass(python_on_mock):
    command = "import sys; from steadyboost.cli import main; sys.exit(main())"
    output = python_on_mock("-c", command, "check", "--device", "cuda")
    assert re.search(r"^ok +cuda +models equal", output, re.MULTILINE), output


def test_training_gives_the_cpus_models(python_on_mock):
    assert_all_pass(python_on_mock, "test_device_training.py")


def test_a_steady_round_leaves_the_rows_on_the_device(python_on_mock):
    assert_all_pass(python_on_mock, "traffic_on_mock.py")
