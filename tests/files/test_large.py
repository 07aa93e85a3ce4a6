"""Files too long or too wide for the sample that the layout is found from."""

import subprocess
import sys

import numpy as np
import pytest

from eixo.tables.files import text
from tests.files.helpers import PLOTS_CSV, read, refusal, said

N_ROWS = 12_000
VALUES = np.random.default_rng(0).integers(-99_999, 99_999, (N_ROWS, 3)) / 100


def brazilian(changes=(), values=VALUES):
    lines = [
        f"St. {row};" + f"{a:g};{b:g};{c:g}".replace(".", ",")
        for row, (a, b, c) in enumerate(values)
    ]
    for row, line in dict(changes).items():
        lines[row] = line
    return "Title\nname;a;b;c\n" + "\n".join(lines) + "\n"


def numbers(reading):
    return np.column_stack(reading.numeric_columns())


@pytest.fixture
def in_bulk_only(monkeypatch):
    monkeypatch.delattr(text, "body_from_rows")


@pytest.mark.usefixtures("in_bulk_only")
def test_titles_totals_and_footnotes(saved):
    total = "Total;" + ";".join(f"{one:.2f}".replace(".", ",") for one in VALUES.sum(axis=0))
    reading = read(saved(brazilian() + total + "\n\nSource: the field\n"))
    np.testing.assert_array_equal(numbers(reading), VALUES)
    assert "Line 12,005 ('Source: the field')" in said(reading)


@pytest.mark.usefixtures("in_bulk_only")
@pytest.mark.parametrize("row", [6000, N_ROWS - 1])
@pytest.mark.parametrize("cell", ["<0,1", "12..5", "2.5"])
def test_a_late_stray_cell(saved, row, cell):
    content = brazilian({10: '"two\nlines";1;2;3', row: f"x;1;{cell};3"})
    assert f"Line {row + 4:,}, column 'b': '{cell}'" in refusal(read, saved(content))


@pytest.mark.usefixtures("in_bulk_only")
@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("1.234", 1234),
        ("1.234,5", 1234.5),
        ("NA", np.nan),
        ("...", np.nan),
        ("", np.nan),
        ("nan", np.nan),
    ],
)
def test_a_late_spelling(saved, cell, value):
    expected = VALUES.copy()
    expected[6000] = 1, 2, value
    reading = read(saved(brazilian({6000: f"x;1;2;{cell}"})))
    np.testing.assert_array_equal(numbers(reading), expected)
    assert reading.frame["c"].null_count() == np.isnan(value)


@pytest.mark.parametrize("line", ["x;1;2", "x;1;2;3;4", "x"])
def test_a_late_ragged_row(saved, line):
    assert "Line 6,003" in refusal(read, saved(brazilian({6000: line})))


def test_the_first_decimal_may_come_late(saved):
    whole = VALUES.round()
    assert numbers(read(saved(brazilian({6000: "x;1;2;3,5"}, whole))))[6000, 2] == 3.5
    assert "decimal=" in refusal(read, saved(brazilian({6000: "x;1;2;3.500"}, whole)))


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ","), ("\t", ","), (" ", ".")])
def test_a_wide_table(saved, separator, mark):
    values = np.random.default_rng(0).integers(-9999, 9999, (12, 3000)) / 100
    rows = [range(900, 3900), *values.tolist()]
    content = "\n".join(
        separator.join(str(cell).replace(".", mark) for cell in row) for row in rows
    )
    np.testing.assert_array_equal(numbers(read(saved(content))), values)


def test_text_needs_no_slow_import(saved):
    script = (
        "import sys\n"
        "from eixo.tables.sources import as_table\n"
        "as_table(sys.argv[1])\n"
        "print(*sys.modules)"
    )
    command = [sys.executable, "-c", script, saved(PLOTS_CSV)]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert not {"pandas", "scipy", "rdata", "python_calamine", "pyreadstat"} & set(loaded)
