"""The user's table comes back whole, with the results beside it."""

import csv

import numpy as np
import pandas as pd
import polars as pl
import pytest
from python_calamine import CalamineWorkbook

import eixo
from tests.scale.conftest import small_chunks  # noqa: F401

pytestmark = pytest.mark.filterwarnings("ignore::eixo.EixoWarning")
VARIABLES = ["renda", "esgoto", "escola"]


def towns(n):
    """Rows of text with repeated names, padded codes, a code for missing, and a total."""
    random = np.random.default_rng(n)
    values = (50 + 8 * random.normal(size=(n, 1)) + 4 * random.normal(size=(n, 3))).round(2)
    rows = [
        [f"{7 + 3 * row:06d}", f"São João {row % 7}", *(f"{x:.2f}".replace(".", ",") for x in line)]
        for row, line in enumerate(values)
    ]
    rows[4][3], rows[5][4], values[4, 1], values[5, 2] = "-999", "NA", np.nan, np.nan
    total = ["Total", "", *(f"{x:.2f}".replace(".", ",") for x in np.nansum(values, axis=0))]
    return [["codigo", "nome", *VARIABLES], *rows, total], values


def written(tmp_path, n):
    rows, values = towns(n)
    path = tmp_path / "towns.csv"
    lines = ["Indicadores municipais", "", *map(";".join, rows)]
    path.write_text("\n".join(lines) + "\n", encoding="cp1252")
    return path, rows, values


def first_component(values):
    complete = values[~np.isnan(values).any(axis=1)]
    z = (values - complete.mean(axis=0)) / complete.std(axis=0, ddof=1)
    axis = np.linalg.eigh(np.corrcoef(complete.T))[1][:, -1]
    return z @ axis * np.sign(axis.sum())


def read_back(path, separator=";"):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=separator))


@pytest.mark.parametrize(("n", "streamed"), [(30, False), (4000, False), (900, True)])
def test_a_csv_file_has_every_cell_as_it_was_spelled(n, streamed, eixo_command, tmp_path, request):
    if streamed:
        request.getfixturevalue("small_chunks")
    path, rows, values = written(tmp_path, n)
    options = ["--na", "-999", "-k", "2", "--index", "renda", "--clusters", "3"]
    eixo_command("analyze", path, *options, "--augment", tmp_path / "out.csv")
    header, *lines = read_back(tmp_path / "out.csv")
    assert [line[:5] for line in (header, *lines)] == rows
    assert header[5:] == ["PC1", "PC2", "index", "index_group", "cluster", "estimated"]
    assert lines[-1][5:] == [""] * 6
    scores = np.array([float(line[5].replace(",", ".")) for line in lines[:-1]])
    expected = first_component(values)
    np.testing.assert_allclose(scores[~np.isnan(expected)], expected[~np.isnan(expected)], 0, 1e-9)
    assert [row for row, line in enumerate(lines) if line[-1] == "true"] == [4, 5]
    assert {line[8] for line in lines[:-1]} == set("12345")


@pytest.mark.parametrize("streamed", [False, True])
def test_other_formats_have_numbers_as_numbers(streamed, tmp_path, request):
    if streamed:
        request.getfixturevalue("small_chunks")
    path, rows, values = written(tmp_path, 900)
    index = eixo.pca(path, 1, na=-999).composite("renda")
    frame, parquet = index.augment(), pl.read_parquet(index.augment(tmp_path / "out.parquet"))
    book = CalamineWorkbook.from_path(index.augment(tmp_path / "out.xlsx"))
    header, *cells = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert list(frame) == parquet.columns == header
    assert frame.index.equals(pd.RangeIndex(901))
    for table in (frame, parquet, dict(zip(header, zip(*cells, strict=True), strict=True))):
        assert list(table["codigo"]) == [row[0] for row in rows[1:]]
        assert list(table["renda"])[:-1] == values[:, 0].tolist()
        np.testing.assert_allclose(list(table["index"])[:-1], index.values, 0, 1e-12)
    assert (cells[4][3], cells[5][4]) == ("-999", "NA")
    assert frame["index_group"].dtype == "Int64"


def test_another_dialect_rewrites_the_numbers(tmp_path):
    path, _rows, values = written(tmp_path, 30)
    lines = read_back(eixo.pca(path, na=-999).augment(tmp_path / "out.csv", csv="standard"), ",")
    assert [float(line[2]) for line in lines[1:-1]] == values[:, 0].tolist()


def test_a_frame_keeps_its_index_and_its_types():
    frame = pd.DataFrame(towns(30)[1], np.arange(30) // 2, VARIABLES).assign(
        kind=pd.Categorical(list("ab") * 15), PC1="mine"
    )
    frame.iloc[9, :3] = np.nan
    result = eixo.pca(frame, 2, supplementary_rows=frame["renda"] == frame.iloc[0, 0])
    table = result.orient(names={"PC2": "contrast"}).rotate().augment()
    pd.testing.assert_frame_equal(table.iloc[:, :5], frame)
    assert list(table)[5:] == ["PC1_2", "contrast", "RC1", "RC2", "estimated"]
    np.testing.assert_allclose(table["PC1_2"], result.project(frame)["PC1"], 0, 1e-12)
    np.testing.assert_allclose(table["RC2"].iloc[1:], result.rotate().scores["RC2"], 0, 1e-12)


def test_a_frame_is_written_with_its_index_and_dates(tmp_path):
    frame = pd.DataFrame(towns(30)[1], pd.date_range("2020", periods=30, name="day"), VARIABLES)
    result = eixo.pca(frame.assign(note="=1+1"), 1)
    cells = CalamineWorkbook.from_path(result.augment(tmp_path / "out.xlsx"))
    header, first, *_others = cells.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert (header[0], str(first[0])[:10], first[4]) == ("day", "2020-01-01", "=1+1")
    assert read_back(result.augment(tmp_path / "out.csv"), ",")[1][4] == "'=1+1"


@pytest.mark.parametrize("kind", [np.asarray, lambda x: pl.DataFrame(x, VARIABLES)])
def test_arrays_and_polars_frames(kind):
    values = towns(30)[1][6:]
    table = eixo.pca(kind(values), 1).augment()
    np.testing.assert_array_equal(table.iloc[:, :3], values)
    np.testing.assert_allclose(table["PC1"], first_component(values), 0, 1e-9)


def test_a_dask_frame_stays_lazy():
    dd = pytest.importorskip("dask.dataframe")
    frame = pd.DataFrame(towns(90)[1][6:], columns=VARIABLES)
    table = eixo.pca(dd.from_pandas(frame, 3), 1).augment().compute()
    pd.testing.assert_frame_equal(table[VARIABLES], frame)
    np.testing.assert_allclose(table["PC1"], first_component(frame.to_numpy()), 0, 1e-9)


def test_what_cannot_be_written_is_refused(tmp_path, monkeypatch):
    path = written(tmp_path, 30)[0]
    result = eixo.pca(path, na=-999)
    with pytest.raises(ValueError, match="input"):
        result.augment(path)
    with pytest.raises(ValueError, match="has none"):
        eixo.load(result.save(tmp_path / "model.eixo")).augment()
    monkeypatch.setattr("eixo.document.xlsx.MOST_ROWS", 20)
    with pytest.raises(ValueError, match="this table is larger"):
        result.augment(tmp_path / "out.xlsx")
    assert not (tmp_path / "out.xlsx").exists()


def test_a_model_holds_the_oriented_rotation(eixo_command, tmp_path):
    table, model = eixo.example("decathlon"), tmp_path / "model.eixo"
    options = ["--exclude", "Rank,Points", "-k", "2", "--orient", "RC1=-400m", "--save", model]
    eixo_command("analyze", table, *options, "--rotate", "promax")
    eixo_command("project", model, table, "--out", tmp_path / "new.csv")
    scores = pd.read_csv(tmp_path / "new.csv")
    assert scores["RC1"].corr(eixo.read(table).reset_index()["400m"]) < -0.5
    np.testing.assert_allclose(scores[["RC1", "RC2"]].std(), 1)
    with pytest.raises(ValueError, match="RC1 is a rotated component"):
        eixo.pca(table).report(tmp_path / "page.html", orient={"RC1": "400m"})


def test_the_report_names_no_folder_of_its_author(eixo_command, tmp_path):
    table, notes = eixo.example("students"), tmp_path / "notes.csv"
    eixo.read(table)[["Aluno"]].assign(turma=list("ab") * 5).to_csv(notes, index=False)
    files = ["--annotations", notes, "--augment", tmp_path / "a.csv"]
    eixo_command("analyze", table, *files, "--report", tmp_path / "page.html")
    assert tmp_path.name not in (tmp_path / "page.html").read_text(encoding="utf-8")
    eixo.pca(table, annotations=notes).report(tmp_path / "page.html")
    assert tmp_path.name not in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_long_codes_keep_their_digits(tmp_path):
    codes = [f"35503081234567890{row:03d}" for row in range(24)]
    frame = pd.DataFrame(towns(30)[1][6:], columns=VARIABLES).assign(processo=codes)
    frame.to_csv(tmp_path / "in.csv", index=False)
    assert eixo.pca(tmp_path / "in.csv", columns=VARIABLES).augment()["processo"].tolist() == codes


def test_any_type_of_pandas_column_is_written(tmp_path):
    months = pd.period_range("2020-01", periods=24, freq="M", name="renda")
    frame = pd.DataFrame(towns(30)[1][6:], months, VARIABLES).assign(
        code=pd.array([3551621] * 23 + [None], "Int64"),
        band=pd.cut(range(24), [-1, 10, 30]),
        wait=pd.Timedelta(days=2),
    )
    result = eixo.pca(frame, 1, columns=VARIABLES)
    header, first, *_others = read_back(result.augment(tmp_path / "out.csv"), ",")
    assert (header[0], first[0], *first[4:7]) == (
        "renda_2",
        "2020-01",
        "3551621",
        "(-1, 10]",
        "2 days",
    )
    assert pl.read_parquet(result.augment(tmp_path / "out.parquet"))["code"].dtype == pl.Int64


def test_small_parts_keep_their_spelling_and_their_annotations(tmp_path):
    (folder := tmp_path / "parts").mkdir()
    header, *rows = towns(30)[0][:-1]
    for name, lines in {
        "a": [header, *rows[:20]],
        "b": [x[::-1] for x in (header, *rows[20:])],
    }.items():
        (folder / f"{name}.csv").write_text("\n".join(map(";".join, lines)), encoding="utf-8")
    notes = pd.DataFrame({"codigo": [row[0] for row in rows], "zona": list("ab") * 15})[::-1]
    result = eixo.pca(folder, 1, na=-999, labels="codigo", annotations=notes)
    lines = read_back(result.augment(tmp_path / "out.csv"))
    assert [line[:5] for line in lines] == [header, *rows]
    assert [line[5] for line in lines] == ["zona", *"ab" * 15]


def test_a_loaded_model_gives_its_own_index_and_rotation(tmp_path):
    table = eixo.read(eixo.example("decathlon"))
    result = eixo.pca(table, 2, exclude=["Rank", "Points"])
    index = result.composite("-100m", groups=4)
    saved = eixo.load(index.save(tmp_path / "a.eixo")).composite()
    np.testing.assert_allclose(saved.project(table)["index"], index.values, 0, 1e-12)
    assert "4 groups" in repr(saved).replace("\n", " ")
    turned = result.rotate().orient({"RC1": "speed"}, RC1="-400m")
    again = eixo.load(turned.save(tmp_path / "b.eixo")).rotate()
    assert again.project(table)["RC1"].corr(table["400m"]) < -0.5
    assert "RC1 is called 'speed'" in " ".join(again.table().to_text().split())


@pytest.mark.parametrize(
    ("names", "wishes", "message"),
    [
        ("Points", {}, "which component is meant"),
        (None, {"RC1": "400m"}, "RC1 is a rotated component"),
        ({"PC1": "a", "PC2": "a"}, {}, "two components"),
        ({"PC1": "PC2"}, {}, "two components"),
    ],
)
def test_unclear_wishes_are_refused(names, wishes, message):
    with pytest.raises(ValueError, match=message):
        eixo.pca(eixo.example("decathlon")).orient(names, **wishes)
