import os
import pickle
import subprocess

import pytest

import stock_jobs
import time_limit
from projects import ROOT
from steadyboost import _native
from steadyboost.checks import instruction_set

# MLflow reads these when it is imported. Its light edition keeps runs only in files.
os.environ.update(MLFLOW_DISABLE_TELEMETRY="true", MLFLOW_ALLOW_FILE_STORE="true")


def pytest_configure(config):
    config.pluginmanager.register(time_limit)


@pytest.fixture(params=_native.instruction_sets() + ["cuda"] * bool(_native.visible_gpus()))
def device(request):
    """Run the test with each instruction set, and on the GPU if there is one."""
    if request.param == "cuda":
        yield "cuda"
    else:
        with instruction_set(request.param):
            yield "cpu"


@pytest.fixture(scope="session")
def stock():
    """Call a function of a helper module under stock XGBoost."""
    command = [ROOT / "scripts" / "stock", stock_jobs.__file__]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def call(function, *arguments):
            pickle.dump((function, arguments), process.stdin)
            process.stdin.flush()
            try:
                reply = pickle.load(process.stdout)
            except pytest.fail.Exception:
                process.kill()  # Time is up, and its late reply would go to the next test.
                raise
            if isinstance(reply, Exception):
                raise reply
            return reply

        yield call
