"""The comparison of groups, against vegan and against the textbook's formulas."""

import json
import tracemalloc
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from numpy.testing import assert_allclose
from scipy import sparse, stats
from scipy.spatial.distance import pdist
from statsmodels.stats.multitest import multipletests

import eixo
from benchmarks.groups import CASES, rejection_rates
from eixo.analyses.comparison.permutations import Design
from tests.studies.methods import DUNE, dune, method_case


def by_distances(table, groups):
    """Anderson's R² and F, from the distances between all the rows."""
    table, groups = np.asarray(table), np.asarray(groups)
    parts = [table[groups == level] for level in np.unique(groups)]
    total = pdist(table, "sqeuclidean").sum() / len(table)
    within = sum(pdist(part, "sqeuclidean").sum() / len(part) for part in parts)
    return 1 - within / total, (total / within - 1) * (len(table) - len(parts)) / (len(parts) - 1)


def plots(n_rows=30, n_columns=4, seed=0):
    values = np.random.default_rng(seed).standard_normal((n_rows, n_columns))
    table = pd.DataFrame(values, [f"plot {row}" for row in range(n_rows)]).add_prefix("x")
    return table.assign(soil=np.resize(["clay", "loam", "sand"], n_rows))


def test_dune_is_as_in_vegan():
    expected, ours = method_case("dune")[1], dune().compare_groups("Management", 9999)
    assert (ours.r2, ours.f) == pytest.approx((expected["r2"], expected["f"]), rel=1e-10)
    assert ours.dispersion.f == pytest.approx(expected["dispersion_f"], rel=1e-10)
    assert ours.p_value == pytest.approx(expected["p_value"], abs=0.002)
    assert ours.classical_p_value == pytest.approx(expected["p_value"], abs=0.002)


def test_pairs_are_tests_of_their_own_rows_with_holms_correction():
    result, groups = dune(), method_case("dune")[0]["Management"]
    pairs = result.compare_groups("Management").pairs
    assert list(pairs.index) == list(combinations(sorted(set(groups)), 2))
    for pair, line in pairs.iterrows():
        rows = groups.isin(pair)
        assert_allclose(line[["r2", "f"]], by_distances(result.standardized[rows], groups[rows]))
    assert_allclose(pairs["p_holm"], multipletests(pairs["p_value"], method="holm")[1])


def test_the_p_value_is_that_of_all_permutations_within_blocks():
    table = plots(12).drop(columns="soil")
    groups, blocks = np.tile([0, 1], 6), np.repeat(np.arange(6), 2)
    table += 3 * blocks[:, None] + 0.8 * groups[:, None]
    result = eixo.pca(table)
    every = [
        by_distances(result.standardized, groups ^ np.repeat(flips, 2))[1]
        for flips in product([0, 1], repeat=6)
    ]
    exact = np.mean(np.array(every) >= every[0] * (1 - 1e-9))
    ours = result.compare_groups(groups, 9999, blocks=blocks)
    assert ours.p_value == pytest.approx(exact, abs=0.012)
    assert result.compare_groups(groups).p_value > 0.5 > exact


@pytest.mark.parametrize("shape", [(30, 4), (12, 60)])
@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_any_shape_and_container(shape, container):
    table = plots(*shape)
    groups, values = table.pop("soil").to_numpy(), table.to_numpy()
    ours = eixo.pca(container(values), 2, scale=False).compare_groups(groups)
    assert_allclose((ours.r2, ours.f), by_distances(values, groups))
    distances = np.linalg.norm(table - table.groupby(groups).transform("mean"), axis=1)
    assert_allclose(ours.distances, distances)
    parts = [distances[groups == level] for level in set(groups)]
    assert ours.dispersion.f == pytest.approx(stats.f_oneway(*parts).statistic)


def test_whole_weights_give_the_r2_of_repeated_rows():
    table, weights = plots(), np.resize([1, 4, 2, 3], 30)
    repeated = table.iloc[np.repeat(np.arange(30), weights)]
    ours = eixo.pca(table, weights=weights / 7, scale=False).compare_groups("soil")
    assert ours.r2 == pytest.approx(by_distances(repeated.iloc[:, :4], repeated["soil"])[0])


def test_imputed_cells_count_in_the_r2():
    table = plots(60)
    table.iloc[::4, 0] = np.nan
    result = eixo.pca(table, 1, missing="impute")
    ours = result.compare_groups("soil")
    assert_allclose((ours.r2, ours.f), by_distances(result.standardized, table["soil"]))
    assert "imputed cells" in ours.notes[0]


@pytest.mark.parametrize("case", CASES)
def test_the_tests_hold_their_level(case):
    """Of 120 tables, a test at 5% finds over 11% in one run of 300."""
    centroids, _classical, dispersions = rejection_rates(case, 120)
    assert centroids > 0.8 if "different centroids" in case else centroids < 0.11
    assert dispersions > 0.8 if "dispersed" in case else dispersions < 0.11


def test_rows_in_time_stay_with_their_neighbours_and_in_their_blocks():
    labels, blocks = np.repeat([0, 1, 0, 2, 1, 0], 5), np.repeat([7, 3], 15)
    orders = Design(labels, None, blocks, True).draw(50, np.random.default_rng(0))
    assert (np.sort(orders) == np.arange(30)).all()
    assert (blocks[orders] == blocks).all()
    assert (np.diff(orders.reshape(50, 6, 5)) % 15 == 1).all()


def test_seasons_are_found_and_the_order_of_time_is_stated():
    table = plots(96).drop(columns="soil").set_axis(pd.date_range("2010", periods=96, freq="MS"))
    wet = table.index.month <= 6
    ours = eixo.pca(table + 1.5 * wet[:, None]).compare_groups(wet)
    assert ours.p_value < 0.01
    assert "order of time" in ours.notes[0]


def test_a_series_is_joined_by_its_labels_and_codes_are_groups():
    table = plots()
    result, codes = eixo.pca(table), table["soil"].map({"clay": 10, "loam": 20, "sand": 35})
    ours = result.compare_groups(codes.sample(frac=1, random_state=0))
    assert ours.f == pytest.approx(by_distances(result.standardized, table["soil"])[1])
    assert list(ours.groups.index) == ["10", "20", "35"]
    assert ours.p_value == result.compare_groups("soil").p_value
    with pytest.raises(ValueError, match="no value for 'plot 0'"):
        result.compare_groups(codes[1:])


def test_analysed_codes_and_rows_without_a_group_are_left_out_aloud():
    table = plots().assign(dose=np.resize([1, 2, 3], 30))
    table.loc["plot 4", "soil"] = None
    result = eixo.pca(table)
    with pytest.warns(eixo.EixoWarning, match="'dose' is left out of the comparison"):
        ours = result.compare_groups("dose")
    assert ours.f == pytest.approx(by_distances(result.standardized.iloc[:, :4], table["dose"])[1])
    with pytest.warns(eixo.EixoWarning, match="1 row has no value of 'soil'.*'plot 4'"):
        assert "plot 4" not in result.compare_groups("soil").distances


@pytest.mark.parametrize(
    ("by", "options", "message"),
    [
        (["a"] * 30, {}, "only one group, 'a'"),
        (["a"] * 29 + ["b"], {}, "group 'b' of 'Group' has only one row"),
        ([None] * 30, {}, "No analysed row has a value"),
        ("x0", {}, "'x0' has 30 different values in 30 rows"),
        ("sol", {}, "'sol'"),
        (["a", "b"], {}, "has 2 values"),
        ("soil", {"blocks": "soil"}, "Each block of 'soil' holds only one group"),
        ("soil", {"draws": 5}, "19 or more"),
    ],
)
def test_what_cannot_be_compared_is_explained(by, options, message):
    with pytest.raises(ValueError, match=message):
        eixo.pca(plots()).compare_groups(by, **options)


def test_a_saved_model_has_no_rows_to_compare(tmp_path):
    model = eixo.load(eixo.pca(plots()).save(tmp_path / "model.eixo"))
    with pytest.raises(ValueError, match="rows of the table are needed"):
        model.compare_groups("soil")


def test_the_limits_of_a_test_are_stated():
    tiny = eixo.pca(plots(4, 3)).compare_groups([0, 0, 1, 1])
    assert "cannot be below about 0.3" in tiny.notes[0]
    assert "cannot be tested" in repr(tiny)
    result = eixo.pca(plots(120))
    assert "Give draws=6599" in result.compare_groups(np.arange(120) % 12).notes[0]
    many = result.compare_groups(np.arange(120) % 40)
    assert "30 largest of 40" in repr(many)
    with pytest.raises(ValueError, match="up to 30 groups"):
        _ = many.pairs


def test_no_matrix_of_all_distances_is_formed():
    result = eixo.pca(np.random.default_rng(0).standard_normal((20_000, 3)))
    tracemalloc.start()
    assert result.compare_groups(np.arange(20_000) % 3, 99).dispersion.p_value > 0
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000**2 / 4


def test_the_boxes_show_the_mean_distances():
    table = plots()
    ax = eixo.pca(table, scale=False).compare_groups("soil").plot("dispersion")
    soil = table.pop("soil")
    distances = ((table - table.groupby(soil).transform("mean")) ** 2).sum(axis=1) ** 0.5
    [means] = [one for one in ax.get_children() if one.get_label() == "_means"]
    points = means.get_xydata() if hasattr(means, "get_xydata") else means.get_offsets()
    assert_allclose(points[:, 0], distances.groupby(soil).mean())
    pyplot.close(ax.figure)


def test_on_the_command_line(eixo_command, tmp_path):
    table, expected = method_case("dune")
    table["Management"] = pd.factorize(table["Management"])[0]
    table.to_csv(tmp_path / "coded.csv")
    options = ["--exclude", "A1", "--transform", "hellinger", "--no-scale"]
    options += ["--compare", "Management"]
    facts = json.loads(eixo_command("analyze", tmp_path / "coded.csv", *options, "--json").stdout)
    assert facts["comparison"]["f"] == pytest.approx(expected["f"])
    assert facts["comparison"]["dispersion"]["f"] == pytest.approx(expected["dispersion_f"])

    out = tmp_path / "out"
    summary = eixo_command("analyze", DUNE, *options, "--out", out, "--figures", "none").stdout
    assert "The groups of 'Management' differ" in summary
    tests = pd.read_csv(out / "comparison.csv")
    assert_allclose(tests["f"], [expected["f"], expected["dispersion_f"]])
    assert len(pd.read_csv(out / "comparison_pairs.csv")) == 6
    page = (out / "report.html").read_text(encoding="utf-8")
    assert all(text in page for text in ("Do the groups differ?", "by PERMANOVA", "Holm"))


def test_the_names_of_groups_stay_text(tmp_path):
    table = plots().replace({"clay": "<script>x</script>", "loam": "=1+1"})
    eixo.pca(table).export(tmp_path, "none", compare="soil")
    assert "<script>x" not in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "'=1+1" in (tmp_path / "comparison_pairs.csv").read_text(encoding="utf-8")


def test_a_group_of_one_row_is_left_out():
    values = np.random.default_rng(0).normal(size=(21, 3))
    with pytest.warns(eixo.EixoWarning, match="'c' of 'Group' has only one row"):
        found = eixo.pca(values, scale=False).compare_groups([*"ab" * 10, "c"])
    within = 10 * (values[:20:2].var(axis=0) + values[1:20:2].var(axis=0)).sum()
    assert found.r2 == pytest.approx(1 - within / (20 * values[:20].var(axis=0).sum()))
    assert found.df == (1, 18)
