"""Minimise a rotation criterion, by Jennrich's gradient projection."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from eixo.arrays import FloatArray

Criterion: TypeAlias = Callable[[FloatArray], tuple[float, FloatArray]]

TOLERANCE = 1e-10
MOST_STEPS = 30_000  # hundreds are usual, but loadings with no simple structure can take thousands
# A step need only improve on the worst of the last few, which lets it take long steps.
REMEMBERED_VALUES = 10


def minimise(
    loadings: FloatArray, axes: FloatArray, criterion: Criterion, oblique: bool
) -> tuple[float, FloatArray] | None:
    """Find the minimum of a criterion that is nearest to the starting `axes`.

    Returns
    -------
    tuple or None
        The criterion's value, and the matrix M for which `loadings @ M` has it. It is None if the
        iteration did not converge.

    References
    ----------
    Jennrich, R. I. (2001). A simple general procedure for orthogonal rotation. Psychometrika, 66,
    289-306.

    Jennrich, R. I. (2002). A simple general method for oblique rotation. Psychometrika, 67, 7-19.
    """

    def evaluate(axes: FloatArray) -> tuple[float, FloatArray, FloatArray]:
        matrix = np.asarray(np.linalg.inv(axes).T if oblique else axes, dtype=np.float64)
        value, loadings_gradient = criterion(loadings @ matrix)
        gradient = loadings.T @ loadings_gradient / len(loadings)
        if oblique:
            gradient = -matrix @ gradient.T @ matrix
            gradient -= axes * np.sum(axes * gradient, axis=0)
        else:
            gradient = (gradient - axes @ gradient.T @ axes) / 2
        return value / len(loadings), gradient, matrix

    def project(axes: FloatArray) -> FloatArray:
        if oblique:
            return np.asarray(axes / np.linalg.norm(axes, axis=0))
        left, _singular, right = np.linalg.svd(axes)
        return np.asarray(left @ right)

    value, gradient, matrix = evaluate(axes)
    values, step_size = [value], 1.0
    for _step in range(MOST_STEPS):
        gradient_norm = float(np.linalg.norm(gradient))
        if gradient_norm < TOLERANCE * max(abs(value), 1):
            return value, matrix
        step_size = min(step_size, 0.5 / gradient_norm)
        ceiling = max(values[-REMEMBERED_VALUES:]) + 1e-14 * max(abs(value), 1)
        for _halving in range(40):
            moved = project(axes - step_size * gradient)
            value, next_gradient, matrix = evaluate(moved)
            if value <= ceiling - 1e-4 * step_size * gradient_norm**2:
                break
            step_size /= 2
        # Barzilai and Borwein's step size is the inverse of the curvature along the last step.
        curvature = float(np.sum((moved - axes) * (next_gradient - gradient)))
        step_size = (
            float(np.sum((moved - axes) ** 2)) / curvature if curvature > 0 else 4 * step_size
        )
        axes, gradient = moved, next_gradient
        values.append(value)
    return None
