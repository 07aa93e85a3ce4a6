"""Fit a stream: each chunk gives a small record, and the records add up."""

from dataclasses import replace

import numpy as np

from eixo.arrays import NOTHING, BoolArray
from eixo.messages import InputError, Note, Option, _
from eixo.model.build import Solved, as_fit, fit_table, with_excluded
from eixo.model.column_notes import constant_note, empty_note
from eixo.model.columns import assign_roles
from eixo.model.fit import Fit
from eixo.model.missing import is_constant
from eixo.model.preparation import PreparedData, require_two_rows
from eixo.model.row_labels import as_text
from eixo.model.settings import Settings
from eixo.model.streaming.recipe import Recipe
from eixo.model.streaming.solving import FirstPass, first_pass, solve_stream
from eixo.model.streaming.streamed import StreamedRows
from eixo.tables.plan import UndecidedError
from eixo.tables.table import Names, Table


def fit_stream(head: Table, settings: Settings) -> Fit:
    stream = head.stream
    assert stream is not None
    stream.first_row = head.first_row
    if (option := _needing_whole(head, settings)) is not None:
        return fit_table(stream.whole(str(option)), settings)
    try:
        solved, rows = solve_head(head, settings)
        return as_fit(solved, settings, rows)
    except UndecidedError as doubt:
        try:
            whole = stream.whole()
        except InputError:
            raise doubt from None
        return fit_table(whole, settings)


def _needing_whole(head: Table, settings: Settings) -> Option | None:
    if settings.robust:
        return Option("robust", True)
    if settings.missing == "impute":
        return Option("missing", "impute")
    if settings.device is not None:
        return Option("device")
    for name in ("weights", "labels"):  # one value for each row, which no chunk can place
        if not isinstance(getattr(settings, name), str | int | None):
            return Option(name)
    if (
        settings.supplementary_rows
        and head.index is None
        and assign_roles(head, settings).label is None
    ):
        return Option("supplementary_rows")
    return None


def solve_head(head: Table, settings: Settings) -> tuple[Solved, StreamedRows]:
    """Solve the whole stream, with the roles that its first rows give to the columns."""
    stream = head.stream
    assert stream is not None
    with stream.head.saying_where():
        roles = assign_roles(head, settings)
    recipe = Recipe.of(roles, settings)
    no_rows, _excluded = recipe.read(stream.as_table(stream.head.take(NOTHING)))
    prepared = PreparedData.of(no_rows, roles, settings)

    first = first_pass(stream, recipe, settings)
    if (reviewed := stream.as_head()).plan.findings != head.plan.findings:
        # All the rows show what the first ones did not.
        before, roles = roles, assign_roles(reviewed, settings)
        if roles.label != before.label or not np.array_equal(roles.active, before.active):
            return solve_head(reviewed, settings)
        prepared = PreparedData.of(no_rows, roles, settings)
    require_two_rows(first.n_usable)
    stream.cells = first.excluded.n_rows * len(head.names)
    # Such columns take rows with them, so the count starts again without them.
    for find in (_empty, _constant_with_gaps) if settings.scale else (_empty,):
        useless, reason = find(first, prepared.variables)
        if useless.any() and not useless.all():
            prepared = prepared.noting(reason).keeping(np.flatnonzero(~useless))
            kept = recipe.analysed[~useless]
            recipe = replace(recipe, analysed=kept, variables=np.arange(len(kept)))
            first = first_pass(stream, recipe, settings)
    _require_supplementary_rows(first, settings)

    said = {note.template for note in head.notes}
    read_later = [note for note in first.notes if note.template not in said]
    notes = (*head.notes, *read_later, *prepared.notes[len(no_rows.table.notes) :])
    prepared = with_excluded(
        replace(prepared, notes=notes), first.excluded, first.n_fitted, settings
    )
    solution = solve_stream(stream, recipe, first, prepared, settings)
    kept = np.flatnonzero(solution.columns.varies) if settings.scale else recipe.variables
    recipe = replace(recipe, variables=kept, mean_weight=first.weight / first.n_fitted)
    rows = StreamedRows(stream=stream, recipe=recipe, excluded=first.excluded)
    return Solved(prepared, solution, first.n_fitted, first.effective_rows), rows


def _empty(first: FirstPass, names: Names) -> tuple[BoolArray, Note]:
    empty = first.gaps == first.n_usable
    return empty, empty_note(names, np.flatnonzero(empty))


def _constant_with_gaps(first: FirstPass, names: Names) -> tuple[BoolArray, Note]:
    spread = np.sqrt(first.sums.squares.clip(0) / (first.weight or 1))
    constant = is_constant(spread, first.sums.origin, first.n_fitted) & (first.excluded.gaps > 0)
    return constant, constant_note(names, np.flatnonzero(constant), scale=True)


def _require_supplementary_rows(first: FirstPass, settings: Settings) -> None:
    if unknown := set(map(as_text, settings.supplementary_rows)) - first.supplementary_rows:
        raise InputError(
            _(
                "{option} names {unknown!q}, and no row has that label.",
                option=Option("supplementary_rows"),
                unknown=sorted(unknown),
            )
        )
