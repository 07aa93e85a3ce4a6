"""Choose a few of many rows or variables, the same ones every time."""

import numpy as np

from eixo.arrays import FloatArray, IndexArray


def sample(total: int, count: int) -> IndexArray:
    if total <= count:
        return np.arange(total)
    return np.sort(np.random.default_rng(0).choice(total, count, replace=False))


def largest(values: FloatArray, count: int) -> IndexArray:
    """Find the positions of the largest values, the largest first."""
    if not 0 < count < len(values):
        return np.argsort(-values, kind="stable")[:count]
    top = np.sort(np.argpartition(-values, count)[:count])
    return top[np.argsort(-values[top], kind="stable")]


def spread(ranked: IndexArray, vectors: FloatArray, degrees: float, count: int) -> IndexArray:
    """Take the vectors in ranked order, skipping any within `degrees` of one already taken."""
    lengths = np.linalg.norm(vectors[ranked], axis=1, keepdims=True)
    directions = vectors[ranked] / np.where(lengths > 0, lengths, 1)
    left, taken = np.arange(len(ranked)), list[int]()
    while len(left) and len(taken) < count:
        best, left = left[0], left[1:]
        taken.append(best)
        left = left[directions[left] @ directions[best] < np.cos(np.radians(degrees))]
    return ranked[taken]
