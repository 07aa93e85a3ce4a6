"""Find the target, and the rows and variables from which it may be predicted."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from eixo.analyses.common.observed import problem_with_gaps
from eixo.arrays import ALL, AnyArray, Blocks, FloatArray, IndexArray, Selection, positions, subset
from eixo.messages import InputError, Note, Option, _, counted_note, ngettext, note
from eixo.model.alignment import aligned
from eixo.model.data import Data
from eixo.model.fit import Fit
from eixo.model.supplements import Grouping, Measure, as_grouping, read_column
from eixo.solvers.problem import Problem
from eixo.tables.sources import plain_table
from eixo.tables.table import Kind, Table

# Every row is compared with every class, so the cost grows with their product.
MOST_CLASSES = 2000


@dataclass(frozen=True, eq=False)
class Target:
    """The target.

    As `Blocks`, it is one column of numbers or an indicator column for each class.
    """

    name: Hashable
    values: AnyArray  # numbers, or positions in `classes`
    classes: tuple[str, ...] = ()

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.values), max(len(self.classes), 1)

    def as_given(self, values: AnyArray) -> AnyArray:
        """Turn class codes into the names of their classes. Numbers are returned as they are."""
        return np.array(self.classes, dtype=object)[values] if self.classes else values

    def read(self, rows: Selection = ALL, columns: Selection = ALL) -> FloatArray:
        cells = self.values[rows, None]
        block = cells == np.arange(len(self.classes)) if self.classes else cells
        return block[:, columns].astype(np.float64)


@dataclass(frozen=True, eq=False)
class Task:
    target: Target
    problem: Problem  # excludes the target's column and the rows that have no target
    rows: IndexArray  # the positions of the problem's rows in the table
    columns: IndexArray  # the positions of the problem's columns among the fit's variables
    notes: tuple[Note, ...]


def task_for(fit: Fit, given: Any, as_classes: bool = False) -> Task:
    """Set up the prediction of `given`, which is a column's name or a value for each row."""
    data = fit.rows.whole(_("cross-validation"))
    problem = problem_with_gaps(fit, _("cross-validation"))
    column, twins = _read(fit, data, given)
    notes = [_left_out(fit, twins)] if len(twins) else []
    if as_classes and isinstance(column, Measure):
        column = as_grouping(column.name, column.values)

    rows = positions(data.fitted, data.table.n_rows)
    known = (
        ~np.isnan(column.values[rows]) if isinstance(column, Measure) else column.codes[rows] >= 0
    )
    if not known.all():
        notes.append(_without_target(data, rows[~known]))
    kept = np.delete(np.arange(len(fit.variables)), twins)
    problem = replace(
        problem,
        values=subset(problem.values, np.flatnonzero(known), kept),
        weights=None if problem.weights is None else problem.weights[known],
        column_weights=None
        if fit.standardisation.column_weights is None
        else fit.standardisation.column_weights[kept],
        precision=data.precision if isinstance(data.precision, float) else data.precision[kept],
    )
    return Task(_target(column, rows[known]), problem, rows[known], kept, tuple(notes))


def own_columns(table: Table, given: Any) -> list[Hashable]:
    """Find the columns of a table that are the target, by name or by having the same values."""
    if np.ndim(given) == 0:
        return list(table.names_at(table.locate([given], "target")))
    name, numeric = getattr(given, "name", None), table.of_kind(Kind.NUMBER)
    if name is not None and table.has_names and name in table.names:
        return [name]
    values = np.asarray(given)
    if values.shape != (table.n_rows,) or values.dtype.kind not in "fiu" or len(numeric) == 0:
        return []
    return list(table.names_at(numeric[_same_columns(table.numbers(numeric), values)]))


def _same_columns(columns: Blocks, values: AnyArray) -> IndexArray:
    alike = np.isclose(columns.read(slice(16)), values[:16, None], 1e-6, 0, equal_nan=True)
    twins = [
        place
        for place in np.flatnonzero(alike.all(axis=0)).tolist()
        if np.array_equal(columns.read(ALL, slice(place, place + 1))[:, 0], values, equal_nan=True)
    ]
    return np.array(twins, dtype=np.intp)


def require_foldable(target: Target, folds: int) -> None:
    """Refuse more folds than rows, or a class too small to be in every fold.

    For leave-one-out, two rows in each class are enough.
    """
    n_rows = len(target.values)
    if folds > n_rows:
        raise InputError(
            _(
                "{option} is more than the {n:,} rows that have a target. {each} leaves out one "
                "row at a time.",
                option=Option("folds", folds),
                n=n_rows,
                each=Option("folds", n_rows),
            )
        )
    sizes = np.bincount(target.values) if target.classes else np.empty(0)
    if len(small := np.flatnonzero(sizes < (2 if folds == n_rows else folds))):
        remedy = note("Merge small classes, or leave their rows out.")
        if sizes.min() >= 2:
            remedy = note(
                "Use {option}, or merge classes.", option=Option("folds", int(sizes.min()))
            )
        raise InputError(
            ngettext(
                "The class {names!q} of {target!q} has too few rows ({fewest:,}) for {folds:,} "
                "folds. {remedy}",
                "The classes {names!q} of {target!q} have too few rows (down to {fewest:,}) for "
                "{folds:,} folds. {remedy}",
                len(small),
                names=[target.classes[place] for place in small.tolist()],
                target=target.name,
                fewest=int(sizes.min()),
                folds=folds,
                remedy=remedy,
            )
        )


def _read(fit: Fit, data: Data, given: Any) -> tuple[Measure | Grouping, IndexArray]:
    """Read the target for every row, and find the variables that are the target itself."""
    table = data.table
    if np.ndim(given) == 0:
        column = read_column(table, int(table.locate([given], "target")[0]), data.labels)
        return column, np.flatnonzero([name == column.name for name in fit.variables])
    if np.ndim(given) != 1:
        raise InputError(_("The target must be a single column."))
    values = aligned(given, data.labels, "target", data.supplementary_rows)
    column = read_column(plain_table(values.to_frame(values.name or "target")), 0, data.labels)
    numbers = column.values if isinstance(column, Measure) else column.codes
    return column, _same_columns(table.numbers(table.locate(fit.variables, "target")), numbers)


def _target(column: Measure | Grouping, rows: IndexArray) -> Target:
    if isinstance(column, Measure):
        target = Target(column.name, column.values[rows])
    else:
        present, codes = np.unique(column.codes[rows], return_inverse=True)
        target = Target(column.name, codes, tuple(column.levels[code] for code in present.tolist()))
    if len(target.classes) > MOST_CLASSES:
        raise InputError(
            _(
                "The target {name!q} has {count:,} classes, and the limit is {most:,}. If it is an "
                "identifier, choose another target. Otherwise, merge classes.",
                name=column.name,
                count=len(target.classes),
                most=MOST_CLASSES,
            )
        )
    if len(rows) < 4:
        raise InputError(
            _(
                "Cross-validation needs at least 4 rows with a value of {name!q}, and there are "
                "{n}.",
                name=column.name,
                n=len(rows),
            )
        )
    if target.values.min() == target.values.max():
        raise InputError(
            _(
                "The target {name!q} is constant in the fitted rows, so there is nothing to "
                "predict. Choose another.",
                name=column.name,
            )
        )
    return target


def _left_out(fit: Fit, twins: IndexArray) -> Note:
    name = fit.variables[int(twins[0])]
    if len(twins) == len(fit.variables):
        raise InputError(_("The target {name!q} is the only variable to predict from.", name=name))
    if fit.preprocessing.mixes_columns:
        raise _leak(name, Option("transform", fit.preprocessing.transform))
    if fit.provenance.robust:
        raise _leak(name, Option("robust", True))
    return note(
        "The target {name!q} is one of the variables, so the components are made without it here.",
        name=name,
    )


def _leak(name: Hashable, option: Option) -> InputError:
    return InputError(
        _(
            "The target {name!q} is one of the variables, and through {option} it has shaped what "
            "would predict it. Fit again, with {exclude}.",
            name=name,
            option=option,
            exclude=Option("exclude", str(name)),
        )
    )


def _without_target(data: Data, rows: IndexArray) -> Note:
    return counted_note(
        "{count:,} row has no target, and is left out of the cross-validation: {rows!q}.",
        "{count:,} rows have no target, and are left out of the cross-validation: {rows!q}.",
        len(rows),
        rows=data.labels.texts(rows),
    ).as_warning()
