"""What `result.adequacy()` gives."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from eixo.analyses.adequacy import formulas as adequacy
from eixo.analyses.adequacy.part import AdequacyPart
from eixo.analyses.common.views import SummaryMixin
from eixo.model.frames import series, variable_index

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Adequacy(SummaryMixin):
    """Whether the variables share enough for a PCA."""

    _found: adequacy.Adequacy

    @property
    def kmo(self) -> float:
        """Kaiser, Meyer and Olkin's measure, from 0 to 1."""
        return self._found.kmo

    @property
    def kmo_by_variable(self) -> pd.Series[float]:
        return series(self._found.kmo_by_variable.copy(), variable_index(self._fit), "kmo")

    @property
    def bartlett(self) -> adequacy.Bartlett | None:
        """`.statistic`, `.df` and `.p_value`; None for a matrix given without `n_rows`."""
        return self._found.bartlett

    @property
    def advice(self) -> str:
        """On covariances against correlations."""
        return str(self._found.advice)

    @property
    def notes(self) -> list[str]:
        return list(map(str, self._found.notes))

    def _part(self) -> AdequacyPart:
        return AdequacyPart(self._fit, self._found)
