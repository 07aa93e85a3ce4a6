"""Rows that sum up the others, and are no observations."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from eixo.arrays import BoolArray, FloatArray
from eixo.messages import Note, Option, counted_note
from eixo.tables.files.records import Reading, ReadOptions
from eixo.tables.files.statistic_rows import (
    count_statistics,
    find_means,
    names_a_limit,
    names_a_statistic,
)
from eixo.tables.files.subtotals import CONVINCING_DIGITS, digits, find_subtotals

TOTAL = r"(?:grand |sub-?)?(?:total|totais|totals|totale|soma|suma?)(?: geral| general)?:?"
ROUNDING = 2e-3  # published sums are of the figures before rounding

_MENTIONS_TOTAL = r"(?i)\b(?:sub-?)?tota(?:l|ls|is|le)\b|^(?:soma|suma?):?$"
_MOST_COLUMNS_COMPARED = 200
_MOST_ROWS_SEARCHED = 300
_COLUMNS_GLANCED_AT, _MOST_ROWS_UNDER_TOTAL = 20, 3
_AVERAGED_ROWS = range(5, 5000)  # among more, a row of means changes next to nothing


@np.errstate(over="ignore", invalid="ignore")  # an infinite cell is reported later, by name
def find_total_rows(reading: Reading, export: str | None, options: ReadOptions) -> BoolArray:
    n_rows = reading.frame.height
    found = np.zeros(n_rows, dtype=bool)
    texts = _leading_texts(reading)
    columns = reading.numeric_columns()[:_MOST_COLUMNS_COMPARED]
    if options.totals == "keep" or not columns or n_rows < 3:
        return found

    found[(end := n_rows - count_statistics(texts, columns, may_be_stale=True)) :] = True
    if any(names_a_statistic(label or "") for labels in texts for label in labels[:2]):
        up_texts, up_columns = (
            [one.head(end).reverse() for one in some] for some in (texts, columns)
        )
        found[: count_statistics(up_texts, up_columns, may_be_stale=False)] = True
    last = end - 1
    for labels in texts:
        named = labels.str.contains(_MENTIONS_TOTAL).fill_null(False).arg_true().to_list()
        for row in named if len(named) <= min(n_rows / 2, _MOST_ROWS_SEARCHED) else []:
            # At an edge the word is enough: the total of a rate is no sum.
            is_plain = re.fullmatch(TOTAL, labels[row], re.IGNORECASE) is not None
            trusted = row in (0, last) or export is not None or options.totals == "drop"
            found[row] |= (is_plain and trusted) or _sums_a_block(columns, row, named)
    for row in (0, last):
        found[row] = found[row] or _sums_the_others(columns, row, found, bool(texts))
    if n_rows in _AVERAGED_ROWS:
        found[_start_of_margin(columns, found) :] = True
        glanced = np.column_stack([column.to_numpy() for column in columns[:_COLUMNS_GLANCED_AT]])
        glanced = glanced.astype(float)
        found = find_means(texts, glanced, found)
        if texts and len(columns) > 1:
            found[~found] = find_subtotals(glanced[~found])
    if export is not None and n_rows <= _MOST_ROWS_SEARCHED:
        found |= _sums_of_runs(np.column_stack([c.fill_null(0).to_numpy() for c in columns]))
    return found


def may_sum_up(reading: Reading, row: int) -> bool:
    """Whether an edge row of some rows could be the sum, or a statistic, of a longer table."""
    labels = [column[row] or "" for column in _leading_texts(reading)]
    if any(map(names_a_statistic, labels)):
        return True
    columns = reading.numeric_columns()[:_MOST_COLUMNS_COMPARED]
    stated = _row(columns, row)
    dwarfs = np.abs(stated) >= 0.99 * np.abs(_sums(columns) - stated)
    stands_out = np.abs(stated) > 8 * np.array([column.abs().median() for column in columns], float)
    return bool(np.sum(dwarfs & stands_out) >= max(2, len(columns) / 5))


def _leading_texts(reading: Reading) -> list[pl.Series]:
    positions = [at for at, dtype in enumerate(reading.frame.dtypes) if dtype == pl.String]
    return [reading.frame.to_series(at) for at in positions[:3]]


def _start_of_margin(columns: Sequence[pl.Series], known: BoolArray) -> int:
    """Where the sum of all the rows above is followed by a few more, such as % or richness."""
    n_rows = len(known)
    for row in range(n_rows - 2, max(n_rows - 2 - _MOST_ROWS_UNDER_TOTAL, 4), -1):
        stated = _row(columns[:_COLUMNS_GLANCED_AT], row)
        sums = _sums([column.head(row) for column in columns[:_COLUMNS_GLANCED_AT]])
        is_sum = np.allclose(stated, sums, rtol=1e-9, atol=0) and not known[row + 1 :].any()
        if is_sum and (known[row] or digits(stated) >= CONVINCING_DIGITS):
            return row
    return n_rows


def _sums_a_block(columns: Sequence[pl.Series], row: int, named: Sequence[int]) -> bool:
    """Whether a row sums those back to the previous total, on to the next, or all but totals."""
    previous = max((other for other in named if other < row), default=-1)
    following = min((other for other in named if other > row), default=len(columns[0]))
    above = _sums([column[previous + 1 : row] for column in columns])
    below = _sums([column[row + 1 : following] for column in columns])
    others = _sums(columns) - _sums([column[list(named)] for column in columns])
    stated = _row(columns, row)
    return any(
        _share(np.isclose(stated, sums, rtol=ROUNDING, atol=0), np.abs(stated) > 0) >= 0.5
        for sums in (above, below, others)
    )


def _sums_the_others(
    columns: Sequence[pl.Series], row: int, known: BoolArray, is_labelled: bool
) -> bool:
    """Whether a row under any name, such as "Brasil", is the sum of the rest."""
    stated = _row(columns, row)
    left_out = [row, *np.flatnonzero(known).tolist()]
    n_others = len(known) - len(left_out)
    # The next row is nearly always enough to see that this one is not a sum.
    neighbour = _row(columns, 1 if row == 0 else row - 1)
    if n_others < 3 or not (np.abs(stated) > np.abs(neighbour)).any():
        return False
    sums = _sums(columns) - _sums([column[left_out] for column in columns])
    counted = np.abs(stated) > 0
    close = counted & np.isclose(stated, sums, rtol=ROUNDING, atol=0)
    exact = counted & np.isclose(stated, sums, rtol=1e-9, atol=0)
    if digits(stated[exact]) >= CONVINCING_DIGITS and _share(exact, counted) >= 0.2:
        return True  # the other columns may be rates
    enough = 3 if is_labelled else CONVINCING_DIGITS
    return close.sum() >= 2 and _share(close, counted) >= 0.9 and digits(stated[close]) >= enough


def _sums_of_runs(values: FloatArray) -> BoolArray:
    """The rows that equal a run of others in every column, as a region does its states."""
    running = np.vstack([np.zeros(values.shape[1]), values.cumsum(axis=0)])
    totals = running.sum(axis=1)
    run_totals = np.triu(totals[None, :] - totals[:, None], k=2)
    found = np.zeros(len(values), dtype=bool)
    for row, stated in enumerate(values):
        if digits(stated) >= CONVINCING_DIGITS:
            found[row] = any(
                not start <= row < stop and np.allclose(running[stop] - running[start], stated)
                for start, stop in np.argwhere(np.isclose(run_totals, stated.sum(), rtol=1e-7))
            )
    return found


def _row(columns: Sequence[pl.Series], row: int) -> FloatArray:
    return np.array([column[row] for column in columns], dtype=float)


def _sums(columns: Sequence[pl.Series]) -> FloatArray:
    sums = np.array([column.sum() for column in columns], dtype=float)
    return np.where(np.isfinite(sums), sums, np.nan)


def _share(agree: BoolArray, counted: BoolArray) -> float:
    return float(agree[counted].mean()) if counted.any() else 0.0


def note_on_total_rows(reading: Reading, totals: BoolArray) -> Note:
    texts = _leading_texts(reading)
    labels = [
        next((column[row] for column in texts if column[row]), str(row + 1))
        for row in np.flatnonzero(totals).tolist()
    ]
    said = {"labels": labels, "option": Option("totals", "keep")}
    if any(map(names_a_limit, labels)):
        return counted_note(
            "The row {labels!q} is no observation, and was left out. To keep it, give {option}.",
            "The rows {labels!q} are no observations, and were left out. To keep them, give "
            "{option}.",
            len(labels),
            **said,
        ).as_warning()
    return counted_note(
        "The row {labels!q} sums up the others, and was left out. To keep it, give {option}.",
        "The rows {labels!q} sum up the others, and were left out. To keep them, give {option}.",
        len(labels),
        **said,
    ).as_warning()
