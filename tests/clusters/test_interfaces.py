"""A typology with every kind of table, in every output, and its refusals."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from numpy.testing import assert_allclose
from scipy import sparse

import eixo
from tests.clusters.tables import three_groups
from tests.scale.conftest import small_chunks  # noqa: F401
from tests.scale.tables import VARIABLES, survey

pytestmark = pytest.mark.filterwarnings("ignore::eixo.EixoWarning")

TABLE, GROUPS = three_groups()


@pytest.fixture
def file(tmp_path):
    TABLE.to_csv(tmp_path / "table.csv")
    return tmp_path / "table.csv"


def with_gaps():
    table = TABLE.copy()
    table.iloc[0], table.iloc[1, 0] = np.nan, np.nan
    table.iloc[2] = [np.nan, np.nan, *TABLE[GROUPS == 3].mean()[2:]]
    return table


@pytest.mark.parametrize("missing", ["complete", "impute"])
def test_rows_with_gaps_are_assigned_and_means_are_of_measured_cells(missing):
    table = with_gaps()
    clusters = eixo.pca(table, 2, missing=missing).cluster(3)
    assert clusters.labels.tolist() == [pd.NA, *GROUPS[1:]]
    fitted = slice(1 if missing == "impute" else 3, None)
    assert_allclose(clusters.means, table[fitted].groupby(GROUPS[fitted]).mean())
    assert "not fitted" in repr(clusters)


def test_a_mostly_filled_row_is_never_typical():
    clusters = eixo.pca(with_gaps()[:15], 2, missing="impute").cluster(3)
    assert clusters.sizes[3] == 5
    assert sorted(clusters.typical_rows.loc[3, "row"]) == ["r11", "r14", "r5", "r8"]


@pytest.mark.parametrize("transform", ["log", "hellinger"])
def test_means_are_in_the_units_before_a_transform(transform):
    clusters = eixo.pca(TABLE, 2, transform=transform).cluster(3)
    assert_allclose(clusters.means, TABLE.groupby(clusters.labels).mean())


def test_rows_that_were_not_fitted_join_a_cluster_and_do_not_shape_it():
    weights = np.r_[1, 1, 0, np.ones(87)]
    clusters = eixo.pca(TABLE, 2, supplementary_rows=["r0", "r1"], weights=weights).cluster(3)
    assert clusters.supplementary_labels.to_dict() == {"r0": 1, "r1": 2}
    assert clusters.labels.tolist() == GROUPS[2:].tolist()
    assert_allclose(clusters.means, TABLE[3:].groupby(GROUPS[3:]).mean())


def test_an_outlier_of_a_robust_fit_gets_no_cluster_of_its_own():
    table = TABLE.copy()
    table.iloc[0] = [900, -900, 900, 0]
    clusters = eixo.pca(table, 2, robust=True).cluster(3)
    assert clusters.labels[1:].tolist() == GROUPS[1:].tolist()
    assert clusters.means["a"].max() < 50


def test_a_sparse_table_gives_what_a_dense_one_does():
    values = np.where(TABLE > 25, TABLE, 0)
    clusters = eixo.pca(sparse.csr_array(values), 2).cluster(3)
    assert clusters.labels.tolist() == GROUPS.tolist()
    assert_allclose(clusters.means, pd.DataFrame(values).groupby(GROUPS).mean(), atol=1e-12)


@pytest.mark.usefixtures("small_chunks")
@pytest.mark.parametrize("labelled", [True, False])
def test_a_stream_gives_what_the_table_in_memory_does(labelled, tmp_path):
    table = survey()[[*["town"] * labelled, *VARIABLES, "size"]]
    table.to_csv(path := tmp_path / "table.csv", index=False)
    result = eixo.pca(path, 2, weights="size")
    assert result._fit.data is None
    ours, expected = result.cluster(4), eixo.pca(table, 2, weights="size").cluster(4)
    assert ours.labels.tolist() == expected.labels.tolist() == ours.project(path).tolist()
    assert ours.typical_rows["row"].tolist() == expected.typical_rows["row"].tolist()
    assert_allclose(ours.v_tests, expected.v_tests)
    assert_allclose(ours.stability, expected.stability)
    result.export(tmp_path / "out", "none", clusters=4)
    assert pd.read_csv(tmp_path / "out" / "clusters.csv").cluster.tolist() == ours.labels.tolist()


def test_dask_gives_lazy_labels():
    frames = pytest.importorskip("dask.dataframe")
    lazy = frames.from_pandas(TABLE, 3, sort=False)
    clusters = eixo.pca(lazy, 2).cluster(3)
    assert clusters.labels.compute().tolist() == GROUPS.tolist()
    assert clusters.project(lazy).compute().tolist() == GROUPS.tolist()
    assert_allclose(clusters.means, TABLE.groupby(GROUPS).mean())


@pytest.mark.parametrize("typed", [["--clusters"], ["--clusters", "3"], ["--clusters", "auto"]])
def test_the_json(typed, eixo_command, file):
    facts = json.loads(eixo_command("analyze", file, *typed, "-k", 2, "--json").stdout)["clusters"]
    assert (facts["sizes"], facts["separate"]) == ([30, 30, 30], True)
    assert facts["count_was_chosen"] == ("3" not in typed)
    assert_allclose(facts["means"], TABLE.groupby(GROUPS).mean())


def test_the_exports_and_the_report(tmp_path):
    result = eixo.pca(with_gaps(), 2, supplementary_rows=["r5"])
    names = {path.name for path in result.export(tmp_path, "svg", clusters=True)}
    assert {f"cluster_{name}.svg" for name in ("dendrogram", "scores", "profiles")} < names
    assert {f"cluster_{name}.csv" for name in ("summary", "v_tests", "typical_rows")} < names
    lines = (tmp_path / "clusters.csv").read_text(encoding="utf-8").splitlines()
    assert lines[:3] == ["name,cluster,supplementary", "r0,,false", "r1,2,false"]
    assert lines[6] == "r5,3,true"
    means = pd.read_csv(tmp_path / "cluster_means.csv", index_col="variable")
    assert_allclose(means["cluster_1"], TABLE[3::3].mean())
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    for words in "What the clusters are", "Dendrogram", "consolidated by k-means", "Jaccard":
        assert words in page


def test_the_figures_show_the_clusters():
    clusters = eixo.pca(TABLE[:30], 2).cluster(3)
    ax = clusters.plot.dendrogram()
    rows = sorted((tick.get_position()[1], tick.get_text()) for tick in ax.get_yticklabels())
    assert [GROUPS[int(name[1:])] for _line, name in rows] == [1] * 10 + [2] * 10 + [3] * 10
    differences = (TABLE[:30:3].mean() - TABLE[:30].mean()) / TABLE[:30].std(ddof=0)
    written = {text.get_text() for text in clusters.plot.profiles().texts}
    assert {f"{value:.2f}".replace("-", "−") for value in differences} <= written
    assert clusters.plot.scores((2, 1)).get_xlabel().startswith("PC2")
    pyplot.close("all")


def test_a_saved_model_assigns_new_rows(eixo_command, file, tmp_path):
    new, expected = with_gaps()[list("dcba")], ["", *map(str, GROUPS[1:])]
    new.to_csv(tmp_path / "new.csv")
    models = [tmp_path / f"{name}.eixo" for name in "abc"]
    eixo_command("analyze", file, "-k", 2, "--clusters", 3, "--save", models[0])
    eixo.pca(TABLE, 2).save(models[1], clusters=3)
    eixo.pca(TABLE, 1).cluster(3, n_components=2).save(models[2])
    for model in models:
        printed = eixo_command("project", model, tmp_path / "new.csv").stdout
        assert pd.read_csv(io.StringIO(printed), dtype=str).cluster.fillna("").tolist() == expected
        assert eixo.load(model).cluster().project(new).tolist() == [pd.NA, *GROUPS[1:]]
    facts = json.loads(eixo_command("project", model, tmp_path / "new.csv", "--json").stdout)
    assert facts["cluster"] == [None, *GROUPS[1:]]

    saved = eixo.load(model)
    assert "holds 3 clusters" in repr(saved.cluster())
    saved.export(tmp_path / "out", "none", clusters=True)
    for needs_rows in lambda: saved.cluster(4), lambda: saved.cluster().means:
        with pytest.raises(eixo.EixoError, match="rows of the table are needed"):
            needs_rows()


def test_each_row_can_be_a_cluster(tmp_path):
    result = eixo.pca(TABLE[:4], 2)
    assert sorted(result.cluster(4).labels) == [1, 2, 3, 4]
    result.report(tmp_path / "page.html", clusters=4)
    assert eixo.pca(TABLE[:2]).cluster().sizes.tolist() == [1, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((91,), "91 clusters of only 90 fitted rows"),
        ((1,), "One cluster would hold every row"),
        ((0,), "n_clusters= cannot be '0'"),
        ((2.5,), "whole number"),
        ((3, 9), "only 4 components"),
    ],
)
def test_a_wrong_count_is_named(arguments, message):
    with pytest.raises(eixo.EixoError, match=message):
        eixo.pca(TABLE).cluster(*arguments)


def test_other_refusals_name_their_cause(eixo_command, file):
    with pytest.raises(eixo.EixoError, match="only 3 different positions"):
        eixo.pca(pd.concat([TABLE[:3]] * 5)).cluster(4)
    with pytest.raises(eixo.EixoError, match="rows of the table are needed for clusters"):
        eixo.from_matrix(TABLE.corr(), n_rows=90).cluster(3)
    with pytest.raises(eixo.EixoError, match="at most 500 clusters"):
        eixo.pca(three_groups(600)[0]).cluster(501)
    with pytest.raises(eixo.EixoError, match="lacks the column 'a'"):
        eixo.pca(TABLE).cluster(3).project(TABLE.drop(columns="a"))
    assert "One cluster" in eixo_command("analyze", file, "--clusters", 1, status=1).output
    assert "--clusters cannot" in eixo_command("analyze", file, "--clusters", "x", status=1).output
