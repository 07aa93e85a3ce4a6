"""Examine a small sample of the table, to predict which route will be the fastest."""

import numpy as np

from eixo.arrays import FloatArray, IndexArray
from eixo.solvers.problem import Problem
from eixo.solvers.repeated_values import has_repeated_values
from eixo.solvers.threads import SINGLE_THREADED_BLAS

FEWEST_ROWS, MOST_COLUMNS = 64, 1024


def gap_ratio(problem: Problem, count: int, width: int) -> float:
    """Estimate λ[count] / λ[count + width]. This only guides the choice of route."""
    n_rows, n_columns = problem.values.shape
    # In pure noise, the k-th eigenvalue is below the first by a share of about (k / side)^(2/3).
    noise_ratio: float = 1 + (width / min(n_rows, n_columns)) ** (2 / 3) / 2
    sample = _centred_sample(problem, max(FEWEST_ROWS, 3 * (count + width)), MOST_COLUMNS)
    with np.errstate(all="ignore"):
        if problem.scale:
            sample /= sample.std(axis=0)
        sample = np.nan_to_num(sample, copy=False, posinf=0, neginf=0)
        sample /= np.abs(sample).max() or 1
    with SINGLE_THREADED_BLAS.held():  # idle BLAS threads would slow the solver's first pass
        values = np.linalg.eigvalsh(sample @ sample.T)[::-1][: min(sample.shape) - 1]
    if len(values) < count + width + 2:
        return noise_ratio
    # In so small a sample, noise raises every eigenvalue by about the median eigenvalue. The
    # eigenvalues of the noise itself reach the upper edge of the Marchenko-Pastur law.
    middle = values[max(len(values) // 2, count + width + 1)]
    aspect = min(sample.shape) / max(sample.shape)
    if values[count - 1] <= middle * (1 + np.sqrt(aspect)) ** 2 * (1 + aspect / 2):
        return noise_ratio
    raised = values - middle + 1e-12 * abs(values[0]) + 1e-300
    return float(raised[count - 1] / raised[count - 1 + width])


def sample_has_repeated_values(problem: Problem) -> bool:
    return has_repeated_values(_centred_sample(problem, FEWEST_ROWS, 4 * MOST_COLUMNS))


def _centred_sample(problem: Problem, rows: int, columns: int) -> FloatArray:
    n_rows, n_columns = problem.values.shape
    sample = problem.values.read(_evenly_spaced(n_rows, rows), _evenly_spaced(n_columns, columns))
    with np.errstate(all="ignore"):
        return np.asarray(sample - sample.mean(axis=0, dtype=np.float64))


def _evenly_spaced(length: int, most: int) -> IndexArray:
    return np.linspace(0, length - 1, min(length, most), dtype=np.intp)
