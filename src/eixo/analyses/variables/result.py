"""The labelled tables that `result.variables` returns."""

from __future__ import annotations

from typing import TYPE_CHECKING

from eixo.analyses.common.views import View
from eixo.analyses.scores import scalings
from eixo.analyses.variables import formulas as variables
from eixo.model.frames import series, variable_index

if TYPE_CHECKING:
    import pandas as pd


class Variables(View):
    """How the variables relate to the components.

    In the formulas, U are the loadings, λ the eigenvalues, and S the covariance or correlation
    matrix that was analysed.

    References
    ----------
    Abdi, H. and Williams, L. J. (2010). Principal component analysis. WIREs Computational
    Statistics, 2(4), 433-459.

    Examples
    --------
    >>> import eixo
    >>> result = eixo.pca(eixo.example("decathlon"), supplementary=["Rank", "Points"])
    >>> variables = result.variables
    >>> variables.correlations.loc["100m", ["PC1", "PC2"]].round(2).tolist()
    [0.77, 0.19]
    >>> variables.contributions["PC1"].idxmax()
    '100m'
    >>> print(variables.angles.loc["Shot.put", "Discus"].round())
    52.0
    """

    @property
    def correlations(self) -> pd.DataFrame:
        """The correlation of each variable j with each component k: Uⱼₖ √λₖ / √Sⱼⱼ.

        Returns
        -------
        pandas.DataFrame
            Variables × components. A constant variable has zeros.
        """
        return self._by_variable(variables.correlations(self._fit))

    @property
    def contributions(self) -> pd.DataFrame:
        """The percentage of each component that each variable makes up: 100 Uⱼₖ².

        Returns
        -------
        pandas.DataFrame
            Variables × components. Each column adds up to 100.
        """
        return self._by_variable(variables.contributions(self._fit))

    @property
    def cos2(self) -> pd.DataFrame:
        """The share of each variable's variance that each component holds.

        Returns
        -------
        pandas.DataFrame
            Variables × components: the squares of `correlations`.
        """
        return self._by_variable(variables.cos2(self._fit))

    @property
    def communalities(self) -> pd.Series[float]:
        """The share of each variable's variance that the kept components hold together.

        Returns
        -------
        pandas.Series
            For each variable, the sum of its `cos2`. It is 1 if every component was kept.
        """
        return series(variables.communalities(self._fit), variable_index(self._fit), "communality")

    @property
    def angles(self) -> pd.DataFrame:
        """The angle between each two variables, which is the arc cosine of their correlation.

        Returns
        -------
        pandas.DataFrame
            Variables × variables, in degrees.
        """
        return self._variable_by_variable(scalings.angles(variables.dispersion(self._fit)))
