"""What a study is given, and what it gives back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np
from matplotlib.figure import Figure
from tqdm import tqdm

from .. import datasets
from ..datasets import Task, read_folder

T = TypeVar("T")
#: Plain numbers, strings, lists and dictionaries, as ``results.json`` holds them.
Results = dict[str, Any]


@dataclass(frozen=True)
class Context:
    """The options of a run, for the study called `name`."""

    name: str
    data: Path | None
    quick: bool

    def size(self, full: T, quick: T) -> T:
        """Choose between the study's own size and one that only shows that it runs."""
        return quick if self.quick else full

    def progress(self, items: Iterable[T]) -> Iterable[T]:
        """Show a bar while the items are gone through."""
        bar: Iterable[T] = tqdm(list(items), desc=f"{self.name:12}", unit="run", mininterval=1)
        return bar

    def task(self, name: str) -> Task:
        """Load a task from the folder or, if that lacks it, from OpenML."""
        found = read_folder(self.data, name) if self.data else {}
        return found.get(name) or datasets.from_openml(name)


@dataclass(frozen=True)
class Claim:
    """A published statement, what we measured for it, and whether that bears it out."""

    published: str
    ours: str
    reproduced: bool | np.bool_


@dataclass(frozen=True)
class Section:
    """A study's part of the report. Only `method` and `comment` may hold Markdown."""

    title: str
    method: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    claims: Sequence[Claim] = ()
    comment: str = ""


class Study(Protocol):
    """A module with these three functions."""

    def compute(self, context: Context) -> Results:
        """Run the study, from fixed seeds."""

    def describe(self, results: Results) -> Section:
        """Set the results beside the published ones."""

    def plot(self, results: Results, figure: Figure) -> None:
        """Draw the results."""
