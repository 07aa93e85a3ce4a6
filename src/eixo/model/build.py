"""Build a `Fit` from a table in memory and the user's settings."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

import numpy as np

from eixo.arrays import ALL, BoolArray, Subset
from eixo.messages import InputError, _, note
from eixo.model.column_notes import constant_note, empty_note
from eixo.model.columns import Roles, assign_roles
from eixo.model.components import require_components
from eixo.model.data import Data
from eixo.model.decomposition import Decomposition
from eixo.model.dependence import dependency
from eixo.model.excluded_rows import ExcludedRows
from eixo.model.fit import Fit, Provenance, RowSource
from eixo.model.imputation import gap_filling, with_gaps_filled
from eixo.model.missing import Gaps, constant_with_gaps, find_gaps, refuse_any
from eixo.model.mutation_check import Watched
from eixo.model.preparation import (
    PreparedData,
    choose_rows,
    naming_columns,
    read_columns,
    require_two_rows,
    usable_rows,
)
from eixo.model.preprocessing import Preprocessing, Standardisation, steps_of
from eixo.model.robust import without_outliers
from eixo.model.selection_bias import refuse_selective_gaps
from eixo.model.settings import Settings
from eixo.model.weights import effective_rows
from eixo.solvers.problem import NotFiniteError, Solution
from eixo.solvers.routes import PATIENCE, fastest_route
from eixo.solvers.solve import solve
from eixo.tables.policy import with_rare_codes
from eixo.tables.replay import stored_plan
from eixo.tables.table import Table

# A table this small is copied, so that its result outlives any change to the original.
COPIED_CELLS = 2**18


@dataclass(frozen=True)
class Solved:
    """A solution for every column, constant ones too, and the rows that it came from."""

    prepared: PreparedData
    solution: Solution
    n_rows: int
    effective_rows: float


def fit_table(table: Table, settings: Settings) -> Fit:
    require_two_rows(table.n_rows)
    roles = assign_roles(table, settings)
    solved = solve_table(table, roles, settings, COPIED_CELLS)
    if settings.transform is None and len(std := solved.solution.columns.std) == len(roles.active):
        reviewed = with_rare_codes(table, roles.active, std)
        if reviewed is not table:
            notes = assign_roles(reviewed, settings).notes
            solved = replace(
                solved, prepared=solved.prepared.noting(*(n for n in notes if n not in roles.notes))
            )
    return as_fit(solved, settings)


def solve_table(
    table: Table,
    roles: Roles,
    settings: Settings,
    copied_cells: int,
    patience: float = PATIENCE,
) -> Solved:
    """Prepare the table and solve it. `patience` is that of `fastest_route`."""
    data = read_columns(table, roles, settings, copied_cells)
    data.labels.locate(settings.supplementary_rows, "supplementary_rows")
    if data.all_weights is not None and not data.all_weights.any():
        raise InputError(_("Every weight is zero. At least two rows need a weight above zero."))
    prepared = PreparedData.of(data, roles, settings)
    has_every_weight = data.all_weights is None or data.all_weights.all()
    with _recording(data):
        if has_every_weight and not (len(data.supplementary_rows) or settings.robust):
            # Most tables have no missing cell, so try without a search: the sums reveal any NaN.
            with suppress(NotFiniteError):
                return _solve(prepared.fitting(ALL), settings, patience)
        return _solve(_with_rows_chosen(prepared, settings), settings, patience)


def as_fit(solved: Solved, settings: Settings, rows: RowSource | None = None) -> Fit:
    """Build the `Fit` from a solution. Constant columns are left out if the data are scaled."""
    prepared, solution, table = solved.prepared, solved.solution, solved.prepared.data.table
    if len(solution.eigenvalues) == 0:
        raise InputError(
            _(
                "There is no variation to analyse: every column is constant ({names!q}).",
                names=prepared.variables,
            )
        )
    dependent = [prepared.variables[column] for column in solution.dependent]
    if not (varies := solution.columns.varies).all():
        constant, kept = np.flatnonzero(~varies), np.flatnonzero(varies)
        prepared = prepared.noting(constant_note(prepared.variables, constant, settings.scale))
        if settings.scale:
            prepared, solution = prepared.keeping(kept), solution.keeping(kept)

    columns, labels = solution.columns, prepared.data.labels
    standardisation = Standardisation(
        columns.mean, columns.std, columns.factor, bool(settings.scale), prepared.column_weights
    )
    decomposition = Decomposition(
        prepared.variables,
        standardisation.variances,
        solution.eigenvalues,
        solution.loadings,
        solved.n_rows,
        solved.effective_rows,
        int(settings.ddof),
        solution.complete,
        solution.dispersion,
        chosen_count=None if settings.wanted is None else solution.loadings.shape[1],
    )
    steps = steps_of(settings.transform, prepared.variables)
    provenance = Provenance(
        table.names,
        labels.name,
        labels.chosen,
        bool(settings.robust),
        None if settings.ordered is None else bool(settings.ordered),
        table.source,
        tuple(table.files),
        notes=prepared.notes,
        plan=stored_plan(table),
    )
    preprocessing = Preprocessing(prepared.inputs, steps, standardisation, gap_filling(prepared))
    fit = Fit(decomposition, preprocessing, rows or RowSource(prepared.data), provenance)
    require_components(fit, settings.wanted)
    if settings.missing is None and prepared.excluded is not None:
        refuse_selective_gaps(fit, prepared.excluded, solved.prepared.variables)
    return fit.noting(*dependency(fit, dependent)) if dependent else fit


def with_excluded(
    prepared: PreparedData, excluded: ExcludedRows, n_fitted: int, settings: Settings
) -> PreparedData:
    """Record the rows that are left out, or raise an error if too few rows remain."""
    if settings.missing is None:
        excluded.require_half_complete(n_fitted, prepared.variables)
    require_two_rows(n_fitted)
    notes = excluded.notes_on_fit(prepared.variables, prepared.data.table.first_row)
    prepared = replace(prepared, excluded=excluded).noting(*notes)
    if settings.transform == "hellinger" and excluded.blank.count:
        said = note(
            "The Hellinger transform has no value for a row of only zeros, or with a missing cell."
        )
        prepared = prepared.noting(said)
    return prepared


def _solve(prepared: PreparedData, settings: Settings, patience: float) -> Solved:
    with naming_columns(prepared.variables):
        problem = prepared.problem(settings)
        solution = solve(problem, fastest_route(problem, patience))
    n_rows, weights = prepared.data.n_fitted, prepared.data.weights
    return Solved(
        prepared, solution, n_rows, n_rows if weights is None else effective_rows(weights)
    )


def _with_rows_chosen(prepared: PreparedData, settings: Settings) -> PreparedData:
    """Search every cell for missing values, and choose the rows to fit."""
    labels, usable = prepared.data.labels, usable_rows(prepared.data)
    require_two_rows(int(usable.sum()))
    gaps = find_gaps(prepared.data.blocks, prepared.variables, labels)
    if settings.missing == "error":
        refuse_any(gaps, prepared.variables, labels)
    prepared, gaps = _without_useless_columns(prepared, gaps, usable, settings)

    data, fitted, excluded = choose_rows(prepared.data, gaps, settings.missing == "impute")
    prepared = with_excluded(replace(prepared, data=data), excluded, len(fitted), settings)
    prepared = prepared.fitting(fitted)
    if settings.missing == "impute" and len((gaps := gaps.where(np.isin(gaps.rows, fitted))).rows):
        prepared = with_gaps_filled(prepared, gaps, settings)
    return without_outliers(prepared, settings) if settings.robust else prepared


def _without_useless_columns(
    prepared: PreparedData, gaps: Gaps, usable: BoolArray, settings: Settings
) -> tuple[PreparedData, Gaps]:
    """Drop empty columns, and constant ones with gaps, so that their gaps exclude no row."""
    empty = gaps.among(usable).missing.sum(axis=0) == usable.sum()
    if empty.any() and not empty.all():
        prepared = prepared.noting(empty_note(prepared.variables, np.flatnonzero(empty)))
        prepared, gaps = prepared.keeping(kept := np.flatnonzero(~empty)), gaps.in_columns(kept)
    if not (settings.scale and len(gaps.rows)):
        return prepared, gaps
    judged = usable.copy()
    judged[gaps.rows] &= settings.missing == "impute"
    values = Subset(prepared.data.blocks, np.flatnonzero(judged), ALL)
    if len(constant := constant_with_gaps(values, gaps.among(usable))) == 0:
        return prepared, gaps
    kept = np.delete(np.arange(len(prepared.variables)), constant)
    prepared = prepared.noting(constant_note(prepared.variables, constant, scale=True))
    return prepared.keeping(kept), gaps.in_columns(kept)


@contextmanager
def _recording(data: Data) -> Iterator[None]:
    """Hash the blocks that the fit reads, and then stop. A later check compares these hashes."""
    try:
        yield
    finally:
        if isinstance(data.watched, Watched):
            data.watched.recording = False
