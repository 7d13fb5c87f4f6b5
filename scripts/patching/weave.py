"""Upstream's files with only some of the topics applied.

A topic's patch has the lines of earlier topics as context, and often adds its own right beside
them, which a merge would call a conflict. So each line is traced to the topics that added and
removed it instead. A topic then needs another only if it removes one of that topic's lines.
"""

from dataclasses import dataclass

from . import Files, PatchingError, git, unified_diff
from .series import Topic, edited_paths


@dataclass(eq=False)
class _Line:
    text: bytes
    added_by: Topic | None = None
    removed_by: Topic | None = None


def _trace(path: str, topics: list[Topic], stages: list[Files]) -> list[_Line]:
    """List every line that the file has had, in order."""
    lines = [_Line(text) for text in unified_diff.lines_of(stages[0][path])]
    for topic, before, after in zip(topics, stages, stages[1:], strict=False):
        if before.get(path) == after.get(path):
            continue
        present = [line for line in lines if line.removed_by is None]
        for index, text in unified_diff.changes(git.diff(path, before[path], after.get(path))):
            if text is None:
                present[index].removed_by = topic
            else:
                place = lines.index(present[index]) if index < len(present) else len(lines)
                lines.insert(place, _Line(text, topic))
    return lines


class Weave:
    """The history of each line that the series touches. `stages` are as in `Tree`."""

    def __init__(self, topics: list[Topic], stages: list[Files]) -> None:
        self._upstream = stages[0]
        self._files = {path: _trace(path, topics, stages) for path in edited_paths(stages)}

    def select(self, chosen: list[Topic]) -> Files:
        """Return upstream's files with the edits of these topics."""
        files = dict(self._upstream)
        for path, lines in self._files.items():
            kept = []
            for line in lines:
                added = line.added_by is None or line.added_by in chosen
                if line.added_by and line.removed_by and line.removed_by in chosen and not added:
                    raise PatchingError(
                        f"`{line.removed_by.name}` changes a line that `{line.added_by.name}` adds "
                        f"to {path}. List that need in patches/series, or leave the line alone:\n"
                        f"{line.text.decode()}"
                    )
                if added and line.removed_by not in chosen:
                    kept.append(line.text)
            files[path] = b"".join(kept)
            if not kept:
                del files[path]
        return files
