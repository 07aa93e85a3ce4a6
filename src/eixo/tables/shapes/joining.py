"""Add columns to a table: one label made of several, or those of a second table."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from eixo.arrays import ALL, EPSILON, AnyArray, Blocks, Dense, FloatArray, IndexArray, Selection
from eixo.messages import InputError, Option, _, counted_note, note
from eixo.tables.plan import Finding
from eixo.tables.polars_table import PolarsTable, as_integers, as_polars, series_of
from eixo.tables.policy import with_findings
from eixo.tables.table import Kind, Table, as_texts
from eixo.tables.words import is_saved_index


class JoinedTable(Table):
    """More columns beside a table, whose own are not copied."""

    def __init__(self, left: Table, right: Table) -> None:
        vars(self).update((name, getattr(left, name)) for name in _KEPT)
        self.parsed = left.parsed or left
        self._left, self._right, self._width = left, right, len(left.names)
        self.names, self.kinds = (*left.names, *right.names), [*left.kinds, *right.kinds]

    def numbers(self, columns: IndexArray) -> Blocks:
        if (columns < self._width).all():
            return self._left.numbers(columns)
        return Dense(np.column_stack([part.floats(at) for part, at in map(self._part, columns)]))

    def cells(self, column: int, rows: Selection = ALL) -> AnyArray:
        part, at = self._part(column)
        return part.cells(at, rows)

    def series(self, column: int) -> Any:
        part, at = self._part(column)
        return part.series(at)

    def holds_digits(self, column: int) -> bool:
        part, at = self._part(column)
        return part.holds_digits(at)

    def precision(self, columns: IndexArray) -> FloatArray | float:
        return self._left.precision(columns) if (columns < self._width).all() else EPSILON

    def _part(self, column: int) -> tuple[Table, int]:
        return (self._left, column) if column < self._width else (self._right, column - self._width)


_KEPT = ("n_rows", "borrowed", "own_index", "index", "kept_rows")


def label_columns(table: Table) -> list[int]:
    """The columns that `labels` names, in a list or between commas. It may hold values instead."""
    given = table.plan.options.labels
    names = [given] if isinstance(given, Hashable) and table.find(given) is not None else given
    names = names.split(",") if isinstance(names, str) else names
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names[:50]):
        return []
    found = [table.find(name) for name in names[:50]]
    # A square table's rows may bear the names of its columns.
    return [] if None in found or len(names) == table.n_rows > 3 else [at or 0 for at in found]


def joined_labels(table: Table, columns: list[int]) -> pl.Series:
    """Labels such as "Recife 2024", named as `labels` is typed: "city,year"."""
    if len(columns) == 1:
        return as_integers(series_of(table, columns[0]))
    labels = [
        " ".join(filter(None, parts)) for parts in zip(*map(table.texts, columns), strict=True)
    ]
    return pl.Series(",".join(str(table.names[at]) for at in columns), labels, pl.String)


def with_joined_labels(table: Table) -> Table:
    """If `labels` names columns, the plan says which one column stands for them."""
    if not (columns := label_columns(table)):
        return table
    name = table.names[columns[0]]
    if len(columns) > 1:
        name = (labels := joined_labels(table, columns)).name
        if name not in table.names:
            table = JoinedTable(table, PolarsTable.of([labels])).like(table)
        said = note("It is a part of the labels.")
        table = with_findings(
            table, (Finding("label", "option", said, table.names[at]) for at in columns)
        )
    return table.changed(plan=replace(table.plan, label=name))


def annotated(table: Table, sheet: Table) -> Table:
    """The columns of a second table, joined by label in any order."""
    sheet = as_polars(sheet)
    keys = [at for at, dtype in enumerate(sheet.frame.dtypes) if not dtype.is_nested()]
    theirs = {sheet.names[at]: sheet.texts(at) for at in keys}
    ours, label = _labels(table), table.plan.label or table.row_names
    parts = [sheet.find(name) for name in str(label).split(",")]
    if len(shared := [at for at in parts if at is not None]) == len(parts) > 1:
        theirs = {label: joined_labels(sheet, shared).to_list()}
        keys = [at for at in keys if at not in shared]
    if not ours or not theirs:
        raise InputError(
            _(
                "{option} is joined by label, and the rows have none. Choose them with {other}.",
                option=Option("annotations"),
                other=Option("labels"),
            )
        )

    def merit(pair: tuple[Hashable, Hashable]) -> tuple[bool, bool, int]:
        """Row numbers match one another by accident, so words and equal names come first."""
        own, other = set(ours[pair[0]]), theirs[pair[1]]
        shared = own.intersection(other) - {""}
        is_key = 2 * len(shared) > len(own) and len(set(other)) > 0.9 * len(other)
        is_telling = pair[0] == pair[1] != "" or not all(map(str.isdecimal, shared))
        return is_key, is_telling and bool(shared), len(shared)

    own, other = max(((own, other) for own in ours for other in theirs), key=merit)
    rows, notes = _matching_rows(ours[own], theirs[other]), []
    if unused := [label for label in np.delete(theirs[other], rows).tolist() if label]:
        notes.append(
            counted_note(
                "The annotations of {labels!q} match no row, and were not used.",
                "The annotations of {labels!q} match no rows, and were not used.",
                len(unused),
                labels=unused,
            ).as_warning()
        )
    places = [at for at in keys if sheet.names[at] != other and not is_saved_index(sheet.names[at])]
    names = [f"{name} (2)" if table.find(name) is not None else str(name) for name in sheet.names]
    added = PolarsTable.of(sheet.frame.to_series(at)[rows].alias(names[at]) for at in places)
    joined = JoinedTable(table, added.changed(kinds=[sheet.kinds[at] for at in places])).like(table)
    joined.files = [*table.files, *sheet.files]
    unreadable = {names[at]: sheet.unreadable.get(sheet.names[at]) for at in places}
    joined.unreadable = {**table.unreadable, **{name: e for name, e in unreadable.items() if e}}
    said = note("It comes from the annotations, which are never analysed.")
    joined = with_findings(
        joined, (Finding("joined", "option", said, name) for name in added.names)
    )
    said = note("The annotations were joined by their column {name!q}.", name=other)
    return joined.noting(*([said] if other else []), *notes)


def _labels(table: Table) -> dict[Hashable, list[str]]:
    """Each way in which the rows are known."""
    if table.plan.label is not None:
        return {table.plan.label: table.texts(table.find(table.plan.label) or 0)}
    if np.ndim(given := table.plan.options.labels) == 1 and len(given) == table.n_rows:
        return {None: as_texts(np.asarray(given, dtype=object))}
    named = {table.row_names, *table.plan.left_out("identifier", "annotation")}
    columns = [
        at
        for at, name in enumerate(table.names)
        if name in named or table.kinds[at] is not Kind.NUMBER
    ]
    labels = {table.names[at]: table.texts(at) for at in columns[:20]}
    return (
        labels
        if table.index is None
        else {table.index.name: as_texts(table.index.to_numpy())} | labels
    )


def _matching_rows(ours: list[str], theirs: list[str]) -> IndexArray:
    row_of, counts = {label: row for row, label in enumerate(theirs) if label}, Counter(theirs)
    if lacking := [label for label in dict.fromkeys(ours) if label not in row_of]:
        said = _("The annotations have no row for {labels!q}.", labels=lacking)
        if unknown := sorted(set(row_of).difference(ours)):
            said += " " + _("No row has the label {labels!q}.", labels=unknown)
        raise InputError(
            f"{said} "
            + _("Correct the labels, or choose them with {option}.", option=Option("labels"))
        )
    if repeated := [label for label in dict.fromkeys(ours) if counts[label] > 1]:
        raise InputError(
            _("The annotations have more than one row for {labels!q}. Keep one.", labels=repeated)
        )
    return np.array([row_of[label] for label in ours], dtype=np.intp)
