"""Decimal marks, symbols, gaps, stray cells, and numbers that are labels."""

import math

import polars as pl
import pytest

from tests.files.helpers import columns, refusal, said


def one_column(cells, separator=";"):
    rows = (f'r{row}{separator}"{cell}"' for row, cell in enumerate(cells))
    return "\n".join([f"name{separator}x", *rows])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,5", "-2,25", ",5", "3"], [1.5, -2.25, 0.5, 3]),
        (["1.234,5", "1.234", "12"], [1234.5, 1234, 12]),
        (["1,234.5", "1,234", "12"], [1234.5, 1234, 12]),
        (["1.234.567", "1.234"], [1234567, 1234]),
        (["1 234,5", "1\u00a0234", "1'234"], [1234.5, 1234, 1234]),
        (["0.123", "1.234"], [0.123, 1.234]),
        (["82.60%", "-1.2 %", "0"], [82.6, -1.2, 0]),
        (["$1.50 ", "-$2", "$-3", "($4.25)", "5"], [1.5, -2, -3, -4.25, 5]),
        (["R$ 1.234,56", "R$ 7,00"], [1234.56, 7]),
        (["12,5 €", "3 €"], [12.5, 3]),
        (["−1,5", "+2", "1,5E-3", "2e3"], [-1.5, 2, 0.0015, 2000]),
        (["1", "Inf", "-inf"], [1, math.inf, -math.inf]),
        (["1", "NA", "n/a", "NaN", "", "#N/A", "-", "...", "?", "null"], [1] + [None] * 9),
    ],
)
@pytest.mark.parametrize("separator", [";", ",", "\t"])
def test_spellings(read_text, cells, expected, separator):
    assert columns(read_text(one_column(cells, separator)))["x"] == expected


@pytest.mark.parametrize(("cell", "separator"), [("1.234", ";"), ("1,234", ","), ("1.234", "\t")])
def test_two_readings_stop(read_text, cell, separator):
    content = one_column(["12", cell], separator)
    message = refusal(read_text, content)
    assert all(part in message for part in ("Line 3", "'x'", cell, 'decimal="."', 'decimal=","'))
    as_decimal, as_thousands = cell[1], {".": ",", ",": "."}[cell[1]]
    assert columns(read_text(content, decimal=as_decimal))["x"] == [12, 1.234]
    assert columns(read_text(content, decimal=as_thousands))["x"] == [12, 1234]


@pytest.mark.parametrize(("cell", "separator"), [("1.234", ","), ("1,234", ";")])
def test_a_separator_vouches_for_its_usual_decimal_mark(read_text, cell, separator):
    assert columns(read_text(one_column(["12", cell], separator)))["x"] == [12, 1.234]


def test_another_column_settles_the_mark(read_text):
    assert columns(read_text("a;b\n1.234;0,5\n2.000;7\n"))["a"] == [1234, 2000]
    assert columns(read_text("a;b\n1.234;0.5\n2.000;7\n"))["a"] == [1.234, 2]


def test_a_column_may_keep_its_own_mark(read_text):
    content = "ph;clay;latitude\n5,5;1,25;-23.55\n6,1;2,5;-22.9\n"
    assert columns(read_text(content))["latitude"] == [-23.55, -22.9]
    assert "decimal=" in refusal(read_text, "a;b;c\n5,5;-23.55;1.234\n6,1;-22.9;987\n")


@pytest.mark.parametrize("stray", ["<0,1", "12..5", "lost", "1,25", "X", "(1)", "7%"])
@pytest.mark.parametrize("row", [0, 2, 4])
def test_a_stray_cell_is_named(read_text, stray, row):
    cells = ["1.5", "2.5", "0.25", "4.5", "3.5"]
    cells[row] = stray
    content = "name;x;y\n" + "".join(f"r{at};{cell};{at % 3}\n" for at, cell in enumerate(cells))
    message = refusal(read_text, content)
    assert f"Line {row + 2}, column 'x': '{stray}'" in message
    assert f'na="{stray}"' in message
    assert columns(read_text(content, na=stray))["x"].count(None) == 1
    assert columns(read_text(content, text="x"))["x"] == cells


def test_mostly_censored_values_are_still_measurements(read_text):
    assert "'<0,1'" in refusal(read_text, one_column(["<0,1", "<0,1", "0,4", "<0,1"]))


def test_codes_of_many_forms_are_text(read_text):
    reading = read_text(one_column([*range(20), *(f"{n}/2023" for n in range(12))]))
    assert reading.frame["x"].dtype == pl.String
    assert not reading.unreadable
    assert "'x'" in said(reading)


def test_missing_codes_match_by_value(read_text):
    assert columns(read_text("a,b\n-999.0,1\n2,-999\n3,4\n", na=-999)) == {
        "a": [None, 2, 3],
        "b": [1, None, 4],
    }


def test_a_dash_is_missing_unless_told(read_text):
    assert columns(read_text(one_column("1-3"), dash="zero"))["x"] == [1, 0, 3]
    assert 'dash="zero"' in said(read_text(one_column("1-3")))


def test_labels_that_look_missing_stay(read_text):
    assert columns(read_text("code,x\nNA,1\nBR,NA\n-,3\n"))["code"] == ["NA", "BR", "-"]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Ano", [2019, 2017, 2020, 2011]),
        ("Year of diagnosis", ["<1975", "1975", "1976", "1980"]),
        ("t", [1990, 1995, 2000, 2005]),
        ("month", [202311, 202312, 202401, 202402]),
        ("date", [20240131, 20240229, 20240331, 20240430]),
        ("age", ["<1", "1", "2", "3", "4+"]),
    ],
)
def test_periods_label_the_rows(read_text, name, cells):
    content = f"{name},x\n" + "".join(f"{cell},{at % 3}\n" for at, cell in enumerate(cells))
    reading = read_text(content)
    assert (reading.labels, columns(reading)[name], reading.unreadable) == (name, cells, {})
    assert read_text(content, years="numbers").labels is None


def test_repeated_years_are_a_category(read_text):
    reading = read_text("country,year,x\nBR,2019,1\nBR,2020,4\nAR,2019,2\n")
    assert reading.frame["year"].dtype == pl.Categorical
    assert columns(reading)["year"] == ["2019", "2020", "2019"]


@pytest.mark.parametrize(
    "content",
    [
        "altitude,x\n1850,1\n2010,4\n1920,2\n1990,3\n",
        "years,x\n4,1\n11,4\n8,2\n15,3\n",
        "x,year built\n1,1950\n4,1987\n2,2001\n3,1972\n",
    ],
)
def test_measurements_near_years_stay(read_text, content):
    assert len(read_text(content).numeric_columns()) == 2


@pytest.mark.parametrize("others", [["7", "8", "9", "10"], ["0.5", "1.5", "2", "3"]])
@pytest.mark.parametrize("symbol", ["", "R$ "])
def test_thousands_among_plain_hundreds_have_two_readings(read_text, others, symbol):
    cells = zip(["1500", "2.500", "980", "1.200"], others, strict=True)
    content = "income,other\n" + "".join(f"{symbol}{a},{b}\n" for a, b in cells)
    assert "Line 3, column 'income'" in refusal(read_text, content)
    assert columns(read_text(content, decimal=","))["income"] == [1500, 2500, 980, 1200]


def test_measurements_of_very_unlike_sizes_follow_the_other_columns(read_text):
    content = "body,brain\n465,423.5\n4.235,50.4\n27.660,115\n521,655\n1.040,5.5\n"
    assert columns(read_text(content))["body"] == [465, 4.235, 27.66, 521, 1.04]


def test_reais_with_a_point_have_two_readings(read_text):
    assert "decimal=" in refusal(read_text, "income,age\nR$ 1.500,20\nR$ 2.500,31\n")


def test_one_cell_below_one_shows_the_mark_of_its_column(read_text):
    content = "ph;density\n5,5;1.180\n6,1;1.020\n6,3;{}\n"
    assert columns(read_text(content.format("0.950")))["density"] == [1.18, 1.02, 0.95]
    assert "'12.5'" in refusal(read_text, content.format("12.5"))
    assert "decimal=" not in said(read_text(content.format("1.950"))).split("thousands")[1]


@pytest.mark.parametrize("odd", [["-999"], ["9999", "999"], ["100"], ["-999", "-888", "-777"]])
def test_a_missing_code_does_not_make_thousands_of_decimals(read_text, odd):
    cells = ["1.234", *odd, "2.345", "3.001"]
    content = "x,y\n" + "".join(f"{cell},{row}\n" for row, cell in enumerate(cells))
    assert columns(read_text(content))["x"] == list(map(float, cells))
