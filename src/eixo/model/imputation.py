"""Impute the missing cells of a table, and write the notes that describe the imputation."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from eixo.arrays import NOTHING, FloatArray, IndexArray, Patched, positions
from eixo.messages import Note, Option, counted_note, note
from eixo.model.data import Data, FilledCells
from eixo.model.missing import Gaps
from eixo.model.preparation import PreparedData, naming_columns
from eixo.model.preprocessing import GapFilling
from eixo.model.settings import Settings
from eixo.model.transforms import untransformed
from eixo.solvers.imputation import Imputation, choose_count, impute
from eixo.tables.table import Names


def with_gaps_filled(prepared: PreparedData, gaps: Gaps, settings: Settings) -> PreparedData:
    problem, wanted = prepared.problem(settings), settings.wanted
    among_fitted = np.searchsorted(
        positions(prepared.data.fitted, prepared.data.table.n_rows), gaps.rows
    )
    with naming_columns(prepared.variables):
        count = wanted if isinstance(wanted, int) else choose_count(problem)
        imputation = impute(problem, among_fitted, count)

    lines, columns = np.nonzero(gaps.missing)
    filled = FilledCells(
        gaps.rows[lines],
        columns,
        prepared.variables,
        untransformed(imputation.completed[gaps.missing], settings.transform),
        imputation.axes,
        imputation.converged,
    )
    blocks = Patched(prepared.data.blocks, gaps.rows, imputation.completed)
    prepared = replace(prepared, data=replace(prepared.data, blocks=blocks, filled=filled))
    return prepared.noting(
        *_notes(filled, imputation, prepared.data.n_fitted, isinstance(wanted, int))
    )


def gap_filling(prepared: PreparedData) -> GapFilling | None:
    """Return what the model keeps of the imputation, for the variables that are still analysed."""
    if (filled := prepared.data.filled) is None:
        return None
    places = {name: place for place, name in enumerate(filled.names)}
    return GapFilling(len(filled.rows), filled.axes[[places[name] for name in prepared.variables]])


def filled_cells(data: Data) -> tuple[IndexArray, Names, FloatArray]:
    """Return the row, the variable and the value of each imputed cell."""
    if (filled := data.filled) is None:
        return NOTHING, (), np.empty(0)
    return filled.rows, [filled.names[column] for column in filled.columns.tolist()], filled.values


def _notes(filled: FilledCells, imputation: Imputation, n_rows: int, given: bool) -> Iterator[Note]:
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
