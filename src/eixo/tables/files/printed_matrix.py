"""A correlation matrix as papers print it: stars, numbered columns, and no ones on its diagonal."""

import re
from dataclasses import replace

import polars as pl

from eixo.messages import Note, note
from eixo.tables.files.cells import Body

_SIDES, _MOST_MARGINS = range(3, 200), 5
_CORRELATION = re.compile(r"([-−–+]?(?:0?[.,]\d+|0|1(?:[.,]0+)?))?[ *†]*")
_DIAGONAL = re.compile(r"[-–—−]*|[(\[][\d.,]+[)\]]|1(?:[.,]0+)?")
# Without one of these it could as well be a matrix of distances.
_SIGN_OF_CORRELATIONS = re.compile(r"^[-−–.,(\[].*\d|\*")


def as_plain_matrix(body: Body, names: list[str]) -> tuple[Body, list[str], list[Note]]:
    """Any other table comes back as it is."""
    side, unchanged = len(body.lines), (body, names, list[Note]())
    is_near_square = side in _SIDES and 0 <= len(names) - side <= _MOST_MARGINS
    if not is_near_square or any(column.dtype != pl.String for column in body.columns):
        return unchanged
    labels = _cells(body.columns[0])
    places = [_column_of(label, row + 1, names) for row, label in enumerate(labels)]
    if None in places[:-1]:  # the last column has only its diagonal, and is often not printed
        return unchanged
    printed = [[""] * side if place is None else _cells(body.columns[place]) for place in places]
    matches = [
        [
            (_DIAGONAL if row == at else _CORRELATION).fullmatch(cell)
            for row, cell in enumerate(cells)
        ]
        for at, cells in enumerate(printed)
    ]
    plain = [
        ["1" if row == at else (match and match[1]) or "" for row, match in enumerate(column)]
        for at, column in enumerate(matches)
    ]
    has_a_triangle = sum(bool(cell) for cells in plain for cell in cells) >= side * (side + 1) / 2
    is_told = any(_SIGN_OF_CORRELATIONS.search(cell) for cells in printed for cell in cells)
    is_plain = all(cells[at].startswith("1") for at, cells in enumerate(printed)) and not any(
        "*" in cell or "†" in cell for cells in printed for cell in cells
    )
    if not (all(map(all, matches)) and has_a_triangle and is_told):
        return unchanged
    if is_plain and all(label in names for label in labels):
        return unchanged
    columns = [pl.Series(cells) for cells in (labels, *plain)]
    said = note("Only the correlations were read: no stars or margins, and ones on the diagonal.")
    return replace(body, columns=columns, stored=None), [names[0], *labels], [said]


def _cells(column: pl.Series) -> list[str]:
    return column.fill_null("").str.strip_chars().to_list()


def _column_of(label: str, number: int, names: list[str]) -> int | None:
    """The column of the same name or, for "2. Anxiety", the one named 2."""
    numbered = re.match(rf"\(?{number}[.) ]", label) is not None
    for place, name in enumerate(names[1:], start=1):
        if name == label or (numbered and name.strip("().") == str(number)):
            return place
    return None
