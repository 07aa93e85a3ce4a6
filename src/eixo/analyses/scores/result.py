"""The labelled tables that `result.rows` and `result.coordinates()` return."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from eixo.analyses.common.views import View
from eixo.analyses.scores import formulas as rows
from eixo.analyses.scores import scalings
from eixo.analyses.scores.scalings import Scaling
from eixo.model.projection import scores

if TYPE_CHECKING:
    import pandas as pd


class Rows(View):
    """How the rows relate to the components.

    In the formulas, Z is the centred and scaled table, F are the scores and w the row weights.

    References
    ----------
    Abdi, H. and Williams, L. J. (2010). Principal component analysis. WIREs Computational
    Statistics, 2(4), 433-459.

    Examples
    --------
    >>> import eixo
    >>> result = eixo.pca(eixo.example("decathlon"), supplementary=["Rank", "Points"])
    >>> result.rows.contributions["PC1"].idxmax()
    'Karpov'
    >>> result.rows.cos2.loc["Karpov", ["PC1", "PC2"]].round(2).tolist()
    [0.85, 0.0]
    >>> result.rows.distances.idxmax()
    'Karpov'
    """

    @property
    def contributions(self) -> pd.DataFrame:
        """The percentage of each component that each row makes up: 100 wᵢ Fᵢₖ² / Σ wᵢ Fᵢₖ².

        Returns
        -------
        pandas.DataFrame
            Rows × components. Each column adds up to 100, and a row that was not fitted has zeros.
        """
        return self._by_row(rows.contributions)

    @property
    def cos2(self) -> pd.DataFrame:
        """The share of each row's squared distance that each component holds: Fᵢₖ² / ‖Zᵢ‖².

        Returns
        -------
        pandas.DataFrame
            Rows × components. A value near 1 means that the component shows the row well.
        """
        return self._by_row(rows.cos2)

    @property
    def distances(self) -> pd.Series[float]:
        """Each row's Euclidean distance from the centre, ‖Zᵢ‖, over all the variables.

        Returns
        -------
        pandas.Series
            A distance for each row, which does not depend on the number of components kept.
        """
        return self._row_series(rows.distances, "distance")

    @property
    def estimated(self) -> pd.Series[bool]:
        """Whether each row had missing cells, so that its scores are estimates.

        Returns
        -------
        pandas.Series
            True or False for each row.
        """
        return self._row_series(rows.estimated, "estimated")


@dataclass(frozen=True, repr=False)
class Coordinates(View):
    """Where a biplot puts the rows and the variables, on the kept components.

    Scaling 1 ("distance") preserves the distances between rows. Scaling 2 ("correlation") preserves
    the angles between variables. In the formulas, F are the scores, U the loadings and Λ the
    eigenvalues.

    References
    ----------
    Gabriel, K. R. (1971). The biplot graphic display of matrices with application to principal
    component analysis. Biometrika, 58(3), 453-467.

    Legendre, P. and Legendre, L. (2012). Numerical Ecology, 3rd English ed., section 9.1. Elsevier.

    Examples
    --------
    >>> import eixo
    >>> result = eixo.pca(eixo.example("decathlon"), supplementary=["Rank", "Points"])
    >>> coordinates = result.coordinates("correlation")
    >>> print(coordinates.rows["PC1"].std().round(2))
    1.0
    >>> coordinates.variables.loc["100m", ["PC1", "PC2"]].round(2).tolist()
    [0.77, 0.19]
    """

    _scaling: Scaling

    @property
    def rows(self) -> pd.DataFrame:
        """The points of the rows: F in scaling 1, and F Λ^-½ in scaling 2.

        Returns
        -------
        pandas.DataFrame
            Rows × components.
        """
        scaling = self._scaling
        return self._by_row(lambda fit: scalings.row_coordinates(fit, scores(fit), scaling))

    @property
    def variables(self) -> pd.DataFrame:
        """The tips of the variables' arrows: U in scaling 1, and U Λ^½ in scaling 2.

        Returns
        -------
        pandas.DataFrame
            Variables × components.
        """
        return self._by_variable(scalings.variable_coordinates(self._fit, self._scaling))

    @property
    def angles(self) -> pd.DataFrame:
        """The angle between each two arrows, in the space of the kept components.

        Returns
        -------
        pandas.DataFrame
            Variables × variables, in degrees.
        """
        return self._variable_by_variable(scalings.arrow_angles(self._fit, self._scaling))
