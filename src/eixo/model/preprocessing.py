"""The steps that turn a row of the user's table into a row of Z, the table as analysed."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from eixo.arrays import Blocks, FloatArray, IndexArray, subset
from eixo.messages import InputError, _
from eixo.model.row_labels import RowLabels
from eixo.model.transforms import Transformation
from eixo.tables.table import Names


class Step(Protocol):
    """One fitted step, which treats new rows as it treated those of the fit."""

    @property
    def mixes_columns(self) -> bool:
        """Whether a cell's result depends on the other cells of its row."""

    def apply(self, values: Blocks, names: Names, labels: RowLabels) -> Blocks:
        """Apply the step. The names and labels let an error say which cell is wrong."""

    def undo(self, values: FloatArray) -> FloatArray:
        """Go back to the units before the step, where that can be done."""

    def methods(self) -> Iterator[str]:
        """Describe the step for the methods section of a paper."""


@dataclass(frozen=True, eq=False)
class KeptColumns:
    """The step that drops the columns which turned out constant or empty."""

    variables: Names
    mixes_columns = False

    def apply(self, values: Blocks, names: Names, labels: RowLabels) -> Blocks:
        is_all = len(names) == len(self.variables)
        return values if is_all else subset(values, columns=positions_in(names, self.variables))

    def undo(self, values: FloatArray) -> FloatArray:
        return values

    def methods(self) -> Iterator[str]:
        return iter(())


@dataclass(frozen=True, eq=False)
class Standardisation:
    """The step Z = (values - center) × factor. It is part of each product, so Z is never stored."""

    center: FloatArray | None  # unknown for a matrix
    std: FloatArray  # in each variable's own units
    factor: FloatArray  # √(column weight), over the standard deviation if scaled; 0 for a constant
    scaled: bool
    column_weights: FloatArray | None = None

    @property
    def variances(self) -> FloatArray:
        return (self.std * self.factor) ** 2

    def require_center(self, purpose: str) -> FloatArray:
        if self.center is None:
            raise InputError(
                _(
                    "The means of the variables are needed for {purpose}, and a matrix does not "
                    "have them. Analyse the table of rows itself.",
                    purpose=purpose,
                )
            )
        return self.center


@dataclass(frozen=True, eq=False)
class GapFilling:
    """What a model keeps of an imputation, to fill the gaps of other rows in the same way."""

    cells: int  # the number of cells that the fit filled
    axes: FloatArray  # the fit's variables × components


@dataclass(frozen=True, eq=False)
class Preprocessing:
    """A list of steps, then the standardisation, and then the filling of any gaps."""

    inputs: Names  # the columns chosen, before constant and empty ones were left out
    steps: tuple[Step, ...]
    standardisation: Standardisation
    gap_filling: GapFilling | None = None

    @property
    def transform(self) -> str | None:
        """The name of the transform among the steps, if there is one."""
        return next((step.name for step in self.steps if isinstance(step, Transformation)), None)

    @property
    def mixes_columns(self) -> bool:
        """Whether a step combines a row's cells, so that new rows need the constant columns too."""
        return any(step.mixes_columns for step in self.steps)

    def apply(self, values: Blocks, names: Names, labels: RowLabels) -> Blocks:
        for step in self.steps:
            values = step.apply(values, names, labels)
        return values

    def undo(self, values: FloatArray) -> FloatArray:
        for step in reversed(self.steps):
            values = step.undo(values)
        return values


def steps_of(transform: str | None, variables: Names) -> tuple[Step, ...]:
    kept = KeptColumns(variables)
    return (kept,) if transform is None else (Transformation(transform), kept)


def positions_in(layout: Names, names: Names) -> IndexArray:
    """Return the position of each of `names` in `layout`."""
    if names is layout:
        return np.arange(len(names))
    position = {name: column for column, name in enumerate(layout)}
    return np.array([position[name] for name in names], dtype=np.intp)
