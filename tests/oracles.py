"""Simulated tables, and their analysis by means that share no code with eixo."""

import mpmath
import numpy as np


def correlated(n_rows, n_columns, seed=0, factors=3):
    random = np.random.default_rng(seed)
    common = random.normal(size=(n_rows, factors)) @ random.normal(size=(factors, n_columns))
    return common + random.normal(size=(n_rows, n_columns)) + random.uniform(0, 50, n_columns)


def graded(n_rows, n_columns, decades, seed=0):
    """A centred table whose singular values fall evenly over so many powers of ten."""
    random = np.random.default_rng(seed)
    rank = min(n_rows - 1, n_columns)
    noise = random.normal(size=(n_rows, rank))
    left = np.linalg.qr(noise - noise.mean(axis=0))[0]
    right = np.linalg.qr(random.normal(size=(n_columns, rank)))[0]
    return left * np.logspace(0, -decades, rank) @ right.T


def by_svd(table, scale=True):
    """Eigenvalues, loadings and scores, with each component's largest loading positive."""
    centred = np.asarray(table, dtype=float)
    centred = centred - centred.mean(axis=0)
    if scale:
        centred = centred / centred.std(axis=0, ddof=1)
    _, singular, right = np.linalg.svd(centred, full_matrices=False)
    rank = min(len(centred) - 1, centred.shape[1])
    loadings = right[:rank].T
    loadings = loadings * np.sign(loadings[np.abs(loadings).argmax(axis=0), np.arange(rank)])
    return singular[:rank] ** 2 / (len(centred) - 1), loadings, centred @ loadings


def exact_eigenvalues(table, scale):
    """Of the very numbers in `table`, computed with 90 digits."""
    with mpmath.workdps(90):
        cells = np.vectorize(mpmath.mpf, otypes=[object])(np.asarray(table, dtype=float))
        cells = cells - cells.sum(axis=0) / len(cells)
        if scale:
            cells = cells / [mpmath.sqrt(total / (len(cells) - 1)) for total in (cells**2).sum(0)]
        product = cells.T @ cells if len(cells) > cells.shape[1] else cells @ cells.T
        values = mpmath.eigsy(mpmath.matrix(product.tolist()), eigvals_only=True)
        return np.array(sorted((float(value / (len(cells) - 1)) for value in values), reverse=True))
