"""The ``xgboost/`` folder: what it should hold, what it holds, and bringing it up to date."""

import hashlib
import json
import os
from pathlib import Path

from . import ROOT, Files, PatchingError, archives, git
from .series import apply_all, new_files, read_series, source_files

FOLDER = ROOT / "xgboost"

# The hash of each file as it was last written here, which tells a user's edit from a
# change in the patches.
_RECORD = FOLDER / ".steadyboost.json"


def _digest(content: bytes | None) -> str | None:
    return None if content is None else hashlib.sha256(content).hexdigest()


def _read_clone() -> Files:
    files = git.files_at(FOLDER, "HEAD")
    version = archives.pin("xgboost").version
    if files.get("python-package/xgboost/VERSION", b"").decode().strip() != version:
        raise PatchingError(
            f"The clone at xgboost/ is not at XGBoost {version}. Run "
            f"`git -C xgboost checkout v{version}`, or move it away to use the source archive."
        )
    if not (FOLDER / "dmlc-core" / "CMakeLists.txt").exists():
        raise PatchingError("Run `git -C xgboost submodule update --init` to get dmlc-core.")
    return files


def read(path: str) -> bytes | None:
    """Read a file of the tree; None if there is none."""
    file = FOLDER / path
    return file.read_bytes() if file.is_file() else None


class Tree:
    """Upstream's source, the patch series, and the state of ``xgboost/``.

    Attributes
    ----------
    topics
        The series.
    stages
        Upstream's files before any topic, then after each.
    links
        Where each of the topics' new files is kept.
    """

    def __init__(self) -> None:
        self._is_clone = (FOLDER / ".git").exists()
        upstream = _read_clone() if self._is_clone else archives.upstream_release()
        self.topics = read_series()
        self.stages = apply_all(self.topics, upstream)
        self.links = new_files(self.topics, upstream)
        self._record: dict[str, str | None] = json.loads(read(_RECORD.name) or "{}")

    def _wanted(self, path: str) -> bytes | None:
        return self.links[path].read_bytes() if path in self.links else self.stages[-1].get(path)

    def _is_current(self, path: str) -> bool:
        file = FOLDER / path
        if path in self.links:
            return file.is_symlink() and file.resolve() == self.links[path].resolve()
        return not file.is_symlink() and read(path) == self._wanted(path)

    def _is_edit(self, path: str) -> bool:
        """Tell whether a file that is not current holds something that exists nowhere else."""
        content = read(path)
        if (FOLDER / path).is_symlink() or content == self._wanted(path):
            return False
        pristine = content == self.stages[0].get(path)
        if path not in self._record:
            return content is not None and not pristine
        # In a clone, git puts pristine files back whenever the user stashes or switches.
        return _digest(content) != self._record[path] and not (pristine and self._is_clone)

    def differences(self) -> list[str]:
        """List the paths at which the tree is not what the patches describe."""
        # Links that are not ours, such as those in a clone of upstream, are left alone.
        present = [
            path
            for path, file in source_files(FOLDER).items()
            if not file.is_symlink() or file.resolve().is_relative_to(ROOT / "patches")
        ]
        paths = {*self.stages[0], *self.links, *self._record, *present}
        return sorted(path for path in paths if not self._is_current(path))

    def _write(self, path: str) -> None:
        file = FOLDER / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.unlink(missing_ok=True)
        if path in self.links:
            file.symlink_to(os.path.relpath(self.links[path], Path.resolve(file.parent)))
        elif path in self.stages[-1]:
            file.write_bytes(self.stages[-1][path])

    def update(self, *, discard: bool = False) -> list[str]:
        """Write the files that are out of date, and return the edited ones, which are kept."""
        differences = self.differences()
        edits = [] if discard else [path for path in differences if self._is_edit(path)]
        record = {path: _digest(self.stages[-1].get(path)) for path in self.stages[0]}
        for path in edits:
            written = self._record.get(path, _digest(self.stages[0].get(path)))
            if written != record.get(path):
                raise PatchingError(
                    f"xgboost/{path} has unexported edits, and the patches now change it too. "
                    "Nothing was written. Copy the file elsewhere, run "
                    f"`scripts/checkout --discard`, and make the edits again. Edited: "
                    f"{', '.join(edits)}."
                )
        for path in differences:
            if path not in edits:
                self._write(path)
        if record != self._record:
            _RECORD.write_text(json.dumps(record, indent=0))
            self._record = record
        return edits
