"""Cross-validated reconstruction: predict each cell of a held-out row from the row's other cells.

The error of projecting a whole row always falls as axes are added. The error of a cell that takes
no part in its own prediction does not (Bro, Kjeldahl, Smilde and Kiers, 2008).
"""

from dataclasses import replace

import numpy as np

from eixo.analyses.common.folds import Fold, deal, train
from eixo.analyses.common.noise import effort_of_draw
from eixo.analyses.common.observed import as_observed, caveats
from eixo.analyses.permutation.formulas import why_untestable
from eixo.analyses.retention.eigenvalue_rules import largest_rank
from eixo.analyses.retention.verdict import Verdict, needs_rows, not_applicable, too_slow
from eixo.arrays import Dense, FloatArray, IndexArray, positions
from eixo.messages import _, note
from eixo.model.components import problem_of
from eixo.model.fit import Fit
from eixo.model.projection import squared_distances
from eixo.model.time_order import time_order

FOLDS, FEWEST_ROWS, MOST_COMPONENTS = 10, 5, 100
BUDGET = 4e6  # nominal microseconds


def by_reconstruction(fit: Fit, seed: int, at_any_cost: bool) -> Verdict:
    if fit.data is None or fit.n_rows is None:
        return not_applicable(needs_rows())
    if (reason := why_untestable(fit)) is not None:
        return not_applicable(reason)
    if fit.n_rows < FEWEST_ROWS:
        return not_applicable(note("It needs at least {n} rows.", n=FEWEST_ROWS))
    if FOLDS * effort_of_draw(len(fit.variables), fit.n_rows) > BUDGET and not at_any_cost:
        return not_applicable(too_slow("reconstruction"))
    folds = _folds(fit, min(FOLDS, fit.n_rows), seed)
    most = min(largest_rank(fit) - 1, fit.n_rows - len(folds[0]) - 1, MOST_COMPONENTS)
    problem = replace(problem_of(as_observed(fit), _("cross-validation")), wanted=most)
    trained = train(problem, folds, Dense(np.empty((fit.n_rows, 0))))
    errors = np.sum([_squared_errors(fold, problem.weights, most) for fold in trained], axis=0)
    errors /= fit.n_rows * len(fit.variables)
    count = int(np.argmax(errors <= errors.min() + 1e-12 * errors[0]))
    notes = caveats(fit)
    if count == MOST_COMPONENTS:
        notes = (*notes, note("No more than {most} components were tried.", most=most))
    return Verdict(count, notes, criterion=errors)


def _folds(fit: Fit, count: int, seed: int) -> list[IndexArray]:
    """Make random folds or, for rows in time, stretches, since neighbours predict each other."""
    data, n_rows = fit.require_data(_("cross-validation")), fit.n_rows or 0
    if (order := time_order(fit)) is not None:
        return [np.sort(rows) for rows in np.array_split(positions(order, n_rows), count)]
    # The rows are dealt by their distance from the centre, so that their order changes nothing.
    by_distance = np.argsort(squared_distances(fit, data.values(data.fitted)))
    return [np.sort(by_distance[rows]) for rows in deal(n_rows, count, seed)]


def _squared_errors(fold: Fold, weights: FloatArray | None, most: int) -> FloatArray:
    """Sum a fold's squared prediction errors, for 0 to `most` components.

    As in regression, leaving a cell out turns its residual r into r / (1 - h), for a leverage h.
    """
    axes = fold.loadings
    squares, cross = np.zeros(len(axes)), np.zeros_like(axes)
    for rows, block in fold.blocks():
        if weights is not None:
            block *= np.sqrt(weights[rows])[:, None]
        squares += np.einsum("ij,ij->j", block, block)
        cross += block.T @ (block @ axes)
    # The diagonal of (I - UUᵀ) ZᵀZ (I - UUᵀ), as U gains one column after another.
    among_scores = axes.T @ cross
    gains = axes * (axes @ (np.triu(among_scores) + np.triu(among_scores, 1)) - 2 * cross)
    residuals = np.maximum(squares[:, None] + np.cumsum(gains, axis=1), 1e-14 * squares[:, None])
    free = np.maximum(1 - np.cumsum(axes**2, axis=1), 1e-12)
    errors = np.concatenate([[squares.sum()], np.sum(residuals / free**2, axis=0)])
    return np.pad(errors, (0, most + 1 - len(errors)), mode="edge")
