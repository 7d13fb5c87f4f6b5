"""Copies of the repository, for tests of the scripts and the build."""

import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build" / ("cuda" if os.environ.get("STEADYBOOST_CUDA") == "ON" else "cpu")


def run(*command, cwd=None, ok=True, **variables):
    """Run a command, assert that it succeeds or fails as `ok` says, and return its output."""
    result = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in variables.items()},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    assert (result.returncode == 0) == ok, result.stdout
    return result.stdout


def copy_project(folder):
    """Copy what a fresh clone would have, uncommitted edits included."""
    listing = run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listing.splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, folder / name)
    return folder


def commit_all(folder):
    run("git", "init", "--quiet", cwd=folder)
    run("git", "add", "--all", cwd=folder)
    identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    run("git", *identity, "commit", "--quiet", "--no-gpg-sign", "--message=All", cwd=folder)
