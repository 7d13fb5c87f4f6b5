"""What git does for us."""

import io
import os
import subprocess
import tarfile
import tempfile
from collections.abc import Mapping
from pathlib import Path

from . import Files, PatchingError, write
from .archives import read_tar


def _environment() -> dict[str, str]:
    """Keep git beyond the reach of the user's settings."""
    return {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}


class GitError(PatchingError):
    """A command failed in a scratch repository."""


def run(repository: Path, *arguments: str, stdin: str = "") -> str:
    """Run git in a scratch repository, in the project's name, and return its output."""
    command = ["git", "--git-dir=.git", "--work-tree=.", "-c", "user.name=steadyboost contributors"]
    command += ["-c", "user.email=steadyboost@localhost", *arguments]
    result = subprocess.run(
        command,
        cwd=repository,
        env=_environment(),
        input=stdin.encode(),
        capture_output=True,
        check=False,
    )
    if result.returncode != 0:
        raise GitError(f"git {arguments[0]} failed: {result.stderr.decode()}")
    return result.stdout.decode()


def commit(repository: Path, changes: Mapping[str, bytes | None], message: str) -> None:
    """Write or delete files and commit them, making the repository if there is none."""
    repository.mkdir(parents=True, exist_ok=True)
    run(repository, "init", "--quiet")
    write(repository, changes)
    run(repository, "add", "--all", "--force")
    run(
        repository,
        "commit",
        "--quiet",
        "--allow-empty",
        "--cleanup=whitespace",
        "--file=-",
        stdin=message,
    )


def _run_on(contents: list[bytes], *arguments: str) -> subprocess.CompletedProcess[bytes]:
    """Run git on temporary files, outside of any repository."""
    environment = _environment() | {"GIT_DIR": os.devnull}
    with tempfile.TemporaryDirectory() as scratch:
        names = [str(i) for i in range(len(contents))]
        for name, content in zip(names, contents, strict=True):
            Path(scratch, name).write_bytes(content)
        command = ["git", *arguments, *names]
        result = subprocess.run(
            command, cwd=scratch, env=environment, capture_output=True, check=False
        )
    if not 0 <= result.returncode < 128:
        raise PatchingError(f"git {arguments[0]} failed: {result.stderr.decode()}")
    return result


def diff(path: str, old: bytes, new: bytes | None) -> bytes:
    """Return the patch that turns `old` into `new`, or deletes the file if `new` is None."""
    output = _run_on([old, new or b""], "diff", "--no-index", "--histogram", "--text").stdout
    header = f"diff --git a/{path} b/{path}\n"
    if new is None:
        header += f"deleted file mode 100644\n--- a/{path}\n+++ /dev/null\n"
    else:
        header += f"--- a/{path}\n+++ b/{path}\n"
    # git's own header holds object hashes, which would change with every earlier topic.
    return header.encode() + b"".join(output.partition(b"@@ ")[1:])


def merge(target: bytes, before: bytes, after: bytes, *options: str) -> tuple[bytes, bool]:
    """Make the change from `before` to `after` in `target`, and say whether that was clean.

    Conflicts are marked in the text. `options` are those of ``git merge-file``.
    """
    result = _run_on([target, before, after], "merge-file", "--stdout", *options)
    return result.stdout, result.returncode == 0


def files_at(clone: Path, revision: str) -> Files:
    """Read the files of one of a clone's commits."""
    command = ["git", "--git-dir=.git", "archive", "--format=tar", revision]
    result = subprocess.run(command, cwd=clone, capture_output=True, check=False)
    if result.returncode != 0:
        raise PatchingError(
            f"{result.stderr.decode()}{clone} holds a .git that git cannot read. Check out "
            "upstream's release there, or move the folder away to use the source archive."
        )
    with tarfile.open(fileobj=io.BytesIO(result.stdout)) as archive:
        return read_tar(archive)
