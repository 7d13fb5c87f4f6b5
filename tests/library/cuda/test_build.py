"""The CUDA code compiles, and has a variant of every pass."""

import os
import re
import shutil

import pybind11
import pytest
import xgboost

from patching.series import read_series, source_files
from projects import BUILD, ROOT, run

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


def passes_in(build, files):
    """Each pass has a registry of its own, which leaves a symbol wherever it is used."""
    symbols = run("nm", "--demangle", "--defined-only", *files, cwd=build)
    return set(
        re.findall(r"GetKernelRegistry<(xgboost::common::Pass.*?) ?>\(\)::registry", symbols)
    )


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
def test_the_files_that_we_touch_compile_and_give_each_pass_its_variant(cuda_build):
    used = passes_in(BUILD, objects(NEW + EDITED, ".cc"))
    assert len(used) > 30
    assert passes_in(cuda_build, objects(NEW + EDITED, ".cu")) >= used


def test_our_cu_files_only_register_passes():
    """So the two launchers hold all of the device code that is ours alone."""
    for path in (path for path in NEW if path.endswith(".cu")):
        text = (ROOT / "xgboost" / path).read_text()
        assert "CudaPass" in text, path
        assert not re.search(r"thrust::|dh::|<<<|XGBOOST_DEVICE|__device__", text), path
