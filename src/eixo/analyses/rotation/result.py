"""What `result.rotate()` gives."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Unpack

from eixo.analyses.common.views import SummaryMixin, View, warn_of
from eixo.analyses.rotation import formulas as rotation
from eixo.analyses.rotation.part import RotationPart
from eixo.model.frames import columns_frame, frame, variable_index
from eixo.model.new_rows import new_rows
from eixo.model.projection import scores, scores_of
from eixo.tables.options import ReadKeywords

if TYPE_CHECKING:
    import pandas as pd

    from eixo.analyses.scores.plots import ComponentPlots


@dataclass(frozen=True, repr=False)
class Rotation(SummaryMixin):
    """Rotated components, `RC1`, `RC2`, ..., by falling sum of squared loadings."""

    _rotation: rotation.Rotation

    @property
    def method(self) -> str:
        return self._rotation.method

    @property
    def normalize(self) -> bool:
        """Whether Kaiser's normalisation was used."""
        return self._rotation.normalized

    @property
    def loadings(self) -> pd.DataFrame:
        """U Λ^½, rotated. After an oblique rotation, the pattern."""
        return frame(self._rotation.pattern, variable_index(self._fit), self._rotation.names)

    @property
    def structure(self) -> pd.DataFrame:
        """In a correlation PCA, the correlations of the variables with the rotated components."""
        return frame(self._rotation.structure, variable_index(self._fit), self._rotation.names)

    @property
    def correlations(self) -> pd.DataFrame:
        """Between the rotated components."""
        return frame(self._rotation.correlations, self._rotation.names, self._rotation.names)

    @property
    def variance(self) -> pd.DataFrame:
        """Sum of squared loadings, variance explained, proportion and cumulative proportion."""
        return columns_frame(self._rotation.variance, self._rotation.names)

    @property
    def scores(self) -> pd.DataFrame:
        """Of variance 1. Times the transposed loadings, they approximate the standardised table."""
        turn = replace(self._rotation, fit=self._rotation.fit.with_data(None)).turn
        return View(self._rotation.fit)._by_row(lambda fit: turn(scores(fit)), self._rotation.names)

    @property
    def plot(self) -> ComponentPlots:
        """`.loadings()`, `.circle()` and `.scores()`."""
        from eixo.analyses.scores.plots import ComponentPlots

        return ComponentPlots(self._rotation)

    def project(self, new: Any, **read_options: Unpack[ReadKeywords]) -> pd.DataFrame:
        """The rotated scores of new rows."""
        rows = new_rows(self._fit, new, **read_options)
        warn_of(rows.notes)
        turned = self._rotation.turn(scores_of(self._rotation.fit, rows.values, rows.incomplete))
        return frame(turned, rows.labels.index, self._rotation.names)

    def _part(self) -> RotationPart:
        return RotationPart(self._rotation)
