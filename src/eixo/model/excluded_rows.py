"""Record the rows that a fit leaves out or estimates. The records of several chunks add up."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from eixo.arrays import NOTHING, IndexArray
from eixo.messages import InputError, Note, Option, _, counted_note
from eixo.messages.wording import LONGEST_LIST, Abridged
from eixo.model.missing import Gaps
from eixo.model.row_labels import RowLabels
from eixo.tables.table import Names


@dataclass(frozen=True)
class Mention:
    """A number of rows, with the labels (or else the positions) of the first few, for a message."""

    count: int
    first: tuple[str | int, ...]

    @classmethod
    def of(cls, labels: RowLabels, rows: IndexArray) -> "Mention":
        first = rows[:LONGEST_LIST]
        return cls(len(rows), tuple(first.tolist() if labels.are_numbers else labels.texts(first)))

    def then(self, later: "Mention", offset: int) -> "Mention":
        shifted = (row + offset if isinstance(row, int) else row for row in later.first)
        return Mention(self.count + later.count, (*self.first, *shifted)[:LONGEST_LIST])

    def named(self, first_row: int) -> Abridged:
        names = (str(row + first_row) if isinstance(row, int) else row for row in self.first)
        return Abridged(tuple(names), self.count)


@dataclass(frozen=True)
class ExcludedRows:
    n_rows: int
    weightless: Mention
    partial: Mention  # rows with some cells missing
    blank: Mention  # rows with all cells missing
    gaps: IndexArray  # for each column, its missing cells in the partial rows
    n_emptied: int = 0  # blank rows that had some values before a transform

    @classmethod
    def of(cls, gaps: Gaps, labels: RowLabels, weightless: IndexArray = NOTHING) -> "ExcludedRows":
        blank = gaps.blank
        idle, partial, empty = (
            Mention.of(labels, r) for r in (weightless, gaps.rows[~blank], gaps.rows[blank])
        )
        return cls(
            labels.table.n_rows, idle, partial, empty, gaps.missing.sum(axis=0) - blank.sum()
        )

    def __add__(self, later: "ExcludedRows") -> "ExcludedRows":
        return ExcludedRows(
            self.n_rows + later.n_rows,
            self.weightless.then(later.weightless, self.n_rows),
            self.partial.then(later.partial, self.n_rows),
            self.blank.then(later.blank, self.n_rows),
            self.gaps + later.gaps,
            self.n_emptied + later.n_emptied,
        )

    @property
    def n_incomplete(self) -> int:
        return self.partial.count + self.blank.count

    def emptiest_columns(self) -> IndexArray:
        """Return the columns with at least half as many gaps as the emptiest one, worst first."""
        return np.argsort(-self.gaps, kind="stable")[: np.sum(2 * self.gaps >= self.gaps.max())]

    def require_half_complete(self, n_fitted: int, names: Names) -> None:
        """Raise an error if most rows are incomplete. Rows with no value at all are not counted."""
        if (n_partial := self.partial.count + self.n_emptied) <= n_fitted:
            return
        n_rows, counts = n_fitted + n_partial, self.gaps + self.n_emptied
        raise InputError(
            _(
                "Only {complete:,} of the {n_rows:,} rows have no missing cell, too few to stand "
                "for the table. Most gaps are in {columns}. Leave those columns out with "
                "{exclude}, choose the columns with {choose}, fill the gaps with {impute}, or "
                "analyse those rows alone with {anyway}. Where a gap means none, as in a table of "
                "species, write 0 in it instead; {dash} reads a file's '-' as 0.",
                complete=n_fitted,
                n_rows=n_rows,
                columns=[
                    _(
                        "{name!q} ({share:.0%} missing)",
                        name=names[column],
                        share=counts[column] / n_rows,
                    )
                    for column in self.emptiest_columns().tolist()
                ],
                exclude=Option("exclude"),
                choose=Option("columns"),
                impute=Option("missing", "impute"),
                anyway=Option("missing", "complete"),
                dash=Option("dash", "zero"),
            )
        )

    def notes_on_fit(self, names: Names, first_row: int) -> Iterator[Note]:
        if self.weightless.count:
            yield counted_note(
                "{count:,} row has weight zero, so it is scored but not fitted: {rows!q}.",
                "{count:,} rows have weight zero, so they are scored but not fitted: {rows!q}.",
                self.weightless.count,
                rows=self.weightless.named(first_row),
            )
        if self.partial.count:
            yield counted_note(
                "{count:,} row with missing cells, in {columns!q}, is left out of the fit: "
                "{rows!q}. Its scores are estimated from the cells it has; {option} fits on it "
                "too.",
                "{count:,} rows with missing cells, in {columns!q}, are left out of the fit: "
                "{rows!q}. Their scores are estimated from the cells they have; {option} fits on "
                "them too.",
                self.partial.count,
                columns=self._with_gaps(names),
                rows=self.partial.named(first_row),
                option=Option("missing", "impute"),
            ).as_warning()
        yield from self._on_blank(first_row)

    def notes_on_scores(self, names: Names, first_row: int) -> Iterator[Note]:
        """Yield the notes on missing cells in rows that are scored but not fitted."""
        if self.partial.count:
            yield counted_note(
                "{count:,} row has missing cells, in {columns!q}, so its scores are estimated from "
                "the cells it has: {rows!q}.",
                "{count:,} rows have missing cells, in {columns!q}, so their scores are estimated "
                "from the cells they have: {rows!q}.",
                self.partial.count,
                columns=self._with_gaps(names),
                rows=self.partial.named(first_row),
            ).as_warning()
        yield from self._on_blank(first_row)

    def _with_gaps(self, names: Names) -> Names:
        return [names[column] for column in np.flatnonzero(self.gaps).tolist()]

    def _on_blank(self, first_row: int) -> Iterator[Note]:
        if self.blank.count:
            yield counted_note(
                "{count:,} row has no usable value, so it is left out and has no scores: {rows!q}.",
                "{count:,} rows have no usable value, so they are left out and have no scores: "
                "{rows!q}.",
                self.blank.count,
                rows=self.blank.named(first_row),
            ).as_warning()
