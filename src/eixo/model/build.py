"""From a table and the user's settings to a `Fit`."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from eixo.arrays import ALL
from eixo.messages import InputError, _
from eixo.model.column_notes import constant_note
from eixo.model.components import require_components
from eixo.model.dependence import dependency
from eixo.model.fit import Fit
from eixo.model.imputation import imputed_in, with_gaps_filled
from eixo.model.robust import without_outliers
from eixo.model.selection_bias import refuse_selective_gaps
from eixo.model.settings import Settings
from eixo.model.study import Study, choose_columns, choose_rows, naming_columns, uses_every_row
from eixo.model.weights import effective_rows
from eixo.solvers.problem import NotFiniteError, Solution
from eixo.solvers.routes import fastest_route
from eixo.solvers.solve import solve
from eixo.tables.table import Table


def fit_table(table: Table, settings: Settings) -> Fit:
    study = choose_columns(table, settings)
    with study.being_fitted():
        return _fit_study(study, settings)


def _fit_study(study: Study, settings: Settings) -> Fit:
    if uses_every_row(study) and not settings.robust:
        # Most tables have no gap, and one that has shows it in the sums at no cost.
        with suppress(NotFiniteError):
            return _fit(study.fitting(ALL), settings)
    study, gaps = choose_rows(study, settings)
    if len(gaps.rows):
        study = with_gaps_filled(study, gaps, settings)
    if settings.robust:
        study = without_outliers(study, settings)
    fit = _fit(study, settings)
    if settings.missing is None and study.omissions is not None:
        refuse_selective_gaps(fit, study.omissions, study.variables)
    return fit


def _fit(study: Study, settings: Settings) -> Fit:
    with naming_columns(study.variables):
        problem = study.problem(settings)
        solution = solve(problem, fastest_route(problem))
    weights = study.data.weights
    effective = study.n_fitted if weights is None else effective_rows(weights)
    return as_fit(study, solution, settings, study.n_fitted, effective)


def as_fit(
    study: Study, solution: Solution, settings: Settings, n_rows: int, effective: float
) -> Fit:
    varies, table = solution.columns.varies, study.data.table
    if len(solution.eigenvalues) == 0:
        raise InputError(
            _(
                "There is no variation to analyse: every column is constant ({names!q}).",
                names=study.variables,
            )
        )
    dependent = [study.variables[column] for column in solution.dependent]
    if not varies.all():
        study = study.noting(
            constant_note(study.variables, np.flatnonzero(~varies), settings.scale)
        )
        if settings.scale:
            kept = np.flatnonzero(varies)
            study, solution = study.keeping(kept), solution.keeping(kept)
    fit = Fit(
        variables=study.variables,
        center=solution.columns.mean,
        std=solution.columns.std,
        factor=solution.columns.factor,
        spectrum=solution.eigenvalues,
        loadings=solution.loadings,
        scaled=bool(settings.scale),
        n_rows=n_rows,
        effective_rows=effective,
        ddof=int(settings.ddof),
        chosen_count=None if settings.n_components is None else solution.loadings.shape[1],
        robust=bool(settings.robust),
        ordered=None if settings.ordered is None else bool(settings.ordered),
        imputed=imputed_in(study),
        complete=solution.complete,
        dispersion=solution.dispersion,
        transform=settings.transform,
        column_weights=study.column_weights,
        inputs=study.inputs,
        header=table.names,
        label=study.data.labels.name,
        label_chosen=study.data.labels.chosen,
        source=table.source,
        files=tuple(table.files),
        notes=study.notes,
        data=study.data,
    )
    require_components(fit, settings.n_components)
    return replace(fit, notes=(*fit.notes, *dependency(fit, dependent))) if dependent else fit
