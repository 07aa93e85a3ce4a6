"""Wide tables: the eigenpairs of the n × n cross-product, whose eigenvalues are the same."""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from eixo.arrays import ALL, FloatArray
from eixo.devices import device_of
from eixo.solvers.conventions import count_with_ties
from eixo.solvers.leading import RoughError, count_trusted, needed_eigenpairs, require_single_range
from eixo.solvers.moments import LARGEST_THREADED_SIDE
from eixo.solvers.operators import has_mild_means, row_mixes
from eixo.solvers.passes import Shifter, thin_product
from eixo.solvers.problem import Columns, Problem, Solution, count_wanted
from eixo.solvers.products import CrossProducts, deep_blocks
from eixo.solvers.room import require_room_to_form
from eixo.solvers.sparse_passes import near_centre
from eixo.solvers.stable import by_svd, centre
from eixo.solvers.threads import in_parallel
from eixo.sparse import Sparse

# Past this size, weak components that nobody asked for are not worth an SVD of the whole table.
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

    # U = Zᵀ W Λ^-½, where W holds the eigenvectors of Z Zᵀ.
    count = count_with_ties(eigenvalues[:trusted], count)
    mix = vectors[:, :count] / np.sqrt(eigenvalues[:count] * problem.divisor)
    loadings = _transposed_product(problem, columns, row_mixes(mix, problem.weights))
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


def _transposed_product(problem: Problem, columns: Columns, mixes: FloatArray) -> FloatArray:
    values, device, dtype = problem.values, device_of(problem.values), problem.dtype
    if isinstance(values, Sparse):
        near = near_centre(values, problem.weights)[0]
        return np.asarray(near.matrix.T @ mixes * columns.factor[:, None])
    product = np.empty((values.shape[1], mixes.shape[1]))
    # The mixes add up to zero, so means drop out, unless they are large enough to leave rounding.
    mild, mixes = has_mild_means(columns, dtype), device.put(mixes, dtype)

    def multiply(blocks: Iterator[slice]) -> None:
        shift = Shifter(dtype)
        for part in blocks:
            block = device.read(values, ALL, part)
            if not mild:
                block = shift(block, device.put(columns.mean[part], dtype))
            mixed = device.fetch(thin_product(device.put(block, dtype).T, mixes, device))
            np.multiply(mixed, columns.factor[part, None], out=product[part])

    in_parallel(multiply, _column_blocks(problem), device.most_threads)
    return product
