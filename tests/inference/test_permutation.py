import numpy as np
import pytest
from scipy.stats import pearsonr

import eixo
from eixo.analyses.permutation import formulas as permutation
from tests.inference.tables import factors, noise, weights_for


def test_the_true_axes_are_significant_and_no_others():
    test = eixo.pca(factors(300, 9, 2)).permutation_test(199)
    assert test.p_value == 1 / 200
    assert (test.axes["p_value"] < 0.05).tolist() == [True] * 2 + [False] * 7


@pytest.mark.parametrize("n", [30, 1000])
def test_two_variables_give_the_test_of_their_correlation(n):
    table = noise(n, 2, seed=4)
    expected = pearsonr(table.x0, table.x1).pvalue
    assert eixo.pca(table).permutation_test(4999).p_value == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize(("n", "p"), [(400, 4), (12, 30)])
def test_weighted_noise_is_rejected_at_the_stated_rate(n, p):
    tables = [np.exp(noise(n, p, seed)) for seed in range(150)]
    fits = [eixo.pca(table, scale=False, weights=weights_for(table)) for table in tables]
    p_values = np.array([fit.permutation_test(39, seed=s).p_value for s, fit in enumerate(fits)])
    assert 0.1 < np.mean(p_values <= 0.2) < 0.3


def test_a_long_table_is_sampled(monkeypatch):
    monkeypatch.setattr(permutation, "MOST_ROWS", 100)
    test = eixo.pca(factors(500, 6, 1)).permutation_test(99)
    assert test.notes == ["A random sample of 100 rows was used."]
    assert test.axes["p_value"].lt(0.05).sum() == 1


def test_refusals():
    table = np.exp(factors(30, 4, 1))
    with pytest.raises(eixo.EixoError, match="clr"):
        eixo.pca(table, transform="clr").permutation_test()
    with pytest.raises(eixo.EixoError, match="only one variable"):
        eixo.pca(table[["x0"]]).permutation_test()
    with pytest.raises(eixo.EixoError, match="rows of the table are needed"):
        eixo.from_matrix(table.corr(), 30).permutation_test()


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("means", [[5] * 10, [200, 20, 10, 5, 5], [0.15] * 12])
def test_the_hellinger_transform_is_not_taken_for_structure(means, scale):
    tables = np.random.default_rng(0).poisson(means, (25, 150, len(means)))
    fits = [eixo.pca(one[one.any(axis=1)], transform="hellinger", scale=scale) for one in tables]
    assert np.mean([fit.permutation_test(39).p_value <= 0.05 for fit in fits]) <= 0.2
    assert np.mean([fit.retention().recommended > 0 for fit in fits]) <= 0.1


def test_a_gradient_of_species_is_found_after_the_hellinger_transform():
    sites, optima = np.linspace(0, 1, 40)[:, None], np.linspace(0, 1, 12)
    counts = np.random.default_rng(0).poisson(20 * np.exp(-8 * (sites - optima) ** 2))
    fit = eixo.pca(counts, transform="hellinger", scale=False)
    assert fit.permutation_test(99).p_value == 0.01
    assert fit.retention().recommended >= 1
