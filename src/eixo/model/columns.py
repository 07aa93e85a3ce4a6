"""Give each column its role."""

from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np

from eixo.arrays import NOTHING, Blocks, BoolArray, IndexArray, subset
from eixo.messages import InputError, Note, Option, _, ngettext
from eixo.model.column_notes import (
    SAMPLED_ROWS,
    labelled_by,
    notes_on_left_out,
    nothing_to_analyse,
    sampled_cells,
)
from eixo.model.identifiers import find_identifiers
from eixo.model.settings import Settings
from eixo.tables.code_names import is_identifier_name, is_saved_index
from eixo.tables.table import Kind, Table


@dataclass(frozen=True)
class Roles:
    """Positions in the table."""

    active: IndexArray
    values: Blocks  # of the active columns
    label: int | None = None
    weight: int | None = None
    supplementary: IndexArray = field(default_factory=lambda: NOTHING)
    notes: tuple[Note, ...] = ()


def assign_roles(table: Table, settings: Settings) -> Roles:
    label = _named_column(table, settings.labels, "labels")
    weight = _named_column(table, settings.weights, "weights")
    supplementary = table.locate(settings.supplementary, "supplementary")
    excluded = table.locate(settings.exclude, "exclude")
    free = np.ones(len(table.names), dtype=bool)
    free[[column for column in (label, weight) if column is not None]] = False
    free[supplementary] = free[excluded] = False
    require_readable(table, supplementary)

    notes: list[Note] = []
    if settings.columns is None:
        row_names = None if table.row_names is None else table.find(table.row_names)
        active, values, identifiers = _measurements(table, free, row_names)
    else:
        asked = table.locate(settings.columns, "columns")
        active, identifiers = asked[free[asked]], NOTHING
        require_numeric(table, active)
        if len(active) == 0:
            raise InputError(_("{option} leaves no column to analyse.", option=Option("columns")))
        values = table.numbers(active)
    free[active] = False

    if settings.labels is None and table.index is None:
        label = choose_label(table, np.flatnonzero(free), identifiers)
        if label is not None and label not in identifiers:
            notes.append(labelled_by(table.names[label]))
    if settings.columns is None:
        free[identifiers] = False
        others = [column for column in np.flatnonzero(free).tolist() if column != label]
        notes.extend(notes_on_left_out(table, identifiers, others, label))
    return Roles(active, values, label, weight, supplementary, tuple(notes))


def require_readable(table: Table, columns: IndexArray) -> None:
    if table.unreadable:
        for name in table.names_at(columns):
            if name in table.unreadable:
                raise table.unreadable[name]


def require_numeric(table: Table, columns: IndexArray) -> None:
    require_readable(table, columns)
    wrong = columns[~np.isin(columns, table.of_kind(Kind.NUMBER, Kind.BOOLEAN))]
    wrong = np.array(
        [column for column in wrong.tolist() if not table.holds_digits(column)], np.intp
    )
    if len(wrong):
        message = ngettext(
            "The column {names!q} does not hold numbers. Convert it, or leave it out.",
            "The columns {names!q} do not hold numbers. Convert them, or leave them out.",
            len(wrong),
            names=table.names_at(wrong),
        )
        cells = set(sampled_cells(table, int(wrong[0])))
        if table.source is not None and len(cells) == 1:
            [cell] = cells
            hint = _(
                "If {cell!q} means missing, give {option}.", cell=cell, option=Option("na", cell)
            )
            message = f"{message} {hint}"
        raise InputError(message)


def choose_label(
    table: Table, candidates: IndexArray, identifiers: IndexArray = NOTHING
) -> int | None:
    """The column that best tells rows apart: words before codes, and codes before groups."""
    if table.row_names is not None and (marked := table.find(table.row_names)) in candidates:
        return marked
    usable = [
        column
        for column in candidates.tolist()
        if table.kinds[column] in (Kind.TEXT, Kind.CATEGORY, Kind.DATE)
        or column in identifiers
        or (table.kinds[column] is Kind.NUMBER and is_identifier_name(table.names[column]))
        or (table.kinds[column] is Kind.NUMBER and is_saved_index(table.names[column]))
    ]
    strays = {name for name in table.unreadable if not is_identifier_name(name)}
    usable = [column for column in usable if table.names[column] not in strays]

    def merit(column: int) -> tuple[bool, bool, bool, float]:
        cells, n_sampled = sampled_cells(table, column), max(min(table.n_rows, SAMPLED_ROWS), 1)
        distinct = len(set(cells)) / n_sampled
        is_filled = len(cells) >= 0.8 * n_sampled  # unlike a column of remarks
        tells_apart = is_filled and distinct > 0.5
        words = table.kinds[column] is not Kind.DATE and any(map(str.isalpha, "".join(cells[:8])))
        is_useful = is_filled and distinct > 0.2
        return tells_apart, tells_apart and words, is_useful, 1 if distinct > 0.9 else distinct

    return max(usable, key=merit) if len(usable) > 1 else next(iter(usable), None)


def _named_column(table: Table, given: object, option: str) -> int | None:
    """An option that takes a column's name or one value for each row."""
    if given is None or not isinstance(given, Hashable) or isinstance(given, range):
        return None
    if isinstance(given, tuple) and table.find(given) is None:
        return None
    return int(table.locate([given], option)[0])


def _measurements(
    table: Table, free: BoolArray, row_names: int | None
) -> tuple[IndexArray, Blocks, IndexArray]:
    """The numeric columns that are free and are not identifiers; their values; the identifiers."""
    free = free.copy()
    if row_names is not None:
        free[row_names] = False
    if table.unreadable:
        coded = [table.find(name) for name in table.unreadable if is_identifier_name(name)]
        require_readable(table, np.setdiff1d(np.flatnonzero(free), np.array(coded, dtype=np.intp)))
    numeric = table.of_kind(Kind.NUMBER)
    numeric = numeric[free[numeric]]
    identifiers = NOTHING
    if len(numeric):
        values = table.numbers(numeric)
        found = NOTHING
        if table.has_names:
            found = find_identifiers(values, table.names_at(numeric), numeric[0] == 0)
        if len(found) == 0:
            return numeric, values, NOTHING
        identifiers, kept = numeric[found], np.delete(np.arange(len(numeric)), found)
        if len(kept):
            return numeric[kept], subset(values, columns=kept), identifiers
    # With no other numbers, the table is one of presence and absence.
    boolean = table.of_kind(Kind.BOOLEAN)
    boolean = boolean[free[boolean]]
    if len(boolean) == 0:
        raise nothing_to_analyse(table, np.flatnonzero(free), identifiers)
    return boolean, table.numbers(boolean), identifiers
