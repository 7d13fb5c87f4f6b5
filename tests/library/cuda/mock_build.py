"""Builds the mock GPU, which mock/device.h describes, into a library."""

import fcntl
import hashlib
import os
import re
import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import xgboost

from patching.series import read_series, source_files
from projects import ROOT, run

MOCK = Path(__file__).with_name("mock")
UPSTREAM = ROOT / "xgboost"

# These headers of upstream need nvcc, so the mock's take their place, as they do Thrust's.
REPLACED_HEADERS = [
    "src/common/algorithm.cuh",
    "src/common/cuda_compat.cuh",
    "src/common/cuda_context.cuh",
    "src/common/cuda_stream.h",
    "src/common/device_helpers.cuh",
    "src/common/device_vector.cuh",
    "src/common/linalg_op.cuh",
    "src/common/transform.h",
]
# These have a branch for each kind of build, and the mock needs the one for CUDA.
BRANCHING_FILES = ["src/common/linalg_op.h", "src/objective/regression_obj.cu"]
# Upstream's objectives run on the mock too, except these, which need much more of Thrust and CUB.
LEFT_OUT = ["src/objective/lambdarank_obj.cu", "src/objective/radix_select.cu"]

COMPILER = ["g++", "-std=c++17", "-O1", "-fPIC", "-fopenmp", "-DNDEBUG", "-DDMLC_LOG_CUSTOMIZE=1"]
# Without this, the library would call the mock's slower copies of its own inline functions.
COMPILER += ["-fvisibility-inlines-hidden"]
# These make the compiler call the functions in mock/kernel_checks.cc.
CHECK_ACCESSES = [
    "-fsanitize=kernel-address",
    "--param=asan-instrumentation-with-call-threshold=0",
    "--param=asan-stack=0",
    "--param=asan-globals=0",
]


def our_cu_files():
    """Find the `.cu` files that topics add, and those of upstream in which they register passes."""
    for topic in read_series():
        yield from (path for path in source_files(topic.folder) if re.match(r"src/.*\.cu$", path))
        patch = topic.patch.read_text() if topic.patch.exists() else ""
        for path in re.findall(r"^\+\+\+ b/(src/.*\.cu)$", patch, re.MULTILINE):
            if "CudaPass" in (UPSTREAM / path).read_text():
                yield path


def units():
    """Group the sources, with their flags. Parsing the headers again for each would be slow."""
    ours = set(our_cu_files())
    objectives = {f"src/objective/{file.name}" for file in UPSTREAM.glob("src/objective/*.cu")}
    device = {"memory.cc", "kernel_checks.cc"}
    replacements = {file.name for file in MOCK.glob("*.cc")} - device - {"self_test.cc"}
    # The linker keeps the first copy of an inline function, so the checked ones come first.
    return {
        "passes": ([*sorted(ours), "self_test.cc"], CHECK_ACCESSES),
        "objectives": (sorted(objectives - ours - set(LEFT_OUT)), CHECK_ACCESSES),
        "replacements": (sorted(replacements), []),
        "vectors": (["src/common/host_device_vector.cu"], []),
        "device": (sorted(device), ["-O2"]),
    }


def copy_sources(folder):
    """Copy upstream's `src/`, since a header that is included by a relative path must be there."""
    texts = {
        file.relative_to(UPSTREAM).as_posix(): file.read_text()
        for file in UPSTREAM.glob("src/**/*")
        if file.suffix in (".h", ".cuh", ".cu")
    }
    thrust = re.findall(r"#include <(thrust/.*?)>", "".join(texts.values()))
    texts |= dict.fromkeys(REPLACED_HEADERS + thrust, '#include "cuda_libraries.h"\n')
    # Both of these define the same function, and the mock compiles their users as one file.
    texts["src/collective/aggregator.cuh"] = '#include "aggregator.h"\n'
    for path in BRANCHING_FILES:
        texts[path] = re.sub(r"defined\((__CUDACC__|XGBOOST_USE_CUDA)\)", "1", texts[path])
    for path, text in texts.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)


def fingerprint(command, dependencies):
    """Hash a command and the files that it read, which the compiler listed in Make's format."""
    digest = hashlib.sha256(repr(command).encode())
    for name in shlex.split(dependencies.read_text().replace("\\\n", " "))[1:]:
        digest.update(Path(name).read_bytes() if Path(name).exists() else b"missing")
    return digest.hexdigest()


def compile_unit(folder, name, sources, flags):
    """Compile the sources as one file, unless nothing has changed, and return the object."""
    unit, output, dependencies, stamp = (
        folder / f"{name}.{suffix}" for suffix in ("cpp", "o", "d", "stamp")
    )
    unit.write_text("".join(f'#include "{source}"\n' for source in sources))
    includes = [folder, MOCK, UPSTREAM / "include", UPSTREAM / "dmlc-core" / "include"]
    command = [*COMPILER, *flags, *(f"-I{path}" for path in includes), "-MMD", "-c", unit]
    if not stamp.exists() or stamp.read_text() != fingerprint(command, dependencies):
        stamp.unlink(missing_ok=True)
        run(*command, "-o", output)
        stamp.write_text(fingerprint(command, dependencies))
    return output


def build_mock(folder=ROOT / "build" / "mock-gpu"):
    """Bring the library up to date, and return its path."""
    folder.mkdir(parents=True, exist_ok=True)
    library = folder / "libmockgpu.so"
    installed = Path(xgboost.build_info()["libxgboost"]).parent
    with (folder / "lock").open("w") as lock, ThreadPoolExecutor(os.cpu_count()) as pool:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Two runs of the tests may share the folder.
        copy_sources(folder)
        jobs = [pool.submit(compile_unit, folder, name, *unit) for name, unit in units().items()]
        objects = [job.result() for job in jobs]
        linking = [f"-L{installed}", f"-Wl,-rpath,{installed}", "-lxgboost", "-ldl"]
        run(*COMPILER, "-shared", *objects, *linking, "-o", library)
    return library
