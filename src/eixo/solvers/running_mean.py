"""Weighted means in a form that lets those of separate rows merge without loss of accuracy."""

from dataclasses import dataclass

import numpy as np

from eixo.arrays import FloatArray


@dataclass(frozen=True)
class RunningMean:
    """A weighted mean, stored as `origin + offset`.

    Rounding it to one number would lose the small differences between large means, on which a
    merge depends.
    """

    weight: float
    origin: FloatArray
    offset: FloatArray

    @property
    def mean(self) -> FloatArray:
        return self.origin + self.offset

    def merged(self, other: "RunningMean") -> "tuple[RunningMean, FloatArray]":
        """Return the joint mean, and a vector whose outer product is the scatter between the two.

        This is the update of Chan, Golub and LeVeque (1979).
        """
        if self.weight == 0 or other.weight == 0:
            return self if other.weight == 0 else other, np.zeros_like(self.offset)
        weight, share = self.weight + other.weight, other.weight / (self.weight + other.weight)
        gap = (other.origin - self.origin) + (other.offset - self.offset)
        both = RunningMean(weight, self.origin, self.offset + gap * share)
        return both, gap * np.sqrt(self.weight * share)


def centred(block: FloatArray, weights: FloatArray) -> tuple[RunningMean, FloatArray]:
    """Return the mean of a block, and its centred rows, each multiplied by √weight."""
    origin = block[weights.argmax()].copy()
    shifted, weight = block - origin, float(weights.sum())
    offset = weights @ shifted / weight
    return RunningMean(weight, origin, offset), (shifted - offset) * np.sqrt(weights)[:, None]
