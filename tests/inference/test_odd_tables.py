"""Inference on tables that are odd but ordinary."""

import numpy as np
import pytest

import eixo
from tests.inference.tables import factors, with_gaps

pytestmark = pytest.mark.filterwarnings("ignore::eixo.EixoWarning")


@pytest.mark.parametrize("scale", [True, False])
def test_all_the_components_hold_all_the_variance_without_doubt(scale):
    table = np.exp(factors(60, 5, 2)).assign(constant=1.0)
    cumulative = eixo.pca(table, scale=scale).bootstrap(200).cumulative
    np.testing.assert_allclose(cumulative.loc["PC5"], 1)
    assert cumulative.loc["PC4", "lower"] < cumulative.loc["PC4", "estimate"]


def test_the_components_of_a_wide_table_need_not_hold_all_the_true_variance():
    assert eixo.pca(factors(12, 80, 2)).bootstrap(100).cumulative["lower"].iloc[-1] < 0.99


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize("scale", [True, False])
def test_a_new_row_that_breaks_an_exact_relation_is_flagged(scale, dtype):
    table = factors(60, 2, 1).assign(total=lambda t: t.x0 + t.x1).astype(dtype)
    result = eixo.pca(table[:50], n_components=2, scale=scale)
    new = table[50:].round(3)
    new.iloc[0] += np.array([-0.3, -0.3, 0.3], dtype)
    new.iloc[1, 0] = np.nan
    found = result.outliers(level=0.9999, new=new)
    assert found.rows["flagged"].tolist() == [True] + 9 * [False]
    assert found.contributions.sum(axis=1).tolist() == pytest.approx([100])
    assert not result.outliers(level=0.9999).rows["flagged"].any()


def test_the_curves_of_an_imputed_table_have_only_its_own_components():
    table = with_gaps(factors(40, 1, 1).assign(twice=lambda t: 2 * t.x0, less=lambda t: -t.x0), 0.1)
    result = eixo.pca(table, missing="impute")
    curves = result.retention(draws=20).curves
    assert curves.index.equals(result.variance.index)
    assert curves.notna().all(axis=None)
