"""Rows of text cells, and the shape of the table that most of them form."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from eixo.tables.files.spelling import is_measurement, is_number

SAMPLE_ROWS = 400
SAMPLE_CELLS = 2000
FEWEST_SAMPLE_ROWS = 8
_PROBED = 25


class Row(NamedTuple):
    line: int
    cells: list[str]  # without surrounding spaces

    def cell(self, position: int) -> str:
        return self.cells[position] if position < len(self.cells) else ""

    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def follows(self, above: "Row") -> bool:
        """Whether no empty line lies between."""
        return self.line <= above.line + 1 + "".join(above.cells).count("\n")


def sample(rows: Iterable[Row], from_line: int = 1) -> list[Row]:
    """The rows before a line, and enough after it to see the layout."""
    taken, n_rows, n_cells = [], 0, 0
    for row in rows:
        if not any(row.cells):
            continue
        taken.append(row)
        if row.line >= from_line:
            n_rows, n_cells = n_rows + 1, n_cells + len(row.filled())
        if n_rows >= SAMPLE_ROWS or (n_cells >= SAMPLE_CELLS and n_rows >= FEWEST_SAMPLE_ROWS):
            break
    return taken


def probed(width: int) -> list[int]:
    """The columns to look at: of a wide table, both ends and a few between."""
    every = range(width)
    return sorted({*every[:_PROBED], *every[:: 1 + width // _PROBED], *every[-_PROBED:]})


def pad_triangle(rows: Sequence[Row]) -> list[Row] | None:
    """The rows at one length, if they grow by one number each as a lower triangle does."""
    start = next((at for at, row in enumerate(rows) if is_number(row.cells[-1])), len(rows))
    lengths = [len(row.cells) for row in rows[start:]]
    if len(lengths) < 3 or lengths[0] > 2 or any(b != a + 1 for a, b in pairwise(lengths)):
        return None
    padded = [Row(row.line, row.cells + [""] * (lengths[-1] - len(row.cells))) for row in rows]
    return [*rows[:start], *padded[start:]]


def count_preamble(rows: Sequence[Row]) -> int:
    """How many rows such as "LATITUDE:;-3,1" stand above a table that is wider than they are."""
    count = next((at for at, row in enumerate(rows) if len(row.filled()) > 2), 0)
    width = len(rows[count].filled()) if count else 0
    return count if sum(len(row.cells) >= width > 3 for row in rows[count + 1 :]) > count else 0


def usual_width(rows: Sequence[Row]) -> int:
    """The length of the rows that hold the most numbers. The row above them votes too."""
    votes: Counter[int] = Counter()
    above = None
    for row in rows:
        numbers = sum(is_measurement(row.cells[at]) for at in probed(len(row.cells)))
        if numbers and above is not None and not votes:
            votes[len(above.cells)] += len(probed(len(above.cells)))
        if numbers:
            votes[len(row.cells)] += numbers + 1
        above = row
    votes = votes or Counter(len(row.cells) for row in rows)
    return votes.most_common(1)[0][0]


@dataclass(frozen=True)
class Shape:
    """What a row of data looks like in this table."""

    width: int
    numeric: tuple[int, ...]  # the probed columns that hold mostly numbers
    usual_entries: int  # the median
    missing: frozenset[str]

    @classmethod
    def of(cls, rows: Sequence[Row], missing: frozenset[str]) -> "Shape":
        rows = rows[count_preamble(rows) :]
        width = usual_width(rows)
        positions = probed(width)
        marks = [
            [_mark(row.cells[at], missing) for at in positions]
            for row in rows
            if len(row.cells) == width
        ]
        marks = [row for row in marks if 1 in row]
        # A first row may be names, some of them numbers; it does not vote against the rest.
        balances = map(sum, zip(*(marks[1:] or marks), strict=True))
        numeric = [index for index, balance in enumerate(balances) if balance > 0]
        entries = sorted(sum(row[index] == 1 for index in numeric) for row in marks) or [0]
        return cls(width, tuple(positions[i] for i in numeric), entries[len(entries) // 2], missing)

    def entries(self, row: Row) -> int:
        """How many of the numeric columns hold a number, or say that one is missing."""
        return sum(_mark(row.cell(at), self.missing) == 1 for at in self.numeric)

    def words(self, row: Row) -> int:
        """How many of the numeric columns hold something else."""
        return sum(_mark(row.cell(at), self.missing) == -1 for at in self.numeric)

    def is_full(self, row: Row) -> bool:
        """Whether the row is data beyond doubt, or else names that are numbers."""
        return self.entries(row) > self.usual_entries / 2

    def names_columns(self, row: Row) -> bool:
        """Whether the row has words over most of the numeric columns."""
        is_title = len(row.filled()) == 1 < self.width and bool(row.cells[0])
        return not is_title and self.words(row) > len(self.numeric) / 2


def _mark(cell: str, missing: frozenset[str]) -> int:
    """A number or a missing one counts as 1, a word as -1, and an empty cell as 0."""
    return 0 if not cell else 1 if cell in missing or is_measurement(cell) else -1
