"""What `result.supplementary` gives."""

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
from eixo.model.frames import columns_frame, frame, row_index
from eixo.model.projection import scores
from eixo.model.settings import SEED

if TYPE_CHECKING:
    import pandas as pd


class Supplementary(View):
    """The columns and rows that took no part in the fit, placed on its components.

    A table is empty if the fit has no column or row of its kind.

    References
    ----------
    Lê, S., Josse, J. and Husson, F. (2008). FactoMineR: an R package for multivariate analysis.
    Journal of Statistical Software, 25(1), 1-18.

    Examples
    --------
    >>> import eixo
    >>> result = eixo.pca(eixo.example("decathlon"), supplementary=["Rank", "Points"])
    >>> result.supplementary.cos2["PC1"].round(2).to_dict()
    {'Rank': 0.45, 'Points': 0.91}
    """

    def plane(
        self, first: int | str = 1, second: int | str = 2, draws: int = 999, *, seed: int = SEED
    ) -> pd.DataFrame:
        """Test each supplementary column against a plane, as vegan's `envfit` does.

        Parameters
        ----------
        first, second : int or str, default 1 and 2
            The two components, by their numbers from 1 or by their names.
        draws : int, default 999
            The number of permutations.
        seed : int, optional
            The seed of the permutations. It is fixed by default.

        Returns
        -------
        pandas.DataFrame
            The `r2` and the `p_value` of each column. For numbers, `r2` is that of their regression
            on the two scores. For categories, it is the share of the plane's variance that lies
            between them. Both are NaN for a constant column, or one with fewer than four values.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("decathlon"), supplementary=["Rank", "Points"])
        >>> result.supplementary.plane(1, 2).loc["Points"].round(3).to_dict()
        {'r2': 0.915, 'p_value': 0.001}
        """
        from eixo.analyses.supplementary.plane import fit_to_plane

        found = fit_to_plane(self._fit, (first, second), draws, seed)
        return columns_frame({"r2": found.r2, "p_value": found.p_value}, found.names)

    @property
    def correlations(self) -> pd.DataFrame:
        """The correlation of each numeric column with each component."""
        return self._by_measure(supplementary.correlations(self._fit))

    @property
    def coordinates(self) -> pd.DataFrame:
        """The tip of each numeric column's arrow in a biplot of scaling 2."""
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
        """The scores of the supplementary rows."""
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
