"""Choose a route, run it, and apply the conventions."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from eixo.solvers.conventions import fix_signs, settle_ties
from eixo.solvers.covariance import by_covariance
from eixo.solvers.gram import by_gram
from eixo.solvers.problem import Problem, Solution, count_wanted


@dataclass(frozen=True)
class Route:
    """An algorithm that solves a problem, with the reason why it was chosen."""

    run: Callable[[Problem], Solution]
    why: str


def choose_route(shape: tuple[int, int]) -> Route:
    """Choose the direct route with the smaller cross-product, which is also the cheaper one."""
    n_rows, n_columns = shape
    if n_rows > n_columns:
        return Route(by_covariance, "the cross-product of the columns is the smaller")
    return Route(by_gram, "the cross-product of the rows is the smaller")


def solve(problem: Problem, route: Route | None = None) -> Solution:
    """Return every eigenvalue that the route computed, and the wanted components' loadings."""
    route = route or choose_route(problem.values.shape)
    return conventional(route.run(problem), problem.wanted)


def conventional(solution: Solution, wanted: int | float | None) -> Solution:
    """Keep only the wanted loadings, and apply the conventions for ties and signs."""
    settle_ties(solution.eigenvalues, solution.loadings)
    count = count_wanted(wanted, solution.eigenvalues, solution.columns.total_variance)
    loadings = np.ascontiguousarray(solution.loadings[:, :count])
    fix_signs(loadings)
    return replace(solution, loadings=loadings)
