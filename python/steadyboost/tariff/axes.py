"""The rows that one feature has in a table: the bands of a number, or the levels of a factor.

Both end with a row for blanks. Before that, a factor has a row for every label that is not listed.
"""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..columns import Array

Positions: TypeAlias = NDArray[np.intp]

BLANK, OTHER = "(blank)", "(other)"
# A label may itself be "(other)". Its row then has an apostrophe in front.
_LIKE_A_MARKER = re.compile(r"'*\((blank|other)\)")
NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
_BAND = re.compile(rf"(?:\[\s*({NUMBER})|[\[(]\s*-inf)\s*,\s*(?:({NUMBER})|\+?inf)\s*\)")


def number_text(number: float) -> str:
    """Write a number with all its digits, and no idle ones."""
    return repr(float(number) + 0).removesuffix(".0")


def band_ends(name: Any) -> tuple[float, float] | None:
    """Return the ends of a band that is written like ``[18, 25)``, or None for anything else."""
    match = _BAND.fullmatch(name.strip()) if isinstance(name, str) else None
    return (float(match[1] or "-inf"), float(match[2] or "inf")) if match else None


def label_of(name: Any) -> Any:
    """Return the label that a row of a factor is named for."""
    return name[1:] if isinstance(name, str) and _LIKE_A_MARKER.fullmatch(name) else name


@dataclass(frozen=True)
class Bands:
    """Bands that cover all numbers. Each includes its lower edge, and not its upper one."""

    edges: tuple[float, ...]

    def __len__(self) -> int:
        """Count the rows."""
        return len(self.edges) + 2

    @property
    def floors(self) -> Array:
        """The lower edge of each band."""
        return np.array([-np.inf, *self.edges])

    @property
    def names(self) -> list[Any]:
        """What each row is called."""
        ends = map(number_text, [*self.floors, np.inf])
        return [*(f"[{low}, {high})" for low, high in pairwise(ends)), BLANK]

    def join(self, other: Any) -> "Bands":
        """Return the bands that have the edges of both."""
        return Bands(tuple(sorted({*self.edges, *other.edges})))

    def rows_for(self, finer: Any) -> Positions:
        """Return the row here that holds each row of `finer`, which has at least these edges."""
        return np.append(np.searchsorted(self.edges, finer.floors, "right"), len(self) - 1)


@dataclass(frozen=True)
class Levels:
    """The labels that have a row of their own. They are all text, or all whole numbers."""

    labels: tuple[Any, ...]

    def __len__(self) -> int:
        """Count the rows."""
        return len(self.labels) + 2

    @property
    def names(self) -> list[Any]:
        """What each row is called."""
        names = (
            f"'{label}" if isinstance(label, str) and _LIKE_A_MARKER.fullmatch(label) else label
            for label in self.labels
        )
        return [*names, OTHER, BLANK]

    def join(self, other: Any) -> "Levels":
        """Return the labels of both. They become text if any is."""
        labels = [*self.labels, *other.labels]
        is_text = any(isinstance(label, str) for label in labels)
        return Levels(tuple(dict.fromkeys(map(str, labels) if is_text else labels)))

    def rows_for(self, finer: Any) -> Positions:
        """Return the row here that holds each row of `finer`, which has at least these labels."""
        rows, other = {str(label): i for i, label in enumerate(self.labels)}, len(self.labels)
        return np.array(
            [*(rows.get(str(label), other) for label in finer.labels), other, other + 1]
        )


Axis: TypeAlias = Bands | Levels
