"""The same fit with fewer components kept, or with more."""

from dataclasses import replace

from eixo.messages import InputError, Option, _, ngettext
from eixo.model.fit import Fit
from eixo.model.weights import divisor_for
from eixo.solvers.matrix import solve_matrix
from eixo.solvers.problem import Problem
from eixo.solvers.routes import fastest_route
from eixo.solvers.solve import solve


def with_components(fit: Fit, count: int | None) -> Fit:
    """Keep `count` components, or all. More than the fit kept takes another solve."""
    wanted = len(fit.spectrum) if count is None and fit.complete else count
    if wanted == fit.n_components:
        return fit
    if wanted is not None and wanted < fit.n_components:
        return replace(fit, loadings=fit.loadings[:, :wanted].copy(), chosen_count=count)
    if fit.complete:
        require_components(fit, wanted)
    if (fit.data is None or fit.data.part_of) and fit.dispersion is not None:
        solution = solve_matrix(fit.dispersion, wanted)
        require_components(replace(fit, spectrum=solution.eigenvalues), wanted)
    else:
        problem = replace(problem_of(fit, _("more components")), wanted=wanted)
        solution = solve(problem, fastest_route(problem))
    if not fit.complete:
        fit = replace(fit, spectrum=solution.eigenvalues, complete=solution.complete)
        require_components(fit, wanted)
    return replace(fit, loadings=solution.loadings, chosen_count=count)


def problem_of(fit: Fit, purpose: str) -> Problem:
    """What the solver was asked: the fitted rows, their weights, and the options."""
    data = fit.require_all_rows(purpose)
    values = data.values(data.fitted)
    divisor = divisor_for(values.shape[0], data.weights, fit.ddof)
    return Problem(
        values, divisor, fit.scaled, None, data.weights, fit.column_weights, data.precision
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
