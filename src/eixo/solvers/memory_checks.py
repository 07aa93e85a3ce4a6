"""Check that there is enough memory for a route before it starts."""

from eixo.memory import require_memory
from eixo.messages import Option, note
from eixo.solvers import costs
from eixo.solvers.problem import Problem

# A direct route holds this many square matrices: the cross-product, a rescaled copy, the
# eigenvectors and LAPACK's work space.
SQUARES_HELD = 6

_ADVICE = note(
    "Analyse fewer variables, with {columns}, or fewer rows; or keep fewer components, "
    "with {n_components}.",
    columns=Option("columns"),
    n_components=Option("n_components"),
)


def require_room_to_form(problem: Problem) -> None:
    """Raise an error unless the cross-product and its eigenvectors fit in memory."""
    side, n_columns = min(problem.values.shape), problem.values.shape[1]
    kept = min(problem.wanted, side) if isinstance(problem.wanted, int) else side
    require_memory(SQUARES_HELD * side**2 + n_columns * kept, _ADVICE)


def require_memory_for_krylov(problem: Problem) -> None:
    """Raise an error unless the Krylov basis and the loadings fit in memory."""
    count, (n_rows, n_columns) = costs.likely_count(problem), problem.values.shape
    basis = 4 * count + 40 * costs.block_width(problem)
    require_memory(basis * min(n_rows, n_columns) + 2 * count * n_columns, _ADVICE)
