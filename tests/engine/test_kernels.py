"""The quick forms of a cross-product and of an eigendecomposition, against the plain ones."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import block_diag
from scipy.stats import ortho_group

from eixo.devices import HOST
from eixo.solvers.passes import Shifter
from eixo.solvers.products import CrossProducts
from eixo.solvers.repeated_values import randomly_rotated
from eixo.solvers.tridiagonal import spectrum_and_vectors


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("side", [2, 9, 50, 112, 113, 120, 128, 143, 225, 257, 800, 801])
def test_small_products_add_up_to_the_cross_product(monkeypatch, side, dtype, order):
    monkeypatch.setattr("eixo.solvers.products.has_small_kernels", lambda: True)
    monkeypatch.setattr("eixo.solvers.products.has_repeated_values", lambda block: False)
    # Small whole numbers, whose products are exact in any order of adding.
    table = np.random.default_rng(side).integers(-9, 10, (5500, side)).astype(dtype, order=order)
    products, shift, origin = CrossProducts(side, HOST, dtype), Shifter(dtype), table[0].copy()
    for block in np.split(table, [4096, 4101, 4164]):
        products.add(shift(block, origin))
    shifted = (table - origin).astype(np.float64)
    assert np.array_equal(products.total(), shifted.T @ shifted)


SPECTRA = {
    "falling": 0.9 ** np.arange(80),
    "tied": np.repeat([5.0, 3, 3 - 1e-13, 1], 20),
    "low rank": np.r_[3, 2, 1, np.zeros(77)],
    "graded": np.logspace(0, -30, 80),
}


@pytest.mark.parametrize("size", [1, 1e-270, 1e270])
@pytest.mark.parametrize("turned", ["whole", "in parts", "not"])
@pytest.mark.parametrize("count", [1, 7, 20, 50])
@pytest.mark.parametrize("name", SPECTRA)
def test_every_eigenvalue_comes_with_the_leading_vectors(name, count, turned, size):
    spectrum = SPECTRA[name]
    axes = {
        "whole": ortho_group.rvs(80, random_state=0),
        "in parts": block_diag(*ortho_group.rvs(10, 8, random_state=0)),
        "not": np.eye(80),
    }[turned][:, np.random.default_rng(0).permutation(80)]
    matrix = axes * spectrum @ axes.T
    values, vectors = spectrum_and_vectors(matrix * size, lambda values: count)
    leading = vectors[:, :count]
    assert_allclose(values / size, spectrum, atol=1e-13)
    assert_allclose(leading.T @ leading, np.eye(count), atol=1e-12)
    assert_allclose(matrix @ leading, leading * spectrum[:count], atol=1e-12)


@pytest.mark.parametrize("n_rows", [1, 7, 8, 1500])
@pytest.mark.parametrize("order", "CF")
def test_a_random_rotation_keeps_the_cross_product(n_rows, order):
    block = np.array(np.random.default_rng(0).random((n_rows, 9)) < 0.3, np.float32, order=order)
    mixed = randomly_rotated(block).astype(float)
    assert_allclose(mixed.T @ mixed, block.T @ block, atol=1e-4)
