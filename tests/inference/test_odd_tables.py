"""Inference on tables that are odd but ordinary."""

import numpy as np
import pytest

import eixo
from tests.inference.tables import factors

pytestmark = pytest.mark.filterwarnings("ignore::eixo.EixoWarning")


@pytest.mark.parametrize("scale", [True, False])
def test_all_the_components_hold_all_the_variance_without_doubt(scale):
    table = np.exp(factors(60, 5, 2)).assign(constant=1.0)
    cumulative = eixo.pca(table, scale=scale).bootstrap(200).cumulative
    np.testing.assert_allclose(cumulative.loc["PC5"], 1)
    assert cumulative.loc["PC4", "lower"] < cumulative.loc["PC4", "estimate"]


def test_the_components_of_a_wide_table_need_not_hold_all_the_true_variance():
    assert eixo.pca(factors(12, 80, 2)).bootstrap(100).cumulative["lower"].iloc[-1] < 0.99
