"""Fit a stream: each chunk gives a small record, and the records add up."""

from dataclasses import dataclass, replace

import numpy as np

from eixo.arrays import NOTHING, BoolArray
from eixo.messages import InputError, Note, Option, _, note
from eixo.model.build import as_fit, fit_table
from eixo.model.column_notes import constant_note, empty_note
from eixo.model.columns import assign_roles
from eixo.model.fit import Fit
from eixo.model.gaps import is_constant, too_few_complete
from eixo.model.selection_bias import refuse_selective_gaps
from eixo.model.settings import Settings
from eixo.model.streaming.recipe import Recipe
from eixo.model.streaming.solving import Census, solve_stream, take_census
from eixo.model.streaming.streamed import Streamed
from eixo.model.study import Study, notes_on_choices, require_two_rows
from eixo.model.weights import column_weights
from eixo.solvers.moments import Moments
from eixo.solvers.problem import Solution
from eixo.tables.streams.chunk import LateTextError, MaybeTotalError
from eixo.tables.streams.stream import Stream
from eixo.tables.table import Names, Table


def fit_stream(head: Table, settings: Settings) -> Fit:
    stream = head.stream
    assert stream is not None
    stream.first_row = head.first_row
    if (option := _needing_whole(head, settings)) is not None:
        return fit_table(stream.whole(str(option)), settings)
    try:
        return _fit(head, settings)
    except LateTextError as late:
        if settings.columns is not None or late.column in settings.exclude:
            raise
        fit = fit_stream(head, replace(settings, exclude=(*settings.exclude, late.column)))
        said = note(
            "The column {name!q} starts empty and later holds text, so it is not analysed.",
            name=late.column,
        )
        return replace(fit, notes=(*fit.notes, said.as_warning()))
    except MaybeTotalError as doubt:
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


@dataclass(frozen=True)
class Solved:
    """The study has the columns' part in it. Its rows are the stream's, so it holds none."""

    stream: Stream
    recipe: Recipe
    census: Census
    study: Study
    solution: Solution

    def with_stream(self, fit: Fit) -> Fit:
        census, varies = self.census, self.solution.columns.varies
        kept = np.flatnonzero(varies) if fit.scaled else self.recipe.variables
        recipe = replace(self.recipe, variables=kept, mean_weight=census.weight / census.n_fitted)
        n_read, has_gaps = census.omissions.n_rows, census.n_usable > census.n_fitted
        return replace(fit, data=None, streamed=Streamed(self.stream, recipe, n_read, has_gaps))


def solve_head(head: Table, settings: Settings) -> Solved:
    stream = head.stream
    assert stream is not None
    with stream.head.saying_where():
        roles = assign_roles(head, settings)
    inputs, recipe = head.names_at(roles.active), Recipe.of(roles, settings)
    weighting = column_weights(head, roles.active, settings.column_weights)
    notes = [*roles.notes, *notes_on_choices(settings)]

    census = take_census(stream, recipe, settings)
    require_two_rows(census.n_usable)
    stream.cells = census.omissions.n_rows * len(head.names)
    # Such columns take rows with them, so the count starts again without them.
    for find in (_empty, _constant_with_gaps) if settings.scale else (_empty,):
        useless, reason = find(census, head.names_at(roles.active[recipe.analysed]))
        if useless.any() and not useless.all():
            notes.append(reason)
            kept = recipe.analysed[~useless]
            recipe = replace(recipe, analysed=kept, variables=np.arange(len(kept)))
            census = take_census(stream, recipe, settings)
    weighting = None if weighting is None else weighting[recipe.analysed]
    variables = head.names_at(roles.active[recipe.analysed])
    _require_enough(census, recipe, variables, settings)

    said = {note.template for note in head.notes}
    read_later = (note for note in census.notes if note.template not in said)
    left_out = census.omissions.notes_on_fit(variables, stream.first_row)
    no_rows, _none = recipe.read(stream.as_table(stream.head.take(NOTHING)))
    every_note = (*head.notes, *read_later, *notes, *left_out)
    study = Study(no_rows, inputs, variables, None, weighting, every_note)
    return Solved(
        stream, recipe, census, study, solve_stream(stream, recipe, census, study, settings)
    )


def _empty(census: Census, names: Names) -> tuple[BoolArray, Note]:
    empty = census.gaps == census.n_usable
    return empty, empty_note(names, np.flatnonzero(empty))


def _constant_with_gaps(census: Census, names: Names) -> tuple[BoolArray, Note]:
    sums = census.sums
    squares = sums.scatter.diagonal() if isinstance(sums, Moments) else sums.squares
    spread = np.sqrt(squares.clip(0) / (sums.weight or 1))
    constant = is_constant(spread, sums.origin, census.n_fitted) & (census.omissions.gaps > 0)
    return constant, constant_note(names, np.flatnonzero(constant), scale=True)


def _fit(head: Table, settings: Settings) -> Fit:
    solved = solve_head(head, settings)
    counts = solved.census.n_fitted, solved.census.effective_rows
    fit = solved.with_stream(as_fit(solved.study, solved.solution, settings, *counts))
    if settings.missing is None:
        refuse_selective_gaps(fit, solved.census.omissions, solved.study.variables)
    return fit


def _require_enough(census: Census, recipe: Recipe, variables: Names, settings: Settings) -> None:
    if unknown := sorted(recipe.supplementary_rows - census.supplementary_rows):
        raise InputError(
            _(
                "{option} names {unknown!q}, and no row has that label.",
                option=Option("supplementary_rows"),
                unknown=unknown,
            )
        )
    n_incomplete = census.n_usable - census.n_fitted
    if settings.missing is None and 2 * n_incomplete > census.n_usable:
        order = np.argsort(-census.gaps, kind="stable")
        left = census.gaps.sum() - np.cumsum(census.gaps[order])
        culprits = order[: np.argmax(2 * left <= census.n_usable) + 1]
        raise too_few_complete(n_incomplete, census.n_usable, census.gaps, culprits, variables)
    require_two_rows(census.n_fitted)
