"""Files as researchers save them: the default analysis is of the measurements, and only those."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import eixo
from tests.oracles import by_svd, correlated
from tests.references import quiet_pca

X = correlated(30, 4).round(2)
COUNTS = np.random.default_rng(0).poisson(60, (30, 4))
ANSWERS = np.random.default_rng(0).integers(1, 6, (30, 4))
SITES = [f"S{row}" for row in range(30)]
SHUFFLED = np.random.default_rng(1).permutation(90)[:30]


def lines(values, labels=SITES):
    rows = values.tolist() if labels is None else np.column_stack([labels, values.astype(str)])
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def line(label, values):
    return lines(np.round([values], 3), [label])


def assert_is_of(result, numbers):
    assert (result.n_rows, len(result.loadings)) == numbers.shape
    assert_allclose(result.eigenvalues, by_svd(numbers, True)[0], rtol=1e-9)


@pytest.mark.parametrize(
    "name",
    [
        *("Participant", "Paciente", "Plot", "Site number", "Nº", "#", "caseid", "SEQN", "Rep"),
        *("CO_MUNICIPIO", "codmun", "Matrícula", "Class", "Month", "Timestamp", "index", "Cod."),
    ],
)
def test_codes_are_not_measurements(saved, name):
    assert_is_of(quiet_pca(saved(f"{name},a,b,c,d\n" + lines(X, SHUFFLED))), X)


@pytest.mark.parametrize("name", ["x", "N"])
def test_a_table_may_be_sorted_by_a_variable_of_whole_numbers(saved, name):
    table = saved(f"{name},a,b,c,d\n" + lines(X, np.sort(SHUFFLED)))
    assert_is_of(quiet_pca(table), np.column_stack([np.sort(SHUFFLED), X]))


@pytest.mark.parametrize("name", ["Tree", "mun_cod", "Wavelength (nm)"])
def test_doubtful_names_are_codes_when_in_order(saved, name):
    assert_is_of(quiet_pca(saved(f"{name},a,b,c,d\n" + lines(X, np.sort(SHUFFLED)))), X)


@pytest.mark.parametrize(
    "names",
    [
        "COD,BOD,TSS,COD (mg/L)",
        "Cod,Haddock,Polar cod,Herring",
        "N,CO,Cd ppb,NO",
        "Acting,Plot,Patient,Block",
        "Price,Index,Record,Wage",
        "рост,вес,身長,%",
    ],
)
def test_measurements_are_not_codes(saved, names):
    assert_is_of(eixo.pca(saved(f"{names}\n" + lines(COUNTS, None))), COUNTS)


def test_an_index_saved_twice(saved):
    table = pd.DataFrame(X, SHUFFLED, list("abcd")).rename_axis("Unnamed: 0").reset_index()
    assert_is_of(quiet_pca(saved(table.to_csv())), X)


def test_new_rows_keep_an_unnamed_column_of_labels(saved):
    table = pd.DataFrame(X, SHUFFLED, list("abcd"))
    assert list(eixo.pca(table).project(saved(table.to_csv())).index) == list(SHUFFLED)


MEAN, SD = X.mean(axis=0), X.std(axis=0, ddof=1)


@pytest.mark.parametrize(
    "below",
    [
        line("Mean", MEAN) + line("SD", SD) + line("CV (%)", 100 * SD / MEAN),
        "\n" + line("n", [30] * 4) + line("Mean", MEAN) + line("SE", SD / 30**0.5),
        line("Média geral", MEAN),
        line("OECD", MEAN),
        line("", MEAN),
        line("", MEAN) + line("", SD),
        line("Total", X.sum(axis=0)) + line("%", 100 * X.sum(axis=0) / X.sum()),
        line("Abundance", X.sum(axis=0)) + line("Richness", [30] * 4),
    ],
)
def test_statistics_are_not_rows(saved, below):
    assert_is_of(quiet_pca(saved("site,a,b,c,d\n" + lines(X) + below)), X)


def test_statistics_above_the_rows_or_under_each_group(saved):
    above = line("Mean", MEAN) + line("SD", SD) + lines(X)
    grouped = "".join(
        lines(part, SITES[:10]) + line("Mean north", part.mean(0)) + line("SD north", part.std(0))
        for part in np.split(X, 3)
    )
    for rows in (above, grouped):
        assert_is_of(quiet_pca(saved("site,a,b,c,d\n" + rows)), X)


def test_correlations_with_their_means_and_deviations(saved):
    matrix = pd.DataFrame(X, columns=list("abcd")).corr().assign(M=MEAN, SD=SD)
    for table in (matrix, matrix.T):
        assert_allclose(eixo.pca(saved(table.to_csv())).eigenvalues, by_svd(X)[0], rtol=1e-9)


def test_what_only_resembles_a_statistic_is_a_row(saved):
    small = X / 1000
    assert_is_of(quiet_pca(saved("size,a,b,c,d\n" + lines(small, ["Big", "Average"] * 15))), small)
    design = np.array([[a, b, c] for a in (10, 70) for b in (200, 800) for c in (0.125, 0.875)])
    centred = np.vstack([design, design.mean(axis=0)])
    assert eixo.pca(saved("a,b,c\n" + lines(centred, None))).n_rows == 9


@pytest.mark.parametrize(
    "under",
    [
        ",-,°C,µS/cm,mg/L\n",
        "unit,,degC,uS cm-1,mg l-1\n",
        "Unit,ppm,ppm,ppm,ppm\nLOD,0.1,0.5,0.2,0.01\n",
        ",-,-,-,-\n",
        "Detection limit,0.1,0.5,0.2,0.01\n",
        "Start,I like it,I use it,It is easy,It is fast\n"
        + ",".join(['"{""ImportId"":""QID""}"'] * 5)
        + "\n",
    ],
)
def test_rows_under_the_names(read_text, under):
    frame = read_text("site,a,b,c,d\n" + under + lines(X)).frame
    assert frame.columns == ["site", "a", "b", "c", "d"]
    assert_allclose(frame[:, 1:].to_numpy(), X)


def test_numbered_items_are_names(saved):
    assert_is_of(eixo.pca(saved("1.1,1.2,2.1,2.2\n" + lines(ANSWERS, None))), ANSWERS)


@pytest.mark.parametrize("code", [-99, -9999, 99, 999])
def test_a_likely_missing_code_is_pointed_out(saved, code):
    coded = ANSWERS.copy()
    coded[3, 1] = code
    path = saved("site,a,b,c,d\n" + lines(coded))
    with pytest.warns(eixo.EixoWarning, match=f"'b', {code} lies far.*na="):
        eixo.pca(path)
    assert_is_of(quiet_pca(path, na=code), np.delete(ANSWERS, 3, axis=0))


def test_99_among_its_like_is_a_value(saved):
    counts = COUNTS.copy()
    counts[3, 1] = 99
    assert_is_of(eixo.pca(saved("site,a,b,c,d\n" + lines(counts))), counts)


@pytest.mark.parametrize("beside", [" kg", "cm", " ± 0.2"])
def test_numbers_with_units_are_not_left_out_in_silence(saved, beside):
    cells = np.column_stack([X[:, :3], np.char.add(X[:, 3].astype(str), beside)])
    with pytest.warns(eixo.EixoWarning, match="'d' has text beside its numbers"):
        eixo.pca(saved("a,b,c,d\n" + lines(cells, None)))


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_without_a_mark_names_its_encoding(saved, encoding):
    path = saved(("sítio,a,b,c,d\n" + lines(X)).encode(encoding))
    with pytest.raises(eixo.EixoError, match=f'encoding="{encoding}"'):
        eixo.pca(path)
    assert_is_of(eixo.pca(path, encoding=encoding), X)


def test_names_are_never_patterns(saved):
    path = saved("^site$,^a$,*,^.*$,d\n" + lines(X) + line("Total", X.sum(axis=0)))
    assert_is_of(quiet_pca(path, exclude="^a$"), X[:, 1:])


def test_a_row_that_numbers_the_columns(read_text):
    reading = read_text("site,a,b,c,d\n1,2,3,4,5\n" + lines(COUNTS))
    assert reading.frame.columns == ["site", "a", "b", "c", "d"]
    assert_allclose(reading.frame[:, 1:].to_numpy(), COUNTS)
    assert_allclose(read_text("a,b,c,d\n1,2,3,4\n" + lines(X, None)).frame.to_numpy(), X)
    answers = read_text("a,b,c,d\n1,2,3,4\n" + lines(ANSWERS, None)).frame
    assert answers.row(0) == (1, 2, 3, 4)
    ranks = np.random.default_rng(0).permuted(np.tile(np.arange(1, 13), (20, 1)), axis=1)
    ranks[0].sort()
    assert read_text(",".join("abcdefghijkl") + "\n" + lines(ranks, None)).frame.height == 20


@pytest.mark.parametrize("separator", [",", "\t", ";"])
@pytest.mark.parametrize("column", [0, 2, 4])
def test_ditto_marks_never_join_rows(read_text, separator, column):
    rows = [
        [f"S{row}", *map(str, values)] for row, values in enumerate(correlated(900, 4).round(2))
    ]
    rows[700][column] = rows[701][column] = '"'
    text = "\n".join(map(separator.join, [["site", *"abcd"], *rows]))
    with pytest.raises(eixo.EixoError, match="Line 702 has a lone quotation mark"):
        read_text(text)


@pytest.mark.parametrize("label", ["North, 1\nbank", "\nRained 3 days, soil wet\n"])
def test_a_label_may_have_several_lines(read_text, label):
    frame = read_text("site,a,b,c,d\n" + lines(X, [f'"{label}"', *SITES[1:]])).frame
    assert (frame.height, frame[0, 0]) == (30, label.strip())


def test_padded_digits_are_numbers_unless_kept_as_text(read_text):
    codes = [f"{code:03d}" for code in SHUFFLED]
    text = "tag,a,b,c,d\n" + lines(np.char.zfill(COUNTS.astype(str), 4), codes)
    assert_allclose(read_text(text).frame.to_numpy(), np.column_stack([SHUFFLED, COUNTS]))
    assert read_text(text, text="tag").frame["tag"].to_list() == codes


@pytest.mark.parametrize("last", ["Social media", "SD"])
def test_small_numbers_do_not_pass_for_statistics(saved, last):
    rates = np.random.default_rng(0).uniform(0, 0.05, (6, 4)).round(3)
    path = saved("site,a,b,c,d\n" + lines(rates, [*SITES[:5], last]))
    assert_is_of(eixo.pca(path), rates)


def test_a_mean_and_its_deviation_are_left_out_even_if_out_of_date(saved):
    stale = line("Mean", X[:3].mean(axis=0)) + line("SD", X[:3].std(axis=0, ddof=1))
    assert_is_of(quiet_pca(saved("site,a,b,c,d\n" + lines(X) + stale)), X)


def test_statistics_above_the_rows(saved):
    above = line("Min", X.min(axis=0)) + line("Max", X.max(axis=0))
    described = line("count", [30] * 4) + line("mean", X.mean(0)) + line("std", X.std(0, ddof=1))
    for rows in (above, described):
        assert_is_of(quiet_pca(saved("site,a,b,c,d\n" + rows + lines(X))), X)
    grades = ["Minimum", "Average", *SITES[2:]]
    assert_is_of(eixo.pca(saved("grade,a,b,c,d\n" + lines(X, grades))), X)


@pytest.mark.parametrize("codes", [(-99, -98), (999, 888)])
def test_two_codes_for_missing_do_not_hide_each_other(saved, codes):
    answers = ANSWERS.copy()
    answers[[3, 9], 1] = codes
    with pytest.warns(eixo.EixoWarning) as caught:
        eixo.pca(saved("site,a,b,c,d\n" + lines(answers)))
    assert all(f"'b', {code} lies far" in str(caught[0].message) for code in codes)


def test_means_with_letters_are_not_left_out_quietly():
    table = pd.DataFrame(X[:3], columns=list("abcd")).assign(tukey=["1.2a", "1.5b", "1.1ab"])
    with pytest.warns(eixo.EixoWarning, match="'tukey' has text beside its numbers"):
        eixo.pca(table)


@pytest.mark.parametrize("names", ["site,Ca,,Mg,\n,10,20,10,20\n", ",Ca,,Mg,\nsite,10,20,10,20\n"])
def test_numbers_under_merged_names_are_names(read_text, names):
    frame = read_text(names + lines(X)).frame
    assert frame.columns == ["site", "Ca 10", "Ca 20", "Mg 10", "Mg 20"]
    assert_allclose(frame[:, 1:].to_numpy(), X)


def test_a_cell_merged_down_a_column_fills_it(tmp_path):
    import xlsxwriter

    with xlsxwriter.Workbook(tmp_path / "plots.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(2, 1, ["farm", *"abcd"])
        for row, values in enumerate(X.tolist()):
            sheet.write_row(3 + row, 2, values)
        for farm in range(3):
            sheet.merge_range(3 + 10 * farm, 1, 12 + 10 * farm, 1, f"F{farm}")
    assert eixo.read(tmp_path / "plots.xlsx")["farm"].tolist() == [f"F{r // 10}" for r in range(30)]


def test_a_group_named_in_its_first_row_alone_gets_a_note():
    table = pd.DataFrame(X).assign(farm=["A", None, None] * 5 + ["B", None, None] * 5)
    assert any("67% of the rows" in note for note in eixo.pca(table, supplementary="farm").notes)


def test_stata_months_and_a_label_that_means_missing(tmp_path):
    table = pd.DataFrame(ANSWERS, columns=list("abcd"))
    table["when"] = pd.date_range("2020-01-01", periods=30, freq="MS")
    table.loc[3, "a"] = 9
    labels = {"a": {9: "Don't know"}}
    table.to_stata(
        tmp_path / "a.dta", convert_dates={"when": "tm"}, value_labels=labels, write_index=False
    )
    result = quiet_pca(tmp_path / "a.dta", na="Don't know")
    assert_is_of(result, np.delete(ANSWERS, 3, axis=0))
    assert result.scores.index[13] == "2021m2"


def test_a_folder_names_the_tables_that_it_passes_over(tmp_path):
    import gzip

    for name in ("1.csv", "2.txt"):
        (tmp_path / name).write_text("site,a,b,c,d\n" + lines(X), encoding="utf-8")
    (tmp_path / "1.csv.gz").write_bytes(gzip.compress((tmp_path / "1.csv").read_bytes()))
    with pytest.warns(eixo.EixoWarning, match=r"'1\.csv\.gz' and '2\.txt', which were not read"):
        assert_is_of(eixo.pca(tmp_path), X)


@pytest.mark.parametrize("first", ["lost,,,", "4,1 - Disagree,5 - Agree,3"])
def test_words_in_the_first_row_of_data_are_stray_cells_not_names(saved, first):
    with pytest.raises(eixo.EixoError, match=r"Line 2, column '[ab]'"):
        eixo.pca(saved(f"site,a,b,c,d\nS99,{first}\n" + lines(ANSWERS)))


def test_two_rows_of_names_as_pandas_writes_them(saved):
    names = pd.MultiIndex.from_product([["N", "P"], [2019, 2020]])
    result = eixo.pca(saved(pd.DataFrame(X, pd.Index(SITES, name="site"), names).to_csv()))
    assert_is_of(result, X)
    assert result.loadings.index.tolist() == ["N 2019", "N 2020", "P 2019", "P 2020"]
    assert result.scores.index.tolist() == SITES


def test_a_repeated_subject_labels_the_rows_before_remarks(saved):
    frame = pd.DataFrame(X, columns=list("abcd"))
    frame.insert(0, "dob", pd.date_range("1980-01-01", periods=15).strftime("%Y-%m-%d").repeat(2))
    frame.insert(0, "remark", [f"seen {row}" if row % 3 else "" for row in range(30)])
    frame.insert(0, "record_id", np.arange(30) // 2 + 101)
    frame["redcap_repeat_instance"], frame["visit_complete"] = SHUFFLED % 2 + 1, SHUFFLED % 3
    result = quiet_pca(saved(frame.to_csv(index=False)))
    assert_is_of(result, X)
    assert result.scores.index.tolist() == frame["record_id"].tolist()


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Data", 45000 + SHUFFLED),
        ("nm", 400.5 + 2 * np.arange(30)),
        ("cm-1", 4000 - 8 * np.arange(30)),
    ],
)
def test_serial_dates_and_wavelengths_label_the_rows(saved, name, cells):
    assert_is_of(quiet_pca(saved(f"{name},a,b,c,d\n" + lines(X, cells))), X)


@pytest.mark.parametrize("header", ["400;400,5;401;401,50", "400.0;400.50;401.0;401.5"])
def test_new_spectra_match_wavelengths_by_value(saved, header):
    result = eixo.pca(pd.DataFrame(X, columns=["400.0", "400.5", "401.0", "401.5"]))
    path = saved(f"site;{header}\n" + lines(X).replace(",", ";"))
    assert_allclose(result.project(path, header=1), by_svd(X)[2], atol=1e-9)


def test_one_new_column_does_not_stand_for_two():
    frame = pd.DataFrame(X, columns=["pH", "PH", "1.1", "b"])
    with pytest.raises(eixo.EixoError, match="lacks the column 'PH'"):
        eixo.pca(frame).project(frame.drop(columns="PH"))
    with pytest.raises(eixo.EixoError, match=r"lacks the column '1\.1'"):
        eixo.pca(frame).project(frame.rename(columns={"1.1": "1.10"}))


def test_new_rows_a_thousand_times_smaller_are_pointed_out(saved):
    result = eixo.pca(pd.DataFrame({"grams": 3000 + 10 * SHUFFLED, "weeks": 30 + SHUFFLED % 9}))
    with pytest.warns(eixo.EixoWarning, match="'grams' differ from the model's by a factor"):
        result.project(saved("name,grams,weeks\nA,3.250,39\nB,2.900,38\n"))
    assert len(result.project(saved("name,grams,weeks\nA,3250,39\nB,2,38\n"))) == 2


def test_a_model_does_not_replace_a_table(saved):
    path = saved("a,b\n1,2\n")
    with pytest.raises(eixo.EixoError, match=r"\.eixo"):
        eixo.pca(X).save(path)
    assert path.read_text() == "a,b\n1,2\n"


def test_a_first_row_of_answers_in_words_does_not_rename_the_columns(saved):
    answers = np.where(ANSWERS == 1, "1 - Disagree", ANSWERS.astype(str))
    with pytest.raises(eixo.EixoError, match="Line 2, column 'a'"):
        eixo.pca(saved("site,a,b,c,d\nS" + ",1 - Disagree" * 4 + "\n" + lines(answers)))


def test_a_partly_filled_second_row_of_names_is_no_data(saved):
    assert_is_of(quiet_pca(saved("site,a,b,c,d\nMethod,,,pipette,sieve\n" + lines(X))), X)


def test_names_label_the_rows_before_codes(saved):
    frame = pd.DataFrame(X, columns=list("abcd")).assign(country=SITES)
    frame.insert(0, "currency code", [f"C{row % 20}" for row in range(30)])
    assert eixo.pca(saved(frame.to_csv(index=False))).scores.index.tolist() == SITES
