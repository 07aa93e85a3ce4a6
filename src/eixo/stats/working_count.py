"""How many components an analysis uses when it is not told."""

from collections.abc import Hashable
from dataclasses import replace

from eixo.messages import Option, counted_note, note
from eixo.model.components import with_components
from eixo.model.fit import Fit
from eixo.stats.chance import whole_number
from eixo.stats.retention.recommendation import recommend


def working_count(fit: Fit, fewest: int = 1) -> int:
    """Those that the user chose to keep or, where all were kept, those recommended."""
    return min(max(fit.chosen_count or recommend(fit).count, fewest), fit.n_components)


def working_fit(fit: Fit, n_components: int | None, fewest: int = 1) -> Fit:
    if n_components is None:
        return with_components(fit, working_count(fit, fewest))
    return with_components(fit, whole_number("n_components", n_components, 1))


def with_rotatable_count(fit: Fit) -> Fit:
    """A rotation needs two components, and the rest of a report then uses the same two."""
    if working_count(fit) == working_count(fit, fewest=2):
        return fit
    return replace(fit, chosen_count=2, chosen_by="rotation")


def with_predicting_count(fit: Fit, count: int, target: Hashable) -> Fit:
    """Where the user chose no count, the one that cross-validation found takes its place."""
    if fit.chosen_count is not None and fit.chosen_count < count:
        too_few = note(
            "Predicting {name!q} takes {count:,} components, more than the {kept:,} that {option} "
            "keeps.",
            name=target,
            count=count,
            kept=fit.chosen_count,
            option=Option("n_components"),
        )
        return replace(fit, notes=(*fit.notes, too_few.as_warning()))
    if fit.chosen_count is not None or not 0 < count <= fit.n_components:
        return fit
    said = counted_note(
        "{count:,} component is used for outliers, rotation, the report and a saved model: the "
        "fewest that predict {name!q} about as well as any. {option} chooses another count.",
        "{count:,} components are used for outliers, rotation, the report and a saved model: the "
        "fewest that predict {name!q} about as well as any. {option} chooses another count.",
        count,
        name=target,
        option=Option("n_components"),
    )
    return replace(fit, chosen_count=count, chosen_by="target", notes=(*fit.notes, said))
