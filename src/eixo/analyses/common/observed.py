"""A fit's table without what imputation put into it.

Filled cells are made from the components, so they would vouch for those very components. Tests put
the gaps at the column means instead, and resampling fills them afresh.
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
    """The fit with its gaps at the column means, which relate no variable to another."""
    return fit if imputed_with(fit) is None else _at_the_means(fit)


def lost_gaps(fit: Fit) -> Note | None:
    """A saved model cannot tell its filled cells from the others, so it cannot be tested."""
    if fit.preprocessing.gap_filling is None or fit.rows.exist:
        return None
    return note(
        "The model's filled cells would pass for structure, and it has no rows to set them apart. "
        "Analyse the table itself."
    )


def caveats(fit: Fit) -> tuple[Note, ...]:
    """For whatever is computed from `as_observed`."""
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
    """The number of components that filled the gaps, if any were filled."""
    return None if fit.data is None or fit.data.filled is None else fit.data.filled.n_components


def known_shares(fit: Fit) -> FloatArray:
    """For each variable, the share of the fitted rows in which it was measured."""
    if fit.preprocessing.gap_filling is None or fit.n_rows is None:
        return np.ones(len(fit.variables))
    if imputed_with(fit) is None:  # without the rows, only their mean is known
        return np.full(
            len(fit.variables),
            1 - fit.preprocessing.gap_filling.cells / fit.n_rows / len(fit.preprocessing.inputs),
        )
    return 1 - np.bincount(_filled_cells(fit)[1], minlength=len(fit.variables)) / fit.n_rows


def problem_with_gaps(fit: Fit, purpose: str) -> Problem:
    """The fitted rows, with NaN where a cell was imputed."""
    if imputed_with(fit) is None:
        return problem_of(fit, purpose)
    return problem_of(_with_gaps_at(fit, np.full(len(fit.variables), np.nan)), purpose)


def refilled(problem: Problem, count: int, bystanders: IndexArray | None = None) -> Problem:
    """The problem with its gaps imputed. `bystanders` are rows that are filled but have no say."""
    n_rows, n_columns = problem.values.shape
    way_on = _("Fit on the complete rows, with {option}.", option=Option("missing", "complete"))
    require_memory(2 * n_rows * n_columns, way_on)
    table = np.array(problem.values.read(), dtype=np.float64)
    weights, heard = problem.weights, np.ones(n_rows, dtype=bool)
    if bystanders is not None:
        heard[bystanders] = False
        weights = np.where(heard, 1, 1e-30) * (1 if weights is None else weights)
    table[:, np.isnan(table)[heard].all(axis=0)] = 0  # a column of which nothing is known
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
    # All cells balance about the centre, so the known ones lean the other way from the filled.
    leaning = weights[rows] * (fit.data.values().read(gappy)[lines, columns] - center[columns])
    known = weights.sum() - np.bincount(columns, weights[rows], len(center))
    plain = _with_gaps_at(fit, center - np.bincount(columns, leaning, len(center)) / known)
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
    """Their rows in the table, and their columns among the fit's variables."""
    assert fit.data is not None
    assert fit.data.filled is not None
    filled, columns = fit.data.filled, fit.data.filled.columns_among(fit.variables)
    return filled.rows[columns >= 0], columns[columns >= 0]
