"""For each fold of rows, the PCA of all the other rows: centre, scale and axes made afresh."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from eixo.arrays import ALL, Blocks, FloatArray, IndexArray, Selection, subset
from eixo.memory import require_memory
from eixo.messages import _
from eixo.messages.progress import progress
from eixo.solvers.covariance import from_moments
from eixo.solvers.moments import Moments, moments
from eixo.solvers.passes import centred_product, row_blocks
from eixo.solvers.problem import Problem, Solution
from eixo.solvers.solve import SQUARES_HELD, solve
from eixo.stats.chance import generator
from eixo.stats.observed import refilled


@dataclass(frozen=True, eq=False)
class Fold:
    """Variances and covariances are those of the training rows, divided by their total weight."""

    held_out: IndexArray
    values: Blocks  # all rows
    center: FloatArray
    factor: FloatArray
    loadings: FloatArray  # fewer than wanted, if the training rows have no more
    eigenvalues: FloatArray
    target_mean: FloatArray
    target_covariances: FloatArray  # components × the columns of the target

    def blocks(self, width: int = 0) -> Iterator[tuple[IndexArray, FloatArray]]:
        """The held-out rows, centred and scaled as the training rows were, a block at a time."""
        for part in row_blocks((len(self.held_out), max(len(self.center), width)), fewest=8):
            rows = self.held_out[part]
            block = self.values.read(rows) - self.center
            block *= self.factor
            yield rows, block

    def scores(self) -> FloatArray:
        """Of all rows."""
        return centred_product(self.values, self.center, self.factor[:, None] * self.loadings)


def deal(n_rows: int, count: int, seed: int, classes: IndexArray | None = None) -> list[IndexArray]:
    """Shuffled rows dealt out like cards; class after class, so that each is spread evenly."""
    order = generator(seed).permutation(n_rows)
    if classes is not None:
        order = order[np.argsort(classes[order], kind="stable")]
    return [np.sort(order[fold::count]) for fold in range(count)]


def train(
    problem: Problem, folds: Sequence[IndexArray], target: Blocks, imputing: int | None = None
) -> Iterator[Fold]:
    """`problem.wanted` is a count. The `target`, which may have no column, shapes no axis.

    With `imputing`, so many components of each fold's training rows fill the gaps of all rows.
    """
    n_rows, n_columns = problem.values.shape
    trained: Iterator[Fold]
    if imputing is not None:
        trained = (_from_rows(refilled(problem, imputing, rows), rows, target) for rows in folds)
    elif n_rows - len(folds[0]) <= n_columns:
        trained = (_from_rows(problem, rows, target) for rows in folds)
    else:
        trained = _from_records(problem, folds, target)
    with progress(_("Cross-validation"), len(folds)) as advance:
        for fold in trained:
            yield fold
            advance(1)


def _from_records(problem: Problem, folds: Sequence[IndexArray], target: Blocks) -> Iterator[Fold]:
    both, p = _Beside(problem.values, target), problem.values.shape[1]
    held = SQUARES_HELD + len(folds).bit_length()
    require_memory(held * both.shape[1] ** 2, _("Analyse fewer variables."))

    def record_of(some: Sequence[IndexArray]) -> Moments:
        rows = np.sort(np.concatenate(some))
        weights = None if problem.weights is None else problem.weights[rows]
        return moments(subset(both, rows), weights)

    def all_but_each(some: Sequence[IndexArray], outside: Moments) -> Iterator[Moments]:
        """Only by adding: taking a fold with an outlier from the total would leave rounding."""
        if len(some) == 1:
            yield outside
            return
        first, second = some[: len(some) // 2], some[len(some) // 2 :]
        yield from all_but_each(first, outside + record_of(second))
        yield from all_but_each(second, outside + record_of(first))

    nothing = moments(subset(both, slice(0, 0)))
    for held_out, record in zip(folds, all_but_each(folds, nothing), strict=True):
        own = Moments(record.weight, record.origin[:p], record.offset[:p], record.scatter[:p, :p])
        solution = from_moments(_without(problem, held_out), own)
        covariances = record.scatter[:p, p:] / record.weight
        yield _fold(problem, held_out, solution, record.mean[p:], covariances)


def _from_rows(problem: Problem, held_out: IndexArray, target: Blocks) -> Fold:
    solution = solve(_without(problem, held_out))
    n_rows, n_columns = problem.values.shape
    shares = np.ones(n_rows) if problem.weights is None else problem.weights.copy()
    shares[held_out] = 0
    shares /= shares.sum()
    mean, covariances = shares @ target.read(), np.zeros((n_columns, target.shape[1]))
    for rows in row_blocks(problem.values.shape) if len(mean) else ():
        centred = problem.values.read(rows) - solution.columns.mean
        covariances += centred.T @ ((target.read(rows) - mean) * shares[rows, None])
    return _fold(problem, held_out, solution, mean, covariances)


def _without(problem: Problem, held_out: IndexArray) -> Problem:
    """The training rows. The divisor changes no prediction, so it is simply their weight."""
    rows = np.delete(np.arange(problem.values.shape[0]), held_out)
    weights = None if problem.weights is None else problem.weights[rows]
    divisor = len(rows) if weights is None else float(weights.sum())
    return replace(problem, values=subset(problem.values, rows), weights=weights, divisor=divisor)


def _fold(
    problem: Problem,
    held_out: IndexArray,
    solution: Solution,
    target_mean: FloatArray,
    covariances: FloatArray,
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
        loadings.T @ (columns.factor[:, None] * covariances),
    )


@dataclass(frozen=True)
class _Beside:
    left: Blocks
    right: Blocks

    @property
    def shape(self) -> tuple[int, int]:
        return self.left.shape[0], self.left.shape[1] + self.right.shape[1]

    def read(self, rows: Selection = ALL, columns: Selection = ALL) -> FloatArray:
        return np.hstack([self.left.read(rows), self.right.read(rows)])[:, columns]
