"""The quickest way to the wanted components, with a surer one behind each short cut."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from eixo.devices import OnDevice
from eixo.memory import require_memory
from eixo.solvers import costs
from eixo.solvers.iterative import by_krylov
from eixo.solvers.krylov import SlowConvergenceError
from eixo.solvers.leading import RoughError
from eixo.solvers.problem import MagnitudeError, NotFiniteError, Problem, Solution
from eixo.solvers.solve import Route, choose_route, way_to_less_memory

# To save less than this, in seconds or as a share, it is not worth giving up the whole spectrum.
PATIENCE, PATIENT_SHARE = 0.1, 0.15
SINGLE_EPSILON = float(np.finfo(np.float32).eps)


def fastest_route(problem: Problem, patience: float = PATIENCE) -> Route:
    """It may leave out the eigenvalues past the wanted ones, and keep float32 data in float32."""
    whole = choose_route(problem.values.shape)
    side = min(problem.values.shape)
    if costs.cross_product(problem) + costs.eigh(side) <= patience:
        return whole
    single = bool(np.all(problem.precision == SINGLE_EPSILON))
    single = single and side >= 32 and not isinstance(problem.values, OnDevice)
    problem = replace(problem, single=single)

    forming, solving = costs.cross_product(problem), costs.eigh(side)
    # The table is expected to be kind, and the matrix not: a second look at it is cheap.
    on_matrix = 3 * costs.likely_passes(problem) * costs.matrix_pass(problem)
    few = isinstance(problem.wanted, int) or (problem.wanted or 1) < 1
    partly = few and solving - on_matrix > max(patience, PATIENT_SHARE * forming)
    direct = Route(
        partial(_directly, whole, single=single, partly=partly),
        f"{whole.why}, and only its leading eigenpairs are needed" if partly else whole.why,
        checks_memory=True,
    )
    directly = forming + (on_matrix if partly else solving)
    each_pass = costs.krylov_pass(problem)
    iterating = costs.reading(problem) + costs.likely_passes(problem) * each_pass
    if not few or iterating * (1 + PATIENT_SHARE) >= directly:
        return direct
    return Route(
        partial(_iteratively, direct, single=single, most_passes=directly / each_pass),
        "a few passes cost less than a cross-product",
        checks_memory=True,
    )


def _directly(whole: Route, problem: Problem, *, single: bool, partly: bool) -> Solution:
    whole.require_memory(problem)
    problem = replace(problem, partial=partly)
    if single:
        with suppress(RoughError, NotFiniteError, MagnitudeError):  # float32 overflows early
            return whole.run(replace(problem, single=True))
    return whole.run(problem)


def _iteratively(direct: Route, problem: Problem, *, single: bool, most_passes: float) -> Solution:
    count, (n_rows, n_columns) = costs.likely_count(problem), problem.values.shape
    basis = 4 * count + 40 * costs.block_width(problem)
    require_memory(basis * min(n_rows, n_columns) + 2 * count * n_columns, way_to_less_memory())
    with suppress(SlowConvergenceError):
        if single:
            with suppress(RoughError, NotFiniteError, MagnitudeError):
                return by_krylov(replace(problem, single=True), most_passes)
        with suppress(RoughError):
            return by_krylov(problem, most_passes)
    return direct.run(problem)
