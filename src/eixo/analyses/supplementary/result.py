"""`result.supplementary`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from eixo.analyses.common.views import View
from eixo.analyses.outliers.distances import sampled
from eixo.analyses.scores import formulas as rows
from eixo.analyses.supplementary import formulas as supplementary
from eixo.arrays import FloatArray
from eixo.messages import _
from eixo.model.fit import Fit
from eixo.model.frames import frame, row_index
from eixo.model.projection import scores

if TYPE_CHECKING:
    import pandas as pd


class Supplementary(View):
    """Columns and rows that took no part in the fit. A table is empty if there are none."""

    @property
    def correlations(self) -> pd.DataFrame:
        """Of each numeric column with each component."""
        return self._by_measure(supplementary.correlations(self._fit))

    @property
    def coordinates(self) -> pd.DataFrame:
        """Of each numeric column in a biplot of scaling 2."""
        return self._by_measure(supplementary.variable_coordinates(self._fit))

    @property
    def cos2(self) -> pd.DataFrame:
        """The share of each numeric column's variance that each component accounts for."""
        return self.correlations**2

    @property
    def categories(self) -> pd.DataFrame:
        """The mean scores of each category."""
        return self._by_category(supplementary.category_coordinates(self._fit))

    @property
    def category_cos2(self) -> pd.DataFrame:
        """The share of each category's squared distance from the centre in each component."""
        return self._by_category(supplementary.category_cos2(self._fit))

    @property
    def v_tests(self) -> pd.DataFrame:
        """Each category's mean score, in standard errors of a random group of its size."""
        return self._by_category(supplementary.v_tests(self._fit))

    @property
    def eta2(self) -> pd.DataFrame:
        """The share of each component's variance that lies between a column's categories."""
        names = [column.name for column in supplementary.grouped(self._fit)]
        return frame(supplementary.eta2(self._fit), names)

    @property
    def scores(self) -> pd.DataFrame:
        """Of the supplementary rows."""
        return self._by_extra_row(scores)

    @property
    def row_cos2(self) -> pd.DataFrame:
        """The share of each supplementary row's squared distance that each component holds."""
        return self._by_extra_row(rows.cos2)

    def _by_measure(self, values: FloatArray) -> pd.DataFrame:
        return frame(values, [variable.name for variable in supplementary.correlated(self._fit)])

    def _by_category(self, values: FloatArray) -> pd.DataFrame:
        return frame(values, supplementary.category_names(self._fit))

    def _by_extra_row(self, derive: Callable[[Fit], FloatArray]) -> pd.DataFrame:
        fit = sampled(self._fit)  # a stream's sample has all its supplementary rows
        extra = fit.require_data(_("supplementary rows")).supplementary_rows
        return frame(derive(fit)[extra], row_index(fit, extra))
