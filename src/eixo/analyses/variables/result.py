"""What `result.variables` gives."""

from __future__ import annotations

from typing import TYPE_CHECKING

from eixo.analyses.common.views import View
from eixo.model.frames import series, variable_index

if TYPE_CHECKING:
    import pandas as pd


from eixo.analyses.scores import scalings
from eixo.analyses.variables import formulas as variables


class Variables(View):
    """How the variables relate to the components."""

    @property
    def correlations(self) -> pd.DataFrame:
        """Of each variable with each component."""
        return self._by_variable(variables.correlations(self._fit))

    @property
    def contributions(self) -> pd.DataFrame:
        """The percentage of each component that each variable makes up."""
        return self._by_variable(variables.contributions(self._fit))

    @property
    def cos2(self) -> pd.DataFrame:
        """The share of each variable's variance that each component holds."""
        return self._by_variable(variables.cos2(self._fit))

    @property
    def communalities(self) -> pd.Series[float]:
        """The share of each variable's variance that the kept components hold together."""
        return series(variables.communalities(self._fit), variable_index(self._fit), "communality")

    @property
    def angles(self) -> pd.DataFrame:
        """Between the variables, in degrees: the arc cosines of their correlations."""
        return self._variable_by_variable(scalings.angles(variables.dispersion(self._fit)))
