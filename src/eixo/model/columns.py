"""Give each column its role, and say so."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

import numpy as np

from eixo.arrays import NOTHING, Blocks, BoolArray, IndexArray, subset
from eixo.messages import InputError, Note, Option, _, counted_note, ngettext, note
from eixo.model.identifiers import find_identifiers, is_identifier_name, is_saved_index
from eixo.model.settings import Settings
from eixo.tables.table import Kind, Table

SAMPLED_ROWS = 256
_NUMBER_AS_TEXT = re.compile(r"\s*[-+]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?\s*%?\s*")
_NUMBER_WITH_UNIT = re.compile(r"[-+]?\d[\d.,]*\s*(?:(±|\+/-).*|([^\d\s.,:/-]\D{0,7}[23]?))")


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
            notes.append(_labelled_by(table.names[label]))
    if settings.columns is None:
        free[identifiers] = False
        others = [column for column in np.flatnonzero(free).tolist() if column != label]
        notes.extend(_left_out(table, identifiers, others, label))
    return Roles(active, values, label, weight, supplementary, tuple(notes))


def require_readable(table: Table, columns: IndexArray) -> None:
    if table.unreadable:
        for name in table.names_at(columns):
            if name in table.unreadable:
                raise table.unreadable[name]


def require_numeric(table: Table, columns: IndexArray) -> None:
    require_readable(table, columns)
    wrong = columns[~np.isin(columns, table.of_kind(Kind.NUMBER, Kind.BOOLEAN))]
    if len(wrong):
        raise InputError(
            ngettext(
                "The column {names!q} does not hold numbers. Convert it, or leave it out.",
                "The columns {names!q} do not hold numbers. Convert them, or leave them out.",
                len(wrong),
                names=table.names_at(wrong),
            )
        )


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

    def merit(column: int) -> tuple[bool, bool, float]:
        cells = _sample(table, column)
        distinct = len(set(cells)) / max(min(table.n_rows, SAMPLED_ROWS), 1)
        tells_apart = distinct > 0.5
        words = table.kinds[column] is not Kind.DATE and any(map(str.isalpha, "".join(cells[:8])))
        return tells_apart, tells_apart and words, 1 if distinct > 0.9 else distinct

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
        raise _nothing_to_analyse(table, np.flatnonzero(free), identifiers)
    return boolean, table.numbers(boolean), identifiers


def _nothing_to_analyse(table: Table, free: IndexArray, identifiers: IndexArray) -> InputError:
    message = _("There is no numeric column to analyse.")
    if written := [column for column in free.tolist() if _holds_numbers_as_text(table, column)]:
        return InputError(f"{message} {_written_as_text(table, written)}")
    if len(identifiers):
        return InputError(f"{message} {_identifier_note(table, identifiers)}")
    if len(free):
        reason = _(
            "There is only text, dates or categories in {names!q}.", names=table.names_at(free)
        )
        return InputError(f"{message} {reason}")
    return InputError(message)


def _sample(table: Table, column: int) -> list[str]:
    rows = slice(0, None, max(table.n_rows // SAMPLED_ROWS, 1))
    cells = map(str, table.cells(column, rows)[:SAMPLED_ROWS].tolist())
    return [cell for cell in cells if cell not in ("None", "nan", "<NA>", "NaT", "")]


def _holds_numbers_as_text(table: Table, column: int) -> bool:
    """A frame's column that was parsed with the wrong decimal mark, or has a stray word in it."""
    if table.kinds[column] is not Kind.TEXT or table.source is not None:
        return False
    cells = _sample(table, column)
    if not any(map(_NUMBER_AS_TEXT.fullmatch, cells[:8])) or is_identifier_name(
        table.names[column]
    ):
        return False
    return sum(bool(_NUMBER_AS_TEXT.fullmatch(cell)) for cell in cells) >= 0.7 * len(cells)


def _holds_numbers_with_units(table: Table, column: int) -> bool:
    """Cells such as "12.5 kg" or "3.1 ± 0.2". In a first column, "900 nm" is a label."""
    if table.kinds[column] is not Kind.TEXT or column == 0:
        return False
    matches = [_NUMBER_WITH_UNIT.fullmatch(cell) for cell in _sample(table, column)]
    return all(matches) and len({match.groups() for match in matches if match}) == 1


def _left_out(
    table: Table, identifiers: IndexArray, others: list[int], label: int | None
) -> Iterator[Note]:
    if label in identifiers:
        yield note(
            "The column {name!q} looks like an identifier, so it labels the rows and is not "
            "analysed; to analyse it, name it in {option}.",
            name=table.names[label or 0],
            option=Option("columns"),
        ).as_warning()
    if len(unused := identifiers[identifiers != label]):
        yield _identifier_note(table, unused).as_warning()
    suspects = others if label is None else [label, *others]
    if written := [column for column in suspects if _holds_numbers_as_text(table, column)]:
        yield _written_as_text(table, written).as_warning()
    with_units = [column for column in suspects if _holds_numbers_with_units(table, column)]
    if with_units := [column for column in with_units if column not in written]:
        yield counted_note(
            "The column {names!q} has text beside its numbers, as in {cell!q}, and is not "
            "analysed. To analyse it, leave only the numbers in its cells.",
            "The columns {names!q} have text beside their numbers, as in {cell!q}, and are not "
            "analysed. To analyse them, leave only the numbers in their cells.",
            len(with_units),
            names=[table.names[column] for column in with_units],
            cell=_sample(table, with_units[0])[0],
        ).as_warning()
    if booleans := [column for column in others if table.kinds[column] is Kind.BOOLEAN]:
        yield counted_note(
            "The true-or-false column {names!q} is not analysed; to take it as 1 and 0, name it "
            "in {option}.",
            "The true-or-false columns {names!q} are not analysed; to take them as 1 and 0, name "
            "them in {option}.",
            len(booleans),
            names=[table.names[column] for column in booleans],
            option=Option("columns"),
        )
    explained = {*written, *with_units, *booleans}
    if rest := [table.names[column] for column in others if column not in explained]:
        yield counted_note(
            "The column {names!q} is not a measurement and is not analysed; {option} relates it to "
            "the components.",
            "The columns {names!q} are not measurements and are not analysed; {option} relates "
            "them to the components.",
            len(rest),
            names=rest,
            option=Option("supplementary"),
        )


def _labelled_by(name: Hashable) -> Note:
    return note(
        "The column {name!q} labels the rows; {option} chooses another.",
        name=name,
        option=Option("labels"),
    )


def _identifier_note(table: Table, identifiers: IndexArray) -> Note:
    return counted_note(
        "The column {names!q} looks like an identifier and is not analysed; to analyse it, name it "
        "in {option}.",
        "The columns {names!q} look like identifiers and are not analysed; to analyse them, name "
        "them in {option}.",
        len(identifiers),
        names=table.names_at(identifiers),
        option=Option("columns"),
    )


def _written_as_text(table: Table, columns: list[int]) -> Note:
    return counted_note(
        "The column {names!q} holds numbers stored as text and is not analysed. Convert it, or "
        "give eixo the path of the file.",
        "The columns {names!q} hold numbers stored as text and are not analysed. Convert them, or "
        "give eixo the path of the file.",
        len(columns),
        names=[table.names[column] for column in columns],
    )
