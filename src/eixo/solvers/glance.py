"""A look at a small sample, to foresee which short cuts are worth taking."""

import numpy as np

from eixo.arrays import FloatArray, IndexArray
from eixo.solvers.lumps import has_lumps
from eixo.solvers.problem import Problem
from eixo.solvers.threads import SINGLE_THREADED_BLAS

FEWEST_ROWS, MOST_COLUMNS = 64, 1024


def gap_ratio(problem: Problem, count: int, width: int) -> float:
    """A guess at λ[count] / λ[count + width]. It steers the choice of route, and no number."""
    n_rows, n_columns = problem.values.shape
    # At the edge of the noise, the k-th eigenvalue is down by about (k / side) ** (2 / 3).
    within_noise: float = 1 + (width / min(n_rows, n_columns)) ** (2 / 3) / 2
    sample = _centred_sample(problem, max(FEWEST_ROWS, 3 * (count + width)), MOST_COLUMNS)
    with np.errstate(all="ignore"):
        if problem.scale:
            sample /= sample.std(axis=0)
        sample = np.nan_to_num(sample, copy=False, posinf=0, neginf=0)
        sample /= np.abs(sample).max() or 1
    with SINGLE_THREADED_BLAS.held():  # woken threads would spin through the solver's first pass
        values = np.linalg.eigvalsh(sample @ sample.T)[::-1][: min(sample.shape) - 1]
    if len(values) < count + width + 2:
        return within_noise
    # With so few rows, noise lifts every eigenvalue by about as much as the middle one, and
    # spreads its own up to Marchenko and Pastur's edge.
    middle = values[max(len(values) // 2, count + width + 1)]
    aspect = min(sample.shape) / max(sample.shape)
    if values[count - 1] <= middle * (1 + np.sqrt(aspect)) ** 2 * (1 + aspect / 2):
        return within_noise
    raised = values - middle + 1e-12 * abs(values[0]) + 1e-300
    return float(raised[count - 1] / raised[count - 1 + width])


def is_lumpy(problem: Problem) -> bool:
    return has_lumps(_centred_sample(problem, FEWEST_ROWS, 4 * MOST_COLUMNS))


def _centred_sample(problem: Problem, rows: int, columns: int) -> FloatArray:
    n_rows, n_columns = problem.values.shape
    sample = problem.values.read(_spread(n_rows, rows), _spread(n_columns, columns))
    with np.errstate(all="ignore"):
        return np.asarray(sample - sample.mean(axis=0, dtype=np.float64))


def _spread(length: int, most: int) -> IndexArray:
    return np.linspace(0, length - 1, min(length, most), dtype=np.intp)
