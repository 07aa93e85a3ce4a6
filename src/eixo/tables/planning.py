"""From a parsed table to the one that is analysed. Every source takes these same steps."""

from dataclasses import replace

from eixo.tables.options import ReadOptions
from eixo.tables.policy import plan_columns, plan_rows
from eixo.tables.profiles import profile_of_names
from eixo.tables.table import Table


def with_options(table: Table, options: ReadOptions, source: str) -> Table:
    """A table fresh from its parser, with the start of its plan and without the `na` codes."""
    profile = table.plan.profile
    if profile.system is None and table.has_names:
        profile = profile_of_names(tuple(map(str, table.names[:200])))
    layout = {"format": source, **table.plan.layout}
    table = table.changed(plan=replace(table.plan, options=options, profile=profile, layout=layout))
    return without_codes(table, options)


def without_codes(table: Table, options: ReadOptions) -> Table:
    return table.without_codes(options).changed(parsed=table) if options.texts("na") else table


def planned(table: Table, is_new: bool = False) -> Table:
    """`is_new` marks a frame of rows to score, each of which gets its scores."""
    options = table.plan.options
    is_reshaped = options.transpose or options.pivot or options.matrix
    if not table.names or not (table.has_names or is_reshaped):
        return table
    if options.matrix or not (is_new or options.matrix is False or not _may_be_matrix(table)):
        from eixo.tables.shapes.matrix import recognise_matrix

        if (table := recognise_matrix(table)).is_matrix:
            return table
    if options.pivot:
        from eixo.tables.shapes.pivot import pivoted

        table = pivoted(table)
    if options.transpose:
        from eixo.tables.shapes.transpose import transposed

        return transposed(table)
    return plan_columns(table if is_new else plan_rows(table))


def _may_be_matrix(table: Table) -> bool:
    """A frame, unlike a file, always has names, so its rows must bear those of its columns."""
    if abs(table.n_rows - len(table.names)) > 6 or table.n_rows < 2:
        return False
    if not table.borrowed:
        return True
    labels = table.texts(0) if table.index is None else list(map(str, table.index))
    return len(set(labels).intersection(map(str, table.names))) >= max(2, table.n_rows - 4)
