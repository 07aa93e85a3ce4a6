"""Minimise a rotation criterion, by Jennrich's gradient projection."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from eixo.arrays import FloatArray

Criterion: TypeAlias = Callable[[FloatArray], tuple[float, FloatArray]]

TOLERANCE = 1e-10
MOST_STEPS = 30_000  # hundreds are usual, but loadings with no simple structure can take thousands
# A step need only improve on the worst of the last few, which lets it take long strides.
REMEMBERED_VALUES = 10


def descend(
    loadings: FloatArray, axes: FloatArray, criterion: Criterion, oblique: bool
) -> tuple[float, FloatArray] | None:
    """The least value near the starting `axes`, and the M that gives it as `loadings @ M`."""

    def evaluate(axes: FloatArray) -> tuple[float, FloatArray, FloatArray]:
        matrix = np.asarray(np.linalg.inv(axes).T if oblique else axes, dtype=np.float64)
        value, by_loading = criterion(loadings @ matrix)
        slope = loadings.T @ by_loading / len(loadings)
        if oblique:
            slope = -matrix @ slope.T @ matrix
            slope -= axes * np.sum(axes * slope, axis=0)
        else:
            slope = (slope - axes @ slope.T @ axes) / 2
        return value / len(loadings), slope, matrix

    def admissible(axes: FloatArray) -> FloatArray:
        if oblique:
            return np.asarray(axes / np.linalg.norm(axes, axis=0))
        left, _singular, right = np.linalg.svd(axes)
        return np.asarray(left @ right)

    value, slope, matrix = evaluate(axes)
    values, stride = [value], 1.0
    for _step in range(MOST_STEPS):
        steepness = float(np.linalg.norm(slope))
        if steepness < TOLERANCE * max(abs(value), 1):
            return value, matrix
        stride = min(stride, 0.5 / steepness)
        ceiling = max(values[-REMEMBERED_VALUES:]) + 1e-14 * max(abs(value), 1)
        for _halving in range(40):
            moved = admissible(axes - stride * slope)
            value, next_slope, matrix = evaluate(moved)
            if value <= ceiling - 1e-4 * stride * steepness**2:
                break
            stride /= 2
        # Barzilai and Borwein's stride: the inverse of the curvature along the last step.
        curvature = float(np.sum((moved - axes) * (next_slope - slope)))
        stride = float(np.sum((moved - axes) ** 2)) / curvature if curvature > 0 else 4 * stride
        axes, slope = moved, next_slope
        values.append(value)
    return None
