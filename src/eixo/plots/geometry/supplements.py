"""Supplementary variables and categories on a plane."""

from dataclasses import dataclass

import numpy as np

from eixo.arrays import FloatArray
from eixo.plots.geometry.arrows import NO_ARROWS, Arrows
from eixo.plots.geometry.axes import Components
from eixo.plots.geometry.cloud import Cloud


@dataclass(frozen=True, eq=False)
class Categories:
    names: tuple[str, ...]
    points: FloatArray
    caption: tuple[str, ...] = ()


NO_CATEGORIES = Categories((), np.empty((0, 2)))


def arrows(components: Components, lengths: FloatArray) -> Arrows:
    return NO_ARROWS


def categories(components: Components, divisors: FloatArray, cloud: Cloud) -> Categories:
    return NO_CATEGORIES
