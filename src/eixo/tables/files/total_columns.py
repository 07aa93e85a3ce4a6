"""Columns that are the margin of a cross-tabulation.

A variable may be a sum too, such as the total score of a test. So neither the name nor the
arithmetic is enough: the table must also look like a cross-tabulation.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from eixo.messages import Option, counted_note
from eixo.tables.files.records import Reading, ReadOptions, frame_of
from eixo.tables.files.total_rows import ROUNDING, TOTAL

_IS_TOTAL = re.compile(TOTAL, re.IGNORECASE)
_ROWS_COMPARED = 1000


def without_total_columns(
    reading: Reading,
    tiers: Mapping[str, Sequence[str]],
    is_cross_table: bool,
    export: str | None,
    options: ReadOptions,
) -> Reading:
    """`tiers` gives the parts of each name: "2019 Total" is a total, "Total cost" is not."""
    named = {name for name, parts in tiers.items() if any(map(_IS_TOTAL.fullmatch, parts))}
    if options.totals == "keep" or not named:
        return reading
    columns = reading.numeric_columns()
    totals = [column.name for column in columns if column.name in named]
    if len(columns) - len(totals) < 2:
        return reading
    if export is None and options.totals is None:
        totals = [name for name in totals if _sums_its_neighbours(name, columns, named)]
        if totals and not (is_cross_table or _counts_by_label(reading, columns)):
            return reading.noting(
                counted_note(
                    "The column {names!q} is the sum of others, and was kept. "
                    "To leave it out, give {option}.",
                    "The columns {names!q} are sums of others, and were kept. "
                    "To leave them out, give {option}.",
                    len(totals),
                    names=totals,
                    option=Option("totals", "drop"),
                )
            )
    if not totals:
        return reading
    kept = [column for column in reading.frame if column.name not in totals]
    return replace(reading, frame=frame_of(kept)).noting(
        counted_note(
            "The column {names!q} is a total, and was left out. To keep it, give {option}.",
            "The columns {names!q} are totals, and were left out. To keep them, give {option}.",
            len(totals),
            names=totals,
            option=Option("totals", "keep"),
        ).as_warning()
    )


def _sums_its_neighbours(name: str, columns: Sequence[pl.Series], totals: set[str]) -> bool:
    """Whether the column is the sum of a run of columns on its left, or on its right."""
    at = [column.name for column in columns].index(name)
    stated = columns[at].head(_ROWS_COMPARED).fill_null(0).to_numpy()
    for side in (columns[:at][::-1], columns[at + 1 :]):
        sums = np.zeros(len(stated))
        for count, column in enumerate((c for c in side if c.name not in totals), start=1):
            with np.errstate(invalid="ignore"):
                sums += column.head(_ROWS_COMPARED).fill_null(0).to_numpy()
            if count > 1 and np.allclose(sums, stated, rtol=ROUNDING, atol=0):
                return True
    return False


def _counts_by_label(reading: Reading, columns: Sequence[pl.Series]) -> bool:
    heads = (column.head(_ROWS_COMPARED) for column in columns)
    are_counts = all(((head >= 0) & (head == head.round())).all() for head in heads)
    return are_counts and reading.naming_column() is not None
