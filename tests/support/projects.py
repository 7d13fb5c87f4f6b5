"""Copies of the repository, for tests of the scripts and the build."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

from patching import archives
from patching.export import patch_files
from patching.series import apply_all, read_series
from patching.weave import Weave

ROOT = Path(__file__).resolve().parents[2]
ARCHIVES = os.environ.get("STEADYBOOST_ARCHIVES", ROOT / "build" / "archives")
BUILD = ROOT / "build" / ("cuda" if os.environ.get("STEADYBOOST_CUDA") == "ON" else "cpu")


@contextmanager
def started(command, **options):
    """Yield a process. If the block fails or runs out of time, kill it and all that it started."""
    with subprocess.Popen(command, process_group=0, **options) as process:
        try:
            yield process
        except BaseException:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            raise


def run(*command, cwd=None, ok=True, **variables):
    """Run a command, assert that it succeeds or fails as `ok` says, and return its output."""
    with started(
        [str(word) for word in command],
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in variables.items()},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        output, _ = process.communicate()
    assert (process.returncode == 0) == ok, output
    return output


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

    def keep_only(self, *names):
        """Reduce the series to these topics, with patches that apply without the others."""
        series = read_series()
        weave = Weave(series, apply_all(series, archives.upstream_release()))
        kept = [topic for topic in series if topic.name in names]
        stages = [weave.select(kept[:n]) for n in range(len(kept) + 1)]
        for file, patch in patch_files(kept, stages).items():
            if patch:
                self.patch(file.parent.name).write_bytes(patch)
        (self.root / "patches/series").write_text("".join(f"{topic.name}\n" for topic in kept))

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
