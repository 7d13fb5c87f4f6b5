"""Keeps ``xgboost/`` and ``patches/`` in step.

Every build runs this before anything is installed, so it uses the standard library alone.
Only exporting, and reading a user's own clone of upstream, call git.
"""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

Files = dict[str, bytes]
"""File contents by their path in upstream's repository."""


class PatchingError(Exception):
    """A failure whose message tells the user what to do."""
