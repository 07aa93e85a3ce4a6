"""Find a fixed point of x ← f(x) by iteration with Anderson acceleration.

See Walker and Ni (2011), "Anderson acceleration for fixed-point iterations", SIAM Journal on
Numerical Analysis 49.
"""

from collections.abc import Callable

import numpy as np

from eixo.arrays import FloatArray

HISTORY = 6
# Some plain steps come first, so that the accelerated ones lead to the same fixed point.
PLAIN_STEPS = 4


def fixed_point(
    step: Callable[[FloatArray], FloatArray], start: FloatArray, tolerance: float, most_steps: int
) -> tuple[FloatArray, int, bool]:
    """Return the last point, the number of steps, and whether the iteration converged.

    It has converged when no entry moves by more than `tolerance` in one step.
    """
    images, moves = np.empty((2, HISTORY, len(start)))
    point, image, remembered, last_size = start, start, 0, np.inf
    for steps in range(1, most_steps + 1):
        previous, image = image, step(point)
        move = image - point
        if np.abs(move).max() <= tolerance:
            return image, steps, True
        size, extrapolated = float(move @ move), point is not previous
        if extrapolated and size > last_size:
            point, image, remembered = previous, previous, 0  # undo a harmful extrapolation
            continue
        images[remembered % HISTORY], moves[remembered % HISTORY] = image, move
        remembered, last_size, point = remembered + 1, size, image
        if remembered >= PLAIN_STEPS:
            point = _anderson_weights(moves[:remembered]) @ images[:remembered]
    return image, most_steps, False


def _anderson_weights(moves: FloatArray) -> FloatArray:
    """Find the weights that sum to 1 and minimise the norm of the weighted sum of the moves."""
    products = moves @ moves.T
    products += 1e-12 * np.diag(products.diagonal())
    weights = np.linalg.solve(products, np.ones(len(moves)))
    return np.asarray(weights / weights.sum())
