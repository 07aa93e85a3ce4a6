"""Bad files and bad options get one clear message."""

import gzip
import io
import zipfile

import numpy as np
import polars as pl
import pytest
import rdata
import xlsxwriter

from eixo.messages import MissingFileError
from eixo.tables.files import delimited, sources
from tests.files.helpers import PLOTS, PLOTS_CSV, read, refusal


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("", "is empty"),
        (" \n\n", "is empty"),
        (",,\n,,\n", "no rows"),
        ("a,b,c\n", "no rows"),
        ("a,b,a\n1,2,3\n4,6,5\n", "More than one column is named 'a'"),
        (PLOTS_CSV + "west,6.", "Line 5 ('west, 6.') has 2 cells, but the table has 3"),
        (PLOTS_CSV + "we", "Line 5 ('we') has 1 cell,"),
        (PLOTS_CSV + '"west,6.5,3\n', "Line 5 cannot be split"),
        (PLOTS_CSV.replace("6.25", "6,25"), "Line 3 ('south, 6, 25, 12') has 4 cells"),
        (PLOTS_CSV.replace("6.25,", ""), "Line 3 ('south, 12') has 2 cells"),
        (PLOTS_CSV.replace("5.5,", ""), "Line 2 ('north, 31') has 2 cells"),
        (PLOTS_CSV.replace("5.5", "5,5"), "Line 2 ('north, 5, 5, 31') has 4 cells"),
        (PLOTS_CSV.replace("clay", "clay,sand"), "Line 2 ('north, 5.5, 31') has 3 cells"),
        ("a,b\n1,5,2\n1,25,3\n2,5,7\n", "Line 2 ('1, 5, 2') has 3 cells"),
        ("a,b\n1,2\n3,4,5\n", "Line 3"),
        ("a,b,c\n1,2,3\n4,5\n", "Line 3"),
        (PLOTS_CSV + "\n" + PLOTS_CSV, "Line 6, column 'ph'"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "is an image"),
        (bytes(range(128)) * 4, "neither text nor"),
        ("name,x\nMüller,1\nJürgen,2\n".encode("cp850"), "neither text nor"),
        (np.random.default_rng(0).bytes(2000), "neither text nor"),
        ("<html><table><tr><td>1</td></tr></table></html>", "HTML"),
        ('[{"a": 1, "b": 2},\n{"a": 3, "b": 4}]', "JSON"),
    ],
    ids=lambda value: ascii(value)[-30:],
)
def test_bad_text(read_text, content, expected):
    assert expected in refusal(read_text, content)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"decimal": ";"}, "decimal= takes '.' or ','"),
        ({"separator": "::"}, "one character"),
        ({"header": "top"}, "3-5"),
        ({"header": 40}, "header=40"),
        ({"last_line": 1}, "last_line=1"),
        ({"first_line": 0}, "from 1"),
        ({"encoding": "klingon"}, 'encoding="klingon"'),
        ({"sheet": 2}, "sheet=2 does not apply"),
        ({"text": "sand"}, "'sand'"),
    ],
)
def test_bad_options(saved, options, expected):
    assert expected in refusal(read, saved(PLOTS_CSV), **options)


def test_no_file_and_a_folder(tmp_path):
    with pytest.raises(MissingFileError):
        read(tmp_path / "absent.csv")
    assert "is a folder" in refusal(read, tmp_path)


def test_a_zip_that_is_no_workbook(saved):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("plots.csv", PLOTS_CSV)
    assert "Unpack it" in refusal(read, saved(content.getvalue()))


def test_line_limit(saved, monkeypatch):
    monkeypatch.setattr(delimited, "LONGEST_LINE", 100)
    assert "Line 5 is longer" in refusal(read, saved(PLOTS_CSV + "1," * 100 + "\n"))


def test_limits_on_unpacked_size(saved, tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "LARGEST_UNPACKED_DOCUMENT", 1000)
    monkeypatch.setattr(sources, "LARGEST_UNPACKED_TEXT", 1000)
    pl.DataFrame(PLOTS).write_excel(tmp_path / "a.xlsx")
    rdata.write_rds(tmp_path / "a.rds", np.zeros((100, 10)))
    for path in (tmp_path / "a.xlsx", tmp_path / "a.rds", saved(gzip.compress(b"1,2\n" * 1000))):
        assert "unpacks to more than" in refusal(read, path)


def test_a_cell_in_the_far_corner_of_a_sheet(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write("A1", 1)
        sheet.write("XFD10000", 1)
    assert "100,000,000 cells" in refusal(read, tmp_path / "a.xlsx")
