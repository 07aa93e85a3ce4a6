"""Find the missing cells, and decide what becomes of their rows."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

import numpy as np

from eixo.arrays import EPSILON, Blocks, BoolArray, FloatArray, IndexArray, Stored
from eixo.messages import InputError, Option, RowError, _, ngettext
from eixo.model.row_labels import RowLabels
from eixo.solvers.passes import row_blocks
from eixo.solvers.threads import in_parallel
from eixo.tables.table import Names

FEWEST_TO_JUDGE = 4


@dataclass(frozen=True)
class Gaps:
    rows: IndexArray  # the rows with a missing cell, in order
    missing: BoolArray  # those rows × the columns: True where the cell is missing

    @property
    def blank(self) -> BoolArray:
        """Which of the rows have no value at all."""
        return np.asarray(self.missing.all(axis=1))

    @property
    def mostly_missing(self) -> IndexArray:
        """The rows in which no more than half of the cells were measured."""
        return self.rows.compress(2 * self.missing.sum(axis=1) >= self.missing.shape[1])

    def where(self, kept: BoolArray) -> "Gaps":
        return self if kept.all() else Gaps(self.rows[kept], self.missing[kept])

    def among(self, rows: BoolArray) -> "Gaps":
        return self.where(rows[self.rows])

    def in_columns(self, columns: IndexArray) -> "Gaps":
        missing = self.missing[:, columns]
        return Gaps(self.rows, missing).where(np.asarray(missing.any(axis=1)))


def find_gaps(values: Blocks, names: Names, labels: RowLabels) -> Gaps:
    """Find the missing cells in one pass over the table. An infinite cell raises an error."""
    none = Gaps(np.empty(0, dtype=np.intp), np.empty((0, values.shape[1]), dtype=bool))
    if isinstance(values, Stored) and values.is_finite():
        return none

    def scan(blocks: Iterator[slice]) -> list[Gaps]:
        found = []
        for rows in blocks:
            block = values.read(rows)
            with np.errstate(all="ignore"):
                # The weights are small enough that finite cells cannot add up to infinity.
                sums = block @ np.full(block.shape[1], 0.5 / block.shape[1])
            suspects = np.flatnonzero(~np.isfinite(sums))
            cells = block[suspects]
            if np.isinf(cells).any():
                row, column = np.argwhere(np.isinf(cells))[0]
                raise infinite_cell(names[column], labels, rows.start + int(suspects[row]))
            found.append(Gaps(rows.start + suspects, np.isnan(cells)))
        return found

    parts = [
        none,
        *(part for found in in_parallel(scan, row_blocks(values.shape)) for part in found),
    ]
    return Gaps(
        np.concatenate([part.rows for part in parts]),
        np.concatenate([part.missing for part in parts]),
    )


def is_constant(spread: FloatArray, size: FloatArray, n_rows: int) -> BoolArray:
    """Tell which columns are constant but for rounding, if there are enough rows to judge."""
    return (spread <= 8 * EPSILON * np.abs(size)) & (n_rows >= FEWEST_TO_JUDGE)


def constant_with_gaps(values: Blocks, gaps: Gaps) -> IndexArray:
    """Find the constant columns that have gaps. `values` holds the rows that would be fitted."""
    suspects = np.flatnonzero(gaps.missing.sum(axis=0) > gaps.blank.sum())
    low, high = np.full((2, len(suspects)), np.nan)
    for rows in row_blocks((values.shape[0], len(suspects)), fewest=16) if len(suspects) else ():
        block = values.read(rows, suspects)
        low, high = np.fmin(low, np.fmin.reduce(block)), np.fmax(high, np.fmax.reduce(block))
        if not is_constant(high - low, high, FEWEST_TO_JUDGE).any() and not np.isnan(high).any():
            break
    constant: IndexArray = suspects[is_constant(high - low, high, values.shape[0])]
    return constant if len(constant) < values.shape[1] else constant[:0]


def infinite_cell(name: Hashable, labels: RowLabels, row: int) -> InputError:
    return RowError(
        _(
            "The column {name!q} is infinite in row {row!q}. Correct the value, or leave the cell "
            "empty.",
            name=name,
            row=labels.text(row),
        ),
        row,
    )


def refuse_any(gaps: Gaps, names: Names, labels: RowLabels) -> None:
    if len(gaps.rows):
        raise RowError(
            ngettext(
                "The column {name!q} has no value in row {row!q}, and {option} allows no missing "
                "cell. Fill it in, or use {complete} or {impute}.",
                "The column {name!q} has no value in row {row!q}, the first of {count:,} missing "
                "cells, and {option} allows none. Fill them in, or use {complete} or {impute}.",
                int(gaps.missing.sum()),
                name=names[int(gaps.missing[0].argmax())],
                row=labels.text(int(gaps.rows[0])),
                option=Option("missing", "error"),
                complete=Option("missing", "complete"),
                impute=Option("missing", "impute"),
            ),
            int(gaps.rows[0]),
        )
