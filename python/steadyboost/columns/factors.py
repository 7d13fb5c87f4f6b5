"""Turns the labels of a categorical column into the codes that a booster splits on."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .bad_rows import BadRows
from .tables import Coded

# What a value can be, other than a known label with its code.
_BLANK, _NEW, _AMBIGUOUS, _WRONG_TYPE, _UNMATCHED = range(-1, -6, -1)
# These often have every label, which spares a look at the rest.
_FIRST_ROWS = 10_000

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?")
_INVISIBLE = re.compile("[\u200b\ufeff]")
# The zeros that come and go as a code passes through numbers, or a day through timestamps.
_IDLE_ZEROS = re.compile(r"^0+(?=\d)|(?<=\d)\.0$| 00:00:00$")


def plain_spelling(text: str) -> str:
    """Return what is left of a label without its case, padding and idle zeros."""
    plain = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).casefold()
    return _IDLE_ZEROS.sub("", " ".join(plain.split()))


def _is_number(value: Any) -> bool:
    return isinstance(value, Real | Decimal) and not isinstance(value, bool)


def _whole(value: Any) -> int | None:
    """Return the integer that a number or its text stands for, if a booster can store that."""
    if isinstance(value, str) and re.fullmatch(r"[+-]?\d{1,19}", text := plain_spelling(value)):
        value = int(text)
    return int(value) if _is_number(value) and abs(value) < 2**63 and value % 1 == 0 else None


@dataclass(frozen=True)
class Factor:
    """What training had in a categorical column.

    Attributes
    ----------
    labels : list of str, or of int
        Those that had any weight. A label's position is its code.
    blanks : bool
        Whether it had blanks. If not, a blank is as new as any other label.
    reserved : bool
        Whether the code after the last label stands for all new ones. The trees of the first
        saved format have no such level, and take a new label for a blank.
    """

    labels: list[Any]
    blanks: bool = False
    reserved: bool = True

    @cached_property
    def categories(self) -> pd.Index:
        """The labels that the booster stores. The reserved level's differs from all the others."""
        dtype = np.int64 if self._by_number else object
        if not self.reserved:
            return pd.Index(self.labels, dtype)
        spare: Any = -1 if self._by_number else "(new)"
        while spare in self._codes:
            spare = spare - 1 if self._by_number else f"({spare})"
        return pd.Index([*self.labels, spare], dtype)

    @cached_property
    def _dtype(self) -> pd.CategoricalDtype:
        return pd.CategoricalDtype(self.categories)

    @cached_property
    def _by_number(self) -> bool:
        return bool(self.labels) and isinstance(self.labels[0], int)

    @cached_property
    def _codes(self) -> dict[Any, int]:
        return {label: code for code, label in enumerate(self.labels)}

    @cached_property
    def _by_spelling(self) -> dict[str, set[int]]:
        codes = defaultdict(set)
        for code, label in enumerate(self.labels):
            codes[plain_spelling(str(label))].add(code)
        return dict(codes)

    @cached_property
    def _by_value(self) -> dict[float, set[int]]:
        """The codes behind each number that a reader of files could make of a label."""
        codes: dict[float, set[int]] = defaultdict(set)
        for text, spelled in self._by_spelling.items():
            if _NUMBER.fullmatch(text):
                whole, value = _whole(text), float(text)
                with np.errstate(over="ignore"):
                    other = float(np.float32(value)) if whole is None else whole
                codes[value] |= spelled
                codes[other] |= spelled
        return dict(codes)

    def _resembling(self, value: Any) -> set[int]:
        """Return the codes of the labels that a value may be another form of."""
        if _is_number(value):
            return self._by_value.get(_whole(value) or float(value), set())
        if str(value) in self._codes:
            return {self._codes[str(value)]}
        codes = self._by_spelling.get(plain_spelling(str(value)), set())
        return codes or self._by_value.get(value, codes) if isinstance(value, bool) else codes

    def _place(self, value: Any, kind: str) -> int:
        """Return the code of a value that is not exactly a label, or what else it is."""
        if self.labels and (codes := self._resembling(value)):
            return min(codes) if len(codes) == 1 else _AMBIGUOUS
        if not plain_spelling(value) if isinstance(value, str) else pd.isna(value) is True:
            return _BLANK
        if self._by_number:
            could_be_label = _whole(value) is not None
        elif _is_number(value):
            could_be_label = bool(self._by_value)
        else:
            could_be_label = isinstance(value, str) or kind == "categories"
        return _NEW if could_be_label or not self.labels else _WRONG_TYPE

    def _places(self, name: str, column: Coded) -> NDArray[np.intp]:
        """Return a code, `_BLANK` or `_NEW` for each value that occurs, and `_BLANK` at the end."""
        known, values = self._codes, column.values
        wanted: Any = slice(-1)
        if len(column.codes) < len(values):  # A few rows may declare very many categories.
            wanted = np.flatnonzero(_occurs(column, slice(None))[:-1])
            values = [values[i] for i in wanted]
        found = [
            known.get(value, _UNMATCHED) if isinstance(value, str | int) else _UNMATCHED
            for value in values
        ]
        places = np.full(len(column.values) + 1, _UNMATCHED)
        places[wanted], places[-1] = found, _BLANK
        if _UNMATCHED not in found:
            return places
        for i in np.flatnonzero((places == _UNMATCHED) & _occurs(column, slice(None))):
            places[i] = self._place(column.values[i], column.kind)
        if _WRONG_TYPE in places:
            value, bad = _first(column, places == _WRONG_TYPE)
            raise TypeError(
                f"Column {name!r} has categories like {value!r} {bad}, but in training they were "
                f"like {self.labels[0]!r}. Convert it to the same type."
            )
        if _AMBIGUOUS in places:
            value, bad = _first(column, places == _AMBIGUOUS)
            labels = [self.labels[code] for code in sorted(self._resembling(value))]
            raise ValueError(
                f"Column {name!r} has {value!r} {bad}, which could be any of the labels {labels}. "
                "Write it as in training."
            )
        return places

    def with_labels_of(self, name: str, column: Coded, rows: Any) -> "Factor":
        """Add the new labels of these rows. Their order in the column does not matter."""
        occurs = _occurs(column, rows)
        places = self._places(name, column)
        new = [column.values[i] for i in np.flatnonzero((places == _NEW) & occurs)]
        all_whole = all(_is_number(value) and _whole(value) is not None for value in new)
        convert: Any = _whole if self._by_number or (all_whole and not self.labels) else str
        blanks = self.blanks or bool(occurs[places == _BLANK].any())
        return Factor([*self.labels, *sorted(set(map(convert, new)))], blanks)

    def codes(self, name: str, column: Coded, *, refuse_new: bool) -> NDArray[Any]:
        """Return the code of each row, or NaN for a blank."""
        places = self._places(name, column)
        if refuse_new and _NEW in places:
            value, bad = _first(column, places == _NEW)
            raise ValueError(
                f"Column {name!r} has {value!r} {bad}, a label that training never had. With "
                "handle_unknown='average' it would get the average rate."
            )
        in_order = np.array_equal(places[:-1], np.arange(len(places) - 1))
        if in_order and column.codes.min(initial=0) >= 0:
            return np.ascontiguousarray(column.codes)
        return self._code_at.take(places, mode="wrap").take(column.codes)

    def categorical(self, codes: NDArray[Any]) -> pd.Categorical:
        """Return the result of :meth:`codes` as a pandas column."""
        whole = np.fmax(codes, -1).astype(np.int32) if codes.dtype.kind == "f" else codes
        return pd.Categorical.from_codes(whole, dtype=self._dtype, validate=False)

    @cached_property
    def _code_at(self) -> NDArray[np.float32]:
        """The code at each place. `_NEW` and `_BLANK` count from the end."""
        new = len(self.labels) if self.reserved else np.nan
        return np.array([*range(len(self.labels)), new, np.nan if self.blanks else new], np.float32)


def _occurs(column: Coded, rows: Any) -> NDArray[np.bool_]:
    """Return whether these rows have each value, and at the end whether they have a blank."""
    codes, occurs = column.codes[rows], np.zeros(len(column.values) + 1, bool)
    occurs[codes[:_FIRST_ROWS]] = True
    if not occurs[:-1].all():
        occurs[codes[_FIRST_ROWS:]] = True
    occurs[-1] = codes.min(initial=0) < 0
    return occurs


def _first(column: Coded, chosen: NDArray[np.bool_]) -> tuple[Any, BadRows]:
    """Return the first row's value among those chosen, and the rows of them all."""
    bad = BadRows(column.rows_where(chosen[:-1]))
    return column.values[column.codes[bad.first]], bad
