"""Moves edits from ``xgboost/`` into ``patches/``."""

from pathlib import Path

from . import ROOT, Files, PatchingError, git, write
from .series import Topic
from .tree import FOLDER, Tree, read


def _owner(tree: Tree, path: str) -> Topic:
    """Find the only topic that edits `path`."""
    steps = zip(tree.topics, tree.stages, tree.stages[1:], strict=False)
    editors = [topic for topic, before, after in steps if before.get(path) != after.get(path)]
    if len(editors) != 1:
        names = ", ".join(topic.name for topic in editors or tree.topics)
        raise PatchingError(
            f"Say which topic the edit of xgboost/{path} belongs to ({names}): "
            f"`scripts/export TOPIC {path}`."
        )
    return editors[0]


def _fold(tree: Tree, topic: Topic, path: str) -> None:
    """Carry the edit of an upstream file into the stage of `topic` and all later ones."""
    before, after = tree.stages[-1].get(path), read(path)
    for stage in tree.stages[tree.topics.index(topic) + 1 :]:
        content = stage.get(path)
        if content == before and after is None:
            del stage[path]
        elif content == before and after is not None:
            stage[path] = after
        elif content and before and after and (merged := git.merge(content, before, after))[1]:
            stage[path] = merged[0]
        else:
            raise PatchingError(
                f"The edit of xgboost/{path} touches lines that a topic after `{topic.name}` "
                "changes. Export it to that topic instead. Nothing was written."
            )


def patch_files(topics: list[Topic], stages: list[Files]) -> dict[Path, bytes | None]:
    """Return each topic's ``upstream.patch``, or None if it needs none."""
    patches = {}
    for topic, before, after in zip(topics, stages, stages[1:], strict=False):
        changed = sorted(path for path in before if before[path] != after.get(path))
        patches[topic.patch] = (
            b"".join(git.diff(p, before[p], after.get(p)) for p in changed) or None
        )
    return patches


def require_exported() -> None:
    """Fail if ``xgboost/`` holds edits that the patches lack."""
    if FOLDER.exists() and (edits := Tree().update()):
        raise PatchingError(f"xgboost/{edits[0]} has unexported edits. Run scripts/export first.")


def export(name: str | None, paths: list[str]) -> list[str]:
    """Export the edits of `paths`, or all edits, and return the paths exported.

    They go to the topic called `name`, or without one to the topic that has the file.
    """
    tree = Tree()
    topic = None if name is None else Topic(name)
    if topic is not None and topic not in tree.topics:
        raise PatchingError(f"There is no topic `{name}`. Add it to patches/series first.")
    edits = tree.update()
    if unedited := [path for path in paths if path not in edits]:
        raise PatchingError(f"xgboost/{unedited[0]} has no unexported edits.")

    writes = {}
    for path in paths or edits:
        if path in tree.stages[0]:
            _fold(tree, topic or _owner(tree, path), path)
        else:  # A new file, or a link that an editor replaced with a copy.
            file = tree.links.get(path) or (topic or _owner(tree, path)).folder / path
            writes[file] = read(path)
    write(ROOT, writes | patch_files(tree.topics, tree.stages))
    Tree().update()
    return paths or edits
