"""Match a new table to a fit's variables."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from eixo.arrays import Blocks, FloatArray, IndexArray
from eixo.messages import InputError, Note, Option, _, ngettext, note
from eixo.model.columns import choose_label, require_numeric
from eixo.model.excluded_rows import ExcludedRows
from eixo.model.fit import Fit
from eixo.model.frames import component_names
from eixo.model.missing import find_gaps
from eixo.model.preprocessing import positions_in
from eixo.model.row_labels import RowLabels
from eixo.tables.options import ReadOptions
from eixo.tables.replay import open_new_table
from eixo.tables.table import Kind, Names, Table

ROWS_COMPARED, USUAL_DEVIATIONS = 100, 3


@dataclass(frozen=True)
class NewRows:
    values: Blocks  # the fit's variables, transformed as the fitted rows were
    labels: RowLabels
    incomplete: IndexArray
    mostly_missing: IndexArray
    excluded: ExcludedRows
    on_units: tuple[Note, ...]
    on_gaps: tuple[Note, ...]

    @property
    def notes(self) -> tuple[Note, ...]:
        return (*self.on_units, *self.on_gaps)


def match_rows(fit: Fit, table: Table, like: RowLabels | None = None) -> NewRows:
    """`like` gives the labels of an earlier chunk, whose column labels this one too."""
    fit.require_center(_("scores"))
    needed = fit.preprocessing.inputs if fit.preprocessing.mixes_columns else fit.variables
    columns = _by_name(table, needed) if table.has_names else _by_position(table, needed, fit)
    table = _trusting_the_model(fit, table)
    require_numeric(table, columns)

    like = like or _labels(fit, table, columns)
    labels = RowLabels.of(table, like.column, like.chosen)
    values = fit.preprocessing.apply(table.numbers(columns), needed, labels)
    gaps = find_gaps(values, fit.variables, labels)
    excluded = ExcludedRows.of(gaps, labels)
    on_gaps = tuple(excluded.notes_on_scores(fit.variables, table.first_row))
    on_units = () if table.source is None else tuple(_notes_on_units(fit, values))
    codes = (one for one in table.plan.findings if one.kind == "missing code")
    on_units += tuple(one.evidence.as_warning() for one in codes if one.column in needed)
    return NewRows(values, labels, gaps.rows, gaps.mostly_missing, excluded, on_units, on_gaps)


def _trusting_the_model(fit: Fit, table: Table) -> Table:
    """A value that stands out among a few new rows is no code if it is usual for the model."""
    codes = [one for one in table.plan.findings if one.kind == "missing code"]
    if not codes or fit.preprocessing.transform is not None:
        return table
    center, std = fit.require_center(_("scores")), fit.standardisation.std
    places = {table.find(name): place for place, name in enumerate(fit.variables)}
    usual = [
        one
        for one in codes
        if (at := places.get(table.find(one.column))) is not None
        and abs((code := float(str(one.evidence.values["code"]))) - center[at])
        <= USUAL_DEVIATIONS * std[at]
        and not code < 0 < center[at] - std[at] / 2
    ]
    findings = tuple(one for one in table.plan.findings if one not in usual)
    cleared = {one.column for one in usual} - {one.column for one in codes if one not in usual}
    unreadable = {name: error for name, error in table.unreadable.items() if name not in cleared}
    return table.changed(plan=replace(table.plan, findings=findings), unreadable=unreadable)


def _notes_on_units(fit: Fit, values: Blocks) -> Iterator[Note]:
    """Another file may have 3.250 for the model's 3250, or be in kilograms and not grams."""
    center = fit.require_center(_("scores"))
    head = np.asarray(values.read(slice(0, ROWS_COMPARED)), dtype=np.float64)
    is_off = np.zeros(len(center), dtype=bool)
    for factor in (1e3, 1e-3):
        share = np.divide(head * factor, center, where=center != 0, out=np.zeros_like(head))
        is_off |= ((share > 1 / 5) & (share < 5) | np.isnan(head)).all(axis=0)
    is_off &= (np.abs(center) > 2 * fit.standardisation.std) & ~np.isnan(head).all(axis=0)
    if is_off.any():
        yield note(
            "The values of {names!q} differ from the model's by a factor of about 1,000. Check "
            "their unit, and the decimal mark, which {option} sets.",
            names=[fit.variables[column] for column in np.flatnonzero(is_off).tolist()],
            option=Option("decimal"),
        ).as_warning()


def _by_name(table: Table, needed: Names) -> IndexArray:
    found = [table.find(name) for name in needed]
    uses = Counter(found)  # "ph" cannot stand for both "pH" and "PH"
    lacking = [
        name
        for name, column in zip(needed, found, strict=True)
        if column is None or (uses[column] > 1 and table.names[column] != name)
    ]
    if lacking:
        raise InputError(
            ngettext(
                "The new data lacks the column {lacking!q} of the model. It has {names!q}.",
                "The new data lacks the columns {lacking!q} of the model. It has {names!q}.",
                len(lacking),
                lacking=lacking,
                names=table.names,
            )
        )
    return np.array(found, dtype=np.intp)


def _by_position(table: Table, needed: Names, fit: Fit) -> IndexArray:
    """An array is laid out as the fitted table, as the columns chosen, or as those analysed."""
    for layout in (needed, fit.preprocessing.inputs, fit.provenance.header):
        if len(layout) == len(table.names):
            return positions_in(layout, needed)
    raise InputError(
        _(
            "The new data has {given:,} columns without names, and the model needs {count:,}: "
            "{names!q}.",
            given=len(table.names),
            count=len(needed),
            names=needed,
        )
    )


def _labels(fit: Fit, table: Table, used: IndexArray) -> RowLabels:
    same = (
        None
        if fit.provenance.label is None or not table.has_names
        else table.find(fit.provenance.label)
    )
    if same is not None and (fit.provenance.label_chosen or table.index is None):
        return RowLabels.of(table, same, fit.provenance.label_chosen)
    if table.index is not None or not table.has_names:
        return RowLabels.of(table, None)
    return RowLabels.of(table, choose_label(table, np.setdiff1d(np.arange(len(table.names)), used)))


def match_scores(fit: Fit, table: Table) -> tuple[FloatArray, IndexArray]:
    """Scores and their components: by name, or the first few where columns have no names."""
    known = component_names(fit.n_components)
    if table.has_names:
        columns = table.of_kind(Kind.NUMBER)
        names = list(table.names_at(columns))
    else:
        columns, names = np.arange(len(table.names)), list(component_names(len(table.names)))
    if (unknown := [name for name in names if name not in known]) or not names:
        raise InputError(
            _(
                "The scores have the columns {given!q}, and the kept components are {known}.",
                given=unknown or table.names,
                known=known,
            )
        )
    require_numeric(table, columns)
    return np.asarray(table.numbers(columns).read(), dtype=np.float64), positions_in(known, names)


def new_rows(fit: Fit, new: Any, /, **read_options: Any) -> NewRows:
    """Read new rows whole, and match them to the fit's variables."""
    return match_rows(fit, new_table(fit, new, False, read_options))


def new_table(fit: Fit, new: Any, streamed: bool, read_options: Mapping[str, Any]) -> Table:
    """Read new rows by the fit's own plan, where `read_options` do not say otherwise."""
    options = replace(ReadOptions.of(read_options), labels=fit.provenance.label)
    return open_new_table(new, options, fit.provenance.plan, fit.variables, streamed)
