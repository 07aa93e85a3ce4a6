"""The Krylov solver alone, on operators whose eigenpairs are known."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from eixo.solvers.krylov import SlowConvergenceError, leading_eigenpairs

SIZE = 400
TAIL = np.linspace(1, 0.1, SIZE)
# Each with the count to find.
SPECTRA = {
    "falling": (1 / np.arange(1, SIZE + 1) ** 2, 20),
    "flat": (np.linspace(1.01, 1, SIZE), 5),
    "identity": (np.ones(SIZE), 12),
    "more copies than a block": (np.r_[9, np.full(21, 5.0), TAIL], 25),
    "copies across the cut": (np.r_[9, np.full(40, 5.0), TAIL], 14),
    "two values": (np.r_[np.full(30, 2.0), np.ones(SIZE)], 33),
    **{
        f"a cluster 1e-{power} wide": (np.r_[5 + np.linspace(5, 0, 12) / 10**power, 3, TAIL], 14)
        for power in (3, 6, 7, 8, 9, 11)
    },
    "huge": (1e250 / np.arange(1, SIZE + 1), 6),
    "tiny": (1e-250 / np.arange(1, SIZE + 1), 6),
    "smaller than a block": (np.array([3.0, 2, 1]), 2),
    "every one": (np.arange(21.0, 0, -1), 21),
}


def diagonal(spectrum):
    return lambda vectors: spectrum[:, None] * vectors


@pytest.mark.parametrize("name", SPECTRA)
def test_every_pair_given_is_right(name):
    spectrum, count = SPECTRA[name]
    values, vectors = leading_eigenpairs(diagonal(spectrum), len(spectrum), count)
    assert len(values) >= count
    assert_allclose(values, spectrum[: len(values)], rtol=1e-8)
    assert_allclose(vectors.T @ vectors, np.eye(len(values)), atol=1e-12)
    residuals = (spectrum[:, None] / values - 1) * vectors
    assert np.abs(residuals[:, :count]).max() < 1e-6


def test_past_the_rank_the_values_are_rounding():
    spectrum = np.r_[5.0, 4, 3, np.zeros(SIZE)]
    values, _ = leading_eigenpairs(diagonal(spectrum), len(spectrum), 10)
    assert_allclose(values[:10], spectrum[:10], atol=1e-13)


def test_too_few_passes_are_an_error_and_are_foreseen():
    passes = []

    def flat(vectors):
        passes.append(1)
        return np.linspace(2, 1, 5000)[:, None] * vectors

    with pytest.raises(SlowConvergenceError):
        leading_eigenpairs(flat, 5000, 5, most_passes=15)
    assert len(passes) < 8


@pytest.mark.parametrize("above", [[], [9.0], [9.0, 5, 3]])
@pytest.mark.parametrize("ripple", [0, 1e-10])
def test_one_slightly_larger_eigenvalue_among_very_many_is_found(above, ripple):
    spectrum = np.r_[above, 1 + 5e-8, np.linspace(1 + ripple, 1, 50_000)]
    values, _ = leading_eigenpairs(diagonal(spectrum), len(spectrum), len(above) + 1, width=4)
    assert_allclose(values, spectrum[: len(values)], rtol=1e-8)
