"""Turn a table whose samples are in its columns."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from eixo.messages import InputError, Option, _, counted_note, note
from eixo.tables.detectors.identifiers import find_identifiers
from eixo.tables.detectors.summaries import Order
from eixo.tables.files.names import numbered_names
from eixo.tables.files.spelling import is_measurement, missing_spellings
from eixo.tables.options import listed
from eixo.tables.plan import Finding
from eixo.tables.polars_table import PolarsTable, as_polars, is_numeric_text
from eixo.tables.policy import plan_columns, plan_rows, summarise, with_findings
from eixo.tables.table import Kind, Table
from eixo.tables.words import is_named

_MOST_CLASS_ROWS, _SAMPLES_COMPARED, _ROWS_COMPARED = 20, 8, 2000
_ANNOTATION_NAMES = ("feature_annotation", "feature", "code")


def transposed(table: Table) -> Table:
    """The row labels become the names of the variables, and the column names label the rows."""
    table, classes = _without_class_rows(as_polars(table))
    table = plan_columns(plan_rows(table))
    dropped, excluded = _excluded(table)
    labels = _naming_column(table, dropped)
    is_apart = _standing_apart(table, labels)
    # A sample may be called ID_1, so an identifier's name counts only if its values are apart.
    findings = tuple(
        one
        for one in table.plan.findings
        if (one.kind, one.basis) != ("identifier", "name and values") or is_apart(one.column)
    )
    table = table.changed(plan=replace(table.plan, findings=findings))
    table = with_findings(table, _find_annotations(table, labels, is_apart))
    left_out = table.plan.left_out("identifier", "period", "bookkeeping", "annotation", "total")
    others = [at for at in range(len(table.names)) if at not in (labels, *dropped)]
    for name in (table.names[at] for at in others):
        if name in table.unreadable and name not in left_out:
            raise table.unreadable[name]
    samples = [
        at for at in others if table.kinds[at] is Kind.NUMBER and table.names[at] not in left_out
    ]
    samples = [at for at in samples if table.names[at] not in table.plan.left_out("empty")]
    if not samples:
        return table

    values = np.asarray(table.numbers(np.array(samples)).read(), dtype=np.float64)
    variables = zip(_variable_names(table, labels), values, strict=True)
    names = [str(table.names[at]) for at in samples]
    columns = [
        pl.Series("", names),
        *(
            pl.Series(name, [cells[at] or None for at in samples], pl.String)
            for name, cells in classes
        ),
        *(pl.Series(name, row, nan_to_null=True) for name, row in variables),
    ]
    notes = [one.evidence.as_warning() for one in table.plan.findings if one.kind == "missing code"]
    if lost := [table.names[at] for at in sorted(set(others) - set(samples))]:
        notes.append(
            counted_note(
                "The column {names!q} is not a sample, and was left out when transposing.",
                "The columns {names!q} are not samples, and were left out when transposing.",
                len(lost),
                names=lost,
            )
        )
    plan = replace(
        table.plan,
        findings=(),
        before_reshaping=table.plan.findings,
        excluded=excluded,
        display_names={},
    )
    turned = PolarsTable.of(columns).like(table).changed(plan=plan, row_names="", unreadable={})
    # A row of classes may be coded as numbers. No other variable is a code, whatever its values.
    found = find_identifiers(turned, summarise(turned))
    groups = [
        one
        for one in found
        if one.basis == "name and values" and is_named(one.column, "group", "thing")
    ]
    return with_findings(turned.noting(*notes), groups)


def _without_class_rows(table: PolarsTable) -> tuple[Table, list[tuple[str, list[str]]]]:
    """Rows of words above or below the numbers say what each sample is, such as its treatment."""
    n_rows, missing = table.n_rows, missing_spellings()
    edges = np.unique(
        np.r_[:_MOST_CLASS_ROWS, n_rows - _MOST_CLASS_ROWS : n_rows].clip(0, n_rows - 1)
    )
    texts = {at: table.texts(at, edges) for at in table.of_kind(Kind.TEXT).tolist()}
    marks = {at: [is_measurement(cell) or cell in missing for cell in texts[at]] for at in texts}
    samples = [at for at in texts if 2 * sum(marks[at]) > len(edges)]
    if len(samples) < max(2, len(table.of_kind(Kind.NUMBER))):
        return table, []
    words = np.array([[bool(cell) for cell in texts[at]] for at in samples]) & ~np.array(
        [marks[at] for at in samples]
    )
    is_class = words.mean(axis=0) > 0.5
    is_class = np.minimum.accumulate(is_class) | np.minimum.accumulate(is_class[::-1])[::-1]
    if not (rows := edges[is_class].tolist()):
        return table, []
    cells = [
        [table.texts(at, slice(row, row + 1))[0] for at in range(len(table.names))] for row in rows
    ]
    classes = [(row[0] or f"class {number}", row) for number, row in enumerate(cells, start=1)]
    rest = table.take(np.delete(np.arange(n_rows), rows))
    are_numbers = [
        at in samples and is_numeric_text(column) for at, column in enumerate(rest.frame)
    ]
    columns = (
        c.cast(pl.Float64) if cast else c for c, cast in zip(rest.frame, are_numbers, strict=True)
    )
    return (rest if table.reparse else rest.with_columns(columns)), classes


def _excluded(table: Table) -> tuple[list[int], tuple[str, ...]]:
    """The columns that `exclude` names, and those of its entries. The others name variables."""
    names = [str(name) for name in listed(table.plan.options.exclude)]
    names = [
        part
        for name in names
        for part in ([name] if table.find(name) is not None else name.split(","))
    ]
    found = {name.strip(): at for name in names if (at := table.find(name)) is not None}
    return list(found.values()), tuple(found)


def _naming_column(table: Table, dropped: list[int]) -> int | None:
    """The labels, else the first text that tells the rows apart, else a first column of codes."""
    if table.row_names is not None and table.find(table.row_names) not in dropped:
        return table.find(table.row_names)
    texts = [at for at in table.of_kind(Kind.TEXT, Kind.CATEGORY).tolist() if at not in dropped]
    texts = [at for at in texts if at == 0 or table.names[at] not in table.unreadable]
    if 0 not in dropped and table.kinds[0] is Kind.NUMBER and _names_the_rows(table):
        texts.append(0)
    distinct = (at for at in texts if len(set(table.texts(at))) == table.n_rows)
    return next(distinct, next(iter(texts), None))


def _names_the_rows(table: Table) -> bool:
    """Whether a first column of numbers is an axis, or holds codes that are unlike any sample."""
    order, name = Order.of(table.floats(0)), table.names[0]
    if order is None or name in table.plan.left_out() or is_named(name, "feature"):
        return order is not None
    if order.is_steady or (order.is_monotonic and order.count >= 8):
        return True
    if not (order.is_whole and order.is_distinct and table.n_rows >= 4):
        return False
    values = np.nan_to_num(table.numbers(table.of_kind(Kind.NUMBER)[:20]).read())
    first, *sizes = np.median(np.abs(values), axis=0)
    if (values != values.round()).any() or first > 5 * max(sizes, default=0):
        return True
    # Samples agree on which variables are large, and codes do not.
    agreement = np.atleast_2d(np.corrcoef(values.argsort(axis=0).argsort(axis=0).T))
    return len(sizes) > 2 and bool(
        agreement[0, 1:].max() < 0.5 < 0.7 < np.median(agreement[1:, 1:])
    )


def _standing_apart(table: Table, labels: int | None) -> Callable[..., bool]:
    """Make a test of whether a column's values are unlike those in the middle of the samples."""
    numeric = [at for at in table.of_kind(Kind.NUMBER).tolist() if at != labels]
    plain = [at for at in numeric if not is_named(table.names[at], *_ANNOTATION_NAMES)] or numeric
    core = plain[len(plain) // 3 :][:_SAMPLES_COMPARED]

    def is_apart(name: Hashable, by_size_alone: bool = False) -> bool:
        at = table.find(name)
        if at not in numeric or not (others := [one for one in core if one != at]):
            return not by_size_alone
        block = np.nan_to_num(table.numbers(np.array([at, *others])).read(slice(0, _ROWS_COMPARED)))
        own, *sizes = np.abs(block).mean(axis=0)
        if by_size_alone:
            return bool(own > 100 * np.median(sizes) and np.abs(block[:, 0]).min() > 0)
        steps, is_whole = np.diff(block[:, 0]), (block == block.round()).all(axis=0)
        is_ordered = len(block) > 7 and ((steps >= 0).all() or (steps <= 0).all())
        if is_ordered or is_whole[0] != is_whole[1] or not min(sizes) / 3 < own < 3 * max(sizes):
            return True
        # Samples agree on which variables are large, and annotations do not.
        with np.errstate(all="ignore"):
            agreement = np.asarray(np.corrcoef(block.argsort(axis=0).argsort(axis=0).T))
        among = np.median(agreement[1:, 1:][np.triu_indices(len(others), 1)]) if others[1:] else 1
        if not among > 0.5:  # the values cannot tell, so a name such as Length is believed
            return is_named(name, "feature_annotation", "feature")
        return bool(agreement[0, 1:].max() < among - 0.25)

    return is_apart


def _find_annotations(
    table: Table, labels: int | None, is_apart: Callable[..., bool]
) -> Iterator[Finding]:
    """Find the columns, such as a gene's length, that stand outside the block of samples."""
    numeric, left_out = table.of_kind(Kind.NUMBER).tolist(), table.plan.left_out()
    texts = [
        at for at in table.of_kind(Kind.TEXT).tolist() if table.names[at] not in table.unreadable
    ]
    # The samples follow the last text that has most of the numbers on its right.
    start = max((at for at in texts if 2 * np.searchsorted(numeric, at) < len(numeric)), default=0)
    for side in (numeric, numeric[::-1]):
        found: list[int] = []
        for at in (at for at in side if at != labels):
            is_span = (
                len(found) > 1
                and np.ptp(table.floats(at) - table.floats(found[-1]) + table.floats(found[-2]))
                == 0
            )
            name = table.names[at]
            is_named_so = is_named(name, *_ANNOTATION_NAMES)
            is_suggested = (is_named_so or at < start) and (bool(found) or is_apart(name))
            if not (is_suggested or is_span or name in left_out or is_apart(name, True)):
                break
            found.append(at)
            said = note(
                "{name!q} describes the variables, and stands apart from the samples.", name=name
            )
            yield Finding("annotation", "name and values" if is_named_so else "values", said, name)


def _variable_names(table: Table, labels: int | None) -> list[str]:
    names = numbered_names(table.n_rows)
    if labels is not None:
        names = [label or number for label, number in zip(table.texts(labels), names, strict=True)]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(
            _(
                "With {option} the rows become variables, but more than one is named {names!q}. "
                "Give each row a name of its own.",
                option=Option("transpose", True),
                names=repeated,
            )
        )
    return names
