"""Prepare the numbers that a solver takes: choose the columns, and then the rows.

A table in memory goes through these functions once, and each chunk of a stream goes through them.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from eixo.arrays import (
    NOTHING,
    Blocks,
    BoolArray,
    Dense,
    FloatArray,
    IndexArray,
    Selection,
    Stored,
    compact,
    size,
    subset,
)
from eixo.devices import OnDevice, placed
from eixo.messages import InputError, Note, Option, _, note
from eixo.model.alignment import aligned
from eixo.model.columns import Roles
from eixo.model.data import Data
from eixo.model.excluded_rows import ExcludedRows
from eixo.model.missing import Gaps
from eixo.model.mutation_check import Sealed, Watched
from eixo.model.row_labels import RowLabels
from eixo.model.settings import Settings
from eixo.model.supplements import notes_on_gaps, read_supplements
from eixo.model.transforms import Transformed, transformed
from eixo.model.weights import column_weights, divisor_for, row_weights
from eixo.solvers.problem import LARGEST_MAGNITUDE, SMALLEST_MAGNITUDE, MagnitudeError, Problem
from eixo.tables.table import Names, Table


@dataclass(frozen=True)
class PreparedData:
    """The data of a table, with the choices and notes made so far in preparing it for a fit."""

    data: Data
    inputs: Names  # the columns chosen
    variables: Names  # those of them that are still analysed
    column_weights: FloatArray | None
    notes: tuple[Note, ...]
    excluded: ExcludedRows | None = None  # None until the cells have been searched for gaps

    @classmethod
    def of(cls, data: Data, roles: Roles, settings: Settings) -> "PreparedData":
        table, names = data.table, data.table.names_at(roles.active)
        notes = (*table.notes, *roles.notes, *_notes_on_choices(settings))
        weights = column_weights(table, roles.active, settings.column_weights)
        return cls(data, names, names, weights, (*notes, *notes_on_gaps(data.supplements)))

    def problem(self, settings: Settings) -> Problem:
        return Problem(
            subset(self.data.blocks, self.data.fitted),
            divisor_for(self.data.n_fitted, self.data.weights, settings.ddof),
            settings.scale,
            settings.wanted,
            self.data.weights,
            self.column_weights,
            self.data.precision,
        )

    def noting(self, *notes: Note) -> "PreparedData":
        return replace(self, notes=(*self.notes, *notes))

    def fitting(self, rows: Selection) -> "PreparedData":
        """Return the same table, marked to be fitted on these rows."""
        require_two_rows(size(rows, self.data.table.n_rows))
        return replace(self, data=fitting(self.data, rows))

    def keeping(self, columns: IndexArray) -> "PreparedData":
        """Return the same table with only these variables."""
        return replace(
            self,
            data=self.data.keeping(columns),
            variables=tuple(self.variables[column] for column in columns.tolist()),
            column_weights=None if self.column_weights is None else self.column_weights[columns],
        )


def read_columns(table: Table, roles: Roles, settings: Settings, copied_cells: int = 0) -> Data:
    """Read each column in its role. Variables of up to `copied_cells` cells in all are copied."""
    labels, names = _row_labels(table, roles.label, settings.labels), table.names_at(roles.active)
    values, watched = _guarded(roles.values, table.borrowed, copied_cells)
    blocks = transformed(values, settings.transform, names, labels)
    return Data(
        table,
        labels,
        placed(blocks, values, settings.device),
        table.precision(roles.active),
        watched,
        read_supplements(table, roles.supplementary, labels),
        labels.matching(settings.supplementary_rows),
        row_weights(table, roles.weight, settings.weights, labels),
        emptied=blocks.emptied if isinstance(blocks, Transformed) else NOTHING,
    )


def usable_rows(data: Data) -> BoolArray:
    """Mark the rows that are neither supplementary nor of weight 0, whether complete or not."""
    usable = np.ones(data.table.n_rows, bool) if data.all_weights is None else data.all_weights > 0
    usable[data.supplementary_rows] = False
    return usable


def choose_rows(data: Data, gaps: Gaps, imputing: bool) -> tuple[Data, IndexArray, ExcludedRows]:
    """Return the data with its incomplete rows marked, the rows to fit, and the excluded rows."""
    usable = usable_rows(data)
    dropped = gaps.among(usable)
    dropped = dropped.where(dropped.blank) if imputing else dropped
    active = np.delete(np.arange(len(usable)), data.supplementary_rows)
    excluded = ExcludedRows.of(dropped, data.labels, weightless=active[~usable[active]])
    excluded = replace(excluded, n_emptied=int(usable[data.emptied].sum()))
    usable[dropped.rows] = False
    data = replace(data, active=compact(active), incomplete=gaps.rows)
    return replace(data, mostly_missing=gaps.mostly_missing), np.flatnonzero(usable), excluded


def fitting(data: Data, rows: Selection, mean_weight: float | None = None) -> Data:
    """Set the fitted rows, and divide their weights by `mean_weight` or else by their own mean."""
    rows = compact(rows)
    weights = None if data.all_weights is None else data.all_weights[rows]
    if weights is not None:
        weights = weights / (mean_weight or weights.mean())
    return replace(data, fitted=rows, weights=weights)


def _row_labels(table: Table, column: int | None, given: Any) -> RowLabels:
    if given is None or column is not None:
        return RowLabels.of(table, column, chosen=given is not None)
    values = aligned(given, RowLabels.of(table, None), "labels")
    return RowLabels.listed(
        table, given if hasattr(given, "get_indexer") and len(given) == len(values) else values
    )


def _guarded(values: Blocks, borrowed: bool, copied: int) -> tuple[Blocks, Watched | Sealed | None]:
    """Copy the values, or watch them, so that the caller cannot change them unnoticed."""
    if 0 < values.shape[0] * values.shape[1] <= copied and not isinstance(values, OnDevice):
        return Dense(np.array(values.read(), dtype=np.float64)), None
    if not borrowed:
        return values, None
    if isinstance(values, Stored):
        return values, Sealed(values)
    watched = Watched(values)
    return watched, watched


@contextmanager
def naming_columns(variables: Names) -> Iterator[None]:
    """Turn a solver's `MagnitudeError`, which has only a position, into one naming the column."""
    try:
        yield
    except MagnitudeError as error:
        raise InputError(
            _(
                "The numbers of the column {name!q} are too large or too small to square. "
                "Change its unit, to bring their size between {smallest:g} and {largest:g}.",
                name=variables[error.column],
                smallest=SMALLEST_MAGNITUDE,
                largest=LARGEST_MAGNITUDE,
            )
        ) from None


def require_two_rows(count: int) -> None:
    if count == 0:
        raise InputError(_("The table has no rows to analyse. A PCA needs at least two."))
    if count == 1:
        raise InputError(_("The table has only one row to analyse. A PCA needs at least two."))


def _notes_on_choices(settings: Settings) -> Iterator[Note]:
    """Yield notes on the transform and the weights, which a reader of the result must know."""
    if settings.transform is not None:
        yield note(
            "The values were transformed before centring, with {option}.",
            option=Option("transform", settings.transform),
        )
    if isinstance(settings.weights, str):
        yield note("The rows are weighted by the column {name!q}.", name=settings.weights)
    elif settings.weights is not None:
        yield note("The rows are weighted.")
    if settings.column_weights is not None and (named := dict(settings.column_weights)):
        yield note(
            "The columns are weighted: {names!q} by {weights:g}.",
            names=list(map(str, named)),
            weights=list(map(float, named.values())),
        )
