"""The quickest way to the wanted components, with a surer one behind each short cut."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from eixo.arrays import Stored
from eixo.devices import OnDevice
from eixo.solvers import costs
from eixo.solvers.glance import gap_ratio, is_lumpy
from eixo.solvers.iterative import by_krylov
from eixo.solvers.krylov import SlowConvergenceError
from eixo.solvers.leading import RoughError
from eixo.solvers.problem import MagnitudeError, NotFiniteError, Problem, Solution
from eixo.solvers.solve import Route, choose_route
from eixo.solvers.tridiagonal import MOST_VECTORS
from eixo.sparse import Sparse

# To save less than this, in seconds or as a share, it is not worth giving up the whole spectrum.
PATIENCE, PATIENT_SHARE = 0.1, 0.1
SINGLE_EPSILON = float(np.finfo(np.float32).eps)
SINGLE_MOST_KEPT = 0.995  # what is left is a difference, and keeps about four digits


def fastest_route(problem: Problem, patience: float = PATIENCE) -> Route:
    """It may leave out the eigenvalues past the wanted ones, and keep float32 data in float32."""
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
        # Many equal values spoil a sum in float32 (see `lumps`). A cross-product stirs them, which
        # is enough for its leading components. An iteration, or all the components, take float64.
        if not isinstance(problem.values, Sparse) and is_lumpy(problem):
            problem = replace(problem, single=False)
    if costs.likely_count(problem) > MOST_VECTORS * side:
        return Route(partial(_directly, whole, single=problem.single, partly=False), whole.why)

    each_pass = costs.krylov_pass(problem)
    passes = _likely_passes(problem, (forming + solving) / each_pass)
    leading = min(1.5 * passes * costs.matrix_pass(problem), costs.SOME_OF_EIGH * solving)
    partly = solving - leading > max(patience, PATIENT_SHARE * forming)
    why = f"{whole.why}, and only its leading eigenpairs are needed" if partly else whole.why
    direct = Route(partial(_directly, whole, single=single, partly=partly), why)
    directly = forming + (leading if partly else solving)
    iterating = costs.reading(problem) + passes * each_pass
    if directly - iterating <= max(patience / 2, PATIENT_SHARE * directly):
        return direct
    return Route(
        partial(_iteratively, direct, single=problem.single, most_passes=directly / each_pass),
        "a few passes cost less than a cross-product",
    )


def _likely_passes(problem: Problem, affordable: float) -> float:
    """Only a close call is worth a look at the table."""
    passes = costs.likely_passes(problem)
    if isinstance(problem.values, Stored) or not passes < affordable < 20 * passes:
        return passes
    ratio = gap_ratio(problem, costs.likely_count(problem), costs.block_width(problem))
    return costs.likely_passes(problem, ratio)


def _directly(whole: Route, problem: Problem, *, single: bool, partly: bool) -> Solution:
    problem = replace(problem, partial=True) if partly else problem
    return (single and _in_single(whole.run, problem)) or whole.run(problem)


def _iteratively(direct: Route, problem: Problem, *, single: bool, most_passes: float) -> Solution:
    iterate = partial(by_krylov, most_passes=most_passes)
    with suppress(SlowConvergenceError, RoughError):
        return (single and _in_single(iterate, problem)) or iterate(problem)
    return direct.run(problem)


def _in_single(run: Callable[[Problem], Solution], problem: Problem) -> Solution | None:
    """None where float32 does not hold the answer, or the variance that the answer leaves out."""
    with suppress(RoughError, NotFiniteError, MagnitudeError):  # float32 overflows early
        solution = run(replace(problem, single=True))
        kept = solution.eigenvalues[: solution.loadings.shape[1]].sum()
        if solution.complete or kept <= SINGLE_MOST_KEPT * solution.columns.total_variance:
            return solution
    return None
