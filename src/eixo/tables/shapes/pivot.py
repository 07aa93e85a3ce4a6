"""Spread a long table, which has a row for each sample and variable."""

from dataclasses import replace

import numpy as np
import polars as pl

from eixo.arrays import IndexArray
from eixo.messages import InputError, Option, _, counted_note, note
from eixo.tables.plan import Finding
from eixo.tables.polars_table import PolarsTable, as_polars
from eixo.tables.policy import with_findings
from eixo.tables.shapes.joining import joined_labels, label_columns
from eixo.tables.table import Kind, Table


def pivoted(table: Table) -> Table:
    """Samples and variables come in the order in which they first appear."""
    table = as_polars(table)
    names, values = _named_columns(table)
    if table.kinds[values] is not Kind.NUMBER:
        wrong = _(
            "The column {name!q} does not hold numbers, so {option} cannot spread it.",
            name=table.names[values],
            option=Option("pivot"),
        )
        raise table.unreadable.get(table.names[values], InputError(wrong))
    if "" in (variables := table.texts(names)):
        raise InputError(
            _(
                "Row {row:,} of the data has no {name!q}, so its value belongs to no variable. "
                "Fill it in, or remove the row.",
                row=variables.index("") + 1,
                name=table.names[names],
            )
        )
    keys = _key_columns(table, names, values)
    (rows, first_rows), (columns, first_columns) = _groups(table, keys), _groups(table, [names])
    cells = np.full((len(first_columns), len(first_rows)), np.nan)
    cells[columns, rows] = table.floats(values)

    others = [at for at in range(len(table.names)) if at not in (names, values)]
    kept = [at for at in others if _count(table, [*keys, at]) == len(first_rows)]
    beside = [table.frame.to_series(at)[first_rows] for at in kept]
    spread = [
        pl.Series(variables[row], cells[at], nan_to_null=True)
        for at, row in enumerate(first_columns)
    ]
    label = joined_labels(table, keys)[first_rows]
    wide = table.with_columns([*([label] if len(keys) > 1 else []), *beside, *spread])
    wide = wide.changed(row_names=label.name, unreadable={}, plan=replace(table.plan, findings=()))
    if lost := [table.names[at] for at in others if at not in kept]:
        wide = wide.noting(
            counted_note(
                "The column {names!q} varies within a sample, and was left out by {option}.",
                "The columns {names!q} vary within a sample, and were left out by {option}.",
                len(lost),
                names=lost,
                option=Option("pivot"),
            )
        )
    said = note("It describes the samples, and is not among the values that were spread.")
    return with_findings(wide, (Finding("annotation", "option", said, one.name) for one in beside))


def _named_columns(table: Table) -> list[int]:
    """A name may itself hold an equals sign."""
    typed = str(table.plan.options.pivot)
    splits = [[typed[:at], typed[at + 1 :]] for at, mark in enumerate(typed) if mark == "="]
    known = (pair for pair in splits if None not in map(table.find, pair))
    if len(found := table.locate(next(known, splits[0]), "pivot")) < 2:
        raise InputError(_("{option} needs two different columns.", option=Option("pivot")))
    return list(found.tolist())


def _key_columns(table: PolarsTable, names: int, values: int) -> list[int]:
    """The columns that `labels` names, or else the fewest first ones that tell samples apart."""
    keys, n_rows = [at for at in label_columns(table) if at not in (names, values)], table.n_rows
    others = [] if keys else [at for at in range(len(table.names)) if at not in (names, values)]
    n_cells = n_variables = _count(table, [names])
    for at in others:
        column = table.frame.to_series(at)
        is_measured = column.dtype.is_float() and not (column == column.round()).all()
        is_row_number = column.n_unique() == n_rows > n_variables
        # Once a few cells repeat, they are mistakes, which a flag or a remark must not hide.
        if n_cells < 0.8 * n_rows and not is_row_number and not (is_measured and keys):
            is_key = (n_more := _count(table, [*keys, at, names])) > 1.2 * n_cells
            keys, n_cells = ([*keys, at], n_more) if is_key else (keys, n_cells)
    if not keys:
        raise InputError(
            _(
                "{option} needs a column that names the sample of each row. Give it in {other}.",
                option=Option("pivot"),
                other=Option("labels"),
            )
        )
    cells, first_rows = _groups(table, [*keys, names])
    if len(first_rows) < n_rows:
        again = int(np.argmax(first_rows[cells] != np.arange(n_rows)))
        raise InputError(
            _(
                "The sample {sample!q} has more than one value of {name!q}, in rows {rows:,} of "
                "the data. Remove or average the repeats. If other columns tell the samples "
                "apart, name them all in {option}.",
                sample=joined_labels(table, keys).cast(pl.String)[again],
                name=table.texts(names)[again],
                rows=[int(first_rows[cells[again]]) + 1, again + 1],
                option=Option("labels"),
            )
        )
    return keys


def _count(table: PolarsTable, columns: list[int]) -> int:
    return table.frame[:, sorted(set(columns))].n_unique()


def _groups(table: PolarsTable, columns: list[int]) -> tuple[IndexArray, IndexArray]:
    """The group of each row, counted from 0, and the first row of each group."""
    frame = pl.DataFrame([table.frame.to_series(at).alias(str(at)) for at in columns])
    firsts = frame.with_row_index().select(pl.col("index").min().over(frame.columns)).to_series()
    first_rows, groups = np.unique(firsts.to_numpy().astype(np.intp), return_inverse=True)
    return groups, first_rows
