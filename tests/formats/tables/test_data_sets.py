import datetime

import numpy as np
import pytest

import fcmstudio as fs
from fcmstudio.engine.monitor import Cancelled
from fcmstudio.formats.tables import table_from_text

from ..samples import saved, workbook

CLEAN = "rain,yield,soil\n12.5,1250.5,wet\n0.25,980,dry\n-7,2100,wet\n"
HEAD, BODY = CLEAN.split("\n", 1)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")

SPELLINGS = {
    "clean": CLEAN,
    "title": "Harvest, by field\nRows,3\n\n" + CLEAN,
    "two-row header": "Measured,,Seen\n" + CLEAN,
    "units row": f"{HEAD}\nmm,kg,\n{BODY}",
    "blank rows and a footer": CLEAN.replace("dry\n", "dry\n,,\n")
    + "Total,4330.5,\n\nSource: us\n",
    "repeated header": CLEAN.replace("dry\n", f"dry\n{HEAD}\n"),
    "empty columns": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "decimal commas": EUROPEAN,
    "points between thousands": EUROPEAN.replace("1250", "1.250").replace("2100", "2.100"),
    "commas between thousands": CLEAN.replace("2100", '"2,100"'),
    "typographic minus": CLEAN.replace("-", "−"),
    "units in cells": f"{HEAD}\n12.5 mm,1250.5,wet\n0.25 mm,980,dry\n-7 mm,2100,wet\n",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_table_as_people_save_it(tmp_path, spelling):
    table = fs.read_table(saved(tmp_path, SPELLINGS[spelling]))
    assert table.names == ("rain", "yield", "soil")
    assert table.numbers().tolist() == [[12.5, 1250.5], [0.25, 980], [-7, 2100]]
    assert table["soil"].tolist() == ["wet", "dry", "wet"]


@pytest.mark.parametrize(
    ("text", "header", "names", "rows"),
    [
        (BODY, None, ("Column 1", "Column 2", "Column 3"), 3),
        ("1 2.5\n  3   4\n", None, ("Column 1", "Column 2"), 2),
        ("2019,2020\n1,2\n", True, ("2019", "2020"), 1),
        ("0,1\n0.5,0.25\n0.1,0.2\n", None, ("0", "1"), 2),
        ("0,1\n1,0\n1,1\n", None, ("Column 1", "Column 2"), 3),
        ("a,b\nc,d\ne,f\n", False, ("Column 1", "Column 2"), 3),
        ("x,x,\n1,2,3\n", None, ("x", "x 2", "Column 3"), 1),
        ("level\n0,5\n1,25\n", None, ("level",), 2),
        ("x,y\nr1,1,2\nr2,3,4\n", None, ("Column 1", "x", "y"), 2),
        ("id,2019,2020\na,1.5,2.5\nb,1,2.2\n", None, ("id", "2019", "2020"), 2),
        ("id,1990,2000\na,15,25\nb,1,22\n", None, ("id", "1990", "2000"), 2),
        ("id,2021\na,1.5\nb,-2.5\n", None, ("id", "2021"), 2),
        ("a,1990,2000\nb,1985,2003\n", None, ("Column 1", "Column 2", "Column 3"), 2),
        ("id,x\na,**\nb,**\nc,1\nd,2\n", None, ("id", "x"), 4),
        ("x,y\n<0.5,<0.1\n1,2\n3,4\n", None, ("x", "y"), 3),
        ("x,y\nmm,kg per 100 ha\n1,2\n3,4\n", None, ("x", "y"), 2),
        ("# Fields, dry\nx,y\n1,2\n3,4\n", None, ("x", "y"), 2),
        ("5\n", None, ("Column 1",), 1),
        ("?,1,2\n3,4,5\n6,7,8\n", None, ("Column 1", "Column 2", "Column 3"), 3),
        ("1,2\nbad,3\n4,5\n6,7\n", None, ("Column 1", "Column 2"), 4),
    ],
)
def test_headers_are_found_or_forced(text, header, names, rows):
    table = table_from_text(text, header=header)
    assert (table.names, len(table)) == (names, rows)


def test_blank_and_unreadable_cells_are_missing_and_noted():
    table = table_from_text("x,y\n1,\n\nabout 2,NA\n3,4\n5,6\n")
    assert table.column("y").missing.tolist() == [True, True, False, False]
    assert table.row_numbers.tolist() == [2, 4, 5, 6]
    assert "cell A4" in table.place(1, "x")
    assert table.notes == (
        "Left out 1 blank row.",
        "“x” has 1 cell with no number, read as missing (A4, “about 2”).",
        "“y” has 2 cells with no value, read as missing (the first is B2).",
    )


def test_classes_that_start_as_numbers_stay_text():
    table = table_from_text("x,doors\n" + "1,2\n" * 300 + "1,5more\n" * 100)
    assert set(table["doors"].tolist()) == {"2", "5more"}
    with pytest.raises(fs.FCMError, match="holds text"):
        table.numbers(["doors"])


@pytest.mark.parametrize(
    "day",
    [
        "2024-03-17",
        "17/03/2024",
        "3/17/2024",
        "17.03.2024",
        "17 Mar 2024",
        "2024-03-17T02:00+02:00",
    ],
)
def test_dates(day):
    assert table_from_text(f"day;x\n{day};1\n")["day"][0] == np.datetime64("2024-03-17")


def test_what_could_be_read_two_ways_is_not_guessed():
    table = table_from_text("day,x\n01/02/2024,1\n03/04/2024,2\n")
    assert table.column("day").kind == "text"
    assert "day or the month first" in table.notes[0]
    with pytest.raises(fs.FCMError, match=r"B2.*could be 1234 or 1\.234"):
        table_from_text("x\ty\n1\t1,234\n")
    assert table_from_text("x;y\n1;1,234\n")["y"][0] == 1.234
    assert table_from_text("x\ty\n1\t1,234\n", decimal=".")["y"][0] == 1234


@pytest.mark.parametrize(
    ("text", "message"),
    [("x,y\n", "no rows of data"), (",,\n", "empty"), ("x,y\n1,2\n3,4,5\n6,7\n", "row 3.*3 cells")],
)
def test_bad_tables_name_the_cause(text, message):
    with pytest.raises(fs.FCMError, match=message):
        table_from_text(text)


def test_a_workbook_gives_its_first_sheet_of_numbers(tmp_path):
    rows = [["day", "x"], [datetime.date(2024, 3, 17), 1.234], [datetime.date(2024, 3, 18), "0,5"]]
    path = workbook(tmp_path, {"Read me": [["About"], ["this"]], "Data": rows}, at=(2, 1))
    table = fs.read_table(path)
    assert (table.origin.name, table.sheet_names) == ("Data", ("Read me", "Data"))
    assert (table.column("day").kind, table["x"].tolist()) == ("date", [1.234, 0.5])
    assert "cell C4" in table.place(0, "x")
    assert fs.read_table(path, sheet=0).names == ("About",)
    with pytest.raises(fs.UnknownNameError, match="Data"):
        fs.read_table(path, sheet="data ")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_long_file_with_text_gaps_and_a_late_accent(tmp_path, encoding):
    rows = [(at / 8, "" if at % 7 else "dry", "" if at % 11 else at) for at in range(70_000)]
    rows[-9_000] = 0.5, "très sec", 1
    text = "x,soil,n\n" + "".join(f"{x:f}, {soil},{n}\n" for x, soil, n in rows)
    table = fs.read_table(saved(tmp_path, text, encoding=encoding))
    assert table["soil"].tolist() == [soil for _, soil, _ in rows]
    expected = [[x, np.nan if n == "" else n] for x, _, n in rows]
    assert np.array_equal(table.numbers(), expected, equal_nan=True)
    assert f"{sum(n == '' for *_, n in rows):,} cells with no value" in table.notes[-1]


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ",")])
def test_a_long_file_with_slips_far_down(tmp_path, separator, mark):
    values = np.random.default_rng(0).normal(size=(20_000, 3))
    lines = [separator.join(map(repr, row)).replace(".", mark) for row in values.tolist()]
    lines[9_000] = separator.join(["1", "oops", "3"])
    values[9_000] = 1, np.nan, 3
    lines.insert(15_000, "")
    path = saved(tmp_path, "\n".join([*lines, f"Total{separator}1{separator}2"]))
    shares = []
    table = fs.read_table(path, monitor=fs.Monitor(lambda share, _: shares.append(share)))
    assert np.array_equal(table.numbers(), values, equal_nan=True)
    assert table.row_numbers[[14_999, 15_000]].tolist() == [15_000, 15_002]
    assert shares == sorted(shares)
    assert len(set(shares)) > 4
    monitor = fs.Monitor(lambda share, _: share > 0.3 and monitor.cancel())
    with pytest.raises(Cancelled):
        fs.read_table(path, monitor=monitor)


def test_values_beyond_a_bound_are_read_at_it_and_listed():
    table = table_from_text("x,nitrate,again\n1,<0.5,<30\n2,< 0.5,>30\n3,2.5,<30\n4,>100,<30")
    assert table["nitrate"].tolist() == [0.5, 0.5, 2.5, 100]
    assert "3 cells read at a bound: “<0.5”, “< 0.5”, “>100”" in table.notes[0]
    assert table["again"].tolist() == ["<30", ">30", "<30", "<30"]


def test_spellings_of_one_category_are_merged():
    table = table_from_text("x,site,gene\n1,North field,Aa\n2,north  field,AA\n3,North field.,aa")
    assert (set(table["site"]), len(set(table["gene"]))) == ({"North field"}, 3)
    assert "read “north  field” as “North field”" in table.notes[0]


def test_plain_numbers_beside_per_cent_are_a_question():
    text = "x,rate\n1,5%\n2,7\n3,0"
    with pytest.raises(fs.FileError, match=r"cell B3.*7 has no % sign"):
        table_from_text(text)
    assert table_from_text(text, percent=True)["rate"].tolist() == [0.05, 0.07, 0]
    assert table_from_text(text, percent=False)["rate"].tolist() == [0.05, 7, 0]


@pytest.mark.parametrize("separator", [";", "\t"])
def test_points_that_may_part_thousands_are_a_question(separator):
    text = "x;people\n1;1.234\n2;12.500\n3;980".replace(";", separator)
    with pytest.raises(fs.FileError, match=r"cell B2.*could be 1234 or 1\.234"):
        table_from_text(text)
    assert table_from_text(text, decimal=",")["people"].tolist() == [1234, 12500, 980]
    assert table_from_text(f"{text}\n4{separator}0.5")["people"][0] == 1.234


def test_spreadsheet_days_under_a_date_heading_are_dates():
    table = table_from_text("Sample date,Count\n46393,46393\n46386,46386")
    assert (str(table["Sample date"][0])[:10], table["Count"][0]) == ("2027-01-06", 46393)
