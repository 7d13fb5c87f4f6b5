"""Writes a tariff as one SQL query.

An inner query names the band or level that each row is in, and the outer one multiplies the
factors of those names. It has no joins, so the rows keep their number and their order.
"""

import string
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..columns import Array
from ..columns.factors import plain_spelling
from ..estimator.bands import as_single
from .axes import BLANK, OTHER, Axis, Bands, Levels
from .inputs import Locator

_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
# Single precision would have this number after its largest, but has infinity there.
_BEYOND = 2.0**128
# SQLite stores true and false as numbers.
_TRUTHS = {"true": "1", "false": "0"}


def _quoted(text: Any, quote: str = "'") -> str:
    if "\0" in str(text):
        raise ValueError(f"SQL cannot hold the null character in {text!r}.")
    return quote + str(text).replace(quote, 2 * quote) + quote


def _name(name: str) -> str:
    return _quoted(name, '"')


def _double(number: float) -> str:
    """Write a number with an exponent, without which DuckDB would take it for a decimal."""
    text = repr(float(number))
    return text if "e" in text else f"{text}e0"


def _case(subject: str, branches: Iterable[tuple[str, str]], otherwise: str, depth: int) -> str:
    lines = [f"WHEN {test} THEN {result}" for test, result in branches]
    if not lines:
        return otherwise
    lines += [] if otherwise == "NULL" else [f"ELSE {otherwise}"]
    margin = "\n" + "  " * depth
    return f"CASE {subject}".rstrip() + "".join(f"{margin}  {x}" for x in lines) + f"{margin}END"


def _next_single(single: Any, direction: float) -> Any:
    with np.errstate(over="ignore"):
        return np.nextafter(single, np.float32(direction))


def _least_from(edge: Any, origin: float = 0) -> str:
    """Write the least number that is not below an edge in single precision."""
    single = as_single(edge, origin)
    ends = np.clip(np.array([_next_single(single, -np.inf), single], float), -_BEYOND, _BEYOND)
    middle = ends.mean() + origin
    return _double(middle if as_single(middle, origin) >= single else np.nextafter(middle, np.inf))


def _band_of(column: str, axis: Bands, origin: float, blanks: list[float]) -> str:
    number = f"CAST({column} AS DOUBLE PRECISION)"
    tests = [f"COALESCE(LOWER(CAST({column} AS VARCHAR)), '') IN ('', 'nan', '-nan')"]
    for marker in as_single(blanks):
        bounds = [f"{number} >= {_least_from(marker)}"] if marker > -np.inf else []
        if marker < np.inf:
            bounds.append(f"{number} < {_least_from(_next_single(marker, np.inf))}")
        tests.append(" AND ".join(bounds))
    *names, last, _ = map(_quoted, axis.names)
    branches = [(test, _quoted(BLANK)) for test in tests]
    for edge, name in zip(axis.edges, names, strict=True):
        branches.append((f"{number} < {_least_from(edge, origin)}", name))
    return _case("", branches, last, 2)


def _loose_keys(labels: Sequence[Any]) -> dict[str, int | None]:
    """Return what `_level_of` may make of other forms of each label, or None if two share one."""
    keys: dict[str, int | None] = {}
    spellings = Counter(plain_spelling(str(label)) for label in labels)
    for i, label in enumerate(map(str, labels)):
        plain, trimmed = plain_spelling(label), label.strip(" ")
        forms = [plain, trimmed.lower(), trimmed.translate(_ASCII_LOWER), _TRUTHS.get(plain, plain)]
        forms += [f"{plain}.0"] if plain.lstrip("-").isdecimal() else []
        for form in forms:
            is_shared = spellings[plain] > 1 or keys.get(form, i) != i
            keys[form] = None if is_shared else i
    return keys


def _level_of(column: str, axis: Levels, *, refuse_new: bool) -> str:
    text = f"CAST({column} AS VARCHAR)"
    key, names = f"LOWER(TRIM({text}))", list(map(_quoted, axis.names))
    keys = _loose_keys(axis.labels)
    if any(form[:1].isdigit() for form in keys):
        digits = f"LTRIM({key}, '0')"
        key = f"CASE WHEN SUBSTR({digits}, 1, 1) BETWEEN '1' AND '9' THEN {digits} ELSE {key} END"
    loose = [(_quoted(form), "NULL" if i is None else names[i]) for form, i in keys.items()]
    otherwise = "NULL" if refuse_new else _quoted(OTHER)
    fallback = _case(f"COALESCE({key}, '')", [("''", _quoted(BLANK)), *loose], otherwise, 3)
    return _case(text, zip(map(_quoted, axis.labels), names, strict=False), fallback, 2)


def _factor_of(columns: list[str], axes: Sequence[Axis], factor: Array, depth: int) -> str:
    """Look up a factor. A level that the axis does not list gets that of the row for others."""
    results = [
        _factor_of(columns[1:], axes[1:], each, depth + 1) if axes[1:] else _double(each)
        for each in factor
    ]
    branches = dict(zip(map(_quoted, axes[0].names), results, strict=True))
    if isinstance(axes[0], Bands):
        return _case(columns[0], branches.items(), "NULL", depth)
    otherwise = branches.pop(_quoted(OTHER))
    return _case(
        f"COALESCE({columns[0]}, '')", [*branches.items(), ("''", "NULL")], otherwise, depth
    )


def query(base_rate: float, locator: Locator, table: Sequence[str], keep: Sequence[str]) -> str:
    """Return a ``SELECT`` of the columns `keep`, and of the rate of each row of a table."""
    inputs = locator.inputs
    read = {*locator.axes, *keep, *([inputs.baseline] if inputs.baseline else [])}
    if len({name.lower() for name in read}) < len(read):
        raise ValueError(f"SQL cannot tell names apart by their case, as {sorted(read)} need.")
    if "rate" in map(str.lower, keep):
        raise ValueError("`keep` has the column 'rate', but that is the name of the result.")
    inner: dict[str, str] = {}

    def passed_on(expression: str, name: str) -> str:
        """Add a column to the inner query, unless it is there. Return its name outside."""
        return "banded." + inner.setdefault(expression, _name(f"{len(inner) + 1}: {name}"))

    def row_of(name: str, axis: Axis) -> str:
        # Without its table, SQLite would take the name of an absent column for text.
        column, finest = f"source.{_name(name)}", locator.axes[name]
        if isinstance(axis, Bands):
            return _band_of(column, axis, inputs.origins.get(name, 0), inputs.blanks)
        assert isinstance(finest, Levels)
        return _level_of(column, finest, refuse_new=inputs.handle_unknown == "error")

    kept = [f"{passed_on(f'source.{_name(name)}', name)} AS {_name(name)}" for name in keep]
    terms = [_double(base_rate)]
    if inputs.baseline:
        baseline = f"CAST(source.{_name(inputs.baseline)} AS DOUBLE PRECISION)"
        terms.append(passed_on(baseline, inputs.baseline))
    for grid in locator.grids:
        pairs = zip(grid.features, grid.axes, strict=True)
        columns = [passed_on(row_of(name, axis), name) for name, axis in pairs]
        terms.append(_factor_of(columns, grid.axes, grid.factor, 1))
    outer = ",\n  ".join([*kept, "\n  * ".join(terms) + " AS rate"])
    selected = ",\n    ".join(f"{each} AS {name}" for each, name in inner.items()) or "1 AS one"
    banded = f"SELECT\n    {selected}\n  FROM {'.'.join(map(_name, table))} AS source"
    return f"SELECT\n  {outer}\nFROM (\n  {banded}\n) AS banded"
