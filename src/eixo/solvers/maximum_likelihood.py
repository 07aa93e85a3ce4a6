"""The mean and covariance matrix of a table with gaps, by the EM algorithm.

Unlike those of a filled table, they allow for how uncertain each gap is (Little and Rubin, 2002).
"""

import numpy as np

from eixo.arrays import FloatArray
from eixo.solvers.fixed_point import fixed_point

RIDGE = 1e-8  # keeps the matrix invertible where some variables add up to another
MOST_STEPS = 500


def expected_moments(
    table: FloatArray, weights: FloatArray, tolerance: float, start: FloatArray | None = None
) -> FloatArray:
    """The covariance matrix, with the mean as one more row. `table` is roughly standardised."""
    p, shares = table.shape[1], weights / weights.sum()
    missing = np.isnan(table)
    counts = missing.sum(axis=1)
    # Rows with the same number of gaps are solved together.
    alike = [np.flatnonzero(counts == count) for count in np.unique(counts[counts > 0])]
    groups = [(rows, np.nonzero(missing[rows])[1].reshape(len(rows), -1)) for rows in alike]

    def step(flat: FloatArray) -> FloatArray:
        covariance, mean = flat[:-p].reshape(p, p), flat[-p:]
        eigenvalues, vectors = np.linalg.eigh(covariance)
        precision = vectors / np.maximum(eigenvalues, RIDGE) @ vectors.T
        centred, unexplained = np.where(missing, 0, table - mean), np.zeros(p * p)
        pull = centred @ precision
        for rows, gaps in groups:
            pairs = gaps[:, :, None] * p + gaps[:, None, :]
            conditional = np.linalg.inv(precision.ravel()[pairs])
            cells = rows[:, None], gaps
            centred[cells] = -np.einsum("ijk,ik->ij", conditional, pull[cells])
            conditional *= shares[rows, None, None]
            unexplained += np.bincount(pairs.ravel(), conditional.ravel(), p * p)
        offset = shares @ centred
        covariance = centred.T * shares @ centred - np.outer(offset, offset)
        return np.concatenate([covariance.ravel() + unexplained, mean + offset])

    start = np.eye(p + 1, p) if start is None else start
    return fixed_point(step, start.ravel(), tolerance, MOST_STEPS)[0].reshape(p + 1, p)
