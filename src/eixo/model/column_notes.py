"""Say why a column is not analysed."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import replace

import numpy as np

from eixo.arrays import IndexArray
from eixo.messages import InputError, Note, Option, _, counted_note, note
from eixo.tables.plan import Finding
from eixo.tables.table import Kind, Names, Table
from eixo.tables.words import is_identifier_name

SAMPLED_ROWS = 256
_NUMBER_AS_TEXT = re.compile(r"\s*[-+]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?\s*%?\s*")
_MEAN_WITH_LETTERS = re.compile(
    r"-?\d+[.,]\d+(?: ?± ?[\d.,]+)? ?[A-Za-z]{1,4}"
)  # of a post-hoc test
_NUMBER_WITH_UNIT = re.compile(r"[-+]?\d[\d.,]*\s*(?:(±|\+/-).*|([^\d\s.,:/-]\D{0,7}[23]?))")


def nothing_to_analyse(table: Table, free: list[int]) -> InputError:
    said = [_("There is no numeric column to analyse.")]
    if written := [column for column in free if _holds_numbers_as_text(table, column)]:
        said.append(str(_written_as_text(table, written)))
    elif reasons := list(notes_on_findings(table, [table.names[column] for column in free])):
        said += map(str, reasons)
    elif free:
        names = [table.names[column] for column in free]
        # How the file was read may be why, as when every column has labelled codes.
        said += [
            _("There is only text, dates or categories in {names!q}.", names=names),
            *map(str, table.notes),
        ]
    return InputError(" ".join(said))


def one_number_among_categories(
    table: Table, number: int, others: list[int]
) -> Iterator[InputError]:
    """A PCA of one variable would say nothing about a table that is mostly categories."""
    kinds, joined = (Kind.TEXT, Kind.CATEGORY, Kind.BOOLEAN), table.plan.left_out("joined")
    samples = {
        table.names[at]: sampled_cells(table, at) for at in others if table.kinds[at] in kinds
    }
    names = [
        name
        for name, cells in samples.items()
        if 1 < len(set(cells)) <= len(cells) / 2 and name not in joined
    ]
    if len(names) > 1:
        yield InputError(
            _(
                "Only {name!q} holds numbers, and {names!q} are categories. This version has no "
                "{option} to analyse those. Code them as numbers, such as 0 and 1, or analyse the "
                "one variable with {other}.",
                name=table.names[number],
                names=names,
                option=Option("categorical"),
                other=Option("columns", str(table.names[number])),
            )
        )


def sampled_cells(table: Table, column: int) -> list[str]:
    step = max(table.n_rows // SAMPLED_ROWS, 1)
    return list(filter(None, table.texts(column, slice(0, step * SAMPLED_ROWS, step))))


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


def notes_on_columns(
    table: Table, active: IndexArray, label: int | None, others: list[int] | None
) -> Iterator[Note]:
    """`label` was chosen for the user. `others` are not analysed; None if the user chose those."""
    # A transposed table is labelled by the file's own column names, which needs no note.
    if label is not None and not (table.plan.options.transpose and table.names[label] == ""):
        yield _on_label(table, table.names[label], is_asked=others is not None)
    for one in table.plan.findings:
        is_relevant = one.column is None or table.find(one.column) in active
        if one.action == "doubt" and one.row is None and is_relevant:
            if one.kind in ("missing code", "orientation"):
                yield one.evidence.as_warning()
            elif others is not None:
                yield _on_doubt(one)
    if others is not None:
        others = [column for column in others if column != label]
        yield from notes_on_findings(table, [table.names[column] for column in others])
        explained = {
            name
            for name, one in table.plan.left_out().items()
            if one.kind not in ("category", "annotation")
        }
        yield from _notes_on_kinds(
            table, [at for at in others if table.names[at] not in explained], label
        )


def _on_label(table: Table, name: Hashable, is_asked: bool) -> Note:
    if name == "":
        return note("The first column has no name, so it labels the rows and is not analysed.")
    if name in table.plan.left_out("period"):
        return note(
            "{name!q} holds years or dates, which label the rows and are not analysed. "
            "To analyse them, give {option}.",
            name=name,
            option=Option("years", "numbers"),
        )
    if is_asked and name in table.plan.left_out("identifier"):
        return note(
            "The column {name!q} looks like an identifier, so it labels the rows and is not "
            "analysed; to analyse it, name it in {option}.",
            name=name,
            option=Option("columns"),
        ).as_warning()
    return note(
        "The column {name!q} labels the rows; {option} chooses another.",
        name=name,
        option=Option("labels"),
    )


def _on_doubt(finding: Finding) -> Note:
    option = (
        Option("totals", "drop")
        if finding.kind == "total"
        else Option("exclude", str(finding.column))
    )
    said = note(
        "{evidence} It is analysed; to leave it out, give {option}.",
        evidence=finding.evidence,
        option=option,
    )
    return replace(said, warns=finding.evidence.warns)


def notes_on_findings(table: Table, among: Names) -> Iterator[Note]:
    """One note for each reason for which the plan leaves out some of these columns."""
    left_out = table.plan.left_out()

    def of_kind(kind: str) -> list[Hashable]:
        return [name for name in among if name in left_out and left_out[name].kind == kind]

    if names := of_kind("empty"):
        yield empty_note(names, np.arange(len(names)))
    yield from (left_out[name].evidence.as_warning() for name in of_kind("text"))
    if names := of_kind("identifier"):
        yield counted_note(
            "The column {names!q} looks like an identifier and is not analysed; to analyse it, "
            "name it in {option}.",
            "The columns {names!q} look like identifiers and are not analysed; to analyse them, "
            "name them in {option}.",
            len(names),
            names=names,
            option=Option("columns"),
        ).as_warning()
    if names := of_kind("period"):
        yield note(
            "The years or dates in {names!q} are not analysed. To analyse them, give {option}.",
            names=names,
            option=Option("years", "numbers"),
        ).as_warning()
    if names := of_kind("bookkeeping"):
        yield note(
            "What {system} adds to its exports is not analysed: {names!q}. {option} can name it.",
            system=table.plan.profile.system,
            names=names,
            option=Option("columns"),
        ).as_warning()
    if names := of_kind("total"):
        yield counted_note(
            "The column {names!q} is a total, and was left out. To keep it, give {option}.",
            "The columns {names!q} are totals, and were left out. To keep them, give {option}.",
            len(names),
            names=names,
            option=Option("totals", "keep"),
        ).as_warning()


def _notes_on_kinds(table: Table, others: list[int], label: int | None) -> Iterator[Note]:
    is_period = label is not None and table.names[label] in table.plan.left_out("period")
    suspects = others if label is None or is_period else [label, *others]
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
