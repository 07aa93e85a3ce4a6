"""Change the number of components that a fit keeps."""

from dataclasses import replace

import numpy as np

from eixo.messages import InputError, Option, _, ngettext
from eixo.model.fit import Fit
from eixo.model.weights import divisor_for
from eixo.solvers.matrix import solve_matrix
from eixo.solvers.problem import Problem
from eixo.solvers.routes import fastest_route
from eixo.solvers.solve import solve


def with_components(fit: Fit, count: int | None) -> Fit:
    """Keep `count` components, or all. To keep more than the fit has, it is solved again."""
    decomposition = fit.decomposition
    wanted = len(fit.spectrum) if count is None and decomposition.complete else count
    if wanted == fit.n_components:
        return fit
    if wanted is not None and wanted < fit.n_components:
        return fit.with_decomposition(loadings=fit.loadings[:, :wanted].copy(), chosen_count=count)
    if decomposition.complete:
        require_components(fit, wanted)
    if not fit.rows.are_all_at_hand and decomposition.dispersion is not None:
        solution = solve_matrix(decomposition.dispersion, wanted)
    else:
        problem = replace(problem_of(fit, _("more components")), wanted=wanted)
        solution = solve(problem, fastest_route(problem))
    longer = fit.with_decomposition(spectrum=solution.eigenvalues, complete=solution.complete)
    require_components(longer, wanted)
    fit = fit if decomposition.complete else longer
    # The components that were kept stay as they are, since the user may have flipped their signs.
    loadings = np.hstack([fit.loadings, solution.loadings[:, fit.n_components :]])
    return fit.with_decomposition(loadings=loadings, chosen_count=count)


def problem_of(fit: Fit, purpose: str) -> Problem:
    """Rebuild the solver's problem from the fitted rows, their weights and the options."""
    data = fit.rows.whole(purpose)
    values = data.values(data.fitted)
    divisor = divisor_for(values.shape[0], data.weights, fit.decomposition.ddof)
    return Problem(
        values,
        divisor,
        fit.standardisation.scaled,
        None,
        data.weights,
        fit.standardisation.column_weights,
        data.precision,
    )


def require_components(fit: Fit, wanted: int | float | None) -> None:
    available = len(fit.spectrum)
    if isinstance(wanted, int) and wanted > available:
        raise InputError(
            ngettext(
                "{option} asks for more than there is: the table has only {count:,} component.",
                "{option} asks for more than there are: the table has only {count:,} components. "
                "Ask for that many or fewer.",
                available,
                option=Option("n_components", wanted),
            )
        )
