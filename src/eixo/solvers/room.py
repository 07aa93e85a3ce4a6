"""The memory that each route holds, checked before it starts."""

from eixo.memory import require_memory
from eixo.messages import Option, note
from eixo.solvers import costs
from eixo.solvers.problem import Problem

# The cross-product, its rescaled copy, its eigenvectors and LAPACK's work space.
SQUARES_HELD = 6

_WAY_ON = note(
    "Analyse fewer variables, with {columns}, or fewer rows; or keep fewer components, "
    "with {n_components}.",
    columns=Option("columns"),
    n_components=Option("n_components"),
)


def require_room_to_form(problem: Problem) -> None:
    side, n_columns = min(problem.values.shape), problem.values.shape[1]
    kept = min(problem.wanted, side) if isinstance(problem.wanted, int) else side
    require_memory(SQUARES_HELD * side**2 + n_columns * kept, _WAY_ON)


def require_room_to_iterate(problem: Problem) -> None:
    count, (n_rows, n_columns) = costs.likely_count(problem), problem.values.shape
    basis = 4 * count + 40 * costs.block_width(problem)
    require_memory(basis * min(n_rows, n_columns) + 2 * count * n_columns, _WAY_ON)
