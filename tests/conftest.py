import pytest

from steadyboost import _native
from steadyboost.checks import instruction_set


@pytest.fixture(params=_native.instruction_sets() + ["cuda"] * bool(_native.visible_gpus()))
def device(request):
    """Run the test with each instruction set, and on the GPU if there is one."""
    if request.param == "cuda":
        yield "cuda"
    else:
        with instruction_set(request.param):
            yield "cpu"
