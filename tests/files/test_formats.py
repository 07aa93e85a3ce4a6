"""One small table in every format, and what is particular to each."""

import bz2
import datetime
import gzip
import io
import lzma
import zipfile
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyreadstat
import pytest
import rdata
import xlsxwriter

from tests.files.helpers import PLOTS, PLOTS_CSV, columns, read, refusal, said

PLOT_ROWS = [list(PLOTS), *map(list, zip(*PLOTS.values(), strict=True))]


def write_xlsx(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    return path


def write_ods(path):
    def cell(value):
        if isinstance(value, str):
            kind = 'office:value-type="string"'
        else:
            kind = f'office:value-type="float" office:value="{value}"'
        return f"<table:table-cell {kind}><text:p>{value}</text:p></table:table-cell>"

    rows = "".join(f"<table:table-row>{''.join(map(cell, r))}</table:table-row>" for r in PLOT_ROWS)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            "<office:document-content><office:body><office:spreadsheet>"
            f'<table:table table:name="plots">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )


def r_frame(table, **settings):
    frame = pd.DataFrame(table, **settings)
    return frame.astype(dict.fromkeys(frame.select_dtypes("str"), object))


WRITERS = {
    "csv.gz": lambda path: path.write_bytes(gzip.compress(PLOTS_CSV.encode())),
    "csv.bz2": lambda path: path.write_bytes(bz2.compress(PLOTS_CSV.encode())),
    "csv.xz": lambda path: path.write_bytes(lzma.compress(PLOTS_CSV.encode())),
    "xlsx": lambda path: write_xlsx(path, plots=PLOT_ROWS),
    "xls": lambda path: path.write_bytes(Path(__file__).with_name("plots.xls").read_bytes()),
    "ods": write_ods,
    "parquet": pl.DataFrame(PLOTS).write_parquet,
    "feather": pl.DataFrame(PLOTS).write_ipc,
    "arrows": pl.DataFrame(PLOTS).write_ipc_stream,
    "rds": lambda path: rdata.write_rds(path, r_frame(PLOTS)),
    "ascii.rds": lambda path: rdata.write_rds(path, r_frame(PLOTS), file_format="ascii"),
    "RData": lambda path: rdata.write_rda(path, {"n": 3, "plots": r_frame(PLOTS)}),
    "sav": lambda path: pyreadstat.write_sav(pd.DataFrame(PLOTS), path),
    "zsav": lambda path: pyreadstat.write_sav(pd.DataFrame(PLOTS), path, compress=True),
    "dta": lambda path: pyreadstat.write_dta(pd.DataFrame(PLOTS), path),
    "old.dta": lambda path: pd.DataFrame(PLOTS).to_stata(path, write_index=False, version=114),
}


@pytest.mark.parametrize("suffix", WRITERS)
def test_each_format_under_any_name(tmp_path, suffix):
    path = tmp_path / f"plots[1].{suffix}"
    WRITERS[suffix](path)
    assert columns(read(path)) == PLOTS
    assert columns(read(path.rename(tmp_path / "plots.csv"))) == PLOTS


@pytest.mark.parametrize("suffix", WRITERS)
def test_each_format_cut_short(tmp_path, suffix):
    path = tmp_path / f"plots.{suffix}"
    WRITERS[suffix](path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert "cut short" in refusal(read, path)


def test_text_named_xls(saved):
    assert columns(read(saved(PLOTS_CSV.replace(",", "\t"), "plots.xls"))) == PLOTS


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(PLOTS_CSV.encode())))
    assert columns(read("-")) == PLOTS


def test_sheets(tmp_path):
    cover, other = [["Survey", 2024], ["Version", 2]], [["x", "y"], [1, 5], [3, 2], [4, 4]]
    path = write_xlsx(tmp_path / "a.xlsx", cover=cover, plots=PLOT_ROWS, empty=[], other=other)
    assert columns(read(path)) == PLOTS
    assert "'cover' and 'other'" in said(read(path))
    for sheet in ("other", "Other", 4, "4"):
        assert read(path, sheet=sheet).frame.columns == ["x", "y"]
    assert "'plots'" in refusal(read, path, sheet="plot")
    assert "no rows" in refusal(read, path, sheet="empty")


def test_a_codebook_is_not_the_data(tmp_path):
    ranges = [["variable", "min", "max"], ["ph", 0, 14], ["clay", 0, 100], ["sand", 0, 100]]
    assert columns(read(write_xlsx(tmp_path / "a.xlsx", Codebook=ranges, plots=PLOT_ROWS))) == PLOTS


def test_a_sheet_laid_out_as_sidra_does(tmp_path):
    rows = [
        ["Tabela 99 - Área plantada"],
        ["UF", "Ano x Produto"],
        [None, "2018", None, None, "2019"],
        [None, "Total", "Arroz", "Milho", "Total", "Arroz", "Milho"],
        ["Brasil", 900, 130, 410, 950, 150, 380],
        ["Acre", 300, "-", 110, 350, 20, 80],
        ["Guanabara", *["..."] * 6],
        ["Bahia", 400, 100, 200, 400, 90, 250],
        ["Goiás", 200, 30, 100, 200, 40, 50],
        ["Fonte: IBGE - Produção Agrícola Municipal"],
    ]
    assert columns(read(write_xlsx(tmp_path / "a.xlsx", area=rows))) == {
        "UF": ["Acre", "Guanabara", "Bahia", "Goiás"],
        "2018 Arroz": [0, None, 100, 30],
        "2018 Milho": [110, None, 200, 100],
        "2019 Arroz": [20, None, 90, 40],
        "2019 Milho": [80, None, 250, 50],
    }


def test_stored_numbers_beside_typed_ones(tmp_path):
    days = [datetime.date(2024, 1, day) for day in (1, 2, 3)]
    rows = [["day", "x"], [days[0], 1.234], [days[1], "2,5"], [days[2], "1.000,5"]]
    assert columns(read(write_xlsx(tmp_path / "a.xlsx", data=rows))) == {
        "day": ["2024-01-01", "2024-01-02", "2024-01-03"],
        "x": [1.234, 2.5, 1000.5],
    }


def test_a_late_stray_cell_in_a_sheet(tmp_path):
    rows = [["x", "y"], *([row % 7, row % 5] for row in range(1500)), [1, "<0,01"]]
    assert "Line 1,502, column 'y'" in refusal(read, write_xlsx(tmp_path / "a.xlsx", data=rows))


def test_parquet_from_pandas(tmp_path):
    table = {"x": [1.5, np.nan], "price": [Decimal("1.25"), Decimal("2.50")]}
    pd.DataFrame(table, index=["a", "b"]).to_parquet(tmp_path / "a.parquet")
    reading = read(tmp_path / "a.parquet")
    assert columns(reading) == {"": ["a", "b"], "x": [1.5, None], "price": [1.25, 2.5]}


def test_npy(tmp_path):
    path = tmp_path / "a.npy"
    np.save(path, np.array([[1, 2], [3, np.nan], [5, 6]], dtype=">f8"))
    assert columns(read(path)) == {"V1": [1, 3, 5], "V2": [2, None, 6]}
    np.save(path, np.zeros((2, 2, 2)))
    assert "(2, 2, 2)" in refusal(read, path)
    np.save(path, np.array([[1, "a"]], dtype=object))
    assert "Python objects" in refusal(read, path)


def test_r_factors_row_names_and_gaps(tmp_path):
    table = {
        "dose": pd.Categorical(["10", None, "2"], categories=["2", "10"]),
        "n": pd.array([1, None, 3], dtype="Int32"),
    }
    rdata.write_rds(tmp_path / "a.rds", r_frame(table, index=pd.Index(list("abc"), dtype=object)))
    reading = read(tmp_path / "a.rds")
    assert columns(reading) == {"": list("abc"), "dose": ["10", None, "2"], "n": [1, None, 3]}
    assert (reading.labels, reading.frame["dose"].dtype) == ("", pl.Enum(["2", "10"]))


def test_r_objects(tmp_path):
    path = tmp_path / "a.RData"
    rdata.write_rda(path, {"plots": r_frame(PLOTS), "m": np.array([[1.0, 2], [3, 4], [5, 7]])})
    assert "'m'" in said(read(path))
    assert columns(read(path, sheet="m")) == {"V1": [1, 3, 5], "V2": [2, 4, 7]}
    rdata.write_rda(path, {"n": 3})
    assert "no data frame" in refusal(read, path)


def test_spss_labels_and_missing_codes(tmp_path):
    path = tmp_path / "a.sav"
    pyreadstat.write_sav(
        pd.DataFrame({"sex": [2, 1, 9], "income": [10, 999, 30], "agree": [1, 4, 2]}),
        path,
        variable_value_labels={
            "sex": {1: "male", 2: "female", 9: "no answer"},
            "income": {999: "refused"},
            "agree": dict(enumerate(["never", "rarely", "often", "always"], start=1)),
        },
        variable_measure={"agree": "ordinal"},
        missing_ranges={"sex": [9], "income": [{"lo": 900, "hi": 999}]},
    )
    reading = read(path)
    assert columns(reading) == {
        "sex": ["female", "male", None],
        "income": [10, None, 30],
        "agree": [1, 4, 2],
    }
    assert "'sex' and 'income'" in said(reading)
    assert columns(read(path, value_labels=False))["sex"] == [2, 1, None]
    assert columns(read(path, value_labels=True))["agree"] == ["never", "always", "rarely"]


def test_stata_labels(tmp_path):
    frame = pd.DataFrame({"area": pd.Categorical(["urban", "rural", None]), "x": [1, np.nan, 3]})
    frame.to_stata(tmp_path / "a.dta", write_index=False)
    assert columns(read(tmp_path / "a.dta")) == {
        "area": ["urban", "rural", None],
        "x": [1, None, 3],
    }


@pytest.mark.parametrize(
    ("kind", "stored", "expected"),
    [
        ("Date", 19_723.0, datetime.date(2024, 1, 1)),
        ("POSIXct", 1_704_110_400.0, datetime.datetime(2024, 1, 1, 12)),
    ],
)
def test_r_dates_are_not_numbers(saved, kind, stored, expected):
    # R's ASCII format, for data.frame(day = structure(c(stored, NA), class = kind)).
    def text(value):
        return f"16 1 262153 {len(value)} {value}"

    def symbol(name):
        return f"1026 1 262153 {len(name)} {name}"

    column = f"782 2 {stored} NA {symbol('class')} {text(kind)} 254"
    frame = f"{symbol('names')} {text('day')} 1026 511 {text('data.frame')} {symbol('row.names')}"
    content = f"A 2 263171 131840 787 1 {column} {frame} 13 2 NA -2 254 "
    assert columns(read(saved(content.replace(" ", "\n"), "a.rds"))) == {"day": [expected, None]}
