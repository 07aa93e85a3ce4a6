"""Decide whether the point or the comma is the decimal mark."""

from collections.abc import Mapping, Sequence

import numpy as np

from eixo.arrays import BoolArray, FloatArray, IndexArray
from eixo.messages import InputError, Option, _
from eixo.tables.files.cells import OTHER_MARK, Cells
from eixo.tables.files.spelling import Conventions
from eixo.tables.plan import UndecidedError

# A separator vouches for its usual decimal mark in 1.234 or 1,234, but never for a thousands mark.
USUAL_MARK = {",": ".", " ": ".", ";": ","}
FAR_APART = 30  # about the square root of a thousand
FEWEST_PLAIN, MISSING_CODES = 0.15, (888, 998, 999, 8888, 9998, 9999)


def choose_marks(
    cells: Cells,
    numeric: BoolArray,
    earlier_votes: Mapping[str, int],
    conventions: Conventions,
    names: Sequence[str],
    lines: IndexArray,
) -> BoolArray:
    """For each column, whether its mark is the comma.

    The file's majority decides, except for a column that is consistent in the other way.
    """
    needing = {mark: cells.needs(mark) for mark in OTHER_MARK}
    needs = {mark: needing[mark].sum(axis=1) * numeric for mark in OTHER_MARK}
    votes = {mark: int(needs[mark].sum()) + earlier_votes.get(mark, 0) for mark in OTHER_MARK}
    usual = USUAL_MARK.get(conventions.separator or "")
    mark = max(votes, key=lambda mark: (votes[mark], mark == usual))
    other = OTHER_MARK[mark]
    ambiguous = cells.is_ambiguous() & numeric[:, None]
    n_ambiguous = ambiguous.sum(axis=1)
    # One 12.5 among thousands is a typo, but 0.950 among 1.180s is written as they are.
    alike = cells.matching(f"[{other}][0-9]{{3}}$", needing[other]).sum(axis=1)
    alike -= cells.matching(f"[{other}].*[{other}]", needing[other]).sum(axis=1)
    is_consistent = (needs[other] >= n_ambiguous) | (alike == needs[other])
    dissents = (needs[mark] == 0) & (needs[other] > 0) & is_consistent

    undecided = ambiguous & ((needs[mark] == 0) & ~dissents)[:, None]
    suspect = undecided & may_hold_thousands(cells, mark)[:, None]
    if votes[mark] and not dissents.any():
        # Other columns show the mark. Only round sums, as people type an income, outweigh them.
        is_round = cells.matching("[05]0$", suspect).sum(axis=1) >= 0.8 * suspect.sum(axis=1)
        undecided = suspect & is_round[:, None]
    elif undecided.any() and mark == usual:
        in_reais = cells.matching(r"R\$.*[.]", undecided)  # whose point groups thousands
        undecided &= ~cells.matching(f"[{mark}]", undecided) | in_reais | suspect
    comma = np.asarray(dissents != (mark == ","))
    for at in np.flatnonzero(numeric).tolist() if conventions.marks else ():
        # A chunk of a stream follows its head. Where it would not, only a whole read can tell.
        known = conventions.marks[names[at]]
        if needs[OTHER_MARK[known]][at] and not needs[known][at]:
            undecided[at] = needing[OTHER_MARK[known]][at]
        comma[at] = known == ","
    if undecided.any():
        column, row = map(int, np.argwhere(undecided)[0])
        raise _two_readings(cells, column, row, names[column], int(lines[row]))
    return comma


def mistyped_marks(cells: Cells, values: FloatArray, comma: BoolArray) -> BoolArray:
    """The cells such as 1.227 among 0,601 and 1,391, which as 1227 would be far out of line."""
    other = np.where(comma[:, None], cells.values["."], cells.values[","])
    grouped = np.abs(values) > np.abs(other)
    rest = np.where(grouped, np.nan, np.abs(values))
    has_decimals = (rest > np.floor(rest)).sum(axis=1) > grouped.sum(axis=1)
    smallest = np.fmin.reduce(np.where(grouped, np.abs(values), np.nan), axis=1, initial=np.inf)
    is_far = smallest / FAR_APART > np.fmax.reduce(rest, axis=1, initial=0)
    return np.asarray(grouped & (has_decimals & is_far)[:, None])


def may_hold_thousands(cells: Cells, mark: str) -> BoolArray:
    """The columns such as 980, 2.500, 1500, where 2.5 would be far out of line."""
    as_decimal, as_grouped = cells.values[mark], cells.values[OTHER_MARK[mark]]
    doubtful, plain = np.abs(as_decimal) < np.abs(as_grouped), as_decimal == as_grouped
    plain &= as_decimal > 0
    found = doubtful.any(axis=1) & ~cells.needs(mark).any(axis=1)
    found &= plain.sum(axis=1) >= FEWEST_PLAIN * doubtful.sum(axis=1)
    for column in np.flatnonzero(found).tolist():
        usual = np.setdiff1d(as_decimal[column, plain[column]], MISSING_CODES)
        small = np.median(np.abs(as_decimal[column, doubtful[column]]))
        found[column] = len(usual) > 1 and np.median(usual) >= max(100, FAR_APART * small)
    return np.asarray(found)


def _two_readings(cells: Cells, column: int, row: int, name: str, line: int) -> InputError:
    if not cells.is_ambiguous()[column, row]:
        return UndecidedError(
            _(
                "Line {line:,}, column {name!q}: {cell!q} has another decimal mark than the first "
                "rows. Correct it, or give {option}.",
                line=line,
                name=name,
                cell=cells.column(column)[row],
                option=Option("decimal"),
            )
        )
    return UndecidedError(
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
