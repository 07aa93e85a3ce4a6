"""Make eigenvectors unique, so that no route, row order or thread count changes them."""

from itertools import pairwise

import numpy as np

from eixo.arrays import FloatArray

# Loadings or eigenvalues count as tied if their relative difference is below these limits.
TIED_LOADINGS = 1e-7
TIED_EIGENVALUES = 1e-11
# At most this many components beyond those wanted are computed in order to resolve a tie.
MOST_EXTRA_TIED = 64


def fix_signs(loadings: FloatArray) -> None:
    """Make each column's largest loading positive, in place. In a tie, the first one decides."""
    highest, most_negative = loadings.max(axis=0), -loadings.min(axis=0)
    signs = np.where(highest >= most_negative, 1.0, -1.0)
    threshold = np.maximum(highest, most_negative) * (1 - TIED_LOADINGS)
    for component in np.flatnonzero(np.minimum(highest, most_negative) >= threshold):
        column = loadings[:, component]
        signs[component] = np.sign(column[np.argmax(np.abs(column) >= threshold[component])])
    loadings *= signs


def has_doubtful_sign(loadings: FloatArray, error: float) -> bool:
    """Tell whether an error of this size could change which loading decides a column's sign."""
    highest, most_negative = loadings.max(axis=0), -loadings.min(axis=0)
    return bool(
        (np.abs(highest - most_negative) < error * np.maximum(highest, most_negative)).any()
    )


def settle_ties(eigenvalues: FloatArray, loadings: FloatArray) -> None:
    """Choose unique axes, in place, for components with equal eigenvalues.

    Any orthonormal basis of their eigenspace is valid. QR with column pivoting picks one whose axes
    lie close to the original variables.
    """
    for tied in tied_groups(eigenvalues[: loadings.shape[1]], TIED_EIGENVALUES):
        from scipy.linalg import qr

        earlier_first = np.linspace(1, 1 - 1e-6, len(loadings))
        rotation = qr(loadings[:, tied].T * earlier_first, mode="economic", pivoting=True)[0]
        loadings[:, tied] = loadings[:, tied] @ rotation


def count_with_ties(eigenvalues: FloatArray, count: int) -> int:
    """Extend `count` to include the components whose eigenvalues are tied with the last one."""
    ends = [tied.stop for tied in tied_groups(eigenvalues, TIED_EIGENVALUES) if tied.start < count]
    whole = max([count, *ends])
    return min(whole if whole <= count + MOST_EXTRA_TIED else count, len(eigenvalues))


def tied_groups(eigenvalues: FloatArray, tolerance: float) -> list[slice]:
    """Find the runs of decreasing eigenvalues whose relative steps are within `tolerance`."""
    drops = eigenvalues[1:] < eigenvalues[:-1] * (1 - tolerance)
    if drops.all():
        return []
    edges = [0, *(np.flatnonzero(drops) + 1).tolist(), len(eigenvalues)]
    return [slice(start, stop) for start, stop in pairwise(edges) if stop - start > 1]
