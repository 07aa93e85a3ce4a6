"""Decide whether the point or the comma is the decimal mark."""

from collections.abc import Mapping, Sequence

import numpy as np

from eixo.arrays import BoolArray, IndexArray
from eixo.messages import InputError, Option, _
from eixo.tables.files.cells import OTHER_MARK, Cells

# A separator vouches for its usual decimal mark in 1.234 or 1,234, but never for a thousands mark.
USUAL_MARK = {",": ".", " ": ".", ";": ","}


def choose_marks(
    cells: Cells,
    numeric: BoolArray,
    earlier_votes: Mapping[str, int],
    separator: str | None,
    names: Sequence[str],
    lines: IndexArray,
) -> BoolArray:
    """For each column, whether its mark is the comma.

    The file's majority decides, except for a column that is consistent in the other way.
    """
    needs = {mark: cells.needs(mark).sum(axis=1) * numeric for mark in OTHER_MARK}
    votes = {mark: int(needs[mark].sum()) + earlier_votes.get(mark, 0) for mark in OTHER_MARK}
    usual = USUAL_MARK.get(separator or "")
    mark = max(votes, key=lambda mark: (votes[mark], mark == usual))
    other = OTHER_MARK[mark]
    ambiguous = cells.is_ambiguous() & numeric[:, None]
    n_ambiguous = ambiguous.sum(axis=1)
    dissents = (needs[mark] == 0) & (needs[other] > 0) & (needs[other] >= n_ambiguous)

    if votes[mark] == 0 or dissents.any():
        undecided = ambiguous & ((needs[mark] == 0) & ~dissents)[:, None]
        if undecided.any() and mark == usual:
            undecided &= ~cells.matching(f"[{mark}]", undecided)
        if undecided.any():
            column, row = map(int, np.argwhere(undecided)[0])
            raise _two_readings(cells, column, row, names[column], int(lines[row]))
    return np.asarray(dissents != (mark == ","))


def _two_readings(cells: Cells, column: int, row: int, name: str, line: int) -> InputError:
    return InputError(
        _(
            "Line {line:,}, column {name!q}: {cell!q} is {with_point:g} with a decimal point and "
            "{with_comma:g} with a decimal comma, and the rest of the file does not say which. "
            "Give {point} or {comma}.",
            line=line,
            name=name,
            cell=cells.column(column)[row],
            with_point=float(cells.values["."][column, row]),
            with_comma=float(cells.values[","][column, row]),
            point=Option("decimal", "."),
            comma=Option("decimal", ","),
        )
    )
