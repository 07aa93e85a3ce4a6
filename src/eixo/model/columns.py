"""Give each column its role, from the user's options and then from the reading plan."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

import numpy as np

from eixo.arrays import NOTHING, Blocks, BoolArray, Dense, IndexArray
from eixo.messages import InputError, Note, Option, _, ngettext
from eixo.model.column_notes import (
    SAMPLED_ROWS,
    notes_on_columns,
    nothing_to_analyse,
    one_number_among_categories,
    sampled_cells,
)
from eixo.model.settings import Settings
from eixo.tables.table import Kind, Table
from eixo.tables.words import is_identifier_name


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
    roles = propose_roles(table, settings)
    for error in obstacles(table, roles, settings):
        raise error
    return roles


def propose_roles(table: Table, settings: Settings) -> Roles:
    """The roles, even if the analysis cannot go on with them."""
    plan = table.plan
    label = _named_column(table, settings.labels if plan.label is None else plan.label, "labels")
    weight = _named_column(table, settings.weights, "weights")
    supplementary = table.locate(settings.supplementary, "supplementary")
    free = np.ones(len(table.names), dtype=bool)
    free[[column for column in (label, weight) if column is not None]] = False
    free[supplementary] = free[excluded_columns(table, settings)] = False

    if settings.columns is None:
        active = _measurements(table, free)
    else:
        active = table.locate(settings.columns, "columns")
        active = active[free[active]]
    free[active] = False
    chosen = None
    if settings.labels is None and table.index is None:
        label = chosen = choose_label(table, np.flatnonzero(free))
    others = np.flatnonzero(free).tolist() if settings.columns is None else None
    notes = tuple(notes_on_columns(table, active, chosen, others))
    is_usable = len(active) > 0 and len(_not_numeric(table, active)) == 0
    values = table.numbers(active) if is_usable else Dense(np.empty((table.n_rows, 0)))
    return Roles(active, values, label, weight, supplementary, notes)


def excluded_columns(table: Table, settings: Settings) -> IndexArray:
    """Those that were excluded before the table was transposed are no longer in it."""
    return table.locate(
        (name for name in settings.exclude if name not in table.plan.excluded), "exclude"
    )


def obstacles(table: Table, roles: Roles, settings: Settings) -> Iterator[InputError]:
    """All that stops an analysis with these roles."""
    used = table.names_at(np.r_[roles.supplementary, roles.active]) if table.unreadable else ()
    yield from (unreadable := [table.unreadable[name] for name in used if name in table.unreadable])
    if settings.columns is not None:
        if len(roles.active) == 0:
            yield InputError(_("{option} leaves no column to analyse.", option=Option("columns")))
        if not unreadable and len(wrong := _not_numeric(table, roles.active)):
            yield _no_numbers(table, wrong)
        if joined := [
            name for name in table.plan.left_out("joined") if table.find(name) in roles.active
        ]:
            yield InputError(
                _(
                    "The annotations {names!q} cannot be analysed. {option} relates them to the "
                    "components.",
                    names=joined,
                    option=Option("supplementary"),
                )
            )
        return
    stops = [one for one in table.plan.findings if one.action == "stop" and one.column is None]
    yield from (InputError(str(one.evidence)) for one in stops)
    if len(roles.active) < 2 and not stops:
        taken = [*roles.active, *roles.supplementary, *excluded_columns(table, settings)]
        others = np.setdiff1d(np.arange(len(table.names)), taken).tolist()
        if len(roles.active) == 0:
            yield nothing_to_analyse(table, others)
        else:
            yield from one_number_among_categories(table, int(roles.active[0]), others)


def require_numeric(table: Table, columns: IndexArray) -> None:
    for name in table.names_at(columns) if table.unreadable else ():
        if name in table.unreadable:
            raise table.unreadable[name]
    if len(wrong := _not_numeric(table, columns)):
        raise _no_numbers(table, wrong)


def _not_numeric(table: Table, columns: IndexArray) -> IndexArray:
    if table.kinds.count(Kind.NUMBER) == len(table.kinds):
        return NOTHING
    wrong = columns[~np.isin(columns, table.of_kind(Kind.NUMBER, Kind.BOOLEAN))]
    return np.array([at for at in wrong.tolist() if not table.holds_digits(at)], np.intp)


def _no_numbers(table: Table, wrong: IndexArray) -> InputError:
    message = ngettext(
        "The column {names!q} does not hold numbers. Convert it, or leave it out.",
        "The columns {names!q} do not hold numbers. Convert them, or leave them out.",
        len(wrong),
        names=table.names_at(wrong),
    )
    if table.source is not None and len(cells := set(sampled_cells(table, int(wrong[0])))) == 1:
        [cell] = cells
        message += " " + _(
            "If {cell!q} means missing, give {option}.", cell=cell, option=Option("na", cell)
        )
    return InputError(message)


def choose_label(table: Table, candidates: IndexArray) -> int | None:
    """The column that best tells rows apart: words before codes, and codes before groups."""
    if table.row_names is not None and (marked := table.find(table.row_names)) in candidates:
        return marked
    codes, joined = table.plan.left_out("identifier", "bookkeeping"), table.plan.left_out("joined")

    def may_label(column: int) -> bool:
        name, kind = table.names[column], table.kinds[column]
        if name in joined or (name in table.unreadable and not is_identifier_name(name)):
            return False
        is_code = name in codes and (codes[name].kind == "identifier" or is_identifier_name(name))
        return is_code or kind in (Kind.TEXT, Kind.CATEGORY, Kind.DATE)

    usable = list(filter(may_label, candidates.tolist()))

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


def _measurements(table: Table, free: BoolArray) -> IndexArray:
    """The free columns that are meant as numbers, and that the plan does not leave out."""
    free = free.copy()
    for name in (*table.plan.left_out(), table.row_names):
        if name is not None and (column := table.find(name)) is not None:
            free[column] = False
    numeric = table.of_kind(Kind.NUMBER)
    if strays := [
        table.find(name) or 0 for name in table.unreadable if not is_identifier_name(name)
    ]:
        numeric = np.union1d(numeric, strays)
    # With no other numbers, the table is one of presence and absence.
    chosen = numeric if free[numeric].any() else table.of_kind(Kind.BOOLEAN)
    return chosen[free[chosen]]
