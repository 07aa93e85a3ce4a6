"""A fit's table with its imputed cells taken out again.

Imputed cells are computed from the components, so they would exaggerate the evidence for those
components. Tests put them at the column means instead, and cross-validation imputes them afresh.
"""

from dataclasses import replace

import numpy as np

from eixo.arrays import Dense, FloatArray, IndexArray, Patched
from eixo.memory import require_memory
from eixo.messages import Note, Option, _, note
from eixo.model.components import problem_of
from eixo.model.fit import Fit, remember
from eixo.solvers.imputation import impute
from eixo.solvers.problem import Problem
from eixo.solvers.solve import solve

# In standard deviations: far below the sampling error that the resampling is there to measure.
REFILL_TOLERANCE = 1e-5


def as_observed(fit: Fit) -> Fit:
    """Return the fit with its missing cells at the column means, which add no correlation."""
    return fit if imputed_with(fit) is None else _at_the_means(fit)


def lost_gaps(fit: Fit) -> Note | None:
    """Explain, for a saved model with imputed cells, that it cannot be tested without its rows."""
    if fit.preprocessing.gap_filling is None or fit.rows.exist:
        return None
    return note(
        "The model's filled cells would pass for structure, and it has no rows to set them apart. "
        "Analyse the table itself."
    )


def caveats(fit: Fit) -> tuple[Note, ...]:
    """Return the note that must go with any result computed from `as_observed`."""
    if imputed_with(fit) is None:
        return ()
    return (note("The missing cells were put at their column means for this."),)


def resampling_caveats(fit: Fit) -> tuple[Note, ...]:
    if fit.provenance.robust:
        return (
            note(
                "Only the rows that {option} kept are used, and that choice is taken as given.",
                option=Option("robust", True),
            ),
        )
    if imputed_with(fit) is not None:
        return (note("The missing cells were imputed afresh each time."),)
    return ()


def imputed_with(fit: Fit) -> int | None:
    """Return the number of components that imputed the missing cells, or None if none did."""
    return None if fit.data is None or fit.data.filled is None else fit.data.filled.n_components


def known_shares(fit: Fit) -> FloatArray:
    """Return, for each variable, the share of the fitted rows in which it was measured."""
    if fit.preprocessing.gap_filling is None or fit.n_rows is None:
        return np.ones(len(fit.variables))
    if imputed_with(fit) is None:  # without the rows, only the mean share is known
        missing = fit.preprocessing.gap_filling.cells / fit.n_rows / len(fit.preprocessing.inputs)
        return np.full(len(fit.variables), 1 - missing)
    return 1 - np.bincount(_filled_cells(fit)[1], minlength=len(fit.variables)) / fit.n_rows


def problem_with_gaps(fit: Fit, purpose: str) -> Problem:
    """Return the problem of the fitted rows, with NaN where a cell was imputed."""
    if imputed_with(fit) is None:
        return problem_of(fit, purpose)
    return problem_of(_with_gaps_at(fit, np.full(len(fit.variables), np.nan)), purpose)


def refilled(problem: Problem, count: int, held_out: IndexArray | None = None) -> Problem:
    """Impute the missing cells with `count` components, on which `held_out` rows have no effect."""
    n_rows, n_columns = problem.values.shape
    way_on = _("Fit on the complete rows, with {option}.", option=Option("missing", "complete"))
    require_memory(2 * n_rows * n_columns, way_on)
    table = np.array(problem.values.read(), dtype=np.float64)
    weights, training = problem.weights, np.ones(n_rows, dtype=bool)
    if held_out is not None:
        training[held_out] = False
        weights = np.where(training, 1, 1e-30) * (1 if weights is None else weights)
    table[:, np.isnan(table)[training].all(axis=0)] = 0  # a column of which nothing is known
    if len(gappy := np.flatnonzero(np.isnan(table).any(axis=1))):
        posed = replace(problem, values=Dense(table), weights=weights)
        table[gappy] = impute(posed, gappy, count, REFILL_TOLERANCE).completed
    return replace(problem, values=Dense(table))


@remember
def _at_the_means(fit: Fit) -> Fit:
    assert fit.data is not None
    center = fit.require_center(_("tests"))
    rows, columns = _filled_cells(fit)
    weights = np.zeros(fit.data.table.n_rows)
    weights[fit.data.fitted] = 1 if fit.data.weights is None else fit.data.weights
    gappy, lines = np.unique(rows, return_inverse=True)
    # Deviations from the centre add up to zero, so the measured cells' sum is minus the imputed's.
    deviations = weights[rows] * (fit.data.values().read(gappy)[lines, columns] - center[columns])
    known = weights.sum() - np.bincount(columns, weights[rows], len(center))
    plain = _with_gaps_at(fit, center - np.bincount(columns, deviations, len(center)) / known)
    solution = solve(replace(problem_of(plain, _("tests")), wanted=1))
    return plain.with_solution(solution)


def _with_gaps_at(fit: Fit, values: FloatArray) -> Fit:
    assert fit.data is not None
    rows, columns = _filled_cells(fit)
    if len(rows) == 0:
        return fit.with_data(replace(fit.data, filled=None))
    gappy, lines = np.unique(rows, return_inverse=True)
    table = np.array(fit.data.values().read(gappy), dtype=np.float64)
    table[lines, columns] = values[columns]
    blocks = Patched(fit.data.blocks, gappy, table)
    return fit.with_data(replace(fit.data, blocks=blocks, filled=None))


def _filled_cells(fit: Fit) -> tuple[IndexArray, IndexArray]:
    """Locate the imputed cells: their rows in the table, and their places among the variables."""
    assert fit.data is not None
    assert fit.data.filled is not None
    filled, columns = fit.data.filled, fit.data.filled.columns_among(fit.variables)
    return filled.rows[columns >= 0], columns[columns >= 0]
