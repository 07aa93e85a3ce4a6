"""Compare a table with others like it whose variables are unrelated."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from eixo.analyses.common.noise import (
    LARGEST_THREADED_DRAW,
    rows_are_centred,
    rows_have_unit_length,
    spectra_of,
    weighted,
)
from eixo.analyses.common.observed import as_observed, caveats
from eixo.analyses.common.seeds import generator, in_batches
from eixo.analyses.permutation import surrogates
from eixo.arrays import ALL, Blocks, FloatArray, IndexArray, positions, subset
from eixo.memory import require_memory
from eixo.messages import InputError, Note, Option, _, note
from eixo.messages.progress import Advance
from eixo.model.components import problem_of
from eixo.model.fit import Fit
from eixo.model.settings import SEED
from eixo.model.time_order import time_order
from eixo.model.weights import divisor_for
from eixo.solvers.costs import is_quicker_sparse
from eixo.solvers.covariance import dispersion_from
from eixo.solvers.krylov import Tolerance, leading_eigenpairs
from eixo.solvers.memory_checks import require_room_to_form
from eixo.solvers.moments import moments
from eixo.solvers.passes import BLOCK_CELLS, thin_product
from eixo.solvers.problem import Problem
from eixo.solvers.solve import solve
from eixo.sparse import Sparse

MOST_ROWS = 50_000
MOST_CELLS_MADE_DENSE = 2**18
# Up to this share of the eigenvalues are found by iteration, which need not refine their axes.
MOST_ITERATED, VALUES_ALONE = 0.02, Tolerance(angle=1)
ROUNDING = 1 - 1e-9


@dataclass(frozen=True, eq=False)
class NullDistribution:
    """The statistics of a table, and their values in its surrogates."""

    eigenvalues: FloatArray  # of the rows that were used, before any shuffling
    spectra: FloatArray  # kinds of surrogate × draws × falling eigenvalues
    covariation: float  # Σ sᵢⱼ² over i ≠ j, in units of the total variance
    covariations: FloatArray  # kinds × draws
    notes: tuple[Note, ...]

    def quantile(self, level: float) -> FloatArray:
        """Return each eigenvalue's quantile, from the kind of surrogate where it is highest."""
        return np.asarray(np.quantile(self.spectra, level, axis=1).max(axis=0))


@dataclass(frozen=True, eq=False)
class PermutationTest:
    draws: int
    p_value: float  # of the whole structure
    eigenvalues: FloatArray
    expected: FloatArray  # their means over the draws
    p_values: FloatArray  # of each axis
    notes: tuple[Note, ...]


def permutation_test(fit: Fit, draws: int = 999, seed: int = SEED) -> PermutationTest:
    """Test the table by the sum of its squared covariances, and each axis by its eigenvalue."""
    fit.require_data(_("a permutation test"))
    if (reason := why_untestable(fit)) is not None:
        raise InputError(str(reason))
    drawn = shuffled(fit, draws, seed)
    own, spectra = drawn.eigenvalues, drawn.spectra[..., : len(drawn.eigenvalues)]
    as_large = np.sum(drawn.covariations >= drawn.covariation * ROUNDING - 1e-14, axis=1).max()
    p_values = (1 + np.sum(spectra >= own * ROUNDING, axis=1).max(axis=0)) / (1 + draws)
    # An axis is significant only if those before it are. Otherwise some late one passes by chance.
    p_values = np.maximum.accumulate(p_values)
    whole = float((1 + as_large) / (1 + draws))
    expected = spectra.mean(axis=1).max(axis=0)
    return PermutationTest(draws, whole, own, expected, p_values, drawn.notes)


def why_untestable(fit: Fit) -> Note | None:
    """Explain why shuffling or predicting single variables makes no sense here, if it does not."""
    if np.count_nonzero(fit.variances) < 2:
        return note("There is only one variable that varies, so there is no relation to test.")
    if rows_are_centred(fit):
        return note(
            "{option} makes every row add up to zero, so the variables are related whatever the "
            "data. Parallel analysis allows for that.",
            option=Option("transform", fit.preprocessing.transform),
        )
    return None


def shuffled(fit: Fit, draws: int, seed: int) -> NullDistribution:
    """Compute the eigenvalues of the table, and of `draws` surrogates of each suitable kind."""
    order, notes, fit = time_order(fit), caveats(fit), as_observed(fit)
    problem = problem_of(fit, _("a permutation test"))
    n_rows = problem.values.shape[0]
    rows = positions(ALL if order is None else order, n_rows)
    if order is not None:
        notes = (*notes, note("Each variable kept its own course in time, and was only shifted."))
    if n_rows > MOST_ROWS and order is None:
        rows = np.sort(generator(seed, draws).choice(n_rows, MOST_ROWS, replace=False))
        notes = (*notes, note("A random sample of {n:,} rows was used.", n=MOST_ROWS))
    elif n_rows > MOST_ROWS:
        rows = rows[:MOST_ROWS]
        notes = (*notes, note("The first {n:,} rows were used.", n=MOST_ROWS))
    problem = _with_rows(problem, rows, fit.decomposition.ddof)
    if _stays_sparse(problem.values) and not rows_have_unit_length(fit) and order is None:
        own, lines = _of_sparse(problem, len(fit.spectrum), draws, seed)
    else:
        eigenvalues, variances = fit.spectrum, fit.variances
        if n_rows > MOST_ROWS or not fit.decomposition.complete:
            solution = solve(problem)
            eigenvalues, variances = solution.eigenvalues, solution.columns.analysed_std**2
        own = np.append(eigenvalues, _covariation(eigenvalues, variances, variances.sum()))
        if rows_have_unit_length(fit):
            problem = _with_rows(_untransformed(fit), rows, fit.decomposition.ddof)
        kinds = _surrogates(fit, problem, np.flatnonzero(variances), order is not None)
        lines = np.array([_of_dense(fit, problem, variances, kind, draws, seed) for kind in kinds])
    return NullDistribution(own[:-1], lines[..., :-1], float(own[-1]), lines[..., -1], notes)


def _surrogates(
    fit: Fit, problem: Problem, columns: IndexArray, in_time: bool
) -> list[surrogates.Surrogates]:
    """Choose the kinds of surrogate that suit the table."""
    way_on = _("Use parallel analysis, which needs no copy of the table.")
    require_memory(8 * problem.values.shape[0] * len(columns), way_on)
    table = np.array(subset(problem.values, columns=columns).read().T, np.float64, order="C")
    kinds, weights = [], problem.weights
    if rows_have_unit_length(fit):
        depths = table.sum(axis=0)
        if depths.max() > surrogates.LIKE_DEPTHS * depths.min():
            kinds.append(surrogates.shuffled_within_depths(np.sqrt(table), weights, depths))
            if depths.max() < 2**53 and (table == table.round()).all():
                kinds.append(surrogates.multinomial(table, weights))
        np.sqrt(table, out=table)
    else:
        table -= table.mean(axis=1, keepdims=True)
    if in_time:
        return kinds + surrogates.in_time(table, weights)
    return [*kinds, surrogates.shuffled(table, weights)]


def _untransformed(fit: Fit) -> Problem:
    """Return the values before Hellinger's transform, which by itself correlates the variables."""
    purpose = _("a permutation test")
    data, problem = fit.require_data(purpose), problem_of(fit, purpose)
    counts = data.table.numbers(data.table.locate(fit.variables, "columns"))
    return replace(problem, values=subset(counts, data.fitted))


def _stays_sparse(values: Blocks) -> bool:
    n_rows, n_columns = values.shape
    is_long = n_rows > n_columns and n_rows * n_columns > MOST_CELLS_MADE_DENSE
    return isinstance(values, Sparse) and is_long and is_quicker_sparse(values)


def _of_sparse(
    problem: Problem, count: int, draws: int, seed: int
) -> tuple[FloatArray, FloatArray]:
    """Compute the first eigenvalues and then the covariation, for the table and for each draw."""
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
    lines = in_batches(_("Permutations"), draw, draws, 1, seed, threaded=False)
    return measure(observed), np.array([lines])


def _of_dense(
    fit: Fit,
    problem: Problem,
    variances: FloatArray,
    kind: surrogates.Surrogates,
    draws: int,
    seed: int,
) -> FloatArray:
    """Compute a line for each draw, with its eigenvalues and then its covariation."""
    varies, total = np.flatnonzero(variances), float(variances.sum())
    cells = problem.values.shape[0] * len(varies)

    def draw(part: slice, random: np.random.Generator, advance: Advance) -> FloatArray:
        count, lines = part.stop - part.start, []
        for tables in kind.draw(count, random):
            spread = variances[varies]
            if rows_have_unit_length(fit):
                _to_unit_rows(tables, random)
            if kind.weights is not None:
                weighted(tables, kind.weights)
                if not fit.standardisation.scaled:
                    # A variance then depends on which values fall in the heavy rows.
                    factor = fit.standardisation.factor[varies]
                    spread = np.vecdot(tables, tables) * factor**2 / problem.divisor
            spectra = spectra_of(tables, spread)
            lines.append(np.column_stack([spectra, _covariation(spectra, spread, total)]))
            advance(len(tables))
        return np.vstack(lines)[:count]

    batch, threaded = kind.batch * max(BLOCK_CELLS // cells, 1), cells <= LARGEST_THREADED_DRAW
    return np.vstack(in_batches(_("Permutations"), draw, draws, batch, seed, threaded))


def _to_unit_rows(tables: FloatArray, random: np.random.Generator) -> None:
    """Finish Hellinger's transform of square-rooted tables, and centre them, in place."""
    for table in tables:
        _fill_empty_rows(table, random)
    tables /= np.linalg.norm(tables, axis=1, keepdims=True).clip(1e-300)
    tables[..., 0] += 1e-12  # a variable may come out constant, and still needs a length
    tables -= tables.mean(axis=2, keepdims=True)


def _fill_empty_rows(table: FloatArray, random: np.random.Generator) -> None:
    """Give each row that shuffling left empty a value from a row that has several.

    The table is variables × rows. Hellinger's transform is not defined for a row of zeros.
    """
    if len(empty := np.flatnonzero(~table.any(axis=0))) == 0:
        return
    variables, rows = random.permutation(np.argwhere(table)).T
    spare = np.delete(np.arange(len(rows)), np.unique(rows, return_index=True)[1])
    moved = random.permutation(spare)[: len(empty)]
    cells = variables[moved], rows[moved]
    table[cells[0], empty[: len(moved)]], table[cells] = table[cells], 0


def _covariation(spectra: FloatArray, variances: FloatArray, unit: float) -> FloatArray:
    """Compute the sum of the squared covariances, Σ sᵢⱼ² over i ≠ j, as Σ λ² - Σ sⱼⱼ²."""
    spectra, variances = spectra / unit, variances / unit
    return np.asarray(np.vecdot(spectra, spectra) - np.vecdot(variances, variances))


def _with_rows(problem: Problem, rows: IndexArray, ddof: int) -> Problem:
    weights = problem.weights
    weights = None if weights is None else weights[rows] / weights[rows].mean()
    divisor = divisor_for(len(rows), weights, ddof)
    return replace(problem, values=subset(problem.values, rows), weights=weights, divisor=divisor)
