"""Applies unified diffs in memory, so that a build needs neither git nor patch."""

import re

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


def _apply_hunks(path: str, content: bytes, hunks: list[bytes]) -> bytes:
    lines = _LINE.findall(content)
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
