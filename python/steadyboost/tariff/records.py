"""Reads the header and the numbers of a sheet that a person may have edited."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from .axes import NUMBER
from .frames import Source
from .sheets import Sheet

_WITH_POINT = re.compile(f"{NUMBER}|-?inf")
_WITH_COMMA = re.compile(r"[+-]?\d*,\d+([eE][+-]?\d+)?")
# This could be a little over 1, or over a thousand.
_LIKE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


class Records(NamedTuple):
    """The rows below a header, all of its width."""

    header: list[Any]
    header_row: int
    rows: list[list[Any]]
    source: Source

    def column(self, heading: str) -> list[Any]:
        """Return the cells under the last such heading, or empty ones if there is none."""
        position = heading_in(self.header, heading)
        return [None if position is None else row[position] for row in self.rows]


def heading_in(row: Sequence[Any], heading: str) -> int | None:
    """Return the last position of a heading in a row, whatever its case and padding."""
    texts = [cell.strip().lower() if isinstance(cell, str) else None for cell in row]
    return max((i for i, text in enumerate(texts) if text == heading), default=None)


def header_row(sheet: Sheet, heading: str) -> int | None:
    """Return the number of the first row that has this heading beside some other cell."""
    wide = ((n, row) for n, row in sheet.rows.items() if len(row) - row.count(None) > 1)
    return next((n for n, row in wide if heading_in(row, heading) is not None), None)


def records_of(sheet: Sheet, heading: str) -> Records:
    """Skip any title above the header, and any columns to the left of it."""
    if (first := header_row(sheet, heading)) is None:
        raise ValueError(f"{sheet.place}: No row is a header with the column {heading!r}.")
    header = sheet.rows[first]
    filled = [i for i, cell in enumerate(header) if cell is not None]
    start, end = filled[0], filled[-1] + 1
    below = {number: row for number, row in sheet.rows.items() if number > first}
    source = Source(sheet.place, list(below))
    for position, row in enumerate(below.values()):
        # A decimal comma between commas would shift the cells, and make 1,05 a factor of 1.
        if stray := [cell for cell in row[:start] + row[end:] if cell is not None]:
            raise source.error(f"{stray[0]!r} is in a column that has no heading.", position)
    rows = [[*row, *[None] * (end - len(row))][start:end] for row in below.values()]
    return Records(header[start:end], first, rows, source)


def has_decimal_commas(cells: Iterable[Any]) -> bool:
    """Return whether any of the cells is a number whose comma can only be a decimal mark."""
    texts = (cell for cell in cells if isinstance(cell, str))
    return any(_WITH_COMMA.fullmatch(t) and not _LIKE_THOUSANDS.fullmatch(t) for t in texts)


def as_number(cell: Any, *, commas: bool) -> float:
    """Return the number in a cell, or NaN if it is empty. An error gives the cause alone."""
    if cell is None or (isinstance(cell, int | float) and not isinstance(cell, bool)):
        return float("nan" if cell is None else cell)
    text = str(cell).strip()
    if commas and _WITH_COMMA.fullmatch(text):
        return float(text.replace(",", "."))
    if _WITH_POINT.fullmatch(text) and not (commas and "." in text):
        return float(text)
    if _LIKE_THOUSANDS.fullmatch(text):
        raise ValueError(
            f"is {text!r}, which could be {text.replace(',', '.')} or {text.replace(',', '')}. "
            "Write one of those."
        )
    example = "1234,5 as others in this file are" if commas else "1234.5"
    raise ValueError(f"is {text!r}, but must be a number, written like {example}.")
