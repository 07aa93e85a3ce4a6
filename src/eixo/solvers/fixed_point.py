"""Iterate x ← f(x), with Anderson's acceleration."""

from collections.abc import Callable

import numpy as np

from eixo.arrays import FloatArray

HISTORY = 6
# Plain steps come first, so that the leaps head for the fixed point that they would have reached.
PLAIN_STEPS = 4


def fixed_point(
    step: Callable[[FloatArray], FloatArray], start: FloatArray, tolerance: float, most_steps: int
) -> tuple[FloatArray, int, bool]:
    """The last point, the steps taken, and whether no entry moved by more than `tolerance`."""
    images, moves = np.empty((2, HISTORY, len(start)))
    point, image, remembered, last_size = start, start, 0, np.inf
    for steps in range(1, most_steps + 1):
        previous, image = image, step(point)
        move = image - point
        if np.abs(move).max() <= tolerance:
            return image, steps, True
        size, leapt = float(move @ move), point is not previous
        if leapt and size > last_size:
            point, image, remembered = previous, previous, 0  # the leap did harm: take it back
            continue
        images[remembered % HISTORY], moves[remembered % HISTORY] = image, move
        remembered, last_size, point = remembered + 1, size, image
        if remembered >= PLAIN_STEPS:
            point = _least_moving_mix(moves[:remembered]) @ images[:remembered]
    return image, most_steps, False


def _least_moving_mix(moves: FloatArray) -> FloatArray:
    """Weights that add up to 1 and make the combined move shortest."""
    products = moves @ moves.T
    products += 1e-12 * np.diag(products.diagonal())
    mix = np.linalg.solve(products, np.ones(len(moves)))
    return np.asarray(mix / mix.sum())
