"""Builds a pull request's patches on pristine upstream, and runs the last topic's tests."""

import os
import platform
import re
import shutil
import subprocess
from pathlib import Path

from . import ROOT, Files, PatchingError, archives, git
from .series import Topic, source_files

_FOLDER = ROOT / "build" / "upstream-pr"
_SOURCE, _BUILD = _FOLDER / "source", _FOLDER / "build"


def tests_of(topic: Topic) -> list[str]:
    """List the topic's test files, at their upstream paths."""
    return [path for path in source_files(topic.folder) if re.search(r"/test_\w+\.(cc|py)$", path)]


def _run(*command: str | Path) -> str:
    environment = os.environ | {
        "PATH": f"{ROOT / '.venv' / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(_SOURCE / "python-package"),
    }
    result = subprocess.run(
        command,
        cwd=_SOURCE,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )
    if result.returncode != 0:
        raise PatchingError(f"{result.stdout}\n`{command[0]}` failed on the source in {_SOURCE}.")
    return result.stdout


def _apply(upstream: Files, patches: list[Path]) -> None:
    """Make the source afresh. Files that come out the same keep their times, and their objects."""
    times = {
        file: (file.read_bytes(), file.stat().st_mtime_ns)
        for file in _SOURCE.rglob("*")
        if file.is_file() and ".git" not in file.relative_to(_SOURCE).parts
    }
    shutil.rmtree(_SOURCE, ignore_errors=True)
    git.commit(_SOURCE, upstream, "Upstream")
    git.run(_SOURCE, "am", *(str(patch.resolve()) for patch in patches))
    for file, (content, time) in times.items():
        if file.exists() and file.read_bytes() == content:
            os.utime(file, ns=(time, time))


def verify(topic: Topic, upstream: Files, patches: list[Path]) -> str:
    """Return an account of the tests, or fail if any does."""
    if not (ROOT / ".venv" / "bin" / "pytest").exists():
        raise PatchingError("Run scripts/test first, which installs CMake and pytest.")
    archives.unpack_xsimd()
    _apply(upstream, patches)
    python, native = ([t for t in tests_of(topic) if t.endswith(end)] for end in (".py", ".cc"))
    options = [f"-DUPSTREAM={_SOURCE}", f"-DTOPIC={topic.name if native else ''}"]
    _run("cmake", "-G", "Ninja", "-S", ROOT / "cmake" / "alone", "-B", _BUILD, *options)
    _run("cmake", "--build", _BUILD)

    lines = [
        f"The patches were applied to XGBoost {archives.pin('xgboost').version} with `git am`, and "
        f"built for the CPU on {platform.system()} {platform.machine()}, without optimisation. "
        + "`USE_XSIMD` was on. " * (Topic("simd") in topic.with_needs())
        + "Upstream's own tests are not in its source archive, and were not run.\n"
    ]
    if native:
        output = _run(_BUILD / "tests" / "cpp_tests")
        (passed,) = re.findall(r"^\[  PASSED  \] (\d+)", output, re.MULTILINE)
        lines.append(f"- GoogleTest: {passed} passed, in `{'`, `'.join(native)}`.")
    if python:
        (_SOURCE / "lib").symlink_to(_BUILD / "xgboost" / "lib")
        summary = _run("pytest", "-q", "-c", os.devnull, "--rootdir=.", *python).splitlines()[-1]
        lines.append(f"- pytest: {summary.partition(' in ')[0]}, in `{'`, `'.join(python)}`.")
    return "\n".join(lines)
