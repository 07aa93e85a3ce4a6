"""What `result.permutation_test()` gives."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from eixo.analyses.common.views import SummaryMixin
from eixo.analyses.permutation import formulas as permutation
from eixo.analyses.permutation.part import PermutationPart
from eixo.model.frames import columns_frame, component_index

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class PermutationTest(SummaryMixin):
    """The table against itself with each column shuffled."""

    _found: permutation.PermutationTest

    @property
    def p_value(self) -> float:
        """Of the structure as a whole."""
        return self._found.p_value

    @property
    def axes(self) -> pd.DataFrame:
        """Each axis's `eigenvalue`, that `expected` by chance, and its `p_value`."""
        return columns_frame(self._part().axes(), component_index(len(self._found.eigenvalues)))

    @property
    def notes(self) -> list[str]:
        return list(map(str, self._found.notes))

    def _part(self) -> PermutationPart:
        return PermutationPart(self._found)
