"""Codes that look like numbers, and would not survive as numbers: 007, 1.10, 2E5, twenty digits."""

import re
from collections.abc import Sequence
from itertools import pairwise

import polars as pl

from eixo.tables.files.rows import probed
from eixo.tables.options import ReadOptions, listed
from eixo.tables.table import loosely
from eixo.tables.words import is_identifier_name, is_named, is_saved_index

FEWEST_TO_TELL, MOST_LOOKED_AT = 8, 5000

_PADDED = "0[0-9]+"
_ALTERED = rf"^ *(?:{_PADDED}|[0-9]{{16,}}|[0-9]+[eE][0-9]+) *$"
_SUBDIVISION = re.compile(r"([0-9]+)[.,]([1-9][0-9]{0,8})")


def columns_of_codes(
    columns: Sequence[pl.Series], names: Sequence[str], options: ReadOptions
) -> list[str]:
    """The columns that name the rows, and are spelled as no number is."""
    given = listed(options.labels)[:10] if isinstance(options.labels, str | list | tuple) else []
    labels = {loosely(part) for name in given for part in (name, *str(name).split(","))}
    likely = set(probed(len(names)))

    def names_rows(at: int, name: str) -> bool:
        if labels and loosely(name) in labels:
            return True
        if at == 0:
            return is_identifier_name(name) or is_saved_index(name) or is_named(name, "thing")
        return at in likely and is_named(name, "code", "unit")

    codes = [
        name
        for at, (name, column) in enumerate(zip(names, columns, strict=True))
        if column.dtype == pl.String and names_rows(at, name) and _is_spelled_as_code(column)
    ]
    return [names[0], *codes] if _starts_with_padded_tags(columns) else codes


def _is_spelled_as_code(column: pl.Series) -> bool:
    return bool(column.str.contains(_ALTERED).any()) or _are_subdivisions(_first_cells(column))


def _are_subdivisions(cells: list[str]) -> bool:
    """Whether cells count up as the plots 1.1, 1.2, ... 2.1 do, or hold both 1.1 and 1.10."""
    parts = [(found[1], found[2]) for cell in cells if (found := _SUBDIVISION.fullmatch(cell))]
    if len(parts) < max(0.9 * len(cells), 4):
        return False
    steps = sum(a == c and int(b) + 1 == int(d) for (a, b), (c, d) in pairwise(parts))
    known = set(parts)
    return steps >= len(known) / 2 or any((whole, f"{part}0") in known for whole, part in known)


def _starts_with_padded_tags(columns: Sequence[pl.Series]) -> bool:
    """Health records pad their measurements too, but more than one, and those repeat."""

    def is_padded(column: pl.Series) -> bool:
        return column.dtype == pl.String and bool(
            column.head(MOST_LOOKED_AT).str.contains(f"^{_PADDED}$").any()
        )

    if not is_padded(columns[0]) or any(map(is_padded, columns[1:])):
        return False
    cells = _first_cells(columns[0])
    return len(set(cells)) == len(cells) >= FEWEST_TO_TELL and min(map(len, cells)) > 2


def _first_cells(column: pl.Series) -> list[str]:
    return [cell for cell in column.head(MOST_LOOKED_AT).str.strip_chars() if cell]
