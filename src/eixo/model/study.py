"""A table on its way to a fit: its columns chosen, then its rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from eixo.arrays import (
    ALL,
    Blocks,
    BoolArray,
    Dense,
    FloatArray,
    IndexArray,
    Selection,
    Stored,
    Subset,
    compact,
    size,
    subset,
)
from eixo.devices import OnDevice, placed
from eixo.messages import InputError, Note, Option, _, note
from eixo.model.alignment import aligned
from eixo.model.column_notes import constant_note, empty_note
from eixo.model.columns import Roles, assign_roles
from eixo.model.fit import Data
from eixo.model.gaps import Gaps, constant_with_gaps, find_gaps, refuse_any, require_half_complete
from eixo.model.omissions import Omissions
from eixo.model.row_labels import RowLabels
from eixo.model.settings import Settings
from eixo.model.supplements import notes_on_gaps, read_supplements
from eixo.model.transforms import transformed
from eixo.model.watch import Sealed, Watched
from eixo.model.weights import column_weights, divisor_for, row_weights
from eixo.solvers.problem import LARGEST_MAGNITUDE, SMALLEST_MAGNITUDE, MagnitudeError, Problem
from eixo.tables.table import Names, Table

# A table this small is copied, so that its result outlives any change to the original.
COPIED_CELLS = 2**18


@dataclass(frozen=True)
class Study:
    data: Data
    inputs: Names
    variables: Names
    weights: FloatArray | None  # of all rows, with mean 1
    column_weights: FloatArray | None
    notes: tuple[Note, ...]
    omissions: Omissions | None = None  # once the rows have been looked at

    @property
    def n_fitted(self) -> int:
        return size(self.data.fitted, self.data.table.n_rows)

    def problem(self, settings: Settings) -> Problem:
        return Problem(
            subset(self.data.blocks, self.data.fitted),
            divisor_for(self.n_fitted, self.data.weights, settings.ddof),
            settings.scale,
            settings.n_components,
            self.data.weights,
            self.column_weights,
            self.data.precision,
        )

    @contextmanager
    def being_fitted(self) -> Iterator[None]:
        """Only what the fit reads is recorded, for a later check that it has not changed."""
        try:
            yield
        finally:
            if isinstance(self.data.watched, Watched):
                self.data.watched.recording = False

    def noting(self, *notes: Note) -> "Study":
        return replace(self, notes=(*self.notes, *notes))

    def fitting(self, rows: Selection) -> "Study":
        rows = compact(rows)
        require_two_rows(size(rows, self.data.table.n_rows))
        weights = None if self.weights is None else self.weights[rows]
        if weights is not None and len(weights) < self.data.table.n_rows:
            weights = weights / weights.mean()
        return replace(self, data=replace(self.data, fitted=rows, weights=weights))

    def keeping(self, columns: IndexArray) -> "Study":
        blocks, precision = subset(self.data.blocks, columns=columns), self.data.precision
        precision = precision if isinstance(precision, float) else precision[columns]
        return replace(
            self,
            data=replace(self.data, blocks=blocks, precision=precision),
            variables=tuple(self.variables[column] for column in columns.tolist()),
            column_weights=None if self.column_weights is None else self.column_weights[columns],
        )


def choose_columns(table: Table, settings: Settings) -> Study:
    require_two_rows(table.n_rows)
    return begin_study(table, assign_roles(table, settings), settings, COPIED_CELLS)


def begin_study(table: Table, roles: Roles, settings: Settings, copied_cells: int) -> Study:
    labels = _row_labels(table, roles.label, settings.labels)
    names = table.names_at(roles.active)
    values, watched = _secured(roles.values, table.borrowed, copied_cells)
    data = Data(
        table,
        labels,
        placed(transformed(values, settings.transform, names, labels), values, settings.device),
        table.precision(roles.active),
        watched,
        supplementary_rows=labels.locate(settings.supplementary_rows, "supplementary_rows"),
        supplements=read_supplements(table, roles.supplementary, labels),
    )
    unfilled = notes_on_gaps(data.supplements)
    return Study(
        data,
        inputs=names,
        variables=names,
        weights=row_weights(table, roles.weight, settings.weights, labels),
        column_weights=column_weights(table, roles.active, settings.column_weights),
        notes=(*table.notes, *roles.notes, *notes_on_choices(settings), *unfilled),
    )


def _row_labels(table: Table, column: int | None, given: Any) -> RowLabels:
    if given is None or column is not None:
        return RowLabels.of(table, column, chosen=given is not None)
    values = aligned(given, RowLabels.of(table, None), "labels")
    return RowLabels.listed(table, given if hasattr(given, "get_indexer") else values)


def _secured(values: Blocks, borrowed: bool, copied: int) -> tuple[Blocks, Watched | Sealed | None]:
    """Values that the caller cannot change unnoticed."""
    if values.shape[0] * values.shape[1] <= copied and not isinstance(values, OnDevice):
        return Dense(np.array(values.read(), dtype=np.float64)), None
    if not borrowed:
        return values, None
    if isinstance(values, Stored):
        return values, Sealed(values)
    watched = Watched(values)
    return watched, watched


def choose_rows(study: Study, settings: Settings) -> tuple[Study, Gaps]:
    """Look at every cell, and fit on the rows that can be used. Also gives the gaps among them."""
    labels = study.data.labels
    active = np.ones(study.data.table.n_rows, dtype=bool)
    active[study.data.supplementary_rows] = False
    usable = active if study.weights is None else active & (study.weights > 0)
    require_two_rows(int(usable.sum()))

    gaps = find_gaps(study.data.blocks, study.variables, labels)
    if settings.missing == "error":
        refuse_any(gaps, study.variables, labels)
    empty = gaps.among(usable).missing.sum(axis=0) == usable.sum()
    if empty.any() and not empty.all():
        study = study.noting(empty_note(study.variables, np.flatnonzero(empty)))
        study, gaps = study.keeping(np.flatnonzero(~empty)), gaps.in_columns(np.flatnonzero(~empty))

    if settings.scale and len(gaps.rows):
        study, gaps = _without_gappy_constants(study, gaps, usable, settings.missing == "impute")

    dropped = gaps.among(usable)
    if settings.missing == "impute":
        dropped = dropped.where(dropped.blank)
    elif settings.missing is None:
        require_half_complete(dropped, int(usable.sum()), study.variables)
    fitted = usable.copy()
    fitted[dropped.rows] = False
    data = replace(
        study.data,
        active=compact(np.flatnonzero(active)),
        incomplete=gaps.rows,
        mostly_missing=gaps.mostly_missing,
        all_weights=study.weights,
    )
    omissions = Omissions.of(dropped, labels, np.flatnonzero(active & ~usable))
    notes = omissions.notes_on_fit(study.variables, data.table.first_row)
    study = replace(study, data=data, omissions=omissions).noting(*notes)
    return study.fitting(np.flatnonzero(fitted)), gaps.among(fitted)


def _without_gappy_constants(
    study: Study, gaps: Gaps, usable: BoolArray, imputing: bool
) -> tuple[Study, Gaps]:
    judged = usable.copy()
    judged[gaps.rows] &= imputing
    values = Subset(study.data.blocks, np.flatnonzero(judged), ALL)
    if len(constant := constant_with_gaps(values, gaps.among(usable))) == 0:
        return study, gaps
    kept = np.delete(np.arange(len(study.variables)), constant)
    study = study.noting(constant_note(study.variables, constant, scale=True))
    return study.keeping(kept), gaps.in_columns(kept)


@contextmanager
def naming_columns(variables: Names) -> Iterator[None]:
    """Word a solver's complaint about a column, which it knows only by position."""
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


def uses_every_row(study: Study) -> bool:
    """Unless a cell turns out to be missing."""
    weightless = study.weights is not None and study.weights.min() == 0
    return not weightless and len(study.data.supplementary_rows) == 0


def require_two_rows(count: int) -> None:
    if count == 0:
        raise InputError(_("The table has no rows to analyse. A PCA needs at least two."))
    if count == 1:
        raise InputError(_("The table has only one row to analyse. A PCA needs at least two."))


def notes_on_choices(settings: Settings) -> Iterator[Note]:
    """What the user asked for that a later reader of the result must know."""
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
