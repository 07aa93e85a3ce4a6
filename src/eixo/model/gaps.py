"""Find the missing cells, and decide what becomes of their rows."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

import numpy as np

from eixo.arrays import Blocks, BoolArray, IndexArray
from eixo.messages import InputError, Note, Option, _, counted_note, ngettext
from eixo.messages.wording import LONGEST_LIST, Abridged
from eixo.model.row_labels import RowLabels
from eixo.solvers.passes import row_blocks
from eixo.solvers.threads import in_parallel
from eixo.tables.table import Names


@dataclass(frozen=True)
class Gaps:
    rows: IndexArray  # those with a missing cell, in order
    missing: BoolArray  # for those rows, which cells

    @property
    def blank(self) -> BoolArray:
        """Which of the rows have no value at all."""
        return np.asarray(self.missing.all(axis=1))

    def where(self, kept: BoolArray) -> "Gaps":
        return self if kept.all() else Gaps(self.rows[kept], self.missing[kept])

    def among(self, rows: BoolArray) -> "Gaps":
        return self.where(rows[self.rows])

    def in_columns(self, columns: IndexArray) -> "Gaps":
        missing = self.missing[:, columns]
        return Gaps(self.rows, missing).where(np.asarray(missing.any(axis=1)))


def find_gaps(values: Blocks, names: Names, labels: RowLabels) -> Gaps:
    """One pass over every cell. An infinite one is an error."""
    none = Gaps(np.empty(0, dtype=np.intp), np.empty((0, values.shape[1]), dtype=bool))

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
                raise infinite_cell(names[column], labels.text(rows.start + suspects[row]))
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


def infinite_cell(name: Hashable, row: str) -> InputError:
    return InputError(
        _(
            "The column {name!q} is infinite in row {row!q}. Correct the value, or leave the cell "
            "empty.",
            name=name,
            row=row,
        )
    )


def refuse_any(gaps: Gaps, names: Names, labels: RowLabels) -> None:
    if len(gaps.rows):
        raise InputError(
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
            )
        )


def require_half_complete(gaps: Gaps, n_rows: int, names: Names) -> None:
    if 2 * len(gaps.rows) <= n_rows:
        return
    # Name the emptiest columns, until leaving them out would be enough.
    counts = gaps.missing.sum(axis=0)
    order = np.argsort(-counts, kind="stable")
    last_gap = len(order) - np.argmax(gaps.missing[:, order[::-1]], axis=1)
    culprits = order[: np.sort(last_gap)[len(gaps.rows) - n_rows // 2 - 1]].tolist()
    raise InputError(
        _(
            "Only {complete:,} of the {n_rows:,} rows have no missing cell, too few to stand for "
            "the table. Most gaps are in {columns}. Leave those columns out with {exclude}, choose "
            "the columns with {choose}, or fill the gaps with {impute}.",
            complete=n_rows - len(gaps.rows),
            n_rows=n_rows,
            columns=[
                _(
                    "{name!q} ({share:.0%} missing)",
                    name=names[column],
                    share=counts[column] / n_rows,
                )
                for column in culprits
            ],
            exclude=Option("exclude"),
            choose=Option("columns"),
            impute=Option("missing", "impute"),
        )
    )


def incomplete_notes(gaps: Gaps, names: Names, labels: RowLabels) -> Iterator[Note]:
    blank = gaps.blank
    if len(partial := gaps.rows[~blank]):
        yield counted_note(
            "{count:,} row with missing cells, in {columns!q}, is left out of the fit: {rows!q}. "
            "Its scores are estimated from the cells it has; {option} fits on it too.",
            "{count:,} rows with missing cells, in {columns!q}, are left out of the fit: {rows!q}. "
            "Their scores are estimated from the cells they have; {option} fits on them too.",
            len(partial),
            columns=_with_gaps(gaps.where(~blank), names),
            rows=some_labels(labels, partial),
            option=Option("missing", "impute"),
        ).as_warning()
    yield from _blank_notes(gaps.rows[blank], labels)


def estimated_notes(gaps: Gaps, names: Names, labels: RowLabels) -> Iterator[Note]:
    """For rows that are only scored."""
    blank = gaps.blank
    if len(partial := gaps.rows[~blank]):
        yield counted_note(
            "{count:,} row has missing cells, in {columns!q}, so its scores are estimated from "
            "the cells it has: {rows!q}.",
            "{count:,} rows have missing cells, in {columns!q}, so their scores are estimated from "
            "the cells they have: {rows!q}.",
            len(partial),
            columns=_with_gaps(gaps.where(~blank), names),
            rows=some_labels(labels, partial),
        ).as_warning()
    yield from _blank_notes(gaps.rows[blank], labels)


def some_labels(labels: RowLabels, rows: IndexArray) -> Abridged:
    return Abridged(tuple(labels.texts(rows[:LONGEST_LIST])), len(rows))


def _with_gaps(gaps: Gaps, names: Names) -> Names:
    return [names[column] for column in np.flatnonzero(gaps.missing.any(axis=0)).tolist()]


def _blank_notes(rows: IndexArray, labels: RowLabels) -> Iterator[Note]:
    if len(rows):
        yield counted_note(
            "{count:,} row has no usable value, so it is left out and has no scores: {rows!q}.",
            "{count:,} rows have no usable value, so they are left out and have no scores: "
            "{rows!q}.",
            len(rows),
            rows=some_labels(labels, rows),
        ).as_warning()
