"""The topics under ``patches/``."""

from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

from . import ROOT, Files, PatchingError, unified_diff

SOURCE_FOLDERS = ("cmake", "doc", "include", "python-package", "src", "tests")
"""The folders of upstream's repository to which a topic can add files."""


def source_files(root: Path) -> dict[str, Path]:
    """Find the files in the source folders under `root`, less caches and editors' leavings."""
    found = {}
    for folder in SOURCE_FOLDERS:
        for file in sorted((root / folder).rglob("*")):
            path = file.relative_to(root)
            hidden = any(part.startswith(".") or part == "__pycache__" for part in path.parts)
            if not (file.is_dir() or hidden or file.name.endswith("~")):
                found[path.as_posix()] = file
    return found


@dataclass(frozen=True)
class Topic:
    """One upstream pull request: a patch of upstream's files, and new files."""

    name: str
    needs: tuple["Topic", ...] = field(default=(), compare=False)

    @property
    def folder(self) -> Path:
        """The topic's folder under ``patches/``."""
        return ROOT / "patches" / self.name

    @property
    def patch(self) -> Path:
        """The topic's edits of upstream's files; absent if it has none."""
        return self.folder / "upstream.patch"

    def with_needs(self) -> set["Topic"]:
        """Return this topic, and all that it needs directly or not."""
        return {self}.union(*(need.with_needs() for need in self.needs))

    def apply(self, files: Files) -> Files:
        """Return `files` with this topic's edits."""
        try:
            return unified_diff.apply(
                self.patch.read_bytes() if self.patch.exists() else b"", files
            )
        except unified_diff.MismatchError as error:
            raise PatchingError(
                f"patches/{self.name}/upstream.patch does not apply: {error}. If the patch was "
                "edited by hand, restore it with git, then edit the file in xgboost/ and run "
                "scripts/export. If xgboost/ is your own clone, check out the release that "
                "sources.txt names."
            ) from error


def read_series() -> list[Topic]:
    """Read the topics in the order that they apply."""
    topics: dict[str, Topic] = {}
    for line in (ROOT / "patches" / "series").read_text().splitlines():
        name, _, needs = (part.strip() for part in line.partition("#")[0].partition(":"))
        if not name:
            continue
        if late := [need for need in needs.split() if need not in topics]:
            raise PatchingError(f"patches/series has to list `{late[0]}` before `{name}`.")
        topics[name] = Topic(name, tuple(topics[need] for need in needs.split()))
        if not topics[name].folder.is_dir():
            raise PatchingError(
                f"patches/series lists `{name}`. Create patches/{name}/ or remove that line."
            )
    return list(topics.values())


def apply_all(topics: list[Topic], upstream: Files) -> list[Files]:
    """Return upstream's files before any topic, then after each."""
    return list(accumulate(topics, lambda files, topic: topic.apply(files), initial=upstream))


def edited_paths(stages: list[Files]) -> list[str]:
    """List upstream's files that any topic changes, given the result of `apply_all`."""
    return [p for p, content in stages[0].items() if any(s.get(p) != content for s in stages)]


def new_files(topics: list[Topic], upstream: Files) -> dict[str, Path]:
    """Map the path of each new file to the one place where it is kept."""
    owned: dict[str, Path] = {}
    for topic in topics:
        for path, file in source_files(topic.folder).items():
            if path in upstream or path in owned:
                owner = owned[path].relative_to(ROOT) if path in owned else "upstream's file"
                raise PatchingError(
                    f"{file.relative_to(ROOT)} would replace {owner}. Remove it, and edit "
                    f"xgboost/{path} instead."
                )
            owned[path] = file
    return owned
