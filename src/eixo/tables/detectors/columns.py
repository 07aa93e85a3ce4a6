"""Columns that are empty, are totals, hold a code for missing, or are not the user's own."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from eixo.arrays import BoolArray, FloatArray
from eixo.messages import Option, note
from eixo.tables.detectors.arithmetic import ROUNDING
from eixo.tables.detectors.summaries import MANY_COLUMNS, OUTLANDISH, USUAL_CODES, Summary
from eixo.tables.plan import Basis, Finding
from eixo.tables.table import Kind, Table
from eixo.tables.words import is_named, pattern

_ROWS_COMPARED, _FEWEST_OTHERS = 1000, 4


def find_empty(table: Table, summary: Summary) -> Iterator[Finding]:
    numeric = set(table.of_kind(Kind.NUMBER).tolist()) - {at for at, _code in summary.extremes}
    for column in np.flatnonzero(np.isnan(summary.low)).tolist():
        name = table.names[column]
        if name in summary.late_text:
            said = note(
                "The column {name!q} starts empty and later holds text, so it is not analysed.",
                name=name,
            )
            yield Finding("text", "values", said, name)
        # The summary of a large frame is that of a sample, so the column is read again.
        elif column in numeric and np.isnan(table.floats(column)).all():
            yield Finding("empty", "values", note("{name!q} has no value.", name=name), name)


def find_bookkeeping(table: Table, _summary: Summary) -> Iterator[Finding]:
    profile = table.plan.profile
    for column in table.of_kind(Kind.NUMBER).tolist() if profile.bookkeeping else ():
        name = table.names[column]
        if re.fullmatch(str(profile.bookkeeping), str(name)):
            said = note("{system} adds {name!q} to its exports.", system=profile.system, name=name)
            yield Finding("bookkeeping", "metadata", said, name)


def find_missing_codes(table: Table, summary: Summary) -> Iterator[Finding]:
    """A value far outside its column may be real if it occurs once, but hardly if it recurs."""
    kept = table.plan.options.numbers("not_na")
    lows, highs = summary.low.copy(), summary.high.copy()

    def place(entry: tuple[tuple[int, float], int]) -> tuple[int, float]:
        (column, code), _count = entry
        return column, max(code - summary.high[column], summary.low[column] - code)

    for (column, code), count in sorted(summary.extremes.items(), key=place):
        low, high = float(lows[column]), float(highs[column])
        distance, spread = max(code - high, low - code), high - low
        n_others = summary.n_rows - count
        is_far = distance > (2 if code in USUAL_CODES else OUTLANDISH) * spread > 0
        is_far |= code in USUAL_CODES and code < 0 <= low
        if not is_far:  # it is one of the real values, against which the next is judged
            lows[column], highs[column] = min(low, code), max(high, code)
        # Some of the columns of a wide table of counts hold 77 or 99 by chance.
        is_short = 0 < code < 100
        is_likely = not is_short or (code > 96 and len(table.names) < MANY_COLUMNS)
        is_conflict = count > 1 and is_likely and not (is_short and distance < 5 * spread)
        if not is_far or code in kept or n_others < _FEWEST_OTHERS:
            continue
        name, text = table.names[column], repr(code).removesuffix(".0")
        said = {"name": name, "code": text, "option": Option("na", text)}
        if is_conflict:
            evidence = note(
                "The column {name!q} holds {code} in {rows:,} rows, far from its other values "
                "({low:g} to {high:g}). If it stands for a missing value, give {option}. If it is "
                "a real number, give {other}.",
                **said,
                rows=count,
                low=low,
                high=high,
                other=Option("not_na", text),
            )
            yield Finding("missing code", "conflict", evidence, name)
        elif is_likely and code in USUAL_CODES:
            evidence = note(
                "In the column {name!q}, {code} lies far from the other values, and was read as a "
                "number. If it stands for a missing value, give {option}.",
                **said,
            )
            yield Finding("missing code", "hint", evidence, name)


def find_totals(table: Table, _summary: Summary) -> Iterator[Finding]:
    """A variable may be a sum too, as a test's total score is. A margin needs a cross-table."""
    plan, numeric = table.plan, table.of_kind(Kind.NUMBER)
    mention = re.compile(pattern("sum")).search
    candidates = numeric.tolist() if mention("\n".join(map(str, table.names)).lower()) else []
    named = [
        at for at in candidates if mention(str(table.names[at]).lower()) and _is_total(table, at)
    ]
    if plan.options.totals == "keep" or not named or len(numeric) - len(named) < 2:
        return
    head = np.asarray(table.numbers(numeric).read(slice(0, _ROWS_COMPARED)), dtype=np.float64)
    head, is_total = np.nan_to_num(head, posinf=0, neginf=0), np.isin(numeric, named)
    is_labelled = table.index is not None or table.row_names is not None or Kind.TEXT in table.kinds
    are_counts = is_labelled and bool(((head >= 0) & (head == head.round())).all())
    has_total_row = any(one.kind == "summary row" and one.basis != "hint" for one in plan.findings)
    for place in np.flatnonzero(is_total).tolist():
        name = table.names[numeric[place]]
        margin = Finding("total", "option", note("{name!q} is a total.", name=name), name)
        if plan.options.totals == "drop" or plan.profile.has_margins:
            yield margin if plan.options.totals else replace(margin, basis="metadata")
        elif _sums_its_neighbours(head, place, is_total):
            basis: Basis = "name and values" if has_total_row or are_counts else "hint"
            yield Finding("total", basis, note("{name!q} is the sum of others.", name=name), name)
        elif has_total_row and _averages_the_others(head[:, place], head[:, ~is_total]):
            yield replace(margin, basis="name and values")


def _is_total(table: Table, column: int) -> bool:
    """Under two rows of header "2019 Total" is a total, but "Total cost" never is."""
    name = str(table.names[column])
    return any(is_named(part, "total") for part in table.name_parts.get(name, [name]))


def _sums_its_neighbours(head: FloatArray, place: int, is_total: BoolArray) -> bool:
    left, right = np.split(head[:, ~is_total], [int((~is_total[:place]).sum())], axis=1)
    sums = np.hstack([side.cumsum(axis=1)[:, 1:] for side in (left[:, ::-1], right)])
    return bool(np.isclose(sums, head[:, [place]], rtol=ROUNDING, atol=0).all(axis=0).any())


def _averages_the_others(stated: FloatArray, others: FloatArray) -> bool:
    """Whether it lies among the other values of each row, as a margin of rates does."""
    return bool(((others.min(axis=1) <= stated) & (stated <= others.max(axis=1))).all())
