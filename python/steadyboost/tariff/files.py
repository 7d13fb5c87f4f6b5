"""The format of a saved tariff: a sheet of settings called "tariff", and a sheet for each table.

docs/tariffs.md describes it. A later release may add to it only under a higher version.
"""

import math
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, product
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from .frames import Source, as_grids
from .grids import Grid, Key
from .inputs import Inputs
from .records import Records, as_number, has_decimal_commas, header_row, heading_in, records_of
from .sheets import MOST_ROWS, Rows, Sheet, read_csv, read_workbook, write_csv, write_workbook

_FORMAT = 1
_SETTINGS = "tariff"
# The settings that a file may have once, with any values that they are limited to.
_SINGLE: dict[str, tuple[str, ...]] = {
    "format": (),
    "base rate": (),
    "power": (),
    "exposure": (),
    "baseline": (),
    "new labels": ("average", "error"),
    "match columns by": ("name", "position"),
}
_REPEATED = ("table", "column", "origin", "blank")
_NUMERIC = ("format", "base rate", "power", "origin", "blank")
# Excel allows 31 characters in the name of a sheet, and a number may have to follow.
_LONGEST_NAME = 26
_SUMS = re.compile(r"(grand )?totals?|sum", re.IGNORECASE)
_TAKEN = re.compile(rf"{_SETTINGS}|history|con|prn|aux|nul|(com|lpt)\d|[^a-z].*|", re.IGNORECASE)


class Contents(NamedTuple):
    """All that a saved tariff holds."""

    base_rate: float
    grids: Sequence[Grid]
    inputs: Inputs
    power: float | None


def _sheet_names(grids: Sequence[Grid]) -> list[str]:
    """Name each table after its features, in a way that Excel and every file system allow."""
    names: dict[str, str] = {}
    for grid in grids:
        words = (re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_") for name in grid.features)
        stem = "-".join(words)
        stem = (f"table_{stem}" if _TAKEN.fullmatch(stem) else stem)[:_LONGEST_NAME]
        candidates = (f"{stem}_{n}" if n > 1 else stem for n in count(1))
        name = next(name for name in candidates if name.lower() not in names)
        names[name.lower()] = name
    return list(names.values())


def _settings_rows(contents: Contents, tables: list[str]) -> Rows:
    inputs = contents.inputs
    single = {
        "format": _FORMAT,
        "base rate": contents.base_rate,
        "power": contents.power,
        "exposure": inputs.exposure,
        "baseline": inputs.baseline,
        "new labels": inputs.handle_unknown,
        "match columns by": "name" if inputs.by_name else "position",
    }
    yield "setting", "value", "of"
    yield from ((name, value, None) for name, value in single.items() if value is not None)
    yield from (("table", name, None) for name in tables)
    columns = [*inputs.names, *(name for grid in contents.grids for name in grid.features)]
    yield from (("column", name, None) for name in dict.fromkeys(columns))
    yield from (("origin", float(origin), name) for name, origin in inputs.origins.items())
    yield from (("blank", x if math.isfinite(x) else str(x), None) for x in inputs.blanks)


def _table_rows(grid: Grid) -> Rows:
    yield *grid.features, "factor", "exposure"
    cells = product(*(axis.names for axis in grid.axes))
    for names, factor, exposure in zip(cells, grid.factor.flat, grid.exposure.flat, strict=True):
        yield *names, float(factor), None if math.isnan(exposure) else float(exposure)


def _is_workbook(path: Path) -> bool:
    if path.suffix.lower() in (".csv", ".xls", ".xlsm", ".ods") and not path.is_dir():
        raise ValueError(f"{path}: A tariff is a folder of CSV files, or one .xlsx workbook.")
    return path.suffix.lower() == ".xlsx"


def _earlier_files(folder: Path) -> list[str]:
    """Return the files of any tariff that is in a folder, with its settings first."""
    if not (path := folder / f"{_SETTINGS}.csv").exists():
        return []
    settings = _Settings(read_csv(path, "value"))
    present = {file.name for file in folder.glob("*.csv")}
    tables = dict.fromkeys(f"{name}.csv" for name in settings.texts("table"))
    return [path.name, *(name for name in tables if name in present and name != path.name)]


def _replace_files(folder: Path, sheets: Mapping[str, Rows]) -> None:
    """Write all files aside, and then swap them in. Files that are not a tariff's are left alone.

    The settings are the first to go and the last to come. So even if the process is killed, what
    is left does not load as a mix of two tariffs.
    """
    old, new = _earlier_files(folder), [f"{name}.csv" for name in reversed(list(sheets))]
    replaced = {name.lower() for name in old}
    for name in new:
        if name.lower() not in replaced and (folder / name).exists():
            raise FileExistsError(f"{folder / name} is not part of a tariff. Move it away first.")
    with tempfile.TemporaryDirectory(prefix=".saving-", dir=folder) as temporary:
        aside = Path(temporary)
        for name, rows in sheets.items():
            write_csv(aside / f"{name}.csv", rows)
        moves = [(folder / name, aside / f"{name}.old") for name in old]
        moves += [(aside / name, folder / name) for name in new]
        done = []
        try:
            for source, target in moves:
                done.append((source.replace(target), source))
        except BaseException:
            for target, source in reversed(done):
                target.replace(source)
            raise


def save(contents: Contents, path: Path) -> None:
    """Write a workbook or a folder. If that fails, what was there before is left whole."""
    names = _sheet_names(contents.grids)
    sheets = {_SETTINGS: _settings_rows(contents, names)}
    sheets |= dict(zip(names, map(_table_rows, contents.grids), strict=True))
    if not _is_workbook(path):
        path.mkdir(parents=True, exist_ok=True)
        _replace_files(path, sheets)
        return
    for grid in contents.grids:
        if grid.factor.size >= MOST_ROWS:
            raise ValueError(
                f"The table of {grid.features} has {grid.factor.size:,} rows, which is more than a "
                "workbook can hold. Save to a folder."
            )
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".saving-", dir=path.parent) as aside:
        write_workbook(Path(aside, path.name), sheets)
        Path(aside, path.name).replace(path)


class _Settings:
    """The checked rows of the sheet of settings."""

    def __init__(self, sheet: Sheet) -> None:
        records = records_of(sheet, "value")
        self.source = records.source
        self._names = [str(cell or "").strip().lower() for cell in records.column("setting")]
        self._values, self._subjects = records.column("value"), records.column("of")
        numeric = (self._values[i] for name in _NUMERIC for i in self.positions(name))
        self._commas = has_decimal_commas(numeric)
        if (version := self.number("format")) > _FORMAT:
            cause = f"This tariff is in format {version:g}, and needs a later steadyboost."
            raise self.source.error(cause, self.positions("format")[0])
        for i, (name, value) in enumerate(zip(self._names, self._values, strict=True)):
            if name not in (*_SINGLE, *_REPEATED):
                raise self.source.error(f"{name!r} is not one of {[*_SINGLE, *_REPEATED]}.", i)
            if name in _SINGLE and (first := self._names.index(name)) < i:
                raise self.source.error(f"{name!r} is repeated from {self.source.row(first)}.", i)
            if value is None:
                raise self.source.error(f"{name!r} has no value.", i)
            if (name == "origin") == (self._subjects[i] is None):
                needed = "a column" if name == "origin" else "nothing"
                raise self.source.error(f"{name!r} must have {needed} under 'of'.", i)
            column = {"exposure": value, "baseline": value, "origin": self._subjects[i]}.get(name)
            if column is not None and str(column) not in self.texts("column"):
                raise self.source.error(_unlisted(column), i)
            if (allowed := _SINGLE.get(name)) and value not in allowed:
                raise self.source.error(f"{name!r} is {value!r}, but must be one of {allowed}.", i)

    def positions(self, name: str) -> list[int]:
        return [i for i, each in enumerate(self._names) if each == name]

    def texts(self, name: str) -> list[str]:
        return [str(self._values[i]) for i in self.positions(name)]

    def text(self, name: str) -> str | None:
        return next(iter(self.texts(name)), None)

    def numbers(self, name: str) -> Iterator[float]:
        for i in self.positions(name):
            yield _number(self._values[i], f"The {name}", self.source, i, commas=self._commas)

    def number(self, name: str, least: float = math.ulp(0), most: float = 1e300) -> float:
        """Return a setting that has to be there, and in range."""
        if not (positions := self.positions(name)):
            raise self.source.error(f"The setting {name!r} is missing.")
        if not least <= (value := next(self.numbers(name))) <= most:
            rule = f"from {least} to {most}" if least >= 1 else "a positive number"
            shown = "missing" if math.isnan(value) else value
            raise self.source.error(f"The {name} is {shown}, but must be {rule}.", positions[0])
        return value

    def inputs(self) -> Inputs:
        subjects = (str(self._subjects[i]) for i in self.positions("origin"))
        return Inputs(
            self.texts("column"),
            self.text("exposure"),
            self.text("baseline"),
            self.text("match columns by") != "position",
            dict(zip(subjects, self.numbers("origin"), strict=True)),
            list(self.numbers("blank")),
            self.text("new labels") or "average",
        )


def _number(cell: Any, what: str, source: Source, position: int, *, commas: bool) -> float:
    try:
        return as_number(cell, commas=commas)
    except ValueError as error:
        raise source.error(f"{what} {error}", position) from None


def _features(records: Records, columns: list[str]) -> dict[str, int]:
    """Return the position of each feature in a header. Any other columns come after the factor."""
    factor, exposure = (heading_in(records.header, name) for name in ("factor", "exposure"))
    known = {name.strip().lower(): name for name in columns} | {name: name for name in columns}
    features: dict[str, int] = {}
    for i, heading in enumerate(records.header):
        name = known.get(str(heading)) or known.get(str(heading).strip().lower())
        if i in (factor, exposure) or (name is None and i > (factor or 0)):
            continue
        if name is None or name in features or len(features) == 2:
            cause = _unlisted(heading) if name is None else f"{name!r} is one feature too many."
            raise ValueError(f"{records.source.name}, row {records.header_row}: {cause}")
        features[name] = i
    if not features:
        raise records.source.error(f"Its header has none of the columns {columns}.")
    return features


def _unlisted(name: Any) -> str:
    return f"{name!r} is not among the columns of the settings. Correct it, or list it there."


def _table(records: Records, columns: list[str]) -> tuple[Key, pd.DataFrame]:
    """Return the features of a sheet, and its frame."""
    features = _features(records, columns)
    names = [pd.Index([row[i] for row in records.rows], object) for i in features.values()]
    if records.rows and _SUMS.fullmatch(str(last := names[0][-1])):
        cause = f"{last!r} looks like a row of sums. Delete it, or if it is a level, move it up."
        raise records.source.error(cause, len(records.rows) - 1)
    cells = {name: records.column(name) for name in ("factor", "exposure")}
    commas = has_decimal_commas([*cells["factor"], *cells["exposure"]])
    amounts = {
        name: [
            _number(cell, f"The {name}", records.source, i, commas=commas)
            for i, cell in enumerate(column)
        ]
        for name, column in cells.items()
    }
    index = pd.MultiIndex.from_arrays(names) if len(names) == 2 else names[0]
    return tuple(features), pd.DataFrame(amounts, index)


def _open_folder(folder: Path) -> tuple[_Settings, dict[str, Sheet]]:
    if not (first := folder / f"{_SETTINGS}.csv").exists():
        raise FileNotFoundError(f"There is no tariff at {folder}: {first} is missing.")
    settings = _Settings(read_csv(first, "value"))
    listed = settings.texts("table")
    # Spreadsheets and file managers keep hidden files beside those that are open or copied.
    paths = (path for path in sorted(folder.glob("[!.~]*.csv")) if path != first)
    return settings, {p.stem: read_csv(p, "factor", glance=p.stem not in listed) for p in paths}


def _open_workbook(path: Path) -> tuple[_Settings, dict[str, Sheet]]:
    if _SETTINGS not in (sheets := dict(read_workbook(path))):
        raise ValueError(f"{path}: There is no sheet {_SETTINGS!r}, which holds the base rate.")
    return _Settings(sheets.pop(_SETTINGS)), sheets


def load(path: Path) -> Contents:
    """Read and check a workbook or a folder."""
    settings, sheets = _open_workbook(path) if _is_workbook(path) else _open_folder(path)
    tables, sources = {}, dict[Key, Source]()
    for name, position in zip(settings.texts("table"), settings.positions("table"), strict=True):
        if name not in sheets:
            raise settings.source.error(f"The table {name!r} is absent or listed twice.", position)
        records = records_of(sheets.pop(name), "factor")
        key, frame = _table(records, settings.texts("column"))
        if twin := sources.get(key) or sources.get(key[::-1]):
            raise records.source.error(f"It has the same features as {twin.name}.")
        tables[key], sources[key] = frame, records.source
    for name, sheet in sheets.items():
        if header_row(sheet, "factor"):
            raise ValueError(
                f"{sheet.place}: This table is not listed in {settings.source.name}. Add a row "
                f"with the setting 'table' and the value {name!r} there, or move the table away."
            )
    inputs = settings.inputs()
    power = settings.number("power", 1, 2) if settings.positions("power") else None
    return Contents(settings.number("base rate"), as_grids(tables, inputs, sources), inputs, power)
