"""Say why a column is not analysed."""

import re
from collections.abc import Hashable, Iterator

from eixo.arrays import IndexArray
from eixo.messages import InputError, Note, Option, _, counted_note, note
from eixo.tables.code_names import is_identifier_name
from eixo.tables.table import Kind, Names, Table

SAMPLED_ROWS = 256
_NUMBER_AS_TEXT = re.compile(r"\s*[-+]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?\s*%?\s*")
_MEAN_WITH_LETTERS = re.compile(
    r"-?\d+[.,]\d+(?: ?± ?[\d.,]+)? ?[A-Za-z]{1,4}"
)  # of a post-hoc test
_NUMBER_WITH_UNIT = re.compile(r"[-+]?\d[\d.,]*\s*(?:(±|\+/-).*|([^\d\s.,:/-]\D{0,7}[23]?))")


def nothing_to_analyse(table: Table, free: IndexArray, identifiers: IndexArray) -> InputError:
    message = _("There is no numeric column to analyse.")
    if written := [column for column in free.tolist() if _holds_numbers_as_text(table, column)]:
        return InputError(f"{message} {_written_as_text(table, written)}")
    if len(identifiers):
        return InputError(f"{message} {_identifier_note(table, identifiers)}")
    if len(free):
        reason = _(
            "There is only text, dates or categories in {names!q}.", names=table.names_at(free)
        )
        # How the file was read may be why, as when every column has labelled codes.
        return InputError(" ".join([message, reason, *map(str, table.notes)]))
    return InputError(message)


def sampled_cells(table: Table, column: int) -> list[str]:
    rows = slice(0, None, max(table.n_rows // SAMPLED_ROWS, 1))
    cells = map(str, table.cells(column, rows)[:SAMPLED_ROWS].tolist())
    return [cell for cell in cells if cell not in ("None", "nan", "<NA>", "NaT", "")]


def _holds_numbers_as_text(table: Table, column: int) -> bool:
    """A frame's column that was parsed with the wrong decimal mark, or has a stray word in it."""
    if table.kinds[column] is not Kind.TEXT or table.source is not None:
        return False
    cells = sampled_cells(table, column)
    if not any(map(_NUMBER_AS_TEXT.fullmatch, cells[:8])) or is_identifier_name(
        table.names[column]
    ):
        return False
    return sum(bool(_NUMBER_AS_TEXT.fullmatch(cell)) for cell in cells) >= 0.7 * len(cells)


def _holds_numbers_with_units(table: Table, column: int) -> bool:
    """Cells such as "12.5 kg", "3.1 ± 0.2" or "1.2ab". A first column's "900 nm" is a label."""
    if table.kinds[column] is not Kind.TEXT or column == 0:
        return False
    cells = sampled_cells(table, column)
    matches = [_NUMBER_WITH_UNIT.fullmatch(cell) for cell in cells]
    has_one_unit = all(matches) and len({match.groups() for match in matches if match}) == 1
    return has_one_unit or (bool(cells) and all(map(_MEAN_WITH_LETTERS.fullmatch, cells)))


def notes_on_left_out(
    table: Table, identifiers: IndexArray, others: list[int], label: int | None
) -> Iterator[Note]:
    if label in identifiers and table.names[label or 0] == "":
        yield note(
            "The first column has no name, so it labels the rows and is not analysed."
        ).as_warning()
    elif label in identifiers:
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
            cell=sampled_cells(table, with_units[0])[0],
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


def labelled_by(name: Hashable) -> Note:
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


def empty_note(names: Names, columns: IndexArray) -> Note:
    return counted_note(
        "The column {names!q} has no value and is left out.",
        "The columns {names!q} have no values and are left out.",
        len(columns),
        names=[names[column] for column in columns],
    ).as_warning()


def constant_note(names: Names, columns: IndexArray, scale: bool) -> Note:
    constant = [names[column] for column in columns]
    if not scale:
        return counted_note(
            "The column {names!q} is constant, so its loadings and correlations are zero.",
            "The columns {names!q} are constant, so their loadings and correlations are zero.",
            len(constant),
            names=constant,
        )
    return counted_note(
        "The column {names!q} is constant and cannot be standardised, so it is left out; {option} "
        "keeps it.",
        "The columns {names!q} are constant and cannot be standardised, so they are left out; "
        "{option} keeps them.",
        len(constant),
        names=constant,
        option=Option("scale", False),
    ).as_warning()
