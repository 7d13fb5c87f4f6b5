"""Applies unified diffs in memory, so that a build needs neither git nor patch."""

import re
from collections.abc import Iterator

from . import Files

_FILE = re.compile(rb"^diff --git a/(\S+) b/\S+\n", re.MULTILINE)
_HUNK = re.compile(rb"^@@ -(\d+)\S* \+\S+ @@.*\n", re.MULTILINE)
_LINE = re.compile(rb"[^\n]*\n|[^\n]+")
_MARKED_LINE = re.compile(rb"([ +-]?)([^\n]*\n)(\\[^\n]*\n)?")


class MismatchError(Exception):
    """A patch does not fit the text; the message says where."""


def _sides(hunk: bytes) -> tuple[list[bytes], list[bytes]]:
    """Split a hunk into the lines that it expects and the lines that it leaves."""
    old, new = [], []
    for mark, text, no_newline in _MARKED_LINE.findall(hunk):
        line = text[:-1] if no_newline else text
        if mark != b"+":
            old.append(line)
        if mark != b"-":
            new.append(line)
    return old, new


def changes(patch: bytes) -> Iterator[tuple[int, bytes | None]]:
    """Yield (index, None) for each line that one file's patch removes, and (index, text) to insert.

    The index is that of a line in the old file, before which an insertion goes.
    """
    _, *hunks = _HUNK.split(patch)
    for number, hunk in zip(hunks[::2], hunks[1::2], strict=True):
        index = max(int(number) - 1, 0)
        for mark, text, no_newline in _MARKED_LINE.findall(hunk):
            if mark == b"+":
                yield index, text[:-1] if no_newline else text
                continue
            if mark == b"-":
                yield index, None
            index += 1


def lines_of(content: bytes) -> list[bytes]:
    """Split at line feeds alone, as git does."""
    return _LINE.findall(content)


def _apply_hunks(path: str, content: bytes, hunks: list[bytes]) -> bytes:
    lines = lines_of(content)
    result: list[bytes] = []
    done = 0
    for number, hunk in zip(hunks[::2], hunks[1::2], strict=True):
        old, new = _sides(hunk)
        # As with `git apply`, a hunk may have moved, but all of its context must match.
        stated = int(number) - 1
        places = range(done, len(lines) - len(old) + 1)
        matches = [(abs(i - stated), i) for i in places if lines[i : i + len(old)] == old]
        if not matches:
            raise MismatchError(f"{path} does not have the text expected at line {stated + 1}")
        _, start = min(matches)
        result += lines[done:start] + new
        done = start + len(old)
    return b"".join(result + lines[done:])


def apply(patch: bytes, files: Files) -> Files:
    """Return `files` with the patch applied."""
    preamble, *sections = _FILE.split(patch)
    if preamble:
        raise MismatchError("it does not start with a `diff --git` line")
    patched = dict(files)
    for name, section in zip(sections[::2], sections[1::2], strict=True):
        path = name.decode()
        if path not in patched:
            raise MismatchError(f"upstream has no file {path}")
        header, *hunks = _HUNK.split(section)
        patched[path] = _apply_hunks(path, patched[path], hunks)
        if header.startswith(b"deleted file"):
            del patched[path]
    return patched
