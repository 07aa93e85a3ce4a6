"""One name for each column, from one or several rows of header."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from unicodedata import normalize

from eixo.messages import InputError, Note, Option, ngettext, note
from eixo.tables.files.rows import Row, Shape
from eixo.tables.polars_table import literal

_UNIT = re.compile(
    r"[(\[].*[)\]]|[^\d\s]{0,6}[/%°º²³µ$€][^\s]{0,7}|[kmcn]?[gmls]|ppm|ppb|ha|min|h|ntu|units?",
    re.IGNORECASE,
)
_ROW_OF_UNITS = re.compile(r"(?:units?|unidades?|unités?):?", re.IGNORECASE)


@dataclass(frozen=True)
class Header:
    parts: list[tuple[str, ...]]  # for each column, what the rows of the header say, top first
    lines: tuple[int, ...] = ()
    has_row_names: bool = False  # R writes no name above them
    notes: tuple[Note, ...] = ()

    @property
    def names(self) -> list[str]:
        joined = (" ".join(" ".join(parts).split()) for parts in self.parts)
        return [literal(normalize("NFC", name)) for name in joined]


def numbered_names(count: int) -> list[str]:
    return [f"V{position + 1}" for position in range(count)]


def build_header(
    name_rows: Sequence[Row], data: Sequence[Row], shape: Shape, join_all: bool
) -> Header:
    """Take the lowest row of names, and the rows above it as far as they tell columns apart."""
    name_rows = [_uncommented(row, shape.width) for row in name_rows]
    while not join_all and len(name_rows) > 1 and are_units(name_rows[-1], name_rows[-2], shape):
        name_rows = name_rows[:-1]
    lowest = name_rows[-1]
    data = [row for row in data if shape.is_full(row)] or data
    n_named = len(lowest.cells)
    has_row_names = n_named == shape.width - 1 and any(row.cell(n_named) for row in data)
    if has_row_names:
        if len({row.cell(0) for row in data}) < len(data):  # R's row names never repeat
            raise ragged_row(max(data, key=lambda row: len(row.cells)), n_named)
        name_rows = [Row(row.line, ["", *row.cells]) for row in name_rows]
    elif len(name_rows) == 1 and any(data[0].cells[n_named:]):
        raise ragged_row(data[0], n_named)
    elif any(lowest.cells[shape.width :]):
        raise ragged_row(min(data, key=lambda row: len(row.cells)), n_named)

    parts, lines = _join(name_rows, shape.width, join_all)
    notes = []
    if has_row_names:
        notes.append(note("The header is one name short, as R writes it: each row has a name."))
    if len(lines) > 1 and not join_all:
        notes.append(
            note(
                "The column names join lines {lines}; {option} chooses others.",
                lines=lines,
                option=Option("header"),
            )
        )
    elif shape.is_full(lowest) and not join_all:
        notes.append(
            note(
                "The numbers on line {line} were read as column names. "
                "If they are data, give {option}.",
                line=lowest.line,
                option=Option("header", "none"),
            )
        )
    return Header(parts, tuple(lines), has_row_names, tuple(notes))


def _join(
    name_rows: Sequence[Row], width: int, join_all: bool
) -> tuple[list[tuple[str, ...]], list[int]]:
    lowest = [name_rows[-1].cell(at) for at in range(width)]
    parts: list[tuple[str, ...]] = [(name,) if name else () for name in lowest]
    lines = [name_rows[-1].line]
    for name_row in reversed(name_rows[:-1]):
        own = [name_row.cell(at) for at in range(width)]
        # A cell merged across columns is written once, on the left; one merged down, at the top.
        spread = list(accumulate(own, _or_left))
        filled = [
            below or ((cell,) if cell else ()) for below, cell in zip(parts, own, strict=True)
        ]
        joined = [
            (group, *below) if name and group and group not in below else below
            for below, group, name in zip(filled, spread, lowest, strict=True)
        ]
        chosen = joined if join_all or len(set(joined)) > len(set(filled)) else filled
        if chosen != parts or join_all:
            parts, lines = chosen, [name_row.line, *lines]
    return parts, lines


def _or_left(left: str, cell: str) -> str:
    return cell or left


def are_units(row: Row, above: Row, shape: Shape) -> bool:
    cells = [row.cell(at) for at in shape.numeric if row.cell(at)]
    units = sum(cell in shape.missing or bool(_UNIT.fullmatch(cell)) for cell in cells)
    is_said = 0 not in shape.numeric and _ROW_OF_UNITS.fullmatch(row.cells[0]) is not None
    return all(above.cell(at) for at in shape.numeric) and (is_said or units > len(cells) / 2)


def _uncommented(row: Row, width: int) -> Row:
    """NumPy writes the names as a comment."""
    first, *others = row.cells
    if first == "#" and len(others) == width:
        return Row(row.line, others)
    return Row(row.line, [first.removeprefix("# "), *others])


def ragged_row(row: Row, expected: int) -> InputError:
    return InputError(
        ngettext(
            "Line {line:,} ({text!q}) has {count:,} cell, but the table has {expected:,} columns. "
            "Complete or correct the line, or let {option} end the table above it.",
            "Line {line:,} ({text!q}) has {count:,} cells, but the table has {expected:,} columns. "
            "Complete or correct the line, or let {option} end the table above it.",
            len(row.cells),
            line=row.line,
            text=", ".join(row.cells[:20]),
            expected=expected,
            option=Option("last_line"),
        )
    )
