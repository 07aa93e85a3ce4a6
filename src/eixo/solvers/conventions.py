"""Make eigenvectors unique, so that no route, row order or thread count changes them."""

from itertools import pairwise

import numpy as np

from eixo.arrays import FloatArray

# Loadings, or eigenvalues, this close in relative terms are equal but for rounding.
TIED_LOADINGS = 1e-7
TIED_EIGENVALUES = 1e-11
# Settling a longer tie would take the loadings of components that nobody asked for.
MOST_TIED_BEYOND = 64


def fix_signs(loadings: FloatArray) -> None:
    """Make each column's largest loading positive; among tied ones, the first."""
    highest, deepest = loadings.max(axis=0), -loadings.min(axis=0)
    signs = np.where(highest >= deepest, 1.0, -1.0)
    threshold = np.maximum(highest, deepest) * (1 - TIED_LOADINGS)
    for component in np.flatnonzero(np.minimum(highest, deepest) >= threshold):
        column = loadings[:, component]
        signs[component] = np.sign(column[np.argmax(np.abs(column) >= threshold[component])])
    loadings *= signs


def has_doubtful_sign(loadings: FloatArray, error: float) -> bool:
    """Whether an error of this size in the loadings could change which of them decides a sign."""
    highest, deepest = loadings.max(axis=0), -loadings.min(axis=0)
    return bool((np.abs(highest - deepest) < error * np.maximum(highest, deepest)).any())


def settle_ties(eigenvalues: FloatArray, loadings: FloatArray) -> None:
    """Equal eigenvalues share a space of equally good axes. Take those nearest the variables."""
    for tied in tied_groups(eigenvalues[: loadings.shape[1]], TIED_EIGENVALUES):
        from scipy.linalg import qr

        earlier_first = np.linspace(1, 1 - 1e-6, len(loadings))
        turn = qr(loadings[:, tied].T * earlier_first, mode="economic", pivoting=True)[0]
        loadings[:, tied] = loadings[:, tied] @ turn


def count_with_ties(eigenvalues: FloatArray, count: int) -> int:
    """`count`, and any more that are tied with the last: their axes are settled together."""
    ends = [tied.stop for tied in tied_groups(eigenvalues, TIED_EIGENVALUES) if tied.start < count]
    whole = max([count, *ends])
    return min(whole if whole <= count + MOST_TIED_BEYOND else count, len(eigenvalues))


def tied_groups(eigenvalues: FloatArray, tolerance: float) -> list[slice]:
    """Runs of falling eigenvalues in which each is within `tolerance` of the one before."""
    drops = eigenvalues[1:] < eigenvalues[:-1] * (1 - tolerance)
    if drops.all():
        return []
    edges = [0, *(np.flatnonzero(drops) + 1).tolist(), len(eigenvalues)]
    return [slice(start, stop) for start, stop in pairwise(edges) if stop - start > 1]
