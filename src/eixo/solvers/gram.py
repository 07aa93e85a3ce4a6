"""Solve a wide table by the eigendecomposition of its n × n Gram matrix Z Zᵀ.

This matrix has the same nonzero eigenvalues as the p × p covariance matrix Zᵀ Z.
"""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from eixo.arrays import ALL, FloatArray
from eixo.devices import device_of
from eixo.solvers.conventions import count_with_ties
from eixo.solvers.leading import RoughError, count_trusted, needed_eigenpairs, require_single_range
from eixo.solvers.memory_checks import require_room_to_form
from eixo.solvers.moments import LARGEST_THREADED_SIDE
from eixo.solvers.operators import has_small_means, row_contrasts
from eixo.solvers.passes import Shifter, thin_product
from eixo.solvers.problem import Columns, Problem, Solution, count_wanted
from eixo.solvers.products import CrossProducts, deep_blocks
from eixo.solvers.sparse_passes import near_centre
from eixo.solvers.stable import by_svd, centre
from eixo.solvers.threads import in_parallel
from eixo.sparse import Sparse

# Above this many cells, an SVD of the whole table is made only if a wanted component needs it.
CHEAP_SVD_CELLS = 2**21


def by_gram(problem: Problem) -> Solution:
    require_room_to_form(problem)
    n_rows, n_columns = problem.values.shape
    columns, gram = _gram(problem)
    require_single_range(problem, columns)
    eigenvalues, vectors = needed_eigenpairs(gram, problem)
    trusted = count_trusted(problem, columns, eigenvalues, gram.diagonal().max())
    complete = trusted >= min(n_rows - 1, int(columns.varies.sum()))
    count = count_wanted(problem.wanted, eigenvalues, gram.trace())
    cheap = n_rows * n_columns <= CHEAP_SVD_CELLS and not problem.partial
    if not complete and (count > trusted or cheap):
        if problem.single:
            raise RoughError
        return by_svd(problem)

    # The loadings are U = Zᵀ W Λ^-½, where W holds the eigenvectors of Z Zᵀ.
    count = count_with_ties(eigenvalues[:trusted], count)
    scaled_vectors = vectors[:, :count] / np.sqrt(eigenvalues[:count] * problem.divisor)
    loadings = _transposed_product(problem, columns, row_contrasts(scaled_vectors, problem.weights))
    return Solution(columns, eigenvalues[:trusted], loadings, complete=complete)


def _column_blocks(problem: Problem) -> list[slice]:
    n_rows, n_columns = problem.values.shape
    return deep_blocks(n_columns, n_rows, device_of(problem.values))


def _gram(problem: Problem) -> tuple[Columns, FloatArray]:
    (n_rows, n_columns), device = problem.values.shape, device_of(problem.values)
    mean, squares = np.empty(n_columns), np.empty(n_columns)

    def accumulate(blocks: Iterator[slice]) -> FloatArray:
        shift = Shifter(problem.dtype)
        products = CrossProducts(n_rows, device, problem.dtype)
        for part in blocks:
            block, mean[part], squares[part] = centre(problem, part, shift, device)
            factor = problem.describe(mean[part], squares[part], part).factor
            with np.errstate(all="ignore"):
                if (factor != 1).any():
                    block *= device.put(factor, problem.dtype)
                products.add(block.T)
        return products.total()

    threads = 1 if n_rows > LARGEST_THREADED_SIDE else device.most_threads
    gram = reduce(np.add, in_parallel(accumulate, _column_blocks(problem), threads))
    return problem.describe(mean, squares, ALL), gram / problem.divisor


def _transposed_product(problem: Problem, columns: Columns, contrasts: FloatArray) -> FloatArray:
    values, device, dtype = problem.values, device_of(problem.values), problem.dtype
    if isinstance(values, Sparse):
        near = near_centre(values, problem.weights)[0]
        return np.asarray(near.matrix.T @ contrasts * columns.factor[:, None])
    product = np.empty((values.shape[1], contrasts.shape[1]))
    # Each contrast sums to zero, so the means cancel. Only large ones must be subtracted first,
    # because they would leave rounding errors.
    small_means, contrasts = has_small_means(columns, dtype), device.put(contrasts, dtype)

    def multiply(blocks: Iterator[slice]) -> None:
        shift = Shifter(dtype)
        for part in blocks:
            block = device.read(values, ALL, part)
            if not small_means:
                block = shift(block, device.put(columns.mean[part], dtype))
            mixed = device.fetch(thin_product(device.put(block, dtype).T, contrasts, device))
            np.multiply(mixed, columns.factor[part, None], out=product[part])

    in_parallel(multiply, _column_blocks(problem), device.most_threads)
    return product
