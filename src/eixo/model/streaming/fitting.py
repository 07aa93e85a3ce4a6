"""Fit a stream: each chunk gives a small record, and the records add up."""

from dataclasses import replace

import numpy as np

from eixo.messages import InputError, Option, _
from eixo.model.build import as_fit, fit_table
from eixo.model.columns import assign_roles
from eixo.model.fit import Fit
from eixo.model.gaps import too_few_complete
from eixo.model.row_labels import as_text
from eixo.model.settings import Settings
from eixo.model.streaming.recipe import Recipe
from eixo.model.streaming.solving import Census, solve_stream, take_census
from eixo.model.streaming.streamed import Streamed
from eixo.model.study import Study, empty_note, notes_on_choices, require_two_rows
from eixo.model.weights import column_weights
from eixo.tables.streams.chunk import NeedsWholeError
from eixo.tables.streams.stream import Stream
from eixo.tables.table import Names, Table


def fit_stream(head: Table, settings: Settings) -> Fit:
    stream = head.stream
    assert stream is not None
    stream.first_row = head.first_row
    try:
        if (option := _needing_whole(head, settings)) is None:
            return _fit(head, stream, settings)
        purpose = str(option)
    except NeedsWholeError:
        purpose = _(
            "judging whether the first or last row sums up the others ({keep} says that neither "
            "does)",
            keep=Option("totals", "keep"),
        )
    return fit_table(stream.whole(purpose), settings)


def _needing_whole(head: Table, settings: Settings) -> Option | None:
    if settings.robust:
        return Option("robust", True)
    if settings.missing == "impute":
        return Option("missing", "impute")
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


def _fit(head: Table, stream: Stream, settings: Settings) -> Fit:
    with stream.head.saying_where():
        roles = assign_roles(head, settings)
    every = np.arange(len(roles.active))
    recipe = Recipe(
        roles.active,
        every,
        every,
        roles.label,
        roles.weight,
        roles.supplementary,
        frozenset(map(as_text, settings.supplementary_rows)),
        settings.transform,
        settings.missing == "error",
    )
    inputs, weighting = (
        head.names_at(roles.active),
        column_weights(head, roles.active, settings.column_weights),
    )
    census, notes = (
        take_census(stream, recipe, settings),
        [*roles.notes, *notes_on_choices(settings)],
    )
    require_two_rows(census.n_usable)
    empty = census.gaps == census.n_usable
    if empty.any() and not empty.all():
        notes.append(empty_note(inputs, np.flatnonzero(empty)))
        recipe = replace(recipe, analysed=np.flatnonzero(~empty), variables=every[: np.sum(~empty)])
        census = take_census(stream, recipe, settings)
    variables = head.names_at(roles.active[recipe.analysed])
    _require_enough(census, recipe, variables)
    notes += census.omissions.notes_on_fit(variables, stream.first_row)

    # The study has the columns' part in it; its rows are the stream's, so it needs none.
    no_rows, _none = recipe.read(stream.as_table(stream.head.take(np.arange(0))))
    weighting = None if weighting is None else weighting[recipe.analysed]
    said = {note.template for note in head.notes}
    notes = [*head.notes, *(note for note in census.notes if note.template not in said), *notes]
    study = Study(no_rows, inputs, variables, None, weighting, tuple(notes))
    solution = solve_stream(stream, recipe, census, study, settings)
    fit = as_fit(study, solution, settings, census.n_fitted, census.effective_rows)

    kept = np.flatnonzero(solution.columns.varies) if settings.scale else recipe.variables
    recipe = replace(recipe, variables=kept, mean_weight=census.weight / census.n_fitted)
    stream.cells = census.omissions.n_rows * len(head.names)
    return replace(
        fit,
        data=None,
        streamed=Streamed(
            stream, recipe, census.omissions.n_rows, census.n_usable > census.n_fitted
        ),
    )


def _require_enough(census: Census, recipe: Recipe, variables: Names) -> None:
    if unknown := sorted(recipe.supplementary_rows - census.supplementary_rows):
        raise InputError(
            _(
                "{option} names {unknown!q}, and no row has that label.",
                option=Option("supplementary_rows"),
                unknown=unknown,
            )
        )
    n_incomplete = census.n_usable - census.n_fitted
    if 2 * n_incomplete > census.n_usable:
        order = np.argsort(-census.gaps, kind="stable")
        left = census.gaps.sum() - np.cumsum(census.gaps[order])
        culprits = order[: np.argmax(2 * left <= census.n_usable) + 1]
        raise too_few_complete(n_incomplete, census.n_usable, census.gaps, culprits, variables)
    require_two_rows(census.n_fitted)
