"""Moves the series to another release of upstream, with ``git rebase``.

In a scratch repository each topic is a commit on the old release, and git replays them on the new
one. Git stops at the first conflict, but the user is to hear of all of them at once. So each is
noted and settled by a guess, and the result is used only if there was none.
"""

import hashlib
import re
import tempfile
from pathlib import Path

from . import ROOT, Files, PatchingError, archives, git, write
from .export import patch_files, require_exported
from .series import Topic, apply_all, edited_paths, new_files, read_series, source_files

_CONFLICTS = ROOT / "build" / "rebase"
_MARKER = re.compile(rb"^(<{7}|>{7}) ", re.MULTILINE)
# The conflicts that no edit of one file resolves, by their codes in `git status --porcelain`.
_ADVICE = {
    "AA": "upstream now has this file; rename or delete ours",
    "DU": "upstream removed it; take our edits out of it first",
    "UD": "we delete it and upstream changed it; restore it first",
}


def _commit_series(repository: Path, topics: list[Topic], stages: list[Files], new: Files) -> None:
    """Tag the releases as ``old`` and ``new``, and check out the topics as commits on the old.

    Only the files that the topics edit or add are committed.
    """
    edited = edited_paths(stages)
    paths = [*edited, *new_files(topics, stages[0])]
    for tag, release in (("new", new), ("old", stages[0])):
        git.commit(repository, {path: release.get(path) for path in paths}, f"The {tag} release")
        git.run(repository, "tag", tag)
    for topic, stage in zip(topics, stages[1:], strict=True):
        added = {path: file.read_bytes() for path, file in source_files(topic.folder).items()}
        git.commit(repository, {p: stage.get(p) for p in edited} | added, topic.name)


def _settle(repository: Path, topic: str, path: str, guessed: set[str]) -> str | None:
    """Write the user's resolution of overlapping edits, or else a guess, and say what is left."""
    # While git is stopped, its index has the old release's version, the new one's and the topic's.
    old, new, ours = (git.run(repository, "show", f":{side}:{path}").encode() for side in "123")
    labels = "-Lnew release", "-Lold release", f"-L{topic}"
    marked, _ = git.merge(new, old, ours, "--diff3", *labels)
    if path in guessed:
        problem = "comes up once the earlier conflict in it is resolved"
    else:
        # The name ties a resolution to the conflict that it was made for.
        file = _CONFLICTS / f"{topic}-{hashlib.sha256(marked).hexdigest()[:8]}" / path
        if not file.exists():
            write(ROOT, {file: marked})
        if not _MARKER.search(file.read_bytes()):
            write(repository, {path: file.read_bytes()})
            return None
        problem = f"resolve it in {file.relative_to(ROOT)}"
        guessed.add(path)
    # Later topics are tried on this one's version, so that only their own conflicts show.
    write(repository, {path: git.merge(new, old, ours, "--theirs")[0]})
    return problem


def _replay(repository: Path) -> dict[str, list[str]]:
    """Rebase the topics onto the new release, one commit each, and return their conflicts."""
    conflicts: dict[str, list[str]] = {}
    guessed: set[str] = set()  # Files in which an earlier topic's conflict is still open.
    options = ["--onto=new", "--empty=keep", "--strategy-option=no-renames", "old"]
    while True:
        try:
            git.run(repository, "rebase", *options)
        except git.GitError:
            status = git.run(repository, "status", "--porcelain", "--no-renames", "-z")
            unmerged = re.findall(r"(?:^|\0)(AA|DU|UD|UU) ([^\0]+)", status)
            if not unmerged:
                raise
        else:
            return conflicts
        topic = git.run(repository, "log", "-1", "--format=%s", "REBASE_HEAD").strip()
        for code, path in unmerged:
            if problem := _ADVICE.get(code) or _settle(repository, topic, path, guessed):
                conflicts.setdefault(topic, []).append(f"{path}: {problem}")
        git.commit(repository, {path: None for code, path in unmerged if code == "DU"}, topic)
        options = ["--continue"]


def _read_stages(repository: Path, release: Files, edited: list[str]) -> list[Files]:
    """Return the new release's files before any topic, then after each."""
    untouched = {path: content for path, content in release.items() if path not in edited}
    stages = [release]
    for commit in git.run(repository, "rev-list", "--reverse", "new..").split():
        files = git.files_at(repository, commit)
        stages.append(untouched | {path: files[path] for path in edited if path in files})
    return stages


def rebase(version: str) -> dict[str, list[str]]:
    """Rewrite the patches and the pin for a release, or return each topic's conflicts with it."""
    if not re.fullmatch(r"\d+\.\d+\.\d+((a|b|rc|\.post)\d+)?", version):
        raise PatchingError(f"`{version}` is not a release number, such as 3.6.0.")
    require_exported()
    old, new = archives.pin("xgboost"), archives.new_release(version)
    topics = read_series()
    stages = apply_all(topics, archives.upstream_release())
    release = archives.upstream_release(new)
    with tempfile.TemporaryDirectory() as scratch:
        _commit_series(Path(scratch), topics, stages, release)
        if conflicts := _replay(Path(scratch)):
            return conflicts
        moved = _read_stages(Path(scratch), release, edited_paths(stages))
    # Git has found no conflict, so a file of ours that the release has too is the same there.
    adopted = [file for path, file in new_files(topics, stages[0]).items() if path in release]

    def line(pin: archives.Pin) -> bytes:
        return f"xgboost=={pin.version} --hash=sha256:{pin.sha256}".encode()

    sources, project = ROOT / "sources.txt", ROOT / "pyproject.toml"
    files = patch_files(topics, moved) | dict.fromkeys(adopted)
    files[sources] = sources.read_bytes().replace(line(old), line(new))
    files[project] = project.read_bytes().replace(
        f'"{old.version}+'.encode(), f'"{version}+'.encode()
    )
    write(ROOT, files)
    return {}
