"""Shuffle each column on its own: the distributions stay, and every relation goes."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from eixo.arrays import FloatArray, subset
from eixo.messages import InputError, Note, Option, _, note
from eixo.messages.progress import Advance
from eixo.model.components import problem_of, with_components
from eixo.model.fit import Fit
from eixo.model.weights import divisor_for
from eixo.solvers.memory import require_memory
from eixo.solvers.passes import BLOCK_CELLS
from eixo.solvers.solve import solve
from eixo.stats.chance import SEED, generator, in_batches
from eixo.stats.noise import LARGEST_THREADED_DRAW, rows_are_centred, spectra_of, weighted
from eixo.stats.observed import as_observed, caveats

MOST_ROWS = 50_000
# Shuffling is the slow step. Sliding shuffled columns along one another gives further orders, as
# good as new while they are few beside the rows.
ROWS_FOR_EACH_SLIDE, MOST_SLIDES = 50, 50
ROUNDING = 1 - 1e-9


@dataclass(frozen=True, eq=False)
class Shuffled:
    eigenvalues: FloatArray  # of the rows that were shuffled, in their own order
    spectra: FloatArray  # draws × falling eigenvalues
    notes: tuple[Note, ...]


@dataclass(frozen=True, eq=False)
class PermutationTest:
    draws: int
    p_value: float  # of the whole structure
    eigenvalues: FloatArray
    expected: FloatArray  # their means over the draws
    p_values: FloatArray  # of each axis
    notes: tuple[Note, ...]


def permutation_test(fit: Fit, draws: int = 999, seed: int = SEED) -> PermutationTest:
    """The whole is tested by Σλ², which grows with the squared covariances; an axis, by its λ."""
    fit.require_data(_("a permutation test"))
    if (reason := obstacle(fit)) is not None:
        raise InputError(str(reason))
    drawn = shuffled(fit if fit.complete else with_components(fit, None), draws, seed)
    own, spectra = drawn.eigenvalues, drawn.spectra[:, : len(drawn.eigenvalues)]
    as_large = np.sum(np.vecdot(drawn.spectra, drawn.spectra) >= own @ own * ROUNDING)
    p_values = (1 + np.sum(spectra >= own * ROUNDING, axis=0)) / (1 + draws)
    # An axis counts only if those before it do, or some late one would pass by luck.
    p_values = np.maximum.accumulate(p_values)
    whole = float((1 + as_large) / (1 + draws))
    return PermutationTest(draws, whole, own, spectra.mean(axis=0), p_values, drawn.notes)


def obstacle(fit: Fit) -> Note | None:
    """Why it makes no sense to treat the variables one by one."""
    if np.count_nonzero(fit.variances) < 2:
        return note("There is only one variable that varies, so there is no relation to test.")
    if rows_are_centred(fit):
        return note(
            "{option} makes every row add up to zero, so the variables are related whatever the "
            "data. Parallel analysis allows for that.",
            option=Option("transform", fit.transform),
        )
    return None


def shuffled(fit: Fit, draws: int, seed: int) -> Shuffled:
    notes, fit = caveats(fit), as_observed(fit)
    problem = problem_of(fit, _("a permutation test"))
    eigenvalues, variances = fit.spectrum, fit.variances
    if (n_rows := problem.values.shape[0]) > MOST_ROWS:
        rows = np.sort(generator(seed, draws).choice(n_rows, MOST_ROWS, replace=False))
        weights = problem.weights
        weights = None if weights is None else weights[rows] / weights[rows].mean()
        divisor = divisor_for(MOST_ROWS, weights, fit.ddof)
        problem = replace(
            problem, values=subset(problem.values, rows), weights=weights, divisor=divisor
        )
        sample = solve(problem)
        eigenvalues, variances = sample.eigenvalues, sample.columns.analysed_std**2
        notes = (*notes, note("A random sample of {n:,} rows was used.", n=MOST_ROWS))

    varies = np.flatnonzero(variances)
    n, p = problem.values.shape[0], len(varies)
    require_memory(5 * n * p, _("Use parallel analysis, which needs no copy of the table."))
    table = np.array(subset(problem.values, columns=varies).read().T, np.float64, order="C")
    table -= table.mean(axis=1, keepdims=True)
    slides = min(max(n // ROWS_FOR_EACH_SLIDE, 1), MOST_SLIDES)

    def draw(part: slice, random: np.random.Generator, advance: Advance) -> FloatArray:
        count, spectra = part.stop - part.start, []
        shuffles = -(-count // slides)
        orders = random.permuted(np.broadcast_to(table, (shuffles, p, n)), axis=2)
        windows = sliding_window_view(np.concatenate([orders, orders], axis=2), n, axis=2)
        for _slide in range(-(-count // shuffles)):
            starts = random.integers(n, size=(shuffles, p))
            tables = windows[np.arange(shuffles)[:, None], np.arange(p), starts]
            if problem.weights is not None:
                weighted(tables, problem.weights)
            spectra.append(spectra_of(tables, variances[varies]))
            advance(shuffles)
        return np.vstack(spectra)[:count]

    batch, threaded = slides * max(BLOCK_CELLS // (n * p), 1), n * p <= LARGEST_THREADED_DRAW
    spectra = in_batches(_("Permutations"), draw, draws, batch, seed, threaded)
    return Shuffled(eigenvalues, np.vstack(spectra), notes)
