"""Rows that sum up the others, and are no observations: totals, means, limits and the like."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from eixo.arrays import Blocks, BoolArray, FloatArray, IndexArray
from eixo.messages import Option, _, note
from eixo.tables.detectors import arithmetic
from eixo.tables.plan import Basis, Finding, UndecidedError
from eixo.tables.table import Kind, Table, as_texts
from eixo.tables.words import is_named, is_saved_index, mentions, pattern

_STATISTICS: dict[str, Callable[[FloatArray], FloatArray]] = {
    "median": arithmetic.median,
    "sd": arithmetic.sd,
    "minimum": np.fmin.reduce,
    "maximum": np.fmax.reduce,
    "total": partial(np.nansum, axis=0),
    "count": arithmetic.count,
    "mean": arithmetic.mean,
}
# In a longer table only a row that stands out, by its name or by its size, is looked into.
_SHORT_TABLE, _MOST_NAMED, _EDGE_ROWS = 5000, 300, 16
_MOST_COLUMNS, _MOST_CELLS, _COLUMNS_SEARCHED = 200, 1_000_000, 20
# A search of more labels than this would take longer than the analysis of their frame.
_MOST_FRAME_LABELS = 100_000


@dataclass(frozen=True)
class _Rows:
    """A table's labels and its first columns of numbers."""

    table: Table
    texts: list[int]
    columns: IndexArray

    @classmethod
    def of(cls, table: Table) -> "_Rows":
        most = min(max(_MOST_CELLS // max(table.n_rows, 1), _COLUMNS_SEARCHED), _MOST_COLUMNS)
        numeric = table.of_kind(Kind.NUMBER)[:most].tolist()
        names = [table.names[column] for column in numeric]
        are_values = [name != table.row_names and not is_saved_index(name) for name in names]
        texts = table.of_kind(Kind.TEXT, Kind.CATEGORY)[:3].tolist()
        return cls(table, texts, np.array(numeric, dtype=np.intp)[np.array(are_values, dtype=bool)])

    def values(self, rows: slice) -> FloatArray:
        values = np.asfortranarray(self._numbers.read(rows), dtype=np.float64)
        return np.where(np.isinf(values), np.nan, values)  # which is reported later, by name

    def labels(self, row: int) -> list[str]:
        rows, index = slice(row, row + 1), self.table.index
        own = [] if index is None or index.dtype.kind != "O" else as_texts(index[rows].to_numpy())
        return [*filter(None, [*own, *(self.table.texts(at, rows)[0] for at in self.texts)])]

    def label(self, row: int) -> str:
        return next(iter(self.labels(row)), "")

    def mentioning(self, words: str) -> list[int]:
        return [row for row in self._named if any(mentions(one, words) for one in self.labels(row))]

    @cached_property
    def _named(self) -> list[int]:
        """The rows whose labels speak of a sum or a mean. If most do, that word is a category."""
        table, index = self.table, self.table.index
        word = rf"(?i)(?:^|[ _(-])(?:{pattern('sum')}|{pattern('mean')})(?:$|[ _:.)-])"
        if table.borrowed and table.n_rows > _MOST_FRAME_LABELS:
            return [0, table.n_rows - 1]
        found = [table.search(column, word) for column in self.texts]
        if index is not None and index.dtype.kind == "O" and index.nlevels == 1:
            found.append(np.flatnonzero(index.astype("string").str.contains(word, na=False)))
        most = min(table.n_rows / 2, _MOST_NAMED)
        return sorted({row for rows in found if len(rows) <= most for row in rows.tolist()})

    @cached_property
    def _numbers(self) -> Blocks:
        return self.table.numbers(self.columns)

    def is_total(self, row: int) -> bool:
        return any(is_named(label, "total") for label in self.labels(row))

    def stands_out(self, row: int) -> bool:
        """Whether a row at an edge may sum up a longer table, to judge by the rows near it."""
        own = np.abs(self._numbers.read(slice(row, row + 1)))
        few = np.abs(self._numbers.read(slice(1, 64) if row == 0 else slice(max(row - 64, 0), row)))
        if (own > np.fmax.reduce(few, initial=0)).sum() < min(
            2, own.size
        ):  # a quick way to rule most rows out
            return False
        near = self.values(slice(1, 1000) if row == 0 else slice(max(row - 1000, 0), row))
        return arithmetic.dwarfs(self.values(slice(row, row + 1))[0], near, 0.9, 0.2)

    def finding(self, row: int, basis: Basis) -> Finding:
        label = self.label(row) or str(row + 1)
        said = note("The row {label!q} sums up the others.", label=label)
        if basis == "hint":
            said = note(
                "The row {label!q} is named as a total, but its numbers are not.", label=label
            )
        elif _is_limit(label):
            said = note("The row {label!q} holds limits, not observations.", label=label)
        return Finding("summary row", basis, said, row=row)


def find_summary_rows(table: Table) -> list[Finding]:
    rows = _Rows.of(table)
    if table.plan.options.totals == "keep" or len(rows.columns) == 0 or table.n_rows < 3:
        return []
    with np.errstate(all="ignore"):
        named, edges = rows.mentioning("sum"), (0, table.n_rows - 1)
        is_worth_it = table.n_rows <= _SHORT_TABLE or bool(named)
        if not (is_worth_it or any(_statistic(rows.label(r)) or rows.stands_out(r) for r in edges)):
            return []
        found, bases = np.zeros(table.n_rows, dtype=bool), dict[int, Basis]()
        for row, basis in _search(rows, rows.values(slice(None)), named, found):
            if not found[row]:
                found[row], bases[row] = basis != "hint", basis
    return [rows.finding(row, basis) for row, basis in sorted(bases.items())]


def find_summary_rows_in_chunk(table: Table, is_first: bool, is_last: bool) -> list[Finding]:
    """Only what a whole read is sure to agree on is found. Anything else asks for one."""
    rows, plan = _Rows.of(table), table.plan
    if is_first and is_last:
        return find_summary_rows(table)
    if plan.options.totals == "keep" or len(rows.columns) == 0 or table.n_rows < 3:
        return []
    # A total row also decides whether a total column is a margin, which the head could not know.
    is_alone = not any(is_named(name, "total") for name in (*table.names[:3], table.names[-1]))
    found, edges = [], [0] * is_first + [table.n_rows - 1] * is_last
    with np.errstate(all="ignore"):
        for row in sorted({*edges, *rows.mentioning("sum")}):
            near = rows.values(slice(max(row - 1, 0), row + 2))
            is_large = (
                np.mean(np.abs(near[min(row, 1)]) >= 1.5 * np.fmin.reduce(np.abs(near))) > 0.8
            )
            is_large = rows.stands_out(row) if row in edges else is_large
            if rows.is_total(row) and (_trust(table) or (row in edges and is_large and is_alone)):
                found.append(rows.finding(row, _trust(table) or "name and values"))
            elif (
                row in edges
                and _is_limit(rows.label(row))
                and not _statistic(rows.label(abs(row - 1)))
            ):
                found.append(rows.finding(row, "metadata"))
            elif is_large or (row in edges and _statistic(rows.label(row))):
                raise UndecidedError(
                    _(
                        "The row {label!q} may sum up the others. Remove it or, if it does not, "
                        "give {option}.",
                        label=rows.label(row) or (_("first") if row == 0 else _("last")),
                        option=Option("totals", "keep"),
                    )
                )
    return found


def _search(
    rows: _Rows, values: FloatArray, named: list[int], found: BoolArray
) -> Iterator[tuple[int, Basis]]:
    """Each step sees, in `found`, the rows that the earlier ones gave."""
    n_rows, table = len(values), rows.table
    for order in (np.arange(n_rows), np.arange(n_rows)[::-1]):
        order = order[~found[order]]
        for row in _statistics_at_end(rows, values, order, may_be_stale=order[-1] > 0):
            yield row, "metadata" if _is_limit(rows.label(row)) else "name and values"
    edges = np.flatnonzero(~found)[[0, -1]].tolist()
    for row in named:
        others = np.delete(values, [*named, *np.flatnonzero(found)], axis=0)
        is_total = rows.is_total(row) and (row in edges or bool(_trust(table)))
        is_margin = is_total and arithmetic.is_margin(values[row], others)
        if is_margin and is_named(rows.label(row), "sum_or_name"):
            is_margin = arithmetic.dwarfs(values[row], others, 0.9, 1 / 3)
        if is_margin or arithmetic.sums_a_block(values, row, named):
            yield row, "name and values"
        elif is_total:
            has_margin = any(is_named(name, "total") for name in table.names[-1:])
            is_within = has_margin and arithmetic.is_within(values[row], others)
            yield row, _trust(table) or ("name and values" if is_within else "hint")
    is_labelled = bool(rows.label(0) or rows.label(1))
    for row in edges:
        others = np.delete(values, [row, *np.flatnonzero(found)], axis=0)
        if arithmetic.sums_the_others(values[row], others, is_labelled):
            yield row, "values"
    if 5 <= n_rows < _SHORT_TABLE:
        first = values[:, :_COLUMNS_SEARCHED]
        yield from ((row, "values") for row in arithmetic.closing_rows(first, found))
        yield from ((row, "values") for row in _mean_and_spread(first))
        yield from ((row, "values") for row in _means(rows, first, found))
        if is_labelled and values.shape[1] > 1:
            rest = np.flatnonzero(~found)
            yield from ((row, "values") for row in rest[arithmetic.subtotals(first[rest])].tolist())
    if table.plan.profile.has_margins and n_rows <= _MOST_NAMED:
        yield from ((row, "values") for row in arithmetic.sums_of_runs(np.nan_to_num(values)))


def _trust(table: Table) -> Basis | None:
    """Why the word Total is enough, if it is."""
    if table.plan.options.totals == "drop":
        return "option"
    return "metadata" if table.plan.profile.has_margins else None


def _statistics_at_end(
    rows: _Rows, values: FloatArray, order: IndexArray, may_be_stale: bool
) -> list[int]:
    """The last rows, in the order given, that are statistics of the others by name and by value."""
    start, names = len(order), list[str]()
    while start > max(2, len(order) - _EDGE_ROWS) and (
        name := _statistic(rows.label(order[start - 1]))
    ):
        start, names = start - 1, [name, *names]
    # The block starts at the highest row whose numbers agree, as "Max" may be a person.
    for first in range(start, len(order)):
        block: list[int] = order[first:].tolist()
        others = values[order[:first]]
        checked = [
            pair
            for pair in zip(block, names[first - start :], strict=True)
            if pair[1] in _STATISTICS
        ]
        inner = {rows.label(row) for row in order[:first][-_EDGE_ROWS:].tolist()}
        if inner.intersection(map(rows.label, block)):  # "Average" is a grade, and "N" means no
            continue
        # A mean that is out of date still lies near the true one, or has other statistics under it.
        is_mean = may_be_stale and is_named(rows.label(block[0]), "mean")
        is_stale = is_mean and (len(checked) > 1 or arithmetic.is_central(values[block[0]], others))
        if is_stale or names[first - start] == "limit":
            return block
        for row, name in checked[:1]:
            if arithmetic.agrees(values[row], _STATISTICS[name](others)):
                return block
    return []


def _mean_and_spread(values: FloatArray) -> range:
    """The last rows, of any names, if they are the mean and then the SD, with other statistics."""
    for start in range(len(values) - 2, max(len(values) - 7, 4), -1) if values.shape[1] > 1 else ():
        others, first, below = values[:start], values[start], values[start + 1 :]
        if (first == first.round()).all() or not arithmetic.agrees(first, arithmetic.mean(others)):
            continue
        known = {name: statistic(others) for name, statistic in _STATISTICS.items()}
        names = [{n for n in known if arithmetic.agrees(row, known[n])} for row in below]
        # Rounding must not hide the difference, as it would in a table of very small numbers.
        offsets = np.abs([first - known["mean"], np.abs(below - known["sd"]).min(axis=0)])
        is_close = not (offsets > known["sd"] / 10).any()
        if is_close and all(names) and any("sd" in some for some in names):
            return range(start, len(values))
    return range(0)


def _means(rows: _Rows, values: FloatArray, found: BoolArray) -> Iterator[int]:
    """The rows that are means to more digits than chance allows, and the statistics under them.

    At an edge of the table such a row may have any name. Under its group, it must be named a mean.
    """
    n_rows, named, group_start = len(values), rows.mentioning("mean")[:100], 0
    last, known = [n_rows - 1], values[~found] if found.any() else values
    centre, reach = arithmetic.mean(known), arithmetic.sd(known)
    while len(last) < min(6, n_rows - 1) and _may_follow_a_mean(rows.label(last[-1])):
        last.append(last[-1] - 1)
    for row in sorted({0, *named, *last}):
        stop = row + 1
        while stop < min(n_rows, row + 6) and _may_follow_a_mean(rows.label(stop), row):
            stop += 1
        if row not in named and (np.abs(values[row] - centre) > reach / 2).any():
            continue
        rest = ~found
        rest[row:stop] = False
        group = np.flatnonzero(rest[group_start:row]) + group_start
        choices = (rest, group) if group_start or row in named else (rest,)
        if not found[row] and any(
            arithmetic.is_exact_mean(values[row], values[at]) for at in choices
        ):
            group_start = stop
            yield from range(row, stop)


def _may_follow_a_mean(label: str, row: int = 1) -> bool:
    """Whether it is a label such as "SD" or "SD north" or, away from the top, none at all."""
    return any(map(_statistic, [label, *label.split()[:1]])) if label else row > 0


def _statistic(label: str) -> str | None:
    if _is_limit(label):
        return "limit"
    is_mean = mentions(label, "mean") and len(label.split()) <= 5
    known = (name for name in (*_STATISTICS, "other_statistic") if is_named(label, name))
    return next(known, "mean" if is_mean else None)


def _is_limit(label: str) -> bool:
    """No sum can check a limit of detection or of the law, so its label is taken to declare it."""
    name = label.partition("(")[0].strip()
    return is_named(name, "limit") and not (len(name) == 3 and name.istitle())  # Lod is a town
