"""Writes and reads sheets of cells, as a folder of CSV files or as an Excel workbook.

A cell is text, a number or None. Text stays text: a spreadsheet is never given the chance to take
it for a number, a date or a formula.
"""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from ..extras import needs_extra
from .axes import BLANK, OTHER, band_ends, number_text

Rows: TypeAlias = Iterable[Sequence[Any]]

_MONTHS = "jan|feb|fev|mar|mär|apr|avr|abr|may|mai|jun|jul|aug|ago|sep|set|oct|okt|nov|dec|dez|dic"
# A spreadsheet leaves alone what starts with a letter, unless it could be a date or a truth value.
_LEFT_ALONE = re.compile(
    rf"(?!({_MONTHS})[a-z]*\W*\d|(true|false|wahr|falsch|vrai|faux)$)[^\W\d_](.*\S)?",
    re.IGNORECASE | re.DOTALL,
)
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,17}")
# From here a spreadsheet shows a whole number with an exponent, and saves only what it shows.
_LARGEST_SHOWN = 10**11
# A workbook cannot hold control characters, and would read `_x0041_` as one character.
_NOT_FOR_WORKBOOKS = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_x[0-9A-Fa-f]{4}_")
_LONGEST_TEXT = 32_767
_GLANCE = 4096
#: Excel has this many rows in a sheet.
MOST_ROWS = 2**20


class Sheet(NamedTuple):
    """The rows that are not empty. From CSV, a number stays text unless it is whole."""

    #: The file, and the sheet if it is in a workbook.
    place: str
    #: By the number that a spreadsheet shows.
    rows: dict[int, list[Any]]


def _csv_cell(value: Any) -> str:
    """Put an apostrophe before any text that a spreadsheet would change."""
    if isinstance(value, int):
        return str(value) if abs(value) < _LARGEST_SHOWN else f"'{value}"
    if not isinstance(value, str):
        return "" if value is None else number_text(value)
    is_safe = value in (BLANK, OTHER) or _LEFT_ALONE.fullmatch(value)
    return value if is_safe or (band_ends(value) and value == value.strip()) else f"'{value}"


def _csv_value(text: str) -> Any:
    if text.startswith("'"):
        return text[1:]
    text = text.strip()
    return int(text) if _WHOLE.fullmatch(text) else text or None


def write_csv(path: Path, rows: Rows) -> None:
    """Write one sheet. Excel needs the byte order mark to read it as UTF-8."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(map(_csv_cell, row) for row in rows)


def _without_empty(rows: Iterable[Iterable[Any]]) -> dict[int, list[Any]]:
    numbered = enumerate(map(list, rows), 1)
    return {number: row for number, row in numbered if any(cell is not None for cell in row)}


def read_csv(path: Path, heading: str, *, glance: bool = False) -> Sheet:
    """Read one sheet. Its separator is whichever stands beside the word `heading` in its header.

    A `glance` reads only the start, and takes any encoding. It is for files that may be anything.
    """
    with path.open("rb") as file:
        data = file.read(_GLANCE if glance else -1)
    try:
        text = data.decode("utf-8-sig", "replace" if glance else "strict")
    except UnicodeDecodeError as error:
        row = error.object.count(b"\n", 0, error.start) + 1
        raise ValueError(f'{path}, row {row}: This is not UTF-8. Save it as "CSV UTF-8".') from None
    found = re.search(rf"""([,;\t]) *"?{heading}"? *(?:\1|\r|$)""", text, re.I | re.M)
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=found[1] if found else ",", skipinitialspace=True)
    try:
        return Sheet(str(path), _without_empty(map(_csv_value, row) for row in reader))
    except csv.Error as error:
        raise ValueError(f"{path}, row {reader.line_num}: This is not CSV: {error}.") from None


def write_workbook(path: Path, sheets: Mapping[str, Rows]) -> None:
    """Write several sheets, a row at a time."""
    with needs_extra("A tariff's workbook"):
        import openpyxl
        from openpyxl.cell import WriteOnlyCell

    def cell(sheet: Any, value: Any) -> Any:
        if isinstance(value, int) and abs(value) >= _LARGEST_SHOWN:
            value = str(value)
        if not isinstance(value, str):
            return value
        if _NOT_FOR_WORKBOOKS.search(value) or len(value) > _LONGEST_TEXT:
            raise ValueError(f"A workbook cannot hold the text {value[:80]!r}. Save to a folder.")
        text = WriteOnlyCell(sheet, value)
        text.data_type, text.number_format = "s", "@"
        return text

    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        with closing(book.create_sheet(name)) as sheet:
            sheet.freeze_panes = "A2"
            for column in "ABCD":
                sheet.column_dimensions[column].width = 22
            for row in rows:
                sheet.append([cell(sheet, value) for value in row])
    book.save(path)


def _workbook_value(value: Any) -> Any:
    if isinstance(value, float) and value.is_integer() and abs(value) < _LARGEST_SHOWN:
        return int(value)
    return None if isinstance(value, str) and not value.strip() else value


def read_workbook(path: Path) -> Iterator[tuple[str, Sheet]]:
    """Yield each sheet with its name. A formula gives the result that was saved with it."""
    with needs_extra("A tariff's workbook"):
        import openpyxl

    try:
        book = openpyxl.load_workbook(path, read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError, SyntaxError) as error:
        raise ValueError(f"{path}: This is not an Excel workbook, or it is damaged.") from error
    with closing(book):
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # Some programs record too few rows.
            rows = (map(_workbook_value, row) for row in sheet.iter_rows(values_only=True))
            yield sheet.title, Sheet(f"{path}, sheet {sheet.title!r}", _without_empty(rows))
