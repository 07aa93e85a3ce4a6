"""Say how the numbers of a file were read, and which cell was not."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import polars as pl

from eixo.arrays import BoolArray, IndexArray
from eixo.messages import InputError, Note, Option, _, counted_note, note
from eixo.tables.files.cells import OTHER_MARK, Cells
from eixo.tables.files.spelling import DASHES, SYMBOL, Conventions
from eixo.tables.plan import UndecidedError


def stray_cell(column: pl.Series, stray: BoolArray, name: str, lines: IndexArray) -> InputError:
    row = int(stray.argmax())
    message = _(
        "Line {line:,}, column {name!q}: {cell!q} is not a number like the others in its column. "
        "Correct the cell, read it as missing with {na}, or leave the column out with {exclude}.",
        line=int(lines[row]),
        name=name,
        cell=column[row],
        na=Option("na", column[row][:60]),
        exclude=Option("exclude", name),
    )
    if others := column.filter(stray).unique(maintain_order=True).to_list()[1:]:
        message += " " + _("The column also holds {others!q}.", others=others)
    return InputError(message)


def mistyped_cell(column: pl.Series, wrong: BoolArray, name: str, lines: IndexArray) -> InputError:
    row = int(wrong.argmax())
    return UndecidedError(
        _(
            "Line {line:,}, column {name!q}: {cell!q} has a thousands separator, and so is far "
            "larger than the rest. If that is a mistyped decimal mark, correct the cell. If it is "
            "not, give {option}.",
            line=int(lines[row]),
            name=name,
            cell=column[row],
            option=Option("decimal", "," if "." in column[row] else "."),
        )
    )


def notes_on_comma(is_used: bool, conventions: Conventions) -> Iterator[Note]:
    if is_used and conventions.options.decimal is None:
        option = Option("decimal", ".")
        yield note("The comma is the decimal mark. If not, give {option}.", option=option)


def notes_on_decoration(
    cells: Cells,
    readable: BoolArray,
    comma: BoolArray,
    names: Sequence[str],
    votes: Mapping[str, int],
) -> Iterator[Note]:
    numbers = cells.is_number() & readable[:, None]

    def columns_of(where: BoolArray) -> list[str]:
        return [names[index] for index in np.flatnonzero(where.any(axis=1)).tolist()]

    by_point, by_comma = (cells.matching(f"[0-9][{mark}][0-9]", numbers) for mark in ".,")
    points_group = by_point & (cells.values["."] != cells.values[","])  # unlike a stored 1.5
    grouped = np.where(comma[:, None], points_group, by_comma)
    if grouped.any():
        said = {"columns": columns_of(grouped), "cell": cells.texts(grouped)[0]}
        mark = "." if comma[grouped.any(axis=1)][0] else ","
        if votes.get(OTHER_MARK[mark]) or (cells.needs(OTHER_MARK[mark]) & numbers).any():
            yield note(
                "In {columns!q}, numbers such as {cell!q} have a thousands separator. If that is "
                "a decimal mark, change it in the file to the one that other numbers have.",
                **said,
            )
        else:
            yield note(
                "In {columns!q}, numbers such as {cell!q} have a thousands separator. "
                "If that is the decimal mark, give {option}.",
                **said,
                option=Option("decimal", mark),
            )
    marked = cells.matching(SYMBOL, numbers)
    if marked.any():
        yield note(
            "In {columns!q}, the numbers were read without their signs {symbols!q}.",
            columns=columns_of(marked),
            symbols=sorted(cells.texts(marked).str.extract(SYMBOL, 0).unique()),
        )


def notes_on_missing(found: set[str], conventions: Conventions) -> Iterator[Note]:
    options = conventions.options
    if found & conventions.zeros and options.dash is None:
        yield note(
            "'-' was read as zero, which it means in {system} exports. "
            "If it means missing, give {option}.",
            system=conventions.profile.system,
            option=Option("dash", "missing"),
        )
    missing = found - conventions.zeros - set(options.texts("na"))
    if missing & DASHES and options.dash is None:
        option = Option("dash", "zero")
        yield note("'-' was read as missing. If it means zero, give {option}.", option=option)
    if others := sorted(missing - DASHES):
        yield counted_note(
            "{texts!q} was read as missing.",
            "{texts!q} were read as missing.",
            len(others),
            texts=others,
        )


def notes_on_mixed(names: list[str]) -> Iterator[Note]:
    if names:
        yield counted_note(
            "The column {names!q} mixes numbers with many different words, and was read as text.",
            "The columns {names!q} mix numbers with many different words, and were read as text.",
            len(names),
            names=names,
        ).as_warning()
