"""Horn's parallel analysis: keep what exceeds the eigenvalues of unrelated variables."""

import numpy as np

from eixo.analyses.common.noise import Noise, effort_of_draw
from eixo.analyses.common.observed import as_observed, caveats, lost_gaps
from eixo.analyses.permutation import formulas as permutation
from eixo.analyses.retention.verdict import (
    Verdict,
    keep_above,
    needs_row_count,
    needs_rows,
    not_applicable,
    too_slow,
)
from eixo.messages import Option, note
from eixo.model.fit import Fit

LEVEL = 0.95
NORMAL_DRAWS, PERMUTATIONS, FEWEST_USEFUL = 1000, 200, 50
BUDGET = 1e6  # nominal microseconds


def by_normal_draws(fit: Fit, draws: int | None, seed: int) -> Verdict:
    """Compare with normal variables. By default a large table gets fewer draws, or a formula."""
    if fit.effective_rows is None:
        return not_applicable(needs_row_count())
    if (reason := lost_gaps(fit)) is not None:
        return not_applicable(reason)
    notes, fit = caveats(fit), as_observed(fit)
    noise = Noise.like(fit).in_time(fit)
    affordable = min(int(BUDGET / noise.effort), NORMAL_DRAWS)
    if draws is None and affordable < FEWEST_USEFUL:
        formula = note(
            "On a table of this size, the Tracy-Widom law stands in for the draws; {option} makes "
            "them all the same.",
            option=Option("draws"),
        )
        return keep_above(fit, np.array([noise.ceiling(LEVEL)]), formula, *notes)
    spectra = noise.spectra(draws or affordable, seed)
    return keep_above(fit, np.quantile(spectra, LEVEL, axis=0), *notes)


def by_permutation(fit: Fit, draws: int | None, seed: int, at_any_cost: bool) -> Verdict:
    """Compare with surrogates of the table itself. `at_any_cost` does so even if it is slow."""
    if fit.data is None or fit.n_rows is None:
        return not_applicable(needs_rows())
    if (reason := permutation.why_untestable(fit)) is not None:
        return not_applicable(reason)
    if draws is None:
        effort = effort_of_draw(len(fit.variables), min(fit.n_rows, permutation.MOST_ROWS))
        if BUDGET / effort < FEWEST_USEFUL and not at_any_cost:
            return not_applicable(too_slow("permutation"))
        draws = min(max(int(BUDGET / effort), FEWEST_USEFUL), PERMUTATIONS)
    drawn = permutation.shuffled(fit, draws, seed)
    return keep_above(
        fit.with_decomposition(spectrum=drawn.eigenvalues), drawn.quantile(LEVEL), *drawn.notes
    )
