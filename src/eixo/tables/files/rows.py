"""Rows of text cells, and the shape of the table that most of them form."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from eixo.tables.files.spelling import is_measurement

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
    gaps: frozenset[str]

    @classmethod
    def of(cls, rows: Sequence[Row], gaps: frozenset[str]) -> "Shape":
        width = usual_width(rows)
        positions = probed(width)
        marks = [
            [_mark(row.cells[at], gaps) for at in positions]
            for row in rows
            if len(row.cells) == width
        ]
        marks = [row for row in marks if 1 in row]
        # A first row may be names, some of them numbers; it does not vote against the rest.
        balances = map(sum, zip(*(marks[1:] or marks), strict=True))
        numeric = [index for index, balance in enumerate(balances) if balance > 0]
        entries = sorted(sum(row[index] == 1 for index in numeric) for row in marks) or [0]
        return cls(width, tuple(positions[i] for i in numeric), entries[len(entries) // 2], gaps)

    def entries(self, row: Row) -> int:
        """How many of the numeric columns hold a number, or say that one is missing."""
        return sum(_mark(row.cell(at), self.gaps) == 1 for at in self.numeric)

    def words(self, row: Row) -> int:
        """How many of the numeric columns hold something else."""
        return sum(_mark(row.cell(at), self.gaps) == -1 for at in self.numeric)

    def is_full(self, row: Row) -> bool:
        """Whether the row is data beyond doubt, or else names that are numbers."""
        return self.entries(row) > self.usual_entries / 2

    def names_columns(self, row: Row) -> bool:
        """Whether the row has words over most of the numeric columns."""
        is_title = len(row.filled()) == 1 < self.width and bool(row.cells[0])
        return not is_title and self.words(row) > len(self.numeric) / 2


def _mark(cell: str, gaps: frozenset[str]) -> int:
    """1 for an entry, -1 for a word, 0 for nothing."""
    return 0 if not cell else 1 if cell in gaps or is_measurement(cell) else -1
