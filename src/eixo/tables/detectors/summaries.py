"""What the detectors need to know about whole columns, in records that add up over a stream.

A table in memory is one chunk, so a stream reaches the same findings as a whole read.
"""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np

from eixo.arrays import ALL, FloatArray, IndexArray
from eixo.tables.table import Kind, Table

MOST_LEVELS = 1000
# A value so many times its column's range away from the rest is suspect, whatever its digits.
OUTLANDISH = 250
_DIGITS = [
    digits
    for n in range(1, 10)
    for digits in (*("9" * n + last for last in "987"), *(digit * (n + 1) for digit in "876"))
]
_CODES = [
    sign * float(digits + tail)
    for sign in (1, -1)
    for digits in _DIGITS
    for tail in ("", ".9", ".99")
    if not tail or set(digits) == {"9"}
]
# Such as -9, 999, 9998 and 999.9, also in single precision, and the ends of the integer types.
USUAL_CODES = frozenset(
    [-9, -32768, -32767, 32767, 65535, -(2**31), *_CODES, *np.array(_CODES, np.float32).tolist()]
)
_SORTED_CODES = np.array(sorted(USUAL_CODES))
_MOST_CODES, _SAMPLED_ROWS, MANY_COLUMNS = 4, 32, 500


@dataclass(frozen=True)
class Order:
    """How the values of a column follow one another, and how often they repeat."""

    count: int
    first: float
    last: float
    high: float
    is_whole: bool
    n_changes: int
    steps: tuple[float, float]  # the smallest and the largest
    levels: dict[float, int]  # how often each of the lowest values occurs

    @classmethod
    def of(cls, cells: FloatArray) -> "Order | None":
        if len(cells := cells[np.isfinite(cells)]) == 0:
            return None
        with np.errstate(over="ignore"):
            steps = np.diff(cells)
        extent = float(steps.min(initial=np.inf)), float(steps.max(initial=-np.inf))
        levels, counts = np.unique(
            cells[:MOST_LEVELS] if extent[0] > 0 else cells, return_counts=True
        )
        lowest = dict(zip(levels[:MOST_LEVELS].tolist(), counts.tolist(), strict=False))
        is_whole, n_changes = bool((cells == cells.round()).all()), int(np.count_nonzero(steps))
        first, last, high = float(cells[0]), float(cells[-1]), float(cells.max())
        return cls(len(cells), first, last, high, is_whole, n_changes, extent, lowest)

    def __add__(self, later: "Order") -> "Order":
        step, levels = later.first - self.last, Counter(self.levels) + Counter(later.levels)
        return Order(
            self.count + later.count,
            self.first,
            later.last,
            max(self.high, later.high),
            self.is_whole and later.is_whole,
            self.n_changes + later.n_changes + (step != 0),
            (min(self.steps[0], step, later.steps[0]), max(self.steps[1], step, later.steps[1])),
            dict(sorted(levels.items())[:MOST_LEVELS]),
        )

    @property
    def low(self) -> float:
        return next(iter(self.levels))

    @property
    def is_distinct(self) -> bool:
        """A few records may have been entered twice."""
        return len(self.levels) >= 0.95 * sum(self.levels.values())

    @property
    def is_monotonic(self) -> bool:
        return self.steps[0] > 0 or self.steps[1] < 0

    @property
    def is_steady(self) -> bool:
        return (
            self.count > 3
            and self.is_monotonic
            and self.steps[1] - self.steps[0] <= 0.02 * abs(self.steps[0])
        )

    @property
    def is_grouped(self) -> bool:
        """Whether the values rise, or else each fills one block of rows."""
        in_blocks = self.n_changes + 1 == len(self.levels) <= self.count / 2
        return self.n_changes > 0 and (self.steps[0] >= 0 or in_blocks)

    @property
    def is_balanced(self) -> bool:
        """Whether each value occurs equally often, as in a designed experiment."""
        counts = list(self.levels.values())
        return len(counts) > 1 and min(counts) == max(counts) > 1

    @property
    def is_numbered(self) -> bool:
        """Whether the values are nearly all of 1, 2, 3, ..., or of 0, 1, 2, ..."""
        levels = list(self.levels)
        return self.low in (0, 1) and len(levels) >= max(2, 0.8 * (levels[-1] - self.low + 1))


@dataclass(frozen=True)
class Summary:
    """Arrays have an entry for each column of the table, which is NaN where it has no number."""

    low: FloatArray  # of the values that are not among the `extremes`
    high: FloatArray
    n_rows: int
    extremes: Counter[tuple[int, float]]  # how often a column holds a value that may be a code
    orders: dict[int, Order] = field(default_factory=dict)
    late_text: frozenset[Hashable] = frozenset()  # columns of a stream that start empty

    @classmethod
    def of(
        cls, table: Table, watched: IndexArray, rows: slice = ALL, among: IndexArray | None = None
    ) -> "Summary":
        """`watched` are the columns whose order matters. `rows` and `among` limit the rest."""
        low, high = np.full((2, len(table.names)), np.nan)
        extremes: Counter[tuple[int, float]] = Counter()
        numeric = table.of_kind(Kind.NUMBER) if among is None else among
        if len(numeric) and table.n_rows:
            low[numeric], high[numeric] = table.ranges(numeric, rows)
            for column in _suspects(table, numeric, low[numeric], high[numeric]):
                rest, found = _without_extremes(table.floats(column))
                low[column], high[column] = (rest.min(), rest.max()) if len(rest) else (np.nan,) * 2
                extremes.update({(column, code): count for code, count in found.items()})
        orders = {at: Order.of(numbers_in(table, at)) for at in watched.tolist()}
        known = {column: order for column, order in orders.items() if order}
        return cls(low, high, table.n_rows, extremes, known)

    def __add__(self, later: "Summary") -> "Summary":
        both = {
            at: order + later.orders[at] for at, order in self.orders.items() if at in later.orders
        }
        return Summary(
            np.fmin(self.low, later.low),
            np.fmax(self.high, later.high),
            self.n_rows + later.n_rows,
            self.extremes + later.extremes,
            self.orders | later.orders | both,
            self.late_text | later.late_text,
        )


def numbers_in(table: Table, column: int) -> FloatArray:
    """A column's numbers, even if it is text such as "<1975", 1976, 1977."""
    if table.kinds[column] is Kind.NUMBER or table.holds_digits(column):
        return table.floats(column)
    return np.array([float(text) if text.isdecimal() else np.nan for text in table.texts(column)])


def _suspects(table: Table, numeric: IndexArray, low: FloatArray, high: FloatArray) -> list[int]:
    """The columns that are worth a closer look. Few are, in most tables."""
    rows = np.linspace(0, table.n_rows - 1, min(table.n_rows, _SAMPLED_ROWS)).astype(np.intp)
    sample = np.sort(np.asarray(table.numbers(numeric).read(rows), dtype=np.float64), axis=0)
    filled, every = (~np.isnan(sample)).sum(axis=0), np.arange(len(numeric))
    with np.errstate(all="ignore"):
        spread, extent = sample[filled * 2 // 3, every] - sample[filled // 3, every], high - low
        is_wide = extent > OUTLANDISH * np.where(spread > 0, spread, 1)
    ends = np.array([low, high])
    # Counts often end at 77 or 88, and in a wide table some end at 99, by chance.
    is_short = (ends > 0) & (ends < (97 if len(numeric) < MANY_COLUMNS else 100))
    is_coded = (
        (_SORTED_CODES.take(_SORTED_CODES.searchsorted(ends), mode="clip") == ends) & ~is_short
    ).any(axis=0)
    return list(numeric[is_wide | is_coded].tolist())


def _without_extremes(cells: FloatArray) -> tuple[FloatArray, dict[float, int]]:
    cells, found = cells[np.isfinite(cells)], dict[float, int]()
    for extreme in (np.min, np.max):
        while len(cells) and len(found) < _MOST_CODES:
            rest = cells[cells != (value := float(extreme(cells)))]
            low, high = (float(rest.min()), float(rest.max())) if len(rest) else (value, value)
            if not (
                value in USUAL_CODES
                or max(value - high, low - value) > OUTLANDISH * (high - low) > 0
            ):
                break
            found[value], cells = len(cells) - len(rest), rest
    return cells, found
