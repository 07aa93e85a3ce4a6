"""Estimate the mean and covariance matrix of a table with missing cells, by the EM algorithm.

Unlike the moments of an imputed table, these allow for the uncertainty of each missing cell. See
Little and Rubin (2002), Statistical Analysis with Missing Data, chapter 11.
"""

import numpy as np

from eixo.arrays import FloatArray
from eixo.solvers.fixed_point import fixed_point

RIDGE = 1e-8  # keeps the matrix invertible when variables are collinear
MOST_STEPS = 500


def expected_moments(
    table: FloatArray, weights: FloatArray, tolerance: float, start: FloatArray | None = None
) -> FloatArray:
    """Return the covariance matrix with the mean as a last row. `table` must be near unit scale."""
    p, shares = table.shape[1], weights / weights.sum()
    missing = np.isnan(table)
    counts = missing.sum(axis=1)
    # Rows with the same number of missing cells are solved together.
    alike = [np.flatnonzero(counts == count) for count in np.unique(counts[counts > 0])]
    groups = [(rows, np.nonzero(missing[rows])[1].reshape(len(rows), -1)) for rows in alike]

    def step(flat: FloatArray) -> FloatArray:
        covariance, mean = flat[:-p].reshape(p, p), flat[-p:]
        eigenvalues, vectors = np.linalg.eigh(covariance)
        precision = vectors / np.maximum(eigenvalues, RIDGE) @ vectors.T
        centred, unexplained = np.where(missing, 0, table - mean), np.zeros(p * p)
        weighted = centred @ precision
        for rows, missing_columns in groups:
            pairs = missing_columns[:, :, None] * p + missing_columns[:, None, :]
            conditional = np.linalg.inv(precision.ravel()[pairs])
            cells = rows[:, None], missing_columns
            centred[cells] = -np.einsum("ijk,ik->ij", conditional, weighted[cells])
            conditional *= shares[rows, None, None]
            unexplained += np.bincount(pairs.ravel(), conditional.ravel(), p * p)
        offset = shares @ centred
        covariance = centred.T * shares @ centred - np.outer(offset, offset)
        return np.concatenate([covariance.ravel() + unexplained, mean + offset])

    start = np.eye(p + 1, p) if start is None else start
    return fixed_point(step, start.ravel(), tolerance, MOST_STEPS)[0].reshape(p + 1, p)
