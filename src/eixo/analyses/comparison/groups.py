"""Read the groups and the blocks, and choose the rows and variables that are compared."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from eixo.analyses.comparison.permutations import Design
from eixo.arrays import ALL, BoolArray, FloatArray, IndexArray, positions
from eixo.messages import InputError, Note, Option, _, counted_note, ngettext, note
from eixo.model.alignment import aligned
from eixo.model.data import Data
from eixo.model.fit import Fit
from eixo.model.projection import standardised
from eixo.model.supplements import Grouping, Measure, as_grouping, read_column
from eixo.model.time_order import time_order


@dataclass(frozen=True, eq=False)
class GroupedRows:
    """The fitted rows that have a group, in order of time if there is one."""

    fit: Fit  # with all of its rows in memory
    name: str  # of the column of groups
    block_name: str | None
    levels: tuple[str, ...]
    rows: IndexArray  # positions in the user's table
    table: FloatArray  # those rows, as analysed
    measured: BoolArray | None  # False where a cell was imputed; None if none was
    design: Design
    notes: tuple[Note, ...]


def grouped_rows(fit: Fit, by: object, blocks: object, option: str) -> GroupedRows:
    """`by` and `blocks` are each the name of a column, or a value for each row of the table."""
    data = fit.rows.whole(_("a comparison of groups"))
    rows, weights, in_time = fitted_rows(fit, data)
    fit = fit if data is fit.data else fit.with_data(data)
    groups = _read(data, by, option)
    strata = None if blocks is None else _read(data, blocks, "blocks")
    named = [groups] if strata is None else [groups, strata]

    notes, known = [], np.ones(len(rows), dtype=bool)
    for column in named:
        if (lacking := column.codes[rows] < 0).any():
            notes.append(_left_out_rows(data, rows[lacking], column))
        known &= ~lacking
    sizes = np.bincount(groups.codes[rows[known]], minlength=len(groups.levels))
    _require_groups(
        groups.name, [groups.levels[code] for code in np.flatnonzero(sizes)], sizes[sizes > 0]
    )
    if lone := [groups.levels[code] for code in np.flatnonzero(sizes == 1)]:
        notes.append(_left_out_groups(groups.name, lone))
        known &= sizes[groups.codes[rows]] > 1
    rows, weights = rows[known], None if weights is None else weights[known]
    present, labels = np.unique(groups.codes[rows], return_inverse=True)
    levels = tuple(groups.levels[code] for code in present.tolist())
    design = Design(labels, weights, None if strata is None else strata.codes[rows], in_time)
    if strata is not None and not design.can_move:
        raise InputError(
            _(
                "Each block of {blocks!q} holds only one group of {name!q}, so no row can change "
                "its group. Compare the means of the blocks instead, with one row for each.",
                blocks=strata.name,
                name=groups.name,
            )
        )

    table, measured = standardised(fit, rows), _measured_cells(fit, data, rows)
    if analysed := [column.name for column in named if _is_analysed(fit, data, column)]:
        notes.append(_left_out_columns(fit, analysed))
        kept = np.array([name not in analysed for name in fit.variables])
        table, measured = table[:, kept], None if measured is None else measured[:, kept]
    if measured is None and table.shape[1] > 2 * len(table):
        table = np.asarray(
            np.linalg.qr(table.T, mode="r")
        ).T  # the same distances, in fewer columns
    block_name = None if strata is None else str(strata.name)
    return GroupedRows(
        fit, str(groups.name), block_name, levels, rows, table, measured, design, tuple(notes)
    )


def fitted_rows(fit: Fit, data: Data) -> tuple[IndexArray, FloatArray | None, bool]:
    """Give the fitted rows, their weights if those differ, and whether they follow time."""
    order = time_order(fit)
    places = positions(ALL if order is None else order, data.n_fitted)
    weights = data.weights
    weights = None if weights is None or weights.min() == weights.max() else weights[places]
    return positions(data.fitted, data.table.n_rows)[places], weights, order is not None


def _read(data: Data, given: object, option: str) -> Grouping:
    """Any values are taken as the names of groups, even numbers."""
    is_name = isinstance(given, Hashable) and not hasattr(given, "__len__")
    if is_name or isinstance(given, str):
        return _column(data, int(data.table.locate([given], option)[0]))
    values = aligned(given, data.labels, option, data.supplementary_rows)
    if (name := values.name) is None:
        name = _("Block") if option == "blocks" else _("Group")
    return as_grouping(name, values)


def _column(data: Data, position: int) -> Grouping:
    column = read_column(data.table, position, data.labels)
    return as_grouping(column.name, column.values) if isinstance(column, Measure) else column


def _is_analysed(fit: Fit, data: Data, column: Grouping) -> bool:
    if column.name not in fit.variables or (position := data.table.find(column.name)) is None:
        return False
    return np.array_equal(_column(data, position).codes, column.codes)


def _measured_cells(fit: Fit, data: Data, rows: IndexArray) -> BoolArray | None:
    if data.filled is None:
        return None
    columns = data.filled.columns_among(fit.variables)
    measured = np.ones((data.table.n_rows, len(fit.variables)), dtype=bool)
    measured[data.filled.rows[columns >= 0], columns[columns >= 0]] = False
    return None if measured[rows].all() else measured[rows]


def _require_groups(name: Hashable, levels: list[str], sizes: IndexArray) -> None:
    if len(levels) == 0:
        raise InputError(_("No analysed row has a value of {name!q}.", name=name))
    if len(levels) == 1:
        raise InputError(
            _(
                "{name!q} has only one group, {level!q}, in the analysed rows. A comparison needs "
                "two or more.",
                name=name,
                level=levels[0],
            )
        )
    single = [levels[group] for group in np.flatnonzero(sizes == 1).tolist()]
    if len(single) > max(len(levels) / 2, 3):
        raise InputError(
            _(
                "{name!q} has {count:,} different values in {n:,} rows, so most groups have only "
                "one row. Choose a column of categories, or cut this one into classes.",
                name=name,
                count=len(levels),
                n=int(sizes.sum()),
            )
        )
    if len(levels) - len(single) < 2:
        raise InputError(
            ngettext(
                "The group {levels!q} of {name!q} has only one row, and a group needs two. Merge "
                "it with another group, or leave its row out.",
                "The groups {levels!q} of {name!q} have only one row each, and a group needs two. "
                "Merge them with other groups, or leave their rows out.",
                len(single),
                levels=single,
                name=name,
            )
        )


def _left_out_groups(name: Hashable, levels: list[str]) -> Note:
    """A group of one row has no spread, against which its distance could be judged."""
    return counted_note(
        "The group {levels!q} of {name!q} has only one row, and is left out of the comparison.",
        "The groups {levels!q} of {name!q} have one row each, and are left out of the comparison.",
        len(levels),
        levels=levels,
        name=name,
    ).as_warning()


def _left_out_rows(data: Data, rows: IndexArray, column: Grouping) -> Note:
    return counted_note(
        "{count:,} row has no value of {name!q}, and is left out of the comparison: {rows!q}.",
        "{count:,} rows have no value of {name!q}, and are left out of the comparison: {rows!q}.",
        len(rows),
        name=column.name,
        rows=data.labels.texts(rows),
    ).as_warning()


def _left_out_columns(fit: Fit, names: list[Hashable]) -> Note:
    """A variable that names the groups would make them differ by itself."""
    is_mixed_in = fit.preprocessing.mixes_columns or fit.preprocessing.gap_filling is not None
    if is_mixed_in or len(names) == len(fit.variables):
        raise InputError(
            _(
                "{names!q} was analysed as a variable, so the groups would differ whatever the "
                "data. Fit again without it, with {option}.",
                names=names,
                option=Option("exclude"),
            )
        )
    return note(
        "{names!q} is left out of the comparison, but it was analysed as a variable, and shaped "
        "the components. {option} leaves it out of them too.",
        names=names,
        option=Option("exclude"),
    ).as_warning()
