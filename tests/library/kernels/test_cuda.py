"""What can be checked of the CUDA code without a GPU."""

import os
import re
import shutil

import pybind11
import pytest
import xgboost

from patching.series import read_series, source_files
from projects import BUILD, ROOT, run
from steadyboost import _native

OBJECTS = "xgboost/src/CMakeFiles/objxgboost.dir"
NEW = [
    path
    for topic in read_series()
    for path in source_files(topic.folder)
    if path.startswith("src/")
]
EDITED = re.findall(
    r"^\+\+\+ b/(src/.*)",
    "".join(t.patch.read_text() for t in read_series() if t.patch.exists()),
    re.MULTILINE,
)


def objects(paths, suffix):
    return sorted({f"{OBJECTS}/{p.removeprefix('src/')}.o" for p in paths if p.endswith(suffix)})


def kernels_in(build, files):
    """Each kernel has a registry of its own, which leaves a symbol wherever it is used."""
    symbols = run("nm", "--demangle", "--defined-only", *files, cwd=build)
    return set(re.findall(r"GetKernelRegistry<(.*?) ?>\(\)::registry", symbols))


@pytest.fixture(scope="module")
def cuda_build():
    """A build in which the `.cu` files that we add or edit are compiled."""
    if xgboost.build_info()["USE_CUDA"]:
        return BUILD
    if not shutil.which("nvcc"):
        pytest.skip("There is no nvcc.")
    build = ROOT / "build" / "cuda-objects"
    options = ["-DUSE_CUDA=ON", "-DUSE_NCCL=OFF", "-DCMAKE_CUDA_ARCHITECTURES=80-real"]
    # Unoptimised, and with a call from the device to host code as the error that it is.
    options += ["-DCMAKE_CUDA_FLAGS_RELEASE=-Ofc=max -Werror=cross-execution-space-call"]
    run(
        "cmake",
        "-G",
        "Ninja",
        "-S",
        ROOT,
        "-B",
        build,
        f"-Dpybind11_DIR={pybind11.get_cmake_dir()}",
        *options,
    )
    run("ninja", "-C", build, f"-j{os.cpu_count()}", *objects(NEW + EDITED, ".cu"))
    return build


@pytest.mark.timeout(3600)  # The first run compiles the `.cu` files, which takes minutes.
def test_the_files_that_we_touch_compile_and_give_each_kernel_its_variant(cuda_build):
    assert kernels_in(cuda_build, objects(NEW + EDITED, ".cu")) >= _native.cuda_kernels().keys()


def test_the_check_command_knows_every_kernel_that_we_add():
    added = kernels_in(BUILD, objects(NEW, ".cc"))
    assert len(added) > 30
    # Ours also call some kernels of upstream's.
    assert added - _native.cuda_kernels().keys() == {"xgboost::predictor::PredictFromLeafIdsKernel"}


def test_the_variants_are_registered_exactly_in_a_cuda_build():
    assert set(_native.cuda_kernels().values()) == {xgboost.build_info()["USE_CUDA"]}
