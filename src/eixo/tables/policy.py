"""Run the detectors on a parsed table, and apply one policy to what they find.

Evidence acts, and a hint only raises a doubt. Where nothing decides, the analysis stops.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np

from eixo.arrays import NOTHING, FloatArray, IndexArray, compact, positions
from eixo.messages import InputError, Note, Option, counted_note, note
from eixo.tables.detectors import arithmetic, columns, identifiers, orientation
from eixo.tables.detectors.summaries import Summary
from eixo.tables.detectors.summary_rows import find_summary_rows
from eixo.tables.plan import Action, Basis, Finding
from eixo.tables.table import Table

AnyTable = TypeVar("AnyTable", bound=Table)

_ACTIONS: dict[Basis, Action] = {
    "option": "leave out",
    "metadata": "leave out",
    "values": "leave out",
    "name and values": "leave out",
    "hint": "doubt",
    "conflict": "stop",
}
# Each detector sees what the earlier ones found.
_DETECTORS = (
    columns.find_empty,
    columns.find_bookkeeping,
    identifiers.find_identifiers,
    columns.find_totals,
    columns.find_missing_codes,
    orientation.find_samples_in_columns,
    orientation.find_long_table,
)
# A search of all the cells of a larger frame would take as long as its analysis.
MOST_FRAME_CELLS, _ROWS_FOR_SPREAD = 2**19, 2000


def with_findings(table: AnyTable, findings: Iterable[Finding]) -> AnyTable:
    """The table with these findings in its plan, each with its action."""
    decided = tuple(replace(one, action=_ACTIONS[one.basis]) for one in findings)
    if not decided:
        return table
    return table.changed(plan=replace(table.plan, findings=(*table.plan.findings, *decided)))


def plan_rows(table: Table, findings: list[Finding] | None = None) -> Table:
    """The table without the rows that sum up the others."""
    table = with_findings(table, find_summary_rows(table) if findings is None else findings)
    found = [one for one in table.plan.findings if one.row is not None]
    if not found:
        return table
    table = table.noting(*_notes_on_rows(found))
    if not (rows := [one.row or 0 for one in found if one.action == "leave out"]):
        return table
    kept = compact(np.delete(np.arange(table.n_rows), rows))
    parsed = table.parsed or table
    among_parsed = compact(positions(table.kept_rows, parsed.n_rows)[kept])
    return table.take(kept).changed(parsed=parsed, kept_rows=among_parsed)


def summarise(table: Table) -> Summary:
    """A large frame is sampled. After the fit, `with_rare_codes` covers the other rows."""
    rows = slice(0, None, _sampling_step(table))
    return Summary.of(table, identifiers.watched_columns(table), rows)


def with_rare_codes(table: Table, analysed: IndexArray, std: FloatArray) -> Table:
    """Search the columns of a large frame that vary more in all its rows than in the sample."""
    if not table.has_names or (step := _sampling_step(table)) == 1:
        return table
    rows = slice(0, None, max(step, table.n_rows // _ROWS_FOR_SPREAD))
    sample = np.asarray(table.numbers(analysed).read(rows), dtype=np.float64)
    with np.errstate(all="ignore"):
        suspects = analysed[std > (1 + 4 / np.sqrt(len(sample))) * arithmetic.sd(sample)]
    summary = Summary.of(table, NOTHING, among=suspects)
    known = {one.column for one in table.plan.findings if one.kind == "missing code"}
    found = [one for one in columns.find_missing_codes(table, summary) if one.column not in known]
    return _with_stops(with_findings(table, found)) if found else table


def _sampling_step(table: Table) -> int:
    step = table.n_rows * len(table.names) // MOST_FRAME_CELLS if table.borrowed else 1
    return max(min(step, table.n_rows // 64), 1)


def _with_stops(table: Table) -> Table:
    """A conflict in a column stops only an analysis that uses it. Periods may be any text."""
    periods, left_out = table.plan.left_out("period"), table.plan.left_out()
    unreadable = {name: error for name, error in table.unreadable.items() if name not in periods}
    for one in table.plan.findings:
        if one.action == "stop" and one.column is not None and one.column not in left_out:
            unreadable.setdefault(one.column, InputError(str(one.evidence)))
    return table.changed(unreadable=unreadable)


def plan_columns(table: Table, summary: Summary | None = None) -> Table:
    """The table with what its columns are. They all stay in it, so that the user can name them."""
    summary = summary or summarise(table)
    for detector in _DETECTORS:
        table = with_findings(table, detector(table, summary))
    periods = table.plan.left_out("period")
    row_names = table.row_names
    if row_names is None and table.index is None and table.names[0] in periods:
        order = summary.orders.get(0)
        row_names = table.names[0] if order is None or order.is_distinct else None
    table = _with_stops(table).changed(row_names=row_names)
    return table.with_categories(table.plan.left_out("period", "category"))


def _notes_on_rows(findings: list[Finding]) -> Iterator[Note]:
    if labels := [one.evidence.values["label"] for one in findings if one.action == "leave out"]:
        yield counted_note(
            "The row {labels!q} is a total or another summary, and was left out. To keep it, give "
            "{option}.",
            "The rows {labels!q} are totals or other summaries, and were left out. To keep them, "
            "give {option}.",
            len(labels),
            labels=labels,
            option=Option("totals", "keep"),
        ).as_warning()
    for one in findings:
        if one.action == "doubt":
            yield note(
                "{evidence} It is analysed; to leave it out, give {option}.",
                evidence=one.evidence,
                option=Option("totals", "drop"),
            ).as_warning()
