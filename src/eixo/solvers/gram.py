"""Wide tables: the eigenpairs of the n × n cross-product, whose eigenvalues are the same."""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from eixo.arrays import ALL, FloatArray
from eixo.solvers.moments import LARGEST_THREADED_SIDE
from eixo.solvers.passes import Shifter, row_blocks
from eixo.solvers.problem import Columns, Problem, Solution, count_wanted, falling_eigenpairs
from eixo.solvers.stable import by_svd, centre
from eixo.solvers.threads import in_parallel

# Past this size, weak components that nobody asked for are not worth an SVD of the whole table.
CHEAP_SVD_CELLS = 2**21


def by_gram(problem: Problem) -> Solution:
    n_rows, n_columns = problem.values.shape
    columns, gram = _gram(problem)
    eigenvalues, vectors = falling_eigenpairs(gram)
    trusted = columns.trusted(eigenvalues)
    complete = trusted >= min(n_rows - 1, int(columns.varies.sum()))
    count = count_wanted(problem.wanted, eigenvalues, eigenvalues.sum())
    if not complete and (count > trusted or n_rows * n_columns <= CHEAP_SVD_CELLS):
        return by_svd(problem)

    # U = Zᵀ W Λ^-½, where W holds the eigenvectors of Z Zᵀ.
    count = min(count, trusted)
    mix = vectors[:, :count] / np.sqrt(eigenvalues[:count] * problem.divisor)
    if problem.weights is not None:
        mix *= np.sqrt(problem.weights)[:, None]
    loadings = _transposed_product(problem, columns, mix)
    return Solution(columns, eigenvalues[:trusted], loadings, complete=complete)


def _gram(problem: Problem) -> tuple[Columns, FloatArray]:
    n_rows, n_columns = problem.values.shape
    mean, squares = np.empty(n_columns), np.empty(n_columns)

    def accumulate(blocks: Iterator[slice]) -> FloatArray:
        shift = Shifter()
        gram, product = np.zeros((n_rows, n_rows)), np.empty((n_rows, n_rows))
        for part in blocks:
            block, mean[part], squares[part] = centre(problem, part, shift)
            factor = problem.describe(mean[part], squares[part], part).factor
            if (factor != 1).any():
                block *= factor
            gram += np.matmul(block, block.T, out=product)
        return gram

    blocks = row_blocks((n_columns, n_rows), fewest=1024)
    threads = 1 if n_rows > LARGEST_THREADED_SIDE else None
    gram = reduce(np.add, in_parallel(accumulate, blocks, threads))
    return problem.describe(mean, squares, ALL), gram / problem.divisor


def _transposed_product(problem: Problem, columns: Columns, mix: FloatArray) -> FloatArray:
    n_rows, n_columns = problem.values.shape
    product = np.empty((n_columns, mix.shape[1]))

    def multiply(blocks: Iterator[slice]) -> None:
        shift = Shifter()
        for part in blocks:
            centred = shift(problem.values.read(ALL, part), columns.mean[part])
            np.matmul(centred.T, mix, out=product[part])
            product[part] *= columns.factor[part, None]

    in_parallel(multiply, row_blocks((n_columns, n_rows), fewest=1024))
    return product
