"""Keeps ``xgboost/`` and ``patches/`` in step.

Every build runs this before anything is installed, so it uses the standard library alone.
A build calls git only to read a user's own clone of upstream.
"""

from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

Files = dict[str, bytes]
"""File contents by their path in upstream's repository."""


class PatchingError(Exception):
    """A failure whose message tells the user what to do."""


def write(folder: Path, files: Mapping[str, bytes | None] | Mapping[Path, bytes | None]) -> None:
    """Write files under a folder, and delete those whose content is None."""
    for path, content in files.items():
        file = folder / path
        if content is None:
            file.unlink(missing_ok=True)
        else:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
