"""Saved tariffs survive spreadsheets, and say what is wrong when they do not."""

import csv
import datetime
import re
import shutil
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from projects import ROOT
from steadyboost import Tariff, XGBTweedieRegressor

SAVED = ROOT / "tests" / "saved"
FORMS = pytest.mark.parametrize("name", ["rates", "rates.xlsx"])
# What the saved samples give these rows can be checked by hand from their files.
ROWS = pd.DataFrame(
    {
        "age": [24.5, 25, -1, 70],
        "region": ["01", "=A1", "NA", "mars"],
        "zone": [1, 2, None, 3],
        "hour": [2026031416, 2026031417, 2026031417, None],
        "current": [1, 1, 2, 1],
        "years": [1, 0.5, 1, 1],
    }
)
TOTALS = [
    0.125 * 1.5 * 0.9 * 1.1 * 1.2,
    0.125 * 0.8 * 1.25 * 2 * 0.5,
    0.125 * 1.05 * 1.3 * 2 * 2,
    0.125 * 0.8,
]


def assert_same(loaded, tariff):
    # A workbook keeps 16 digits.
    assert loaded.base_rate == pytest.approx(tariff.base_rate, rel=1e-15)
    assert (loaded.power, list(loaded.tables)) == (tariff.power, list(tariff.tables))
    for key, table in tariff.tables.items():
        pd.testing.assert_frame_equal(loaded.tables[key], table, rtol=1e-15)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SAVED / "tariff_format1", tmp_path / "rates")


def edit(path, old, new):
    text = path.read_text("utf-8-sig")
    assert re.search(old, text)
    path.write_text(re.sub(old, new, text), "utf-8")


@pytest.mark.parametrize("name", ["tariff_format1", "tariff_format1.xlsx"])
def test_the_first_format_still_opens(name):
    assert_allclose(Tariff.load(SAVED / name).predict(ROWS), TOTALS)


@FORMS
def test_a_tariff_comes_back_as_it_was(tariff, quotes, tmp_path, name):
    tariff.save(tmp_path / name)
    loaded = Tariff.load(str(tmp_path / name))
    assert_same(loaded, tariff)
    assert_allclose(loaded.predict(quotes.to_numpy(object)), tariff.predict(quotes), rtol=1e-14)


@FORMS
def test_every_setting_comes_back(tmp_path, name):
    X = np.random.default_rng(0).integers(0, 5, (500, 3)) + np.array([1, 0, 2026031400])
    model = XGBTweedieRegressor(1.2, 0, missing=2, interactions=0, handle_unknown="error")
    tariff = Tariff.from_estimator(model.fit(X, X[:, 1] + X[:, 2] % 10), X)
    tariff.save(tmp_path / name)
    assert Tariff.load(tmp_path / name).__getstate__()["inputs"] == tariff.__getstate__()["inputs"]


@FORMS
def test_awkward_names_and_labels_come_back(awkward, tmp_path, name):
    awkward[0].save(tmp_path / name)
    assert_same(Tariff.load(tmp_path / name), awkward[0])


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.text("01 .'\"=,;\t\r\n-eaé([)", min_size=1), min_size=2, unique=True))
def test_any_text_comes_back_from_a_folder(tmp_path_factory, texts):
    name, *labels = texts
    table = pd.DataFrame({"factor": 2.0}, [*labels, "(other)", "(blank)"])
    tariff, path = Tariff(1, {(name,): table}), tmp_path_factory.mktemp("text")
    tariff.save(path)
    assert_same(Tariff.load(path), tariff)


def test_a_table_that_was_added_comes_back(tariff, tmp_path):
    tariff.tables["channel",] = tariff.tables["region",].rename_axis("channel")
    tariff.save(tmp_path)
    assert Tariff.load(tmp_path).tables["channel",].equals(tariff.tables["channel",])


def test_a_spreadsheet_is_given_nothing_that_it_would_run_or_convert(awkward, tmp_path):
    awkward[0].save(tmp_path / "rates")
    with (tmp_path / "rates" / "cmd_b_x.csv").open(encoding="utf-8-sig", newline="") as file:
        first = [row[0] for row in csv.reader(file)]
    assert {"'01", "'=A1", "'+1", "'@me", "'MAR1", "'1-2", "'TRUE", "NA", "(other)"} < set(first)
    assert not [cell for cell in first if cell[0] in "=+-@ "]

    awkward[0].save(tmp_path / "rates.xlsx")
    book = openpyxl.load_workbook(tmp_path / "rates.xlsx")
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}
    assert {(cell.data_type, cell.number_format) for cell in book["cmd_b_x"]["A"]} == {("s", "@")}


@FORMS
def test_features_of_any_name_get_sheets_of_their_own(tariff, tmp_path, name):
    features = ["tariff", "Age", "age", "../up", "CON", "年齢", "性別", "x" * 99, "x" * 98, "01"]
    many = Tariff(1, {(feature,): tariff.tables["age",] for feature in features})
    many.save(tmp_path / name)
    assert_same(Tariff.load(tmp_path / name), many)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def resaved(rows, *, delimiter=",", **options):
    lines = [delimiter.join(f'"{cell}"' if delimiter in cell else cell for cell in r) for r in rows]
    return options.get("newline", "\n").join(lines)


def with_commas(rows):
    return [[re.sub(r"^(\d+)\.(\d+)$", r"\1,\2", cell) for cell in row] for row in rows]


@pytest.mark.parametrize(
    "change",
    [
        lambda rows: resaved(with_commas(rows), delimiter=";", newline="\r\n"),
        lambda rows: resaved(with_commas(rows)),
        lambda rows: resaved(rows, delimiter="\t", newline="\r"),
        lambda rows: resaved([["Motor rates"], [], *rows, [], ["", ""]]),
        lambda rows: resaved([["", *row, "", ""] for row in rows]),
        lambda rows: resaved([[*row, "note"] for row in rows]),
        lambda rows: resaved([row[::-1] for row in rows]),
        lambda rows: resaved([[cell.upper() for cell in rows[0]], *rows[1:]]),
        lambda rows: resaved([rows[0], *sorted(rows[1:], reverse=True)]),
        lambda rows: resaved([[re.sub("^(factor|value)$", r" \1 ", c) for c in r] for r in rows]),
    ],
)
def test_the_usual_ways_to_save_a_file_load_the_same(folder, change):
    for path in folder.iterdir():
        with path.open(encoding="utf-8-sig", newline="") as file:
            text = change(list(csv.reader(file)))
        path.write_bytes(text.encode())
    assert_allclose(Tariff.load(folder).predict(ROWS), TOTALS)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("age", r"\[25, inf", "[26, inf", "row 3: .* gap from 25 to 26"),
        ("age", r"\[25, inf", "[24, inf", r"row 3: The band \[24, inf\) of 'age' overlaps"),
        ("age", r"\[25, inf\)", "25+", r"row 3: '25\+' is not a band such as \[18, 25\)"),
        ("age", "age,factor", "age,rate", "No row is a header with the column 'factor'"),
        ("age", "age,factor", "region,factor", "same features as"),
        ("region", "NA,", "\n\n'01,", "row 6: '01' is repeated from row 2"),
        ("age", "age,factor", "driver,factor", "row 1: 'driver' is not among the columns"),
        ("region", r"\Z", "Total,5.45,100", "row 7: 'Total' looks like a row of sums"),
        ("tariff", "exposure,years", "exposure,days", "row 5: 'days' is not among the columns"),
        ("region", "NA,", ",", "row 4: 'region' is empty"),
        ("region", "1.3", "", "row 4: The factor is missing"),
        ("region", "1.3", "-1.3", "row 4: The factor is -1.3, but must be a positive"),
        ("region", "1.3", "0", "row 4: The factor is 0.0, but must be a positive"),
        ("region", "1.3", "130%", "row 4: The factor is '130%', but must be a number"),
        ("region", "1.3", '"1,300"', "row 4: .* could be 1.300 or 1300"),
        ("region", "1.3", '"1,3"', "row 2: The factor is '0.9', but .* as others in this file"),
        ("region", "1.3", "1,3", "row 4: 30 is in a column that has no heading"),
        ("age-zone", r"\(blank\),2,.*\n", "", r"row 11: The row for '\(blank\)' with 2 is missing"),
        ("tariff", "format,1", "format,2,\nnovelty,1", "row 2: .* format 2, and needs a later"),
        ("tariff", "format,1,\n", "", "The setting 'format' is missing"),
        ("tariff", "0.125", "-1", "row 3: The base rate is -1.0, but must be a positive"),
        ("tariff", "0.125", "312,5", "row 3: 'base rate' must have nothing under 'of'"),
        ("tariff", "power", "powre", "row 4: 'powre' is not one of"),
        ("tariff", "power", "base rate", "row 4: 'base rate' is repeated from row 3"),
        ("tariff", "average", "mean", "'new labels' is 'mean', but must be one of"),
        ("tariff", "table,age,", "table,../age,", r"row 9: The table '../age' is absent"),
        ("tariff", "table,age,\n", "", "age.csv: This table is not listed"),
    ],
)
def test_a_bad_edit_is_refused_with_its_file_row_and_cause(folder, file, old, new, message):
    edit(folder / f"{file}.csv", old, new)
    with pytest.raises(ValueError, match=message) as error:
        Tariff.load(folder)
    assert f"{file}.csv" in str(error.value)


def test_another_encoding_is_refused_with_advice(folder):
    path = folder / "region.csv"
    path.write_bytes(path.read_bytes().replace(b"NA", "Île".encode("cp1252")))
    with pytest.raises(ValueError, match=r'region\.csv, row 4: .* "CSV UTF-8"'):
        Tariff.load(folder)


@pytest.mark.parametrize(
    ("cell", "value", "message"),
    [
        ("B3", "=B2*2", "The factor is missing"),
        ("B3", True, "The factor is 'True'"),
        ("A3", datetime.date(2026, 1, 2), "'region' is datetime"),
    ],
)
def test_a_bad_cell_is_refused_with_its_sheet_and_row(tmp_path, cell, value, message):
    book = openpyxl.load_workbook(SAVED / "tariff_format1.xlsx")
    book["region"][cell] = value
    book.create_sheet("notes").append(["Checked", "today"])
    book.save(tmp_path / "rates.xlsx")
    with pytest.raises(ValueError, match=rf"rates\.xlsx, sheet 'region', row 3: {message}"):
        Tariff.load(tmp_path / "rates.xlsx")


def test_what_is_not_a_tariff_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="There is no tariff at"):
        Tariff.load(tmp_path)
    with pytest.raises(ValueError, match=r"a folder of CSV files, or one \.xlsx"):
        Tariff(1, {}).save(tmp_path / "rates.csv")
    (tmp_path / "rates.xlsx").write_text("a,b")
    with pytest.raises(ValueError, match="not an Excel workbook"):
        Tariff.load(tmp_path / "rates.xlsx")


def test_saving_replaces_an_earlier_tariff_and_nothing_else(tariff, folder):
    (folder / "notes.csv").write_bytes("é,b".encode("cp1252"))
    tariff.save(folder)
    assert_same(Tariff.load(folder), tariff)
    assert (folder / "notes.csv").exists()
    assert not (folder / "hour.csv").exists()

    (folder / "hour.csv").write_text("mine")
    before = contents(folder)
    with pytest.raises(FileExistsError, match=r"hour\.csv is not part of a tariff"):
        Tariff.load(SAVED / "tariff_format1").save(folder)
    assert contents(folder) == before


@pytest.mark.parametrize("method", ["open", "replace"])
@pytest.mark.parametrize("failing_call", [2, 5, 9])
def test_a_failed_save_leaves_the_folder_whole(tariff, folder, monkeypatch, method, failing_call):
    before, real, calls = contents(folder), getattr(Path, method), iter(range(999))

    def failing(*arguments, **options):
        if next(calls) == failing_call:
            raise OSError("The disk is full.")
        return real(*arguments, **options)

    monkeypatch.setattr(Path, method, failing)
    with pytest.raises(OSError, match="disk is full"):
        tariff.save(folder)
    assert contents(folder) == before


def test_a_failed_save_leaves_the_workbook_whole(tariff, tmp_path):
    tariff.save(tmp_path / "rates.xlsx")
    before = contents(tmp_path)
    tariff.tables = {key: each.rename({"west": "we\x07st"}) for key, each in tariff.tables.items()}
    with pytest.raises(ValueError, match=r"cannot hold the text 'we\\x07st'. Save to a folder"):
        tariff.save(tmp_path / "rates.xlsx")
    assert contents(tmp_path) == before
