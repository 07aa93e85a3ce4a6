"""The recommended number of components, which is quick enough for every summary.

Parallel analysis tends to keep too few: a strong first component leaves so little variance that
true later ones fall below the noise of the whole table. With many rows, those still show as a sharp
drop (a cliff) in the scree. With few, cross-validation finds them, and costs little.

benchmarks/retention_rates.py is the simulation behind the constants.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from eixo.analyses.common.observed import as_observed, lost_gaps
from eixo.analyses.common.serial import effective_length
from eixo.analyses.retention.chance_curve import chance_curve
from eixo.analyses.retention.eigenvalue_rules import kaiser, largest_rank
from eixo.analyses.retention.reconstruction import by_reconstruction
from eixo.analyses.retention.verdict import leading_above
from eixo.messages import Note, Option, _, counted_note, note
from eixo.model.fit import Fit
from eixo.model.settings import SEED
from eixo.model.time_order import time_order

# A cliff is a drop in log λ that exceeds the sum of three terms: a multiple of the mean of the next
# drops, a multiple of the Tracy-Widom spread of the remaining noise, and a constant.
STEEPNESS, STEPS_COMPARED, CHANCE_MARGIN, LEAST_FALL = 4.0, 8, 2.0, 0.1
MOST_VALIDATED_CELLS, LONGEST_VALIDATED_SIDE = 10_000, 60


@dataclass(frozen=True)
class Recommendation:
    count: int
    reason: Note
    basis: Literal["parallel", "cliff", "reconstruction", "saved", "kaiser"] = "parallel"

    @property
    def method(self) -> str:
        """A phrase that says how the count was reached."""
        return {
            "parallel": _("A cautious parallel analysis, suited to this table."),
            "cliff": _("The last clear drop of the scree."),
            "reconstruction": _("Cross-validation of the cells, on the first components."),
            "saved": "",
            "kaiser": "",
        }[self.basis]


def recommend(fit: Fit) -> Recommendation:
    """Recommend a count. It is cached with the rows, so fits that keep other counts share it."""
    key = "recommendation", len(fit.spectrum)
    if key not in fit.rows.remembered:
        fit.rows.remembered[key] = _recommend(fit, fit.rows.remembered.get("recommended"))
    found: Recommendation = fit.rows.remembered[key]
    return found


def _recommend(fit: Fit, recommended: int | None) -> Recommendation:
    if np.count_nonzero(fit.variances) == 1:
        return Recommendation(1, note("Only one variable varies, so it is the only component."))
    if fit.effective_rows is None:
        return _without_row_count(fit)
    if (reason := lost_gaps(fit)) is not None:
        saved = (fit.decomposition.chosen_count or 1) if recommended is None else recommended
        said = note(
            "The count, {count:,}, is the one that was saved. {reason}", count=saved, reason=reason
        )
        return Recommendation(saved, said, "saved")
    found = _from_eigenvalues(as_observed(fit))
    if recommended in (None, found.count):
        return found
    said = note(
        "The count, {count:,}, is the one that was recommended while the rows were at hand.",
        count=recommended,
    )
    return Recommendation(recommended or 0, said, "saved")


def _from_eigenvalues(fit: Fit) -> Recommendation:
    if (curve := chance_curve(fit)) is None:
        return Recommendation(0, _no_structure(fit))
    above = 1 + leading_above(fit.spectrum[1:], curve[1:])
    if above == len(fit.spectrum) and not fit.decomposition.complete:
        return Recommendation(above, _at_least(above))
    cliff, validated = last_cliff(fit), _validated_count(fit)
    if validated > max(above, cliff):
        return Recommendation(validated, _predicts_best(validated), "reconstruction")
    if cliff > above:
        return Recommendation(cliff, _before_cliff(cliff, above), "cliff")
    return Recommendation(above, _above_noise(above))


def advice(fit: Fit) -> Note:
    """Give the recommendation or, if another count is in use, just mention both counts."""
    found = recommend(fit)
    if fit.decomposition.chosen_count in (None, found.count) or found.count == 0:
        return found.reason
    return counted_note(
        "{count:,} component is used here. The variance alone would suggest {suggested:,}.",
        "{count:,} components are used here. The variance alone would suggest {suggested:,}.",
        fit.decomposition.chosen_count or 0,
        suggested=found.count,
    )


def last_cliff(fit: Fit) -> int:
    """Find the last component in the first half of the scree that a sharp drop follows."""
    rows = effective_length(fit)
    rank, heights = largest_rank(fit), np.log(fit.spectrum)
    if fit.decomposition.complete:
        heights = np.pad(heights, (0, rank - len(heights)), constant_values=heights[-1] - 40)
    counts = np.arange(1, min(rank // 2, len(heights) - 3, len(fit.spectrum)) + 1)
    steps = np.minimum(STEPS_COMPARED, len(heights) - 1 - counts)
    fall = heights[counts - 1] - heights[counts]
    slope = (heights[counts] - heights[counts + steps]) / steps
    root_n, root_p = np.sqrt(rows), np.sqrt(np.count_nonzero(fit.variances) - counts)
    chance = (1 / root_n + 1 / root_p) ** (1 / 3) / (root_n + root_p)
    return int(
        counts[fall > STEEPNESS * slope + CHANCE_MARGIN * chance + LEAST_FALL].max(initial=0)
    )


def _validated_count(fit: Fit) -> int:
    """Return the count that cross-validation of the cells chooses, or 0 if that would be slow."""
    cells, rank = (fit.n_rows or 0) * len(fit.variables), largest_rank(fit)
    if (
        cells > MOST_VALIDATED_CELLS
        or rank > LONGEST_VALIDATED_SIDE
        or not fit.decomposition.complete
    ):
        return 0
    if not fit.rows.are_all_at_hand:
        return 0
    count = by_reconstruction(fit, SEED, at_any_cost=True).count or 0
    # If one variable is the sum of others, nearly all components predict best. That is ignored.
    return count if count <= min(rank // 2, len(fit.spectrum)) else 0


def _without_row_count(fit: Fit) -> Recommendation:
    count = kaiser(fit).count or 0
    reason = counted_note(
        "Keep {count:,} component, by Kaiser's rule: only it is above the mean eigenvalue. With "
        "{option}, a better rule can be used.",
        "Keep {count:,} components, by Kaiser's rule: those above the mean eigenvalue. With "
        "{option}, a better rule can be used.",
        count,
        option=Option("n_rows"),
    )
    return Recommendation(count, reason, "kaiser")


def _no_structure(fit: Fit) -> Note:
    if time_order(fit) is not None:
        return note(
            "The table shows no structure beyond each variable's own course in time: unrelated "
            "series that change as slowly could give eigenvalues as large by chance."
        )
    if fit.variances.max() > 2 * fit.variances.mean():
        return note(
            "The components show no structure beyond the unequal variances: unrelated variables "
            "with those variances could give eigenvalues as large by chance. Large variances can "
            "hide relations among the other variables, which {option} would show.",
            option=Option("scale", True),
        )
    return note(
        "The table shows no structure: no component holds clearly more variance than unrelated "
        "variables would give it by chance."
    )


def _above_noise(count: int) -> Note:
    return counted_note(
        "Keep {count:,} component: the variables are related, and the second component holds no "
        "more variance than unrelated ones could give it by chance.",
        "Keep {count:,} components: they hold more variance than unrelated variables would give "
        "them by chance, and the next does not clearly do so.",
        count,
    )


def _before_cliff(count: int, above: int) -> Note:
    return note(
        "Keep {count:,} components: up to PC{above} they hold more variance than unrelated "
        "variables would give by chance, and up to PC{count} they stand clear of all the later "
        "ones.",
        count=count,
        above=above,
    )


def _predicts_best(count: int) -> Note:
    return note(
        "Keep {count:,} components: the variables are related, and that many best predict cells "
        "left out of the fit.",
        count=count,
    )


def _at_least(count: int) -> Note:
    return counted_note(
        "Keep at least {count:,} component: the only one computed holds more variance than chance "
        "would give it. Raise {option} to see further.",
        "Keep at least {count:,} components: all those computed hold more variance than chance "
        "would give them. Raise {option} to see further.",
        count,
        option=Option("n_components"),
    )
