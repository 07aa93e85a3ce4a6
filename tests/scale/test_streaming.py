"""A streamed file gives what the same table gives in memory."""

import gzip
import io
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import eixo
from eixo.model.streaming import stream_sample as sampling
from eixo.tables.streams import stream, text
from tests.oracles import by_svd, correlated, graded
from tests.scale.tables import VARIABLES, assert_same, assert_same_table, survey

pytestmark = [
    pytest.mark.usefixtures("small_chunks"),
    pytest.mark.filterwarnings("ignore::eixo.EixoWarning"),
]


def streamed(path, *arguments, **options):
    result = eixo.pca(path, *arguments, **options)
    assert result._fit.data is None
    return result


def brazilian(table):
    sums = table.sum(numeric_only=True).reindex(table.columns[1:])
    total = ";".join("" if np.isnan(one) else f"{one:.0f}" for one in sums)
    body = table.to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n")
    return f"Nascidos vivos\r\n\r\n{body}Total;{total}\r\n\r\nFonte: o autor\r\n".encode("cp1252")


def in_parts(table, folder, suffix, cuts):
    for place, (start, stop) in enumerate(zip([0, *cuts], [*cuts, len(table)], strict=True)):
        part = table.iloc[start:stop, :: -1 if place == 1 else 1]
        getattr(part, f"to_{suffix}")(folder / f"part-{place + 8}.{suffix}", index=False)
    return folder


def written(path, content):
    path.write_bytes(content)
    return path


WRITERS = {
    "csv": lambda table, to: written(to / "t.csv", table.to_csv(index=False).encode()),
    "brazilian": lambda table, to: written(to / "t.csv", brazilian(table)),
    "gzip": lambda table, to: written(
        to / "t.gz", gzip.compress(table.to_csv(index=False).encode())
    ),
    "parquet": lambda table, to: written(to / "t.parquet", table.to_parquet(row_group_size=70)),
    "folder": lambda table, to: in_parts(table, to, "parquet", [0, 1, 400, 400]),
    "glob": lambda table, to: in_parts(table, to, "csv", [300, 301, 301, 880]) / "part-*.csv",
}
OPTIONS = [
    {},
    {"scale": False, "ddof": 0, "n_components": 0.9, "columns": VARIABLES},
    {"weights": "size", "column_weights": {"a": 2}, "transform": "log", "n_components": 2},
    {"transform": "hellinger", "exclude": ["size"], "supplementary_rows": ["São 5 do Sul"]},
]


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("options", OPTIONS)
def test_the_same_numbers(tmp_path, writer, options):
    table = survey()
    ours, expected = (
        streamed(WRITERS[writer](table, tmp_path), **options),
        eixo.pca(table, **options),
    )
    assert_same(ours, expected)
    assert_same_table(ours.scores, expected.scores)
    assert set(expected.notes) <= set(ours.notes)


@pytest.mark.parametrize("weights", [None, "size"])
def test_everything_else_on_a_result(tmp_path, weights):
    table, path = survey(), WRITERS["csv"](survey(), tmp_path)
    extra = {"supplementary": ["y", "region"], "supplementary_rows": ["São 801 do Sul"]}
    pair = [
        fit(data, 3, weights=weights, **extra)
        for fit, data in [(streamed, path), (eixo.pca, table)]
    ]
    tables = [
        "rows.cos2",
        "rows.contributions",
        "rows.estimated",
        "standardized",
        "rotate().scores",
    ]
    tables += ["coordinates(2).rows", "outliers().rows", "outliers().contributions"]
    tables += [f"supplementary.{name}" for name in ("correlations", "v_tests", "eta2", "scores")]
    tables += [
        "supplementary.category_cos2",
        "bootstrap(40).eigenvalues",
        "cross_validate('y').scores",
    ]
    tables += ["retention(draws=20).curves"] * (weights is None)
    for name in tables:
        assert_same_table(*(eval(f"result.{name}", {"result": result}) for result in pair))
    assert_same_table(pair[1].project(path), pair[1].project(table))


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.integers(0, 300), max_size=8).map(sorted), st.booleans())
def test_any_partition_of_sorted_rows_with_large_means(tmp_path_factory, cuts, scale):
    spread = np.sort((correlated(300, 3) * 2**10).round(), axis=0) / 2**10
    folder = in_parts(
        pd.DataFrame(spread + 2.0**36).add_prefix("x"),
        tmp_path_factory.mktemp("p"),
        "parquet",
        cuts,
    )
    eigenvalues, loadings, _ = by_svd(spread, scale)
    result = streamed(folder, scale=scale, columns=["x0", "x1", "x2"])
    assert_allclose(result.eigenvalues, eigenvalues, rtol=1e-10)
    assert_allclose(result.loadings, loadings, atol=1e-10)
    assert list(result.scores.index) == list(range(300))


def test_an_ill_conditioned_npy_stays_exact(tmp_path):
    np.save(tmp_path / "t.npy", graded(3000, 5, 6.5))
    result = streamed(tmp_path / "t.npy", scale=False)
    assert_allclose(result.eigenvalues, np.logspace(0, -13, 5) / 2999, rtol=1e-8)


def test_cells_that_span_lines_and_empty_lines(tmp_path):
    table = survey().assign(town=[f'"{row}"\nsecond, line\nthird' for row in range(900)])
    content = table.to_csv(index=False).replace('\n"""5', '\n\n"""5')
    ours = streamed(written(tmp_path / "t.csv", content.encode()))
    assert_same_table(ours.scores, eixo.pca(table, labels="town").scores)


def test_empty_and_constant_columns_and_rows_by_number(tmp_path):
    table = survey()[VARIABLES].assign(nothing=np.nan, dose=0.1)
    ours, expected = streamed(WRITERS["glob"](table, tmp_path)), eixo.pca(table)
    assert_same_table(ours.scores, expected.scores)
    assert set(expected.notes) <= set(ours.notes)


def test_remarks_that_start_late_and_missing_codes(tmp_path):
    table = survey()[VARIABLES].assign(remark=[None] * 700 + ["see the field notes"] * 200)
    table.loc[3, "c"] = -9999
    ours = streamed(WRITERS["csv"](table, tmp_path))
    assert_same(ours, eixo.pca(table[VARIABLES]))
    assert "'remark' starts empty" in " ".join(ours.notes)
    assert "lies far from the other values" in " ".join(ours.notes)


def test_an_unnamed_total_is_found_by_reading_the_whole(tmp_path):
    table = survey(gaps=False)[["town", *VARIABLES]]
    whole = pd.concat([pd.DataFrame([{"town": "Brasil", **table[VARIABLES].sum()}]), table])
    result = eixo.pca(path := WRITERS["csv"](whole, tmp_path))
    assert_same(result, eixo.pca(table))
    assert len(result.project(path)) == 900
    assert len(result.project(path, totals="keep")) == 901


def test_parts_that_cannot_be_cut_are_read_one_by_one(tmp_path):
    survey()[:500].to_csv(tmp_path / "1.csv", index=False, encoding="utf-16")
    survey()[500:].to_csv(tmp_path / "2.csv", index=False, lineterminator="\r")
    assert_same(streamed(tmp_path), eixo.pca(survey()))


@pytest.mark.parametrize(
    "options", [{"robust": True}, {"missing": "impute"}, {"weights": np.arange(900.0)}]
)
def test_what_needs_all_the_rows_loads_them_or_says_so(tmp_path, options, monkeypatch):
    path = WRITERS["folder"](survey(), tmp_path)
    assert_same(eixo.pca(path, 2, **options), eixo.pca(survey(), 2, **options))
    monkeypatch.setattr(stream.Stream, "copies", 1e12)
    with pytest.raises(eixo.EixoError, match=f"needed at once for {next(iter(options))}="):
        eixo.pca(path, **options)


def test_one_pass_fits_and_two_more_write_everything(eixo_command, tmp_path, monkeypatch):
    passes, in_order = [], stream.in_order
    monkeypatch.setattr(stream, "in_order", lambda *given: passes.append(1) or in_order(*given))
    monkeypatch.setattr(stream.Stream, "copies", 1e12)  # so that nothing can load the whole
    monkeypatch.setattr(sampling, "SAMPLED_ROWS", 100)
    table, out = survey()[VARIABLES], tmp_path / "out"
    path, expected = WRITERS["glob"](table, tmp_path), eixo.pca(table, 2)
    assert "900" in eixo_command("analyze", path, "-k", "2").stdout
    assert len(passes) == 1

    options = ["-k", "2", "--out", out, "--figures", "svg", "--outliers", "--json"]
    facts = json.loads(eixo_command("analyze", path, *options).stdout)
    assert len(passes) == 4
    scores, rows = pd.read_csv(out / "scores.csv", index_col=0), expected.outliers().rows
    assert list(scores.index) == list(range(1, 901))
    assert_allclose(scores[["PC1", "PC2"]], expected.scores, atol=1e-10)
    assert list(scores["estimated"]) == list(expected.rows.estimated)
    assert_allclose(pd.read_csv(out / "outliers.csv")["t2"], rows["t2"])
    assert sorted(map(int, facts["outliers"]["flagged"])) == list(rows.index[rows["flagged"]] + 1)
    assert (out / "biplot_distance.svg").exists()


def test_a_figure_says_that_it_shows_a_sample(tmp_path, monkeypatch):
    monkeypatch.setattr(sampling, "SAMPLED_ROWS", 100)
    result = streamed(WRITERS["parquet"](survey(), tmp_path))
    from eixo.analyses.scores.figures.cloud import RowOptions
    from eixo.analyses.scores.figures.scores import scores

    chart = scores(result._fit, None, RowOptions("region"))
    assert "of the 900 rows: a random sample" in " ".join(chart.caption)
    assert 70 < sum(len(mark.at) for mark in chart.marks if mark.role == "rows") < 250


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_scores_and_projections_are_written_as_they_come(eixo_command, tmp_path, suffix):
    path, expected = WRITERS["brazilian"](survey(), tmp_path), eixo.pca(survey(), 2).scores
    model, scores, new = tmp_path / "m.eixo", tmp_path / f"s.{suffix}", tmp_path / f"n.{suffix}"
    eixo_command("analyze", path, "-k", "2", "--scores", scores, "--save", model)
    assert "scores are estimated" in eixo_command("project", model, path, "--out", new).stderr
    printed = pd.read_csv(io.StringIO(eixo_command("project", model, path).stdout))
    for table in (printed, *map(getattr(pd, f"read_{suffix}"), (scores, new))):
        assert_same_table(table.set_index("town")[["PC1", "PC2"]], expected)
    assert len(list(tmp_path.iterdir())) == 4


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("12..5", r"t\.csv': Line 802, column 'c': '12\.\.5'"),
        ("inf", r"t\.csv', line 802: The column 'c' is infinite"),
        ("-3", r"t\.csv', line 802: .*value -3 of the column 'c'"),
        ("1,2", r"t\.csv': Line 802 .* has 9 cells"),
    ],
)
def test_a_bad_cell_deep_in_a_file(tmp_path, cell, message):
    table = survey()
    table.loc[800, "c"] = 123456.75
    path = written(
        tmp_path / "t.csv", table.to_csv(index=False).replace("123456.75", cell).encode()
    )
    with pytest.raises(eixo.EixoError, match=message):
        eixo.pca(path, transform=None if cell == "inf" else "log")
    if cell != "1,2":
        assert streamed(path, exclude="c").n_rows > 850


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
@pytest.mark.parametrize("rows", [3, 400])
def test_parts_whose_columns_differ_are_named(tmp_path, suffix, rows):
    in_parts(survey(), tmp_path, suffix, [])
    getattr(survey()[:rows].rename(columns={"c": "C2"}), f"to_{suffix}")(
        tmp_path / f"odd.{suffix}", index=False
    )
    with pytest.raises(eixo.EixoError, match=f"odd.{suffix}.*part-8.{suffix}.*'C2' and 'c'"):
        eixo.pca(tmp_path)


def test_too_few_complete_rows(tmp_path):
    table = survey()
    table.loc[300:, "d"] = np.nan
    with pytest.raises(eixo.EixoError, match=r"in 'd' \(67% missing\)\."):
        eixo.pca(WRITERS["csv"](table, tmp_path))


def test_a_file_that_changed_gives_no_scores(tmp_path):
    result = streamed(WRITERS["csv"](survey(), tmp_path))
    WRITERS["csv"](survey()[:800], tmp_path)
    with pytest.raises(eixo.EixoError, match="has changed"):
        _ = result.scores


def test_results_written_among_the_parts_are_not_read_as_parts(eixo_command, tmp_path):
    in_parts(survey(), tmp_path, "csv", [400])
    options = ["analyze", tmp_path, "--out", tmp_path / "out", "--figures", "none"]
    assert eixo_command(*options).stdout == eixo_command(*options).stdout
    refused = eixo_command("analyze", tmp_path, "--scores", tmp_path / "part-9.csv", status=1)
    assert "is the input" in refused.stderr


def test_an_interrupt_leaves_no_half_written_scores(tmp_path, monkeypatch):
    result = streamed(WRITERS["csv"](survey(), tmp_path))
    before = result.save_scores(tmp_path / "scores.csv").read_bytes()
    read = text._read

    def interrupt(dialect, lines):
        if lines.is_last:
            raise KeyboardInterrupt
        return read(dialect, lines)

    monkeypatch.setattr(text, "_read", interrupt)
    with pytest.raises(KeyboardInterrupt):
        result.save_scores(tmp_path / "scores.csv")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["scores.csv", "t.csv"]
    assert (tmp_path / "scores.csv").read_bytes() == before


def test_a_small_folder_is_read_whole(tmp_path, monkeypatch):
    monkeypatch.undo()
    result = eixo.pca(in_parts(survey(), tmp_path, "csv", [1, 1, 500]))
    assert result._fit.data is not None
    assert_same_table(result.scores, eixo.pca(survey()).scores)
    assert eixo.read(tmp_path).shape[0] == 900


def test_a_gap_in_a_constant_column_of_a_stream_costs_no_row(small_chunks, tmp_path):
    values = np.random.default_rng(0).normal(size=(900, 3)).round(4)
    table = pd.DataFrame(values, columns=list("abc")).assign(checked=[0.1, 0.1, np.nan] * 300)
    table.to_csv(tmp_path / "table.csv", index=False)
    with pytest.warns(eixo.EixoWarning, match="'checked' is constant"):
        result = eixo.pca(tmp_path / "table.csv")
    assert result._fit.data is None
    assert (result.n_rows, len(result.scores)) == (900, 900)
    assert_allclose(result.eigenvalues, np.linalg.eigvalsh(np.corrcoef(values.T))[::-1])
