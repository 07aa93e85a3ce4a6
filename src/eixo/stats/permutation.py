"""Shuffle each column on its own: the distributions stay, and every relation goes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from eixo.arrays import ALL, Blocks, FloatArray, subset
from eixo.memory import require_memory
from eixo.messages import InputError, Note, Option, _, note
from eixo.messages.progress import Advance
from eixo.model.components import problem_of
from eixo.model.fit import Fit
from eixo.model.weights import divisor_for
from eixo.solvers.costs import is_quicker_sparse
from eixo.solvers.covariance import dispersion_from
from eixo.solvers.krylov import Tolerance, leading_eigenpairs
from eixo.solvers.moments import moments
from eixo.solvers.passes import BLOCK_CELLS, thin_product
from eixo.solvers.problem import Problem
from eixo.solvers.room import require_room_to_form
from eixo.solvers.solve import solve
from eixo.sparse import Sparse
from eixo.stats.chance import SEED, generator, in_batches
from eixo.stats.noise import (
    LARGEST_THREADED_DRAW,
    rows_are_centred,
    rows_have_unit_length,
    spectra_of,
    weighted,
)
from eixo.stats.observed import as_observed, caveats

MOST_ROWS = 50_000
# Shuffling is the slow step. Sliding shuffled columns along one another gives further orders, as
# good as new while they are few beside the rows.
ROWS_FOR_EACH_SLIDE, MOST_SLIDES = 50, 50
MOST_ITERATED, VALUES_ALONE = 0.02, Tolerance(angle=1)  # a share of the eigenvalues
ROUNDING = 1 - 1e-9


@dataclass(frozen=True, eq=False)
class Shuffled:
    eigenvalues: FloatArray  # of the rows that were shuffled, in their own order
    spectra: FloatArray  # draws × falling eigenvalues
    covariation: float  # Σ sᵢⱼ² over i ≠ j, in units of the total variance
    covariations: FloatArray  # of each draw
    notes: tuple[Note, ...]


@dataclass(frozen=True, eq=False)
class PermutationTest:
    draws: int
    p_value: float  # of the whole structure
    eigenvalues: FloatArray
    expected: FloatArray  # their means over the draws
    p_values: FloatArray  # of each axis
    notes: tuple[Note, ...]


def permutation_test(fit: Fit, draws: int = 999, seed: int = SEED) -> PermutationTest:
    """The whole is tested by the sum of its squared covariances; an axis, by its eigenvalue."""
    fit.require_data(_("a permutation test"))
    if (reason := obstacle(fit)) is not None:
        raise InputError(str(reason))
    drawn = shuffled(fit, draws, seed)
    own, spectra = drawn.eigenvalues, drawn.spectra[:, : len(drawn.eigenvalues)]
    as_large = np.sum(drawn.covariations >= drawn.covariation * ROUNDING - 1e-14)
    p_values = (1 + np.sum(spectra >= own * ROUNDING, axis=0)) / (1 + draws)
    # An axis counts only if those before it do, or some late one would pass by luck.
    p_values = np.maximum.accumulate(p_values)
    whole = float((1 + as_large) / (1 + draws))
    return PermutationTest(draws, whole, own, spectra.mean(axis=0), p_values, drawn.notes)


def obstacle(fit: Fit) -> Note | None:
    """Why it makes no sense to treat the variables one by one."""
    if np.count_nonzero(fit.variances) < 2:
        return note("There is only one variable that varies, so there is no relation to test.")
    if rows_are_centred(fit):
        return note(
            "{option} makes every row add up to zero, so the variables are related whatever the "
            "data. Parallel analysis allows for that.",
            option=Option("transform", fit.transform),
        )
    return None


def shuffled(fit: Fit, draws: int, seed: int) -> Shuffled:
    notes, fit = caveats(fit), as_observed(fit)
    problem = problem_of(fit, _("a permutation test"))
    if is_sampled := problem.values.shape[0] > MOST_ROWS:
        problem = _sample(problem, fit.ddof, generator(seed, draws))
        notes = (*notes, note("A random sample of {n:,} rows was used.", n=MOST_ROWS))
    if _stays_sparse(problem.values) and not rows_have_unit_length(fit):
        own, lines = _of_sparse(problem, len(fit.spectrum), draws, seed)
    else:
        eigenvalues, variances = fit.spectrum, fit.variances
        if is_sampled or not fit.complete:
            solution = solve(problem)
            eigenvalues, variances = solution.eigenvalues, solution.columns.analysed_std**2
        own = np.append(eigenvalues, _covariation(eigenvalues, variances, variances.sum()))
        if rows_have_unit_length(fit):
            problem = _untransformed(fit)
            problem = _sample(problem, fit.ddof, generator(seed, draws)) if is_sampled else problem
        lines = _of_dense(fit, problem, variances, draws, seed)
    return Shuffled(own[:-1], lines[:, :-1], float(own[-1]), lines[:, -1], notes)


def _untransformed(fit: Fit) -> Problem:
    """What is shuffled where the transform itself relates the variables."""
    purpose = _("a permutation test")
    data, problem = fit.require_data(purpose), problem_of(fit, purpose)
    counts = data.table.numbers(data.table.locate(fit.variables, "columns"))
    return replace(problem, values=subset(counts, data.fitted))


def _stays_sparse(values: Blocks) -> bool:
    is_tall = values.shape[0] > values.shape[1]
    return isinstance(values, Sparse) and is_tall and is_quicker_sparse(values)


def _of_sparse(
    problem: Problem, count: int, draws: int, seed: int
) -> tuple[FloatArray, FloatArray]:
    """The first eigenvalues and then the covariation: of the table, and of each draw."""
    table, problem = problem.values, replace(problem, wanted=count)
    assert isinstance(table, Sparse)
    require_room_to_form(problem)

    def matrix_of(values: Sparse) -> FloatArray:
        record = moments(values, problem.weights)
        factor = problem.describe(record.mean, record.scatter.diagonal(), ALL).factor
        return dispersion_from(record, factor, problem.divisor)

    def measure(matrix: FloatArray) -> FloatArray:
        if count > MOST_ITERATED * len(matrix):
            eigenvalues = np.linalg.eigvalsh(matrix)[::-1][:count]
        else:
            eigenvalues = leading_eigenpairs(
                partial(thin_product, matrix), len(matrix), count, VALUES_ALONE
            )[0][:count]
        np.fill_diagonal(matrix, 0)
        return np.append(eigenvalues, np.linalg.norm(matrix / total) ** 2)

    def draw(_part: slice, random: np.random.Generator, advance: Advance) -> FloatArray:
        advance(1)
        return measure(matrix_of(table.with_columns_shuffled(random)))

    observed = matrix_of(table)
    total = observed.trace()
    return measure(observed), np.array(in_batches(_("Permutations"), draw, draws, 1, seed, False))


def _of_dense(
    fit: Fit, problem: Problem, variances: FloatArray, draws: int, seed: int
) -> FloatArray:
    """A line for each draw: its eigenvalues, then its covariation."""
    varies, total = np.flatnonzero(variances), float(variances.sum())
    n, p = problem.values.shape[0], len(varies)
    require_memory(5 * n * p, _("Use parallel analysis, which needs no copy of the table."))
    table = np.array(subset(problem.values, columns=varies).read().T, np.float64, order="C")
    if on_sphere := rows_have_unit_length(fit):
        np.sqrt(table, out=table)
    else:
        table -= table.mean(axis=1, keepdims=True)
    slides = min(max(n // ROWS_FOR_EACH_SLIDE, 1), MOST_SLIDES)

    def draw(part: slice, random: np.random.Generator, advance: Advance) -> FloatArray:
        count, lines = part.stop - part.start, []
        shuffles = -(-count // slides)
        orders = random.permuted(np.broadcast_to(table, (shuffles, p, n)), axis=2)
        for tables in _slid(orders, -(-count // shuffles), random):
            spread = variances[varies]
            if on_sphere:
                _to_unit_rows(tables, random)
            if problem.weights is not None:
                weighted(tables, problem.weights)
                if not fit.scaled:  # a variance then depends on which values get the heavy rows
                    spread = np.vecdot(tables, tables) * fit.factor[varies] ** 2 / problem.divisor
            spectra = spectra_of(tables, spread)
            lines.append(np.column_stack([spectra, _covariation(spectra, spread, total)]))
            advance(shuffles)
        return np.vstack(lines)[:count]

    batch, threaded = slides * max(BLOCK_CELLS // (n * p), 1), n * p <= LARGEST_THREADED_DRAW
    return np.vstack(in_batches(_("Permutations"), draw, draws, batch, seed, threaded))


def _slid(orders: FloatArray, times: int, random: np.random.Generator) -> Iterator[FloatArray]:
    """Shuffles × variables × rows, with each variable's values turned round by a random step."""
    shuffles, p, n = orders.shape
    if times == 1:
        yield orders
        return
    windows = sliding_window_view(np.concatenate([orders, orders], axis=2), n, axis=2)
    for _slide in range(times):
        starts = random.integers(n, size=(shuffles, p))
        yield windows[np.arange(shuffles)[:, None], np.arange(p), starts]


def _to_unit_rows(tables: FloatArray, random: np.random.Generator) -> None:
    """The rest of Hellinger's transform, and the centring."""
    for table in tables:
        _fill_empty_rows(table, random)
    tables /= np.linalg.norm(tables, axis=1, keepdims=True).clip(1e-300)
    tables[..., 0] += 1e-12  # a variable may come out constant, and still needs a length
    tables -= tables.mean(axis=2, keepdims=True)


def _fill_empty_rows(table: FloatArray, random: np.random.Generator) -> None:
    """The table had none, so each takes a value from a row with another. Variables × rows."""
    if len(empty := np.flatnonzero(~table.any(axis=0))) == 0:
        return
    variables, rows = random.permutation(np.argwhere(table)).T
    spare = np.delete(np.arange(len(rows)), np.unique(rows, return_index=True)[1])
    moved = random.permutation(spare)[: len(empty)]
    cells = variables[moved], rows[moved]
    table[cells[0], empty[: len(moved)]], table[cells] = table[cells], 0


def _covariation(spectra: FloatArray, variances: FloatArray, unit: float) -> FloatArray:
    spectra, variances = spectra / unit, variances / unit
    return np.asarray(np.vecdot(spectra, spectra) - np.vecdot(variances, variances))


def _sample(problem: Problem, ddof: int, random: np.random.Generator) -> Problem:
    rows = np.sort(random.choice(problem.values.shape[0], MOST_ROWS, replace=False))
    weights = problem.weights
    weights = None if weights is None else weights[rows] / weights[rows].mean()
    divisor = divisor_for(MOST_ROWS, weights, ddof)
    return replace(problem, values=subset(problem.values, rows), weights=weights, divisor=divisor)
