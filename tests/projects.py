"""Copies of the repository, for tests of the scripts and the build."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ARCHIVES = os.environ.get("STEADYBOOST_ARCHIVES", ROOT / "build" / "archives")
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


class Project:
    def __init__(self, root):
        self.root = root
        self.tree = root / "xgboost"

    def __call__(self, script, *arguments, ok=True, **variables):
        variables = {"STEADYBOOST_ARCHIVES": ARCHIVES} | variables
        return run(sys.executable, self.root / "scripts" / script, *arguments, ok=ok, **variables)

    def patch(self, topic):
        return self.root / "patches" / topic / "upstream.patch"

    def rebuilt(self):
        shutil.rmtree(self.tree)
        self("checkout")
        return contents(self.tree)

    def make_clone(self):
        """Put a repository of pristine upstream at xgboost/."""
        series = self.root / "patches" / "series"
        topics = series.read_text()
        series.write_text("")
        self.rebuilt()
        (self.tree / ".steadyboost.json").unlink()
        commit_all(self.tree)
        series.write_text(topics)


def contents(folder):
    files = (f for f in folder.rglob("*") if f.is_file() and ".git" not in f.parts)
    return {str(file.relative_to(folder)): file.read_bytes() for file in files}


def append(file, text="// edited\n"):
    file.write_text(file.read_text() + text)


def replace(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))
