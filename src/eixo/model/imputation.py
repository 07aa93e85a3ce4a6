"""Fill a study's gaps, and say how."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from eixo.arrays import NOTHING, FloatArray, IndexArray, Patched, positions
from eixo.messages import Note, Option, counted_note, note
from eixo.model.fit import Data, Filled, Imputed
from eixo.model.gaps import Gaps
from eixo.model.settings import Settings
from eixo.model.study import Study, naming_columns
from eixo.model.transforms import untransformed
from eixo.solvers.imputation import Imputation, choose_count, impute
from eixo.tables.table import Names


def with_gaps_filled(study: Study, gaps: Gaps, settings: Settings) -> Study:
    problem, wanted = study.problem(settings), settings.n_components
    among_fitted = np.searchsorted(positions(study.data.fitted, study.data.table.n_rows), gaps.rows)
    with naming_columns(study.variables):
        count = wanted if isinstance(wanted, int) else choose_count(problem)
        imputation = impute(problem, among_fitted, count)

    lines, columns = np.nonzero(gaps.missing)
    filled = Filled(
        gaps.rows[lines],
        columns,
        study.variables,
        untransformed(imputation.completed[gaps.missing], settings.transform),
        imputation.axes,
        imputation.converged,
    )
    blocks = Patched(study.data.blocks, gaps.rows, imputation.completed)
    study = replace(study, data=replace(study.data, blocks=blocks, filled=filled))
    return study.noting(*_notes(filled, imputation, study.n_fitted, isinstance(wanted, int)))


def imputed_in(study: Study) -> Imputed | None:
    """For the variables that are left in the study."""
    if (filled := study.data.filled) is None:
        return None
    places = {name: place for place, name in enumerate(filled.names)}
    return Imputed(len(filled.rows), filled.axes[[places[name] for name in study.variables]])


def filled_cells(data: Data) -> tuple[IndexArray, Names, FloatArray]:
    """The row, the variable and the value of each."""
    if (filled := data.filled) is None:
        return NOTHING, (), np.empty(0)
    return filled.rows, [filled.names[column] for column in filled.columns.tolist()], filled.values


def _notes(filled: Filled, imputation: Imputation, n_rows: int, given: bool) -> Iterator[Note]:
    yield counted_note(
        "{count:,} missing cell ({share:.1%} of the table), in {columns!q}, was filled by "
        "regularised iterative PCA.",
        "{count:,} missing cells ({share:.1%} of the table), in {columns!q}, were filled by "
        "regularised iterative PCA.",
        len(filled.rows),
        share=len(filled.rows) / (n_rows * len(filled.names)),
        columns=[filled.names[column] for column in np.unique(filled.columns).tolist()],
    )
    if filled.n_components == 0:
        yield note(
            "No component predicts the known cells better than the means, so those were used."
        )
    elif given:
        yield counted_note(
            "The imputation uses {count} component.",
            "The imputation uses {count} components.",
            filled.n_components,
        )
    else:
        yield counted_note(
            "The imputation uses {count} component, which best predicts the known cells; {option} "
            "sets the count.",
            "The imputation uses {count} components, which best predict the known cells; {option} "
            "sets the count.",
            filled.n_components,
            option=Option("n_components"),
        )
    if not imputation.converged:
        yield note(
            "The imputation did not converge in {passes:,} passes, so the filled cells are "
            "uncertain. Try fewer components, with {option}.",
            passes=imputation.passes,
            option=Option("n_components"),
        ).as_warning()
