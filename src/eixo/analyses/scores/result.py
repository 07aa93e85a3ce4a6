"""What `result.rows` and `result.coordinates()` give."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from eixo.analyses.common.views import View
from eixo.analyses.scores.scalings import Scaling

if TYPE_CHECKING:
    import pandas as pd


from eixo.analyses.scores import formulas as rows
from eixo.analyses.scores import scalings
from eixo.model.projection import scores


class Rows(View):
    """How the rows relate to the components."""

    @property
    def contributions(self) -> pd.DataFrame:
        """The percentage of each component that each row makes up."""
        return self._by_row(rows.contributions)

    @property
    def cos2(self) -> pd.DataFrame:
        """The share of each row's squared distance from the centre that each component holds."""
        return self._by_row(rows.cos2)

    @property
    def distances(self) -> pd.Series[float]:
        """From the centre, over all the variables."""
        return self._row_series(rows.distances, "distance")

    @property
    def estimated(self) -> pd.Series[bool]:
        """True where a row had missing cells, so that its scores are estimates."""
        return self._row_series(rows.estimated, "estimated")


@dataclass(frozen=True, repr=False)
class Coordinates(View):
    """Where a biplot puts rows and variables, on the kept components."""

    _scaling: Scaling

    @property
    def rows(self) -> pd.DataFrame:
        """F in scaling 1, and F Λ^-½ in scaling 2."""
        scaling = self._scaling
        return self._by_row(lambda fit: scalings.row_coordinates(fit, scores(fit), scaling))

    @property
    def variables(self) -> pd.DataFrame:
        """U in scaling 1, and U Λ^½ in scaling 2."""
        return self._by_variable(scalings.variable_coordinates(self._fit, self._scaling))

    @property
    def angles(self) -> pd.DataFrame:
        """Between the variables' arrows, in degrees."""
        return self._variable_by_variable(scalings.arrow_angles(self._fit, self._scaling))
