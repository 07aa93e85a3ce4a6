"""Components turned towards a simple structure, in which each variable loads on few."""

from dataclasses import dataclass
from typing import Any

from eixo.analyses.common.analysis import Analysis
from eixo.analyses.orientation.formulas import is_rotated, named
from eixo.analyses.rotation.formulas import CUTOFF, KEY, METHODS, as_cutoff, rotate
from eixo.arrays import AnyArray, FloatArray
from eixo.document.part import Part
from eixo.model.derived import DerivedModel
from eixo.model.fit import Fit
from eixo.model.frames import component_names
from eixo.options import Takes, option


@dataclass(frozen=True)
class RotationAnalysis(Analysis):
    """The rotation and the table for a paper, which are given on request."""

    topic = "Outliers and rotation"
    precedence = 1
    key = KEY

    rotate: str | None = option(None, Takes.CHOICE, "Rotate the components.", choices=METHODS)
    normalize: bool | None = option(
        None,
        Takes.SWITCH,
        "Kaiser's normalisation in the rotation. It is on by default.",
        needs="rotate",
    )
    table: bool = option(
        False,
        Takes.FLAG,
        "Show the table for a paper, rotated or not: sorted loadings, communalities and alpha.",
    )
    cutoff: Any = option(
        None, Takes.TEXT, "Leave smaller loadings blank in --table. The default is 0.3.", "X"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.cutoff is not None:
            as_cutoff(self.cutoff)

    def part(self, fit: Fit, seed: int) -> Part | None:
        as_table = self.table or self.cutoff is not None
        cutoff = CUTOFF if self.cutoff is None else as_cutoff(self.cutoff)
        if self.rotate is None:
            if not as_table:
                return None
            from eixo.analyses.rotation.table import unrotated_table
            from eixo.analyses.rotation.table_part import TablePart

            return TablePart(unrotated_table(fit, cutoff))
        from eixo.analyses.rotation.part import RotationPart

        rotation = rotate(fit, self.rotate, None, self.normalize is not False, seed)
        # Only now is it known how many rotated components can have a name.
        named(
            rotation.fit,
            {key: name for key, name in fit.decomposition.names.items() if is_rotated(key)},
        )
        return RotationPart(rotation, cutoff, as_table)

    @classmethod
    def columns(cls, model: DerivedModel, coordinates: FloatArray) -> dict[str, AnyArray]:
        return dict(zip(component_names(coordinates.shape[1], "RC"), coordinates.T, strict=True))
