"""Choose the fastest route to the wanted components, and a safer one in case it fails."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from eixo.arrays import Stored
from eixo.devices import OnDevice
from eixo.solvers import costs
from eixo.solvers.iterative import by_krylov
from eixo.solvers.krylov import SlowConvergenceError
from eixo.solvers.leading import RoughError
from eixo.solvers.problem import MagnitudeError, NotFiniteError, Problem, Solution
from eixo.solvers.solve import Route, choose_route
from eixo.solvers.spectral_gap import gap_ratio, sample_has_repeated_values
from eixo.solvers.tridiagonal import MOST_VECTORS
from eixo.sparse import Sparse

# The whole spectrum is given up only to save more than these seconds and this share of the time.
PATIENCE, SMALLEST_SAVING_SHARE = 0.1, 0.1
SINGLE_EPSILON = float(np.finfo(np.float32).eps)
SINGLE_MOST_KEPT = 0.995  # above this share, float32 gives the residual variance too few digits


def fastest_route(problem: Problem, patience: float = PATIENCE) -> Route:
    """Choose the route of least estimated time.

    The route may leave out the eigenvalues after the wanted ones, and may multiply float32 data in
    float32.
    """
    whole = choose_route(problem.values.shape)
    side = min(problem.values.shape)
    forming, solving = costs.cross_product(problem), costs.eigh(side)
    if forming + solving <= patience:
        return whole
    single = bool(np.all(problem.precision == SINGLE_EPSILON))
    single = single and side >= 32 and not isinstance(problem.values, OnDevice)
    if single:
        problem = replace(problem, single=True)
        forming = costs.cross_product(problem)
        # Many equal values make a float32 sum inaccurate (see `repeated_values`). A cross-product
        # rotates the rows first, which is enough for its leading components. An iteration, or a
        # solution with all the components, needs float64.
        if not isinstance(problem.values, Sparse) and sample_has_repeated_values(problem):
            problem = replace(problem, single=False)
    if costs.likely_count(problem) > MOST_VECTORS * side:
        return Route(partial(_directly, whole, single=problem.single, partly=False), whole.why)

    each_pass = costs.krylov_pass(problem)
    passes = _likely_passes(problem, (forming + solving) / each_pass)
    leading = min(1.5 * passes * costs.matrix_pass(problem), costs.SOME_OF_EIGH * solving)
    partly = solving - leading > max(patience, SMALLEST_SAVING_SHARE * forming)
    why = f"{whole.why}, and only its leading eigenpairs are needed" if partly else whole.why
    direct = Route(partial(_directly, whole, single=single, partly=partly), why)
    directly = forming + (leading if partly else solving)
    iterating = costs.reading(problem) + passes * each_pass
    if directly - iterating <= max(patience / 2, SMALLEST_SAVING_SHARE * directly):
        return direct
    return Route(
        partial(_iteratively, direct, single=problem.single, most_passes=directly / each_pass),
        "a few passes cost less than a cross-product",
    )


def _likely_passes(problem: Problem, affordable: float) -> float:
    """Estimate the Krylov passes. Sample the spectral gap only if it could change the route."""
    passes = costs.likely_passes(problem)
    if isinstance(problem.values, Stored) or not passes < affordable < 20 * passes:
        return passes
    ratio = gap_ratio(problem, costs.likely_count(problem), costs.block_width(problem))
    return costs.likely_passes(problem, ratio)


def _directly(whole: Route, problem: Problem, *, single: bool, partly: bool) -> Solution:
    problem = replace(problem, partial=True) if partly else problem
    return (single and _in_float32(whole.run, problem)) or whole.run(problem)


def _iteratively(direct: Route, problem: Problem, *, single: bool, most_passes: float) -> Solution:
    iterate = partial(by_krylov, most_passes=most_passes)
    with suppress(SlowConvergenceError, RoughError):
        return (single and _in_float32(iterate, problem)) or iterate(problem)
    return direct.run(problem)


def _in_float32(run: Callable[[Problem], Solution], problem: Problem) -> Solution | None:
    """Solve in float32, or return None if the result or its residual variance is not accurate."""
    with suppress(RoughError, NotFiniteError, MagnitudeError):  # float32 overflows early
        solution = run(replace(problem, single=True))
        kept = solution.eigenvalues[: solution.loadings.shape[1]].sum()
        if solution.complete or kept <= SINGLE_MOST_KEPT * solution.columns.total_variance:
            return solution
    return None
