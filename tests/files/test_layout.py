"""Separators, titles, headers and footnotes."""

import pytest

from tests.files.helpers import PLOTS, PLOTS_CSV, columns, refusal, said

HEADER, _, ROWS = PLOTS_CSV.partition("\n")

SAME_TABLE = {
    "semicolons": PLOTS_CSV.replace(",", ";"),
    "tabs": PLOTS_CSV.replace(",", "\t"),
    "bars": PLOTS_CSV.replace(",", "|"),
    "spaces": PLOTS_CSV.replace(",", " "),
    "aligned": " site    ph  clay\nnorth   5.5    31\nsouth  6.25    12\n east 7.125    44 \n",
    "spaces and decimal commas": PLOTS_CSV.replace(",", " ").replace(".", ","),
    "space after comma": PLOTS_CSV.replace(",", " , "),
    "space before quotes": PLOTS_CSV.replace(",5.5", ', "5.5"'),
    "windows": PLOTS_CSV.replace("\n", "\r\n"),
    "old mac": PLOTS_CSV.replace("\n", "\r"),
    "no last newline": PLOTS_CSV.strip(),
    "bom": "\ufeff" + PLOTS_CSV,
    "utf-16": PLOTS_CSV.encode("utf-16"),
    "blank lines": "\n\n" + PLOTS_CSV.replace("\n", "\n\n"),
    "rows of separators": PLOTS_CSV.replace("31\n", "31\n,,\n") + ",,\n,,\n",
    "trailing separator": PLOTS_CSV.replace("\n", ",\n"),
    "trailing separator on data": HEADER + "\n" + ROWS.replace("\n", ",\n"),
    "trailing separator on header": HEADER + ",\n" + ROWS,
    "empty margins": ",,,\n,Soil,,\n" + "".join(f",{line}\n" for line in PLOTS_CSV.split()),
    "empty column": PLOTS_CSV.replace(",", ",,"),
    "title": "Soil survey\n" + PLOTS_CSV,
    "title with commas": "Soil, by site, 2024\n" + PLOTS_CSV,
    "padded title": "Soil survey,,\n,,\n" + PLOTS_CSV,
    "year as title": "2024\n" + PLOTS_CSV,
    "preamble": "Year,2024\nPlots,3\nBy,the field team\n\n" + PLOTS_CSV,
    "padded preamble": "Year:,2024,\nArea:,12,40\n" + PLOTS_CSV,
    "sep line": "sep=;\n" + PLOTS_CSV.replace(",", ";"),
    "comments": "# made in the field\n# version 2\n" + PLOTS_CSV,
    "numpy header": "# " + PLOTS_CSV.replace(",", " "),
    "code fence": "```csv\n" + PLOTS_CSV + "```\n",
    "group row": ",Soil,\n" + PLOTS_CSV,
    "units": HEADER + "\n,(-),%\n" + ROWS,
    "some units": HEADER + "\n,,g/kg\n" + ROWS,
    "source": PLOTS_CSV + "Source: field notes, 2024, 12\n",
    "padded source": PLOTS_CSV + "Fonte: caderno,,\n",
    "legend": PLOTS_CSV + '\nLegend\n"0","None found,\nor too few"\n"*","Estimate"\n',
    "footnote": PLOTS_CSV + "(1) Estimated,,\n",
}


@pytest.mark.parametrize("content", SAME_TABLE.values(), ids=SAME_TABLE)
def test_each_way_of_saving_gives_the_same_table(read_text, content):
    assert columns(read_text(content)) == PLOTS


def test_a_clean_file_needs_no_decision(read_text):
    reading = read_text(PLOTS_CSV)
    assert (reading.notes, reading.labels, reading.is_matrix) == ((), None, False)


def test_what_is_skipped_is_said(read_text):
    notes = said(read_text("Soil survey\n" + PLOTS_CSV + "Source: field notes\n"))
    assert "Line 1 ('Soil survey')" in notes
    assert "Line 6 ('Source: field notes')" in notes


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_accents_survive(read_text, encoding):
    reading = read_text("município;área (m²)\nSão João;1\nMaceió;2\n".encode(encoding))
    assert columns(reading) == {"município": ["São João", "Maceió"], "área (m²)": [1, 2]}


def test_another_encoding_can_be_named(read_text):
    assert (
        read_text("город,x\nТверь,1\n".encode("cp1251"), encoding="cp1251").frame[0, 0] == "Тверь"
    )


def test_header_rows_join_until_the_names_differ(read_text):
    reading = read_text(
        "state,Year x crop,,,\n,2019,,2020,\n,rice,corn,rice,corn\nAC,1,5,3,4\nRO,9,6,7,2\n"
    )
    assert reading.frame.columns == ["state", "2019 rice", "2019 corn", "2020 rice", "2020 corn"]
    assert reading.frame.height == 2


def test_years_under_a_heading_are_names(read_text):
    for years in ("state,2019,2020", ",2019,2020"):
        reading = read_text(f"state,Year,\n{years}\nAC,1,5\nRO,9,6\nPA,3,3\n")
        assert columns(reading) == {
            "state": ["AC", "RO", "PA"],
            "2019": [1, 9, 3],
            "2020": [5, 6, 3],
        }


def test_rows_that_repeat_a_label_are_data(read_text):
    assert read_text("kind,a,b\nkind,1,5\nkind,9,6\nkind,3,3\n").frame.height == 3


def test_r_header_is_one_name_short(read_text):
    reading = read_text('"a" "b"\n"first one" 1.5 2\n"second" 3 NA\n"third" 2 5\n')
    assert reading.labels == ""
    assert columns(reading) == {
        "": ["first one", "second", "third"],
        "a": [1.5, 3, 2],
        "b": [2, None, 5],
    }


@pytest.mark.parametrize(
    "header",
    [
        "site,2019,2020,2021",
        "site,450,550,680",
        "site,0,1,2",
        ",7,3,5",
        "site,age,1,2",
        "x,Na,1,K",
        "sample,7,3,5",
        "x,101,205,187",
        "s,450.5,550.5,680.5",
    ],
)
def test_numbers_can_be_names(read_text, header):
    reading = read_text(header + "\nA,0.5,0.2,0.7\nB,0.1,0.9,0.3\nC,0.6,0.4,0.2\nD,0.3,0.8,0.5\n")
    assert (reading.frame.columns, reading.frame.height) == (header.split(","), 4)


@pytest.mark.parametrize(
    "content",
    [
        "5.1,3.5,1.4,setosa\n4.9,3.0,1.4,setosa\n4.7,3.2,1.3,setosa\n6.1,2.9,4.7,other\n",
        "1,2,3,4\n5,6,7,8\n2,4,6,9\n0,3,5,7\n",
        "A,3,1,2\nB,5,5,1\nC,2,4,4\nD,1,2,2\n",
        ",3,1,2\n1,5,5,1\n,2,4,4\n2,1,2,2\n",
        "1998,1974,2011,1850\n1655,1592,2100,1900\n1809,1730,2400,2010\n2243,2341,1700,1999\n",
        "1,,,\n1,5,5,1\n3,2,4,4\n2,1,2,2\n",
    ],
)
def test_no_header(read_text, content):
    reading = read_text(content)
    assert (reading.frame.columns, reading.frame.height) == (["V1", "V2", "V3", "V4"], 4)
    assert "header=1" in said(reading)


def test_a_first_row_that_may_be_either_is_asked_about(read_text):
    content = "A,10,20,30\nB,35,12,18\nC,22,41,9\nD,8,27,14\n"
    assert 'header=1 or header="none"' in refusal(read_text, content)
    assert read_text(content, header=1).frame.columns == ["A", "10", "20", "30"]
    assert read_text(content, header="none").frame.height == 4


def test_sparse_rows_at_either_end_are_data(read_text):
    reading = read_text("site,a,b,c\nA,,,\nB,1,,\nC,4,2,7\nD,5,9,1\nE,3,3,8\nF,,2,\nG,,,\n")
    assert columns(reading)["site"] == list("ABCDEFG")


def test_a_row_of_words_among_the_data_is_not_a_header(read_text):
    assert "Line 3" in refusal(read_text, "site,a,b\nA,1,2\nB,lost,lost\nC,4,2\nD,5,9\nE,3,3\n")


def test_lines_can_be_given(read_text):
    content = "a,b\n7,7\nx,y\nm,n\n0,0\n1,5\n3,2\n9,9\n"
    reading = read_text(content, header="3-4", first_line=6, last_line=7)
    assert columns(reading) == {"x m": [1, 3], "y n": [5, 2]}


def test_single_column(read_text):
    assert columns(read_text("x\n1,5\n2,25\n3\n")) == {"x": [1.5, 2.25, 3]}
    assert columns(read_text("tree height\n1.5\n2\n")) == {"tree height": [1.5, 2]}


def test_words_alone_are_still_a_table(read_text):
    assert columns(read_text("a;b\nx;y\nz;w\n")) == {"a": ["x", "z"], "b": ["y", "w"]}


def test_a_named_column_with_no_values_is_left_out(read_text):
    reading = read_text("a,b,c,d\n1,,NA,4\n2,,NA,3\n")
    assert reading.frame.columns == ["a", "d"]
    assert "'b' and 'c'" in said(reading)


def test_quotes_and_line_breaks_in_cells(read_text):
    reading = read_text('name,"mass\n(kg)"\n"a, ""b""\nc",1\n5" pipe,2\n')
    assert columns(reading) == {"name": ['a, "b"\nc', '5" pipe'], "mass (kg)": [1, 2]}


def test_a_name_that_polars_takes_for_a_pattern(read_text):
    reading = read_text("*,a.*,ab\nx,1,NaN\ny,,4\nz,5,2\n", na="-9")
    assert columns(reading) == {"*": ["x", "y", "z"], "a.*": [1, None, 5], "ab": [None, 4, 2]}


@pytest.mark.parametrize("first", ["A,n.d.,n.d.,n.d.", "A,<LD,<LD,<LD", "A,lost,lost,2"])
def test_words_in_the_first_row_of_data_are_not_more_header(read_text, first):
    assert "Line 2" in refusal(read_text, f"site,a,b,c\n{first}\nB,5,3,1\nC,8,1,2\nD,3,4,8\n")


@pytest.mark.parametrize("header", ["x,Na,K", "x,age,2020", "x,None,K"])
def test_names_of_which_half_look_like_data(read_text, header):
    assert read_text(f"{header}\nA,1,2\nB,5,3\nC,8,1\n").frame.columns == header.split(",")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("symbol", ["°C", "m²", "µg/L", "±", "Nº", "½", "€"])
def test_a_table_of_symbols_is_not_taken_for_another_encoding(read_text, symbol, encoding):
    text = f"unit,{symbol}\n" + "".join(f"{symbol},0.{row}5\n" for row in range(9))
    assert read_text(text.encode(encoding)).frame.columns == ["unit", symbol]
