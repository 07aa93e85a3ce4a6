import numpy as np
import pandas as pd
import pytest

import eixo
from eixo.analyses.common.folds import deal
from eixo.analyses.common.noise import Noise
from eixo.analyses.retention import rules
from tests.inference.tables import factors, noise, weights_for, with_gaps
from tests.references import assert_close, case, cases_with, quiet_pca, source


def with_spectrum(eigenvalues, n_rows=500):
    axes = np.linalg.qr(noise(len(eigenvalues), len(eigenvalues)))[0]
    return eixo.from_matrix(axes * eigenvalues @ axes.T, n_rows)


def verdict(result, rule, **options):
    return rules.retention(result._fit, **options).verdict(rule)


@pytest.mark.parametrize("name", cases_with("vegan::bstick"))
def test_broken_stick_matches_vegan(name):
    expected, found = source(name, "vegan::bstick"), verdict(case(name).fit(), "broken_stick")
    assert_close(found.curve, expected["expected"])
    assert found.count == expected["retained"]


@pytest.mark.parametrize("name", cases_with("psych::VSS"))
def test_map_matches_psych(name):
    expected, retention = source(name, "psych::VSS"), case(name).fit().retention(draws=20)
    averages = [expected["map0"], *expected["map"]]
    assert_close(retention.criteria["map"][: len(averages)], averages, 1e-6)
    assert retention.by_rule["map"] == np.argmin(averages)


@pytest.mark.parametrize("name", cases_with("parallel_analysis"))
def test_parallel_analysis_matches_r(name):
    expected = source(name, "parallel_analysis")
    found = verdict(case(name).fit(), "parallel", draws=4000)
    assert (np.abs(found.curve - expected["q95"]) < 0.3 * np.array(expected["sd"])).all()
    assert found.count == expected["retained"]


def test_municipalities():
    result = case("indicadores_cor").fit()
    retention = result.retention()
    expected = {"kaiser": 4, "variance_80": 8, "variance_90": 9, "parallel": 3, "broken_stick": 0}
    assert retention.by_rule[list(expected)].to_dict() == expected
    assert retention.recommended == retention.by_rule["permutation"] == 3
    assert "PC5 is a near miss: 0.995" in retention.table.loc["kaiser", "note"]
    assert "PC1 and PC2 are nearly tied" in " ".join(result.notes)


def test_rules_on_a_chosen_spectrum():
    result = with_spectrum([50, 30, 6, 5, 4, 3, 2])
    counts = result.retention([0.5, 0.8, 0.955]).by_rule
    assert counts[["variance_50", "variance_80", "variance_95.5"]].tolist() == [1, 2, 6]
    assert counts["kaiser"] == counts["elbow"] == 2


def test_a_near_miss_shows_enough_digits():
    assert "0.9996 against 1" in with_spectrum([1.7, 0.9996, 0.3004]).retention().table.note.kaiser


@pytest.mark.parametrize(("n", "p"), [(40, 5), (12, 30), (200, 6)])
@pytest.mark.parametrize("weighted", [False, True])
def test_noise_is_that_of_whole_normal_tables(n, p, weighted):
    table = noise(n, p) * np.linspace(1, 2, p)
    weights = weights_for(table) if weighted else None
    std = np.sqrt(np.cov(table.T, aweights=weights).diagonal())
    spectra = []
    for normal in np.random.default_rng(1).standard_normal((1000, p, n)):
        covariance = np.cov(normal, aweights=weights)
        factor = std if weighted else std / np.sqrt(covariance.diagonal())
        spectra.append(np.linalg.eigvalsh(covariance * np.outer(factor, factor))[:-4:-1])
    found = verdict(eixo.pca(table, scale=False, weights=weights), "parallel")
    assert (abs(found.curve[:3] - np.quantile(spectra, 0.95, 0)) < 0.5 * np.std(spectra, 0)).all()


@pytest.mark.parametrize("spread", [1, 2])
def test_the_formula_is_a_little_above_the_draws(spread):
    null = Noise.like(eixo.pca(noise(400, 100) * np.linspace(1, spread, 100), scale=False)._fit)
    assert 1 <= null.ceiling(0.95) / np.quantile(null.spectra(200, 0)[:, 0], 0.95) < 1.06


@pytest.mark.parametrize(("n", "p"), [(30, 5), (10, 14)])
def test_reconstruction_predicts_each_cell_from_the_others(n, p):
    table, weights = factors(n, p, 2).to_numpy(), weights_for(range(n))
    found = verdict(eixo.pca(table, weights=weights), "reconstruction").criterion
    errors = np.zeros(4)
    std = np.sqrt(np.cov(table.T, aweights=weights).diagonal())
    by_distance = np.argsort(np.sum(((table - np.average(table, 0, weights)) / std) ** 2, axis=1))
    for test in (by_distance[rows] for rows in deal(n, 10, 0)):
        rest, own = np.delete(table, test, 0), np.delete(weights, test)
        covariance = np.cov(rest.T, aweights=own, ddof=0)
        std = np.sqrt(covariance.diagonal())
        axes = np.linalg.eigh(covariance / np.outer(std, std))[1][:, ::-1]
        rows = (table[test] - np.average(rest, 0, own)) / std
        for count, column in np.ndindex(4, p):
            others = np.arange(p) != column
            scores = np.linalg.lstsq(axes[others, :count], rows[:, others].T)[0]
            errors[count] += weights[test] @ (rows[:, column] - axes[column, :count] @ scores) ** 2
    assert_close(found[:4], errors / weights.sum() / p)


@pytest.mark.parametrize(("n", "p", "rank"), [(300, 12, 3), (60, 400, 2), (5000, 150, 6)])
@pytest.mark.parametrize("scale", [True, False])
def test_a_clear_rank_is_found(n, p, rank, scale):
    retention = eixo.pca(factors(n, p, rank), scale=scale).retention(draws=20)
    assert retention.recommended == rank
    assert retention.by_rule[["parallel", "permutation", "reconstruction"]].eq(rank).all()


def test_a_component_in_the_shadow_of_the_first_is_recommended():
    retention = with_spectrum([8, 0.9, *np.linspace(0.12, 0.1, 8)]).retention()
    assert (retention.by_rule["parallel"], retention.recommended) == (1, 2)
    assert "stand clear" in retention.reason


def test_with_few_rows_cross_validation_finds_the_weaker_factors():
    found = [eixo.pca(factors(40, 24, 6, 2.2, seed)).retention(draws=100) for seed in range(12)]
    recommended = sum(one.recommended == 6 for one in found)
    assert recommended > max(sum(one.by_rule["parallel"] == 6 for one in found), 8)


def test_a_total_among_its_parts_does_not_inflate_the_count():
    table = factors(100, 8, 2)
    assert eixo.pca(table.assign(total=table.sum(axis=1).round(2))).retention().recommended == 2


def test_a_table_without_noise_keeps_its_rank():
    table = noise(100, 3).to_numpy() * [10, 1, 0.1] @ noise(3, 12, 1).to_numpy()
    assert eixo.pca(table).retention().recommended == 3


def test_one_large_variance_does_not_hide_the_structure():
    table = factors(2000, 120, 1) * np.where(np.arange(120), 1, 1e3)
    assert eixo.pca(table, scale=False).retention().recommended >= 1


@pytest.mark.parametrize(("n", "p"), [(25, 4), (300, 15), (30, 200), (1000, 90)])
@pytest.mark.parametrize("kind", ["plain", "covariance", "weights", "clr", "impute"])
def test_noise_has_no_structure(n, p, kind):
    def recommended(seed):
        table = noise(n, p, seed)
        match kind:
            case "covariance":
                result = eixo.pca(table * np.linspace(1, 9, p), scale=False)
            case "weights":
                result = eixo.pca(table, weights=weights_for(table, seed))
            case "clr":
                result = eixo.pca(np.exp(table), transform="clr", scale=False)
            case "impute":
                result = quiet_pca(with_gaps(table, 0.1, seed), 1, missing="impute")
            case _:
                result = eixo.pca(table)
        return result.retention()

    found = [recommended(seed) for seed in range(6)]
    assert sum("no structure" in one.reason and one.recommended == 0 for one in found) >= 5


def test_the_summary_gives_the_same_recommendation_whatever_is_kept():
    table = factors(200, 12, 3)
    reason = eixo.pca(table).retention(seed=5).reason
    assert reason.startswith("Keep 3 components")
    assert reason in " ".join(repr(eixo.pca(table, 3)).split())
    summary = " ".join(repr(eixo.pca(table, 1)).split())
    assert "1 component is used here. The variance alone would suggest 3." in summary


def test_a_partial_spectrum_is_never_extended():
    fit = eixo.pca(factors(300, 20, 4), 2)._fit
    partial = eixo.Result(
        fit.with_decomposition(spectrum=fit.spectrum[:2], complete=False)
    ).retention()
    assert partial.reason.startswith("Keep at least 2")
    assert partial.by_rule[["kaiser", "elbow", "parallel", "variance_90"]].isna().all()
    assert "past PC2" in partial.table.note.kaiser
    enough = eixo.Result(
        fit.with_decomposition(spectrum=fit.spectrum[:6], complete=False)
    ).retention()
    assert enough.recommended == enough.by_rule["kaiser"] == enough.by_rule["parallel"] == 4


def test_a_rule_that_does_not_apply_says_why():
    table = factors(50, 6, 2)
    of_matrix = eixo.from_matrix(table.corr()).retention()
    assert "n_rows" in of_matrix.table.note.parallel
    assert "needs the rows" in of_matrix.table.note.permutation
    assert "Kaiser" in of_matrix.reason
    assert "singular" in eixo.pca(table[:5]).retention().table.note["map"]
    closed = eixo.pca(np.exp(table), transform="clr").retention().table
    assert pd.isna(closed.components.permutation)
    assert "add up to zero" in closed.note.permutation


@pytest.mark.parametrize("rule", ["recommended", "variance_70", *rules.RULES])
def test_a_rule_sets_the_count(rule):
    result = eixo.pca(factors(400, 15, 3, strength=2.2), rule)
    assert result.n_components == 3
    assert f'n_components="{rule}" keeps 3 components.' in result.notes


def test_a_rule_that_keeps_nothing_keeps_one_and_warns():
    with pytest.warns(eixo.EixoWarning, match="no component worth keeping"):
        assert eixo.pca(noise(200, 8), "broken_stick").n_components == 1


def test_mistakes_are_named():
    table = factors(50, 6, 2)
    with pytest.raises(eixo.EixoError, match=r"'horn'.*parallel"):
        eixo.pca(table, "horn")
    with pytest.raises(eixo.EixoError, match=r"does not apply.*n_rows"):
        eixo.from_matrix(table.corr(), n_components="parallel")
    for wrong in [{"shares": 80}, {"draws": 3}, {"seed": -1}]:
        with pytest.raises(eixo.EixoError, match=next(iter(wrong))):
            eixo.pca(table).retention(**wrong)
