"""Moves the series to another release of upstream."""

import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path

from . import ROOT, Files, PatchingError, archives, git, write
from .export import patch_files, require_exported
from .series import Topic, apply_all, read_series, source_files

_CONFLICTS = ROOT / "build" / "rebase"
_MARKER = re.compile(rb"^(<{7}|>{7}) ", re.MULTILINE)


@dataclass
class _Rebase:
    """The new stages so far, and what stands in their way."""

    stages: list[Files]
    conflicts: dict[str, list[str]] = field(default_factory=dict)
    # Files that hold a guess, since an earlier topic's conflict in them is still open.
    guessed: set[str] = field(default_factory=set)
    # New files of ours that the release has too.
    adopted: list[Path] = field(default_factory=list)

    def _report(self, topic: Topic, problem: str) -> None:
        self.conflicts.setdefault(topic.name, []).append(problem)

    def _merge(self, topic: Topic, path: str, before: bytes, after: bytes) -> bytes:
        sides = self.stages[-1][path], before, after
        merged, clean = git.merge(
            *sides, "--diff3", "-Lnew release", "-Lold release", f"-L{topic.name}"
        )
        if clean:
            return merged
        if path in self.guessed:
            self._report(topic, f"{path}: comes up once the earlier conflict in it is resolved")
        else:
            # The name ties a resolution to the conflict that it was made for.
            file = _CONFLICTS / f"{topic.name}-{hashlib.sha256(merged).hexdigest()[:8]}" / path
            if not file.exists():
                write(ROOT, {file: merged})
            if not _MARKER.search(file.read_bytes()):
                return file.read_bytes()
            self._report(topic, f"{path}: resolve it in {file.relative_to(ROOT)}")
            self.guessed.add(path)
        # Later topics are tried on this one's version, so that only their own conflicts show.
        return git.merge(*sides, "--theirs")[0]

    def add(self, topic: Topic, before: Files, after: Files) -> None:
        """Carry over the topic's step from `before` to `after`."""
        stage = dict(self.stages[-1])
        for path, file in source_files(topic.folder).items():
            if stage.get(path) == file.read_bytes():
                self.adopted.append(file)
            elif path in stage:
                self._report(topic, f"{path}: upstream now has this file; rename or delete ours")
        for path in sorted(p for p in before if before[p] != after.get(p)):
            if path not in after and stage.get(path, before[path]) == before[path]:
                stage.pop(path, None)
            elif path not in after:
                self._report(
                    topic, f"{path}: we delete it and upstream changed it; restore it first"
                )
            elif path not in stage:
                self._report(topic, f"{path}: upstream removed it; take our edits out of it first")
            else:
                stage[path] = self._merge(topic, path, before[path], after[path])
        self.stages.append(stage)


def rebase(version: str) -> dict[str, list[str]]:
    """Rewrite the patches and the pin for a release, or return each topic's conflicts with it."""
    if not re.fullmatch(r"\d+\.\d+\.\d+((a|b|rc|\.post)\d+)?", version):
        raise PatchingError(f"`{version}` is not a release number, such as 3.6.0.")
    require_exported()
    old, new = archives.pin("xgboost"), archives.new_release(version)
    topics = read_series()
    stages = apply_all(topics, archives.upstream_release())
    state = _Rebase([archives.upstream_release(new)])
    for step in zip(topics, stages, stages[1:], strict=False):
        state.add(*step)
    if state.conflicts:
        return state.conflicts

    def line(release: archives.Pin) -> bytes:
        return f"xgboost=={release.version} --hash=sha256:{release.sha256}".encode()

    sources, project = ROOT / "sources.txt", ROOT / "pyproject.toml"
    files = patch_files(topics, state.stages) | dict.fromkeys(state.adopted)
    files[sources] = sources.read_bytes().replace(line(old), line(new))
    files[project] = project.read_bytes().replace(
        f'"{old.version}+'.encode(), f'"{version}+'.encode()
    )
    write(ROOT, files)
    return {}
