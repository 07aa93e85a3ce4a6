"""An exact fit from batches that are each seen once."""

from dataclasses import dataclass, replace

import numpy as np

from eixo.arrays import ALL, Blocks, Dense, FloatArray
from eixo.estimator.fitting import Fitted, Request, every_column, fitted, named_table, settings_of
from eixo.model.build import Solved
from eixo.model.fit import RowSource
from eixo.model.preparation import PreparedData, naming_columns, read_columns
from eixo.solvers.covariance import from_moments
from eixo.solvers.moments import Moments
from eixo.solvers.passes import row_blocks
from eixo.solvers.problem import NotFiniteError, Problem, Solution
from eixo.solvers.running_mean import RunningMean, centred
from eixo.solvers.solve import conventional
from eixo.solvers.stable import from_root


@dataclass(frozen=True)
class IncrementalQR(RunningMean):
    """The rows so far, summarised by the factor R of the QR decomposition of the centred table.

    The cross-product RᵀR would not do: an ill-conditioned table needs a second pass over the rows,
    which are gone. R replaces them in that pass, and is never larger than they were.
    """

    root: FloatArray
    n_rows: int = 0
    squared_weight: float = 0.0

    @classmethod
    def nothing(cls, n_columns: int) -> "IncrementalQR":
        return cls(0.0, np.zeros(n_columns), np.zeros(n_columns), np.empty((0, n_columns)))

    def adding(self, values: Blocks, weights: FloatArray | None) -> "IncrementalQR":
        seen = self
        for rows in row_blocks(values.shape, fewest=max(1024, 2 * values.shape[1])):
            block = np.asarray(values.read(rows), dtype=np.float64)
            if not np.isfinite(block).all():
                raise NotFiniteError
            theirs = np.ones(len(block)) if weights is None else weights[rows]
            if theirs.any():
                seen = seen._adding_block(block[theirs > 0], theirs[theirs > 0])
        return seen

    def _adding_block(self, block: FloatArray, weights: FloatArray) -> "IncrementalQR":
        mean, block = centred(block, weights)
        # The origin moves to the running mean, where later differences from it are exact.
        origin = self.mean
        both, between = RunningMean(
            self.weight, origin, (self.origin - origin) + self.offset
        ).merged(mean)
        return IncrementalQR(
            both.weight,
            both.origin,
            both.offset,
            np.asarray(np.linalg.qr(np.vstack([self.root, block, between]), mode="r")),
            self.n_rows + len(block),
            self.squared_weight + float(weights @ weights),
        )

    def solve(self, problem: Problem) -> Solution:
        root, n_columns = self.root, len(self.origin)
        if self.n_rows > n_columns:

            def rotated(_center: FloatArray, axes: FloatArray) -> Moments:
                turned, zeros = root @ axes, np.zeros(axes.shape[1])
                return Moments(self.weight, zeros, zeros, turned.T @ turned)

            record = Moments(self.weight, self.origin, self.offset, root.T @ root)
            return from_moments(problem, record, rotated)
        columns = problem.describe(self.mean, np.sum(root**2, axis=0), ALL)
        if not columns.varies.any():
            return Solution(columns, np.empty(0), np.empty((n_columns, 0)))
        solution = from_root(root * (columns.standardiser / np.sqrt(problem.divisor)), columns)
        return replace(solution, dependent=solution.dependent[:0])


def fit_batches(
    seen: IncrementalQR, request: Request, names: np.ndarray | None, dtype: np.dtype
) -> Fitted:
    """Fit the rows so far. If they are too few for the request, the extra components are zero."""
    n_columns = len(seen.origin)
    request.check(np.inf, n_columns)
    table = named_table(np.zeros((2, n_columns), dtype), names)
    settings, roles = settings_of(table, request, None), every_column(table)
    prepared = PreparedData.of(read_columns(table, roles, settings), roles, settings)
    divisor = (seen.weight - seen.squared_weight / seen.weight if seen.n_rows > 1 else 0) or 1.0
    problem = replace(prepared.problem(settings), values=Dense(seen.root), divisor=divisor)
    with naming_columns(prepared.variables):
        solution = conventional(seen.solve(problem), request.wanted)
    solved = Solved(prepared, solution, seen.n_rows, seen.weight**2 / (seen.squared_weight or 1))
    n_rows = max(seen.weight, seen.n_rows, 1)
    return fitted(solved, settings, request, n_rows, seen.weight, divisor, RowSource())


# Estimators that were pickled with model format 1 refer to the class by this name.
Seen = IncrementalQR
