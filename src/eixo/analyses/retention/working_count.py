"""How many components an analysis uses when it is not told."""

from eixo.analyses.retention.recommendation import recommend
from eixo.model.components import with_components
from eixo.model.fit import Fit
from eixo.options import whole_number


def working_count(fit: Fit, fewest: int = 1) -> int:
    """Return the count that the user chose or, failing that, the one recommended."""
    return min(
        max(fit.decomposition.chosen_count or recommend(fit).count, fewest), fit.n_components
    )


def working_fit(fit: Fit, n_components: int | None, fewest: int = 1) -> Fit:
    """Return the fit with `n_components` components, or by default with the `working_count`."""
    if n_components is None:
        return with_components(fit, working_count(fit, fewest))
    return with_components(fit, whole_number("n_components", n_components, 1))
