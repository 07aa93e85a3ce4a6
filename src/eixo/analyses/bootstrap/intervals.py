"""Percentile intervals from resamples whose axes are matched to the fit's."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from eixo.analyses.bootstrap.bias import bias_factors
from eixo.analyses.bootstrap.blocks import blocks_in_time, widening
from eixo.analyses.bootstrap.resampling import Resamples, WithGaps, by_products, by_solving
from eixo.analyses.common.noise import LARGEST_THREADED_DRAW
from eixo.analyses.common.observed import (
    imputed_with,
    known_shares,
    problem_with_gaps,
    resampling_caveats,
)
from eixo.analyses.common.seeds import FEWEST_DRAWS, in_batches
from eixo.analyses.variables import formulas as variables
from eixo.arrays import AnyArray, BoolArray, FloatArray, IndexArray
from eixo.memory import require_memory
from eixo.messages import InputError, Note, Option, _, counted_note, note
from eixo.messages.progress import Advance
from eixo.model.components import with_components
from eixo.model.fit import Fit
from eixo.model.frames import component_names
from eixo.model.residual_spectrum import whole_spectrum
from eixo.model.settings import SEED
from eixo.options import require_level, whole_number
from eixo.solvers.passes import row_blocks

FEWEST_ROWS, ROWS_FOR_EACH_VARIABLE = 5, 10
STABLE_ANGLE = 20.0  # degrees; a congruence of 0.94
MOST_BY_DEFAULT, OF_MANY, CELLS_BY_DEFAULT = 30, 10, 2**25
SPARE_AXES = 3  # the last axis asked for may trade places with the next ones
MOST_PAIRED_VARIABLES, DRAWS_IN_A_BATCH = 64, 250
# Sums of products are accurate enough for an eigenvalue that is at least this share of λ₁.
WEAKEST_SHARE = 1e-10


@dataclass(frozen=True, eq=False)
class Interval:
    estimate: FloatArray
    lower: FloatArray
    upper: FloatArray


@dataclass(frozen=True, eq=False)
class Bootstrap:
    draws: int
    level: float
    eigenvalues: Interval
    proportions: Interval
    cumulative: Interval
    loadings: Interval  # variables × components
    correlations: Interval
    angles: FloatArray  # in degrees: the `level` quantile of the angle to the same rank's axis
    swapped: FloatArray  # the share of draws in which an axis was found at another rank
    n_blocks: int | None  # None unless the rows were drawn in blocks of neighbours in time
    notes: tuple[Note, ...] = ()

    @property
    def stable(self) -> BoolArray:
        return self.angles <= STABLE_ANGLE


def bootstrap(
    fit: Fit,
    draws: int = 1000,
    level: float = 0.95,
    n_components: int | None = None,
    seed: int = SEED,
) -> Bootstrap:
    """Compute the intervals. Eigenvalues are compared by rank, and loadings by closest axis."""
    fit.require_data(_("the bootstrap"))
    draws = whole_number("draws", draws, FEWEST_DRAWS)
    _require_enough_data(fit, level)
    given, asked = fit, n_components
    if n_components is None:
        n_components = _usual_count(fit, draws)
    fit = with_components(fit, whole_number("n_components", n_components, 1))
    drawn, blocks = _Draws(fit, draws), blocks_in_time(fit)
    spectrum = _resample(fit, drawn, blocks, seed)
    if spectrum is None:
        spectrum = whole_spectrum(given if given.decomposition.complete else fit)
    n_blocks = None if blocks is None else int(blocks.max()) + 1
    ends_of = partial(_ends, level=level, n_blocks=n_blocks)

    ends = ends_of(drawn.eigenvalues).clip(0)
    factors = bias_factors(given, drawn.eigenvalues, ends, spectrum)
    cumulative = np.cumsum(ends * factors, axis=1) / np.cumsum(ends, axis=1).clip(1e-300)
    # As many components as variables hold all the variance, so that sum has no bias.
    cumulative[:, np.count_nonzero(fit.variances) - 1 :] = 1
    shares = variables.proportions(fit)[: fit.n_components]
    most = fit.total_variance if fit.standardisation.scaled else np.inf
    cosines = np.quantile(drawn.cosines, 1 - level, axis=0)
    found = Bootstrap(
        draws,
        level,
        Interval(fit.eigenvalues, *(ends * factors).clip(0, most)),
        Interval(shares, *(ends_of(drawn.shares) * factors).clip(0, 1)),
        Interval(np.cumsum(shares), *(ends_of(drawn.shares.cumsum(1)) * cumulative).clip(0, 1)),
        Interval(fit.loadings, *ends_of(drawn.loadings).clip(-1, 1)),
        Interval(variables.correlations(fit), *ends_of(drawn.correlations).clip(-1, 1)),
        np.degrees(np.arccos(np.minimum(cosines, 1))),
        drawn.swapped.mean(axis=0),
        n_blocks,
    )
    return replace(found, notes=tuple(_notes(found, given, asked)))


def match_axes(likeness: FloatArray) -> IndexArray:
    """Pair each axis of the fit with an axis of each draw, taking the closest pairs first.

    `likeness` holds absolute cosines, as draws × the fit's axes × the draw's axes.
    """
    matches: IndexArray = likeness.argmax(axis=2)
    contested = np.flatnonzero((np.diff(np.sort(matches), axis=1) == 0).any(axis=1))
    left, each = likeness[contested], np.arange(len(contested))
    for _step in range(likeness.shape[1] if len(contested) else 0):
        ours, theirs = np.divmod(left.reshape(len(left), -1).argmax(axis=1), left.shape[2])
        matches[contested, ours] = theirs
        left[each, ours, :] = left[each, :, theirs] = -1
    return matches


class _Draws:
    """The statistics kept from each resample. Single precision is enough for the large arrays."""

    def __init__(self, fit: Fit, draws: int) -> None:
        way_on = _(
            "Ask for fewer {draws}, or fewer {components}.",
            draws=Option("draws"),
            components=Option("n_components"),
        )
        require_memory(draws * fit.loadings.size, way_on)
        self.axes = fit.loadings
        self.eigenvalues, self.shares, self.cosines, self.swapped = np.empty(
            (4, draws, fit.n_components)
        )
        self.loadings, self.correlations = np.empty((2, draws, *self.axes.shape), np.float32)

    def keep(self, part: slice, drawn: Resamples) -> None:
        count = self.axes.shape[1]
        cosines = self.axes.T @ drawn.loadings
        matches = match_axes(np.abs(cosines))
        flipped = np.take_along_axis(cosines, matches[..., None], axis=2).mT < 0
        loadings = np.take_along_axis(drawn.loadings, matches[:, None], axis=2)
        loadings *= np.where(flipped, -1, 1)
        lengths = np.sqrt(np.take_along_axis(drawn.eigenvalues, matches, axis=1))
        std = np.sqrt(np.where(drawn.variances > 0, drawn.variances, np.inf))
        totals = drawn.variances.sum(axis=1, keepdims=True)

        self.eigenvalues[part] = drawn.eigenvalues[:, :count]
        self.shares[part] = drawn.eigenvalues[:, :count] / np.where(totals > 0, totals, np.inf)
        self.cosines[part] = np.abs(cosines.diagonal(axis1=1, axis2=2))
        self.swapped[part] = matches != np.arange(count)
        self.loadings[part] = loadings
        self.correlations[part] = (loadings * lengths[:, None] / std[..., None]).clip(-1, 1)


def _resample(fit: Fit, kept: _Draws, blocks: IndexArray | None, seed: int) -> FloatArray | None:
    """Fill `kept`. If cells were imputed, return the eigenvalues of the measured cells alone."""
    problem = problem_with_gaps(fit, _("the bootstrap"))
    problem = replace(problem, wanted=fit.n_components + SPARE_AXES)
    n_rows, p = problem.values.shape
    with_gaps = None if imputed_with(fit) is None else WithGaps(fit, problem)
    solve_one = partial(by_solving, fit, problem) if with_gaps is None else with_gaps.draw

    def together(part: slice, random: np.random.Generator, advance: Advance) -> None:
        kept.keep(part, by_products(fit, problem, part.stop - part.start, random, advance, blocks))

    def singly(part: slice, random: np.random.Generator, advance: Advance) -> None:
        kept.keep(part, solve_one(random, blocks))
        advance(1)

    draws, task = len(kept.shares), _("Bootstrap")
    precise = fit.eigenvalues[-1] > WEAKEST_SHARE * fit.eigenvalues[0]
    if p <= MOST_PAIRED_VARIABLES and precise and with_gaps is None:
        in_batches(task, together, draws, DRAWS_IN_A_BATCH, seed)
    else:
        in_batches(task, singly, draws, 1, seed, threaded=n_rows * p <= LARGEST_THREADED_DRAW // 16)
    return None if with_gaps is None else with_gaps.whole.eigenvalues[0].clip(1e-300)


def _ends(drawn: AnyArray, level: float, n_blocks: int | None) -> FloatArray:
    """Compute the lower and upper percentiles of each quantity, along the first axis of `drawn`."""
    cells = drawn.reshape(len(drawn), -1).T
    ends, tails = np.empty((3, len(cells))), [(1 - level) / 2, (1 + level) / 2, 0.5]
    for part in row_blocks(cells.shape):
        ends[:, part] = np.quantile(np.sort(cells[part]), tails, axis=1)
    if n_blocks is not None:
        ends = ends[2] + (ends - ends[2]) * widening(n_blocks, level)
    return ends[:2].reshape(2, *drawn.shape[1:])


def _usual_count(fit: Fit, draws: int) -> int:
    count = fit.n_components if fit.n_components <= MOST_BY_DEFAULT else OF_MANY
    return min(count, max(CELLS_BY_DEFAULT // (draws * len(fit.variables)), 2))


def _require_enough_data(fit: Fit, level: object) -> None:
    require_level(level)
    if (fit.n_rows or 0) < FEWEST_ROWS:
        raise InputError(
            _(
                "The bootstrap needs at least {fewest} rows, and {n} were fitted.",
                fewest=FEWEST_ROWS,
                n=fit.n_rows,
            )
        )
    measured, needed = round(known_shares(fit).min() * (fit.n_rows or 0)), 2 * len(fit.variables)
    if imputed_with(fit) is not None and measured < needed:
        raise InputError(
            _(
                "There are no bootstrap intervals: the filled cells would make them lie too high, "
                "and allowing for that needs {needed:,} measured cells of each variable, where "
                "{name!q} has {measured:,}. Analyse fewer variables, or use {option}.",
                needed=needed,
                name=fit.variables[int(known_shares(fit).argmin())],
                measured=measured,
                option=Option("missing", "complete"),
            )
        )


def _notes(found: Bootstrap, fit: Fit, asked: int | None) -> Iterator[Note]:
    names = component_names(len(found.angles))
    if unstable := [name for name, stable in zip(names, found.stable, strict=True) if not stable]:
        yield counted_note(
            "{components} is not stable on its own: with other rows its axis can turn by more "
            "than {angle:g} degrees. Do not rest a conclusion on its loadings.",
            "{components} are not stable on their own: with other rows their axes can turn by more "
            "than {angle:g} degrees. Read neighbours together, not one by one.",
            len(unstable),
            components=unstable,
            angle=STABLE_ANGLE,
        )
    if (fit.effective_rows or 0) < max(ROWS_FOR_EACH_VARIABLE * len(fit.variables), 50):
        yield note(
            "The rows are few for this many variables, so the intervals are rough, and the "
            "first eigenvalues tend to be too large."
        )
    if found.n_blocks is not None:
        yield note(
            "The rows are in order of time, so they were resampled in {count:,} blocks of "
            "neighbours.",
            count=found.n_blocks,
        )
    if imputed_with(fit) is None:
        yield from resampling_caveats(fit)
    else:
        yield note(
            "The intervals come from the measured cells alone. Filled cells make the first "
            "eigenvalues and the correlations too large, so an estimate can lie above its interval."
        )
    if asked is None and len(names) < fit.n_components:
        yield note(
            "These are the first {count} of {kept:,} components; the bootstrap's {option} asks "
            "for more.",
            count=len(names),
            kept=fit.n_components,
            option=Option("n_components"),
        )
