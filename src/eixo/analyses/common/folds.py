"""Cross-validation folds: for each, the centre, scale and axes are fitted to the other rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from eixo.analyses.common.observed import refilled
from eixo.analyses.common.seeds import generator
from eixo.arrays import ALL, Blocks, FloatArray, IndexArray, Selection, subset
from eixo.memory import require_memory
from eixo.messages import _
from eixo.messages.progress import progress
from eixo.solvers import costs
from eixo.solvers.covariance import from_moments
from eixo.solvers.memory_checks import SQUARES_HELD
from eixo.solvers.moments import Moments, moments
from eixo.solvers.passes import centred_product, row_blocks
from eixo.solvers.problem import Problem, Solution
from eixo.solvers.routes import PATIENCE, fastest_route
from eixo.solvers.solve import solve

# The assumed ratio of the last eigenvalue tried to the next, which is seldom much smaller.
MODEST_GAP = 1.05


@dataclass(frozen=True, eq=False)
class Fold:
    """The PCA of one training set. Variances are divided by the training rows' total weight."""

    held_out: IndexArray
    values: Blocks  # all rows
    center: FloatArray
    factor: FloatArray
    loadings: FloatArray  # fewer than wanted, if the training rows have no more
    eigenvalues: FloatArray
    target_mean: FloatArray
    # Components × the columns of the target.
    target_covariances: FloatArray = field(default_factory=lambda: np.empty((0, 0)))

    def blocks(self) -> Iterator[tuple[IndexArray, FloatArray]]:
        """Yield the held-out rows in blocks, centred and scaled as the training rows were."""
        for part in row_blocks((len(self.held_out), len(self.center)), fewest=8):
            rows = self.held_out[part]
            block = self.values.read(rows) - self.center
            block *= self.factor
            yield rows, block

    @property
    def axes(self) -> FloatArray:
        """The matrix that turns a centred row into its scores."""
        return self.factor[:, None] * self.loadings

    def scores(self, rows: Selection = ALL) -> FloatArray:
        return centred_product(subset(self.values, rows), self.center, self.axes)


def deal(n_rows: int, count: int, seed: int, classes: IndexArray | None = None) -> list[IndexArray]:
    """Assign the rows to `count` folds at random, spreading each class evenly over them."""
    order = generator(seed).permutation(n_rows)
    if classes is not None:
        order = order[np.argsort(classes[order], kind="stable")]
    return [np.sort(order[fold::count]) for fold in range(count)]


def train(
    problem: Problem, folds: Sequence[IndexArray], target: Blocks, imputing: int | None = None
) -> Iterator[Fold]:
    """Fit `problem.wanted` components to the training rows of each fold.

    The `target`, which may have no column, does not affect the axes. If `imputing` is given, that
    many components of each fold's training rows fill the missing cells of all the rows.
    """
    n_rows, n_columns = problem.values.shape
    trained: Iterator[Fold]
    if imputing is not None:
        trained = (_from_rows(refilled(problem, imputing, rows), rows, target) for rows in folds)
    elif n_rows - len(folds[0]) <= n_columns or _is_quicker_apart(problem, len(folds)):
        trained = (_from_rows(problem, rows, target) for rows in folds)
    else:
        trained = _from_cross_products(problem, folds, target)
    with progress(_("Cross-validation"), len(folds)) as advance:
        for fold in trained:
            yield fold
            advance(1)


def _is_quicker_apart(problem: Problem, folds: int) -> bool:
    """Whether an iterative solve for each fold is quicker than sharing dense cross-products."""
    n_rows, n_columns = problem.values.shape
    records = folds.bit_length() * costs.dense_cross_product(n_rows, n_columns)
    passes = costs.likely_passes(problem, MODEST_GAP) * costs.krylov_pass(problem)
    return folds * passes < records + folds * costs.SOME_OF_EIGH * costs.eigh(n_columns)


def _from_cross_products(
    problem: Problem, folds: Sequence[IndexArray], target: Blocks
) -> Iterator[Fold]:
    """Fit every fold from cross-products, each of which is shared by several training sets."""
    both, p = _ColumnStack(problem.values, target), problem.values.shape[1]
    held = SQUARES_HELD + len(folds).bit_length()
    require_memory(held * both.shape[1] ** 2, _("Analyse fewer variables."))

    def record_of(some: Sequence[IndexArray]) -> Moments:
        rows = np.sort(np.concatenate(some))
        weights = None if problem.weights is None else problem.weights[rows]
        return moments(subset(both, rows), weights)

    def all_but_each(some: Sequence[IndexArray], outside: Moments) -> Iterator[Moments]:
        """Yield the moments of all folds but one, for each fold in turn.

        They are only ever added. Subtracting a fold that has an outlier from the total would leave
        a large rounding error.
        """
        if len(some) == 1:
            yield outside
            return
        first, second = some[: len(some) // 2], some[len(some) // 2 :]
        yield from all_but_each(first, outside + record_of(second))
        yield from all_but_each(second, outside + record_of(first))

    nothing = moments(subset(both, slice(0, 0)))
    for held_out, record in zip(folds, all_but_each(folds, nothing), strict=True):
        own = Moments(record.weight, record.origin[:p], record.offset[:p], record.scatter[:p, :p])
        training = replace(_without(problem, held_out), partial=costs.eigh(p) > PATIENCE)
        fold = _fold(problem, held_out, from_moments(training, own), record.mean[p:])
        yield replace(fold, target_covariances=fold.axes.T @ record.scatter[:p, p:] / record.weight)


def _from_rows(problem: Problem, held_out: IndexArray, target: Blocks) -> Fold:
    training = _without(problem, held_out)
    shares = np.ones(problem.values.shape[0]) if problem.weights is None else problem.weights.copy()
    shares[held_out] = 0
    shares /= shares.sum()
    values = target.read()
    fold = _fold(problem, held_out, solve(training, fastest_route(training)), shares @ values)
    if values.shape[1] == 0:
        return fold
    covariances = fold.scores().T @ ((values - fold.target_mean) * shares[:, None])
    return replace(fold, target_covariances=covariances)


def _without(problem: Problem, held_out: IndexArray) -> Problem:
    """Keep the training rows only. The divisor changes no prediction, so it is their weight."""
    rows = np.delete(np.arange(problem.values.shape[0]), held_out)
    weights = None if problem.weights is None else problem.weights[rows]
    divisor = len(rows) if weights is None else float(weights.sum())
    return replace(problem, values=subset(problem.values, rows), weights=weights, divisor=divisor)


def _fold(
    problem: Problem, held_out: IndexArray, solution: Solution, target_mean: FloatArray
) -> Fold:
    assert isinstance(problem.wanted, int)
    columns, loadings = solution.columns, solution.loadings[:, : problem.wanted]
    return Fold(
        held_out,
        problem.values,
        columns.mean,
        columns.factor,
        loadings,
        solution.eigenvalues[: loadings.shape[1]],
        target_mean,
    )


@dataclass(frozen=True)
class _ColumnStack:
    """Two tables with the same rows, read side by side as one."""

    left: Blocks
    right: Blocks

    @property
    def shape(self) -> tuple[int, int]:
        return self.left.shape[0], self.left.shape[1] + self.right.shape[1]

    def read(self, rows: Selection = ALL, columns: Selection = ALL) -> FloatArray:
        return np.hstack([self.left.read(rows), self.right.read(rows)])[:, columns]
