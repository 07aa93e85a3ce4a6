"""What `result.rotate()` gives."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Self, Unpack

from eixo.analyses.common.projecting import projected
from eixo.analyses.common.views import SummaryMixin, View, warn_of
from eixo.analyses.orientation.formulas import named
from eixo.analyses.rotation import formulas as rotation
from eixo.analyses.rotation.formulas import CUTOFF
from eixo.analyses.rotation.part import RotationPart
from eixo.analyses.rotation.table import rotated_table
from eixo.analyses.rotation.table_result import LoadingsTable
from eixo.model.frames import columns_frame, frame, variable_index
from eixo.model.projection import scores
from eixo.tables.options import ReadKeywords

if TYPE_CHECKING:
    import pandas as pd

    from eixo.analyses.scores.plots import ComponentPlots


@dataclass(frozen=True, repr=False)
class Rotation(SummaryMixin):
    """The rotated components `RC1`, `RC2`, ... `Result.rotate` makes it.

    They are in order of their sums of squared loadings, the largest first. Each points in the
    direction in which the sum of its loadings is positive, until `orient` turns it round.

    References
    ----------
    Kaiser, H. F. (1958). The varimax criterion for analytic rotation in factor analysis.
    Psychometrika, 23, 187-200.

    Hendrickson, A. E. and White, P. O. (1964). Promax: a quick method for rotation to oblique
    simple structure. British Journal of Statistical Psychology, 17, 65-70.

    Examples
    --------
    >>> import eixo
    >>> result = eixo.pca(eixo.example("decathlon"), exclude=["Rank", "Points"])
    >>> result.rotate("varimax", 2).loadings.abs().idxmax().to_dict()
    {'RC1': '400m', 'RC2': 'Shot.put'}
    """

    _rotation: rotation.Rotation

    @property
    def method(self) -> str:
        """The name of the rotation, such as "varimax"."""
        return self._rotation.method

    @property
    def normalize(self) -> bool:
        """Whether Kaiser's normalisation was used."""
        return self._rotation.normalized

    @property
    def loadings(self) -> pd.DataFrame:
        """The loadings U Λ^½ after the rotation. If it is oblique, this is the pattern matrix."""
        return frame(self._rotation.pattern, variable_index(self._fit), self._rotation.names)

    @property
    def structure(self) -> pd.DataFrame:
        """The covariances of the variables, as analysed, with the rotated components.

        In a correlation PCA they are correlations.
        """
        return frame(self._rotation.structure, variable_index(self._fit), self._rotation.names)

    @property
    def correlations(self) -> pd.DataFrame:
        """The correlations between the rotated components."""
        return frame(self._rotation.correlations, self._rotation.names, self._rotation.names)

    @property
    def variance(self) -> pd.DataFrame:
        """Each component's `ss_loadings`, `variance`, `proportion` and `cumulative` proportion."""
        return columns_frame(self._rotation.variance, self._rotation.names)

    @property
    def communalities(self) -> pd.Series[float]:
        """h²: the share of each variable's variance that the rotated components hold together."""
        return self.table().communalities

    @property
    def reliability(self) -> pd.DataFrame:
        """Cronbach's `alpha` of the variables that load most on each component, by 0.3 or more.

        Those with a negative loading are reversed. `LoadingsTable.reliability` describes the other
        columns, and `table(cutoff).reliability` takes another cutoff.

        References
        ----------
        Cronbach, L. J. (1951). Coefficient alpha and the internal structure of tests.
        Psychometrika, 16, 297-334.
        """
        return self.table().reliability

    @property
    def score_coefficients(self) -> pd.DataFrame:
        """The weights that turn the standardised variables into the rotated scores."""
        return self.table().score_coefficients

    @property
    def residuals(self) -> pd.DataFrame:
        """The correlations less those that the components reproduce. The diagonal is 1 - h²."""
        return self.table().residuals

    @property
    def scores(self) -> pd.DataFrame:
        """The rotated scores of the rows, which have variance 1.

        Their product with the transposed loadings approximates the table as analysed.
        """
        turn = replace(self._rotation, fit=self._rotation.fit.with_data(None)).turn
        return View(self._rotation.fit)._by_row(lambda fit: turn(scores(fit)), self._rotation.names)

    @property
    def plot(self) -> ComponentPlots:
        """The figures of the rotated components: `.loadings()`, `.circle()` and `.scores()`."""
        from eixo.analyses.scores.plots import ComponentPlots

        return ComponentPlots(self._rotation)

    def table(self, cutoff: float = CUTOFF) -> LoadingsTable:
        """Lay out the rotated components as the table of a paper.

        Parameters
        ----------
        cutoff : float, default 0.3
            Loadings of a smaller size are left blank. With 0, all are shown.

        Returns
        -------
        LoadingsTable
            It prints as text, shows as HTML in a notebook, and can be saved as a workbook.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("decathlon"), exclude=["Rank", "Points"])
        >>> result.rotate("varimax", 2).table(cutoff=0.4).loadings.index[0]
        '400m'
        """
        return LoadingsTable(self._fit, rotated_table(self._rotation, cutoff))

    def orient(self, names: Mapping[str, str] | None = None, **wishes: str) -> Self:
        """Choose the direction in which some components point, and give them names.

        Parameters
        ----------
        names : dict, optional
            Names such as ``{"RC1": "anxiety"}``, for the figures, the table and `augment`.
        **wishes : str
            For a component, the numeric column with which it should rise, as in `RC1="income"`.
            A minus sign makes it fall instead, as in `RC2="-age"`. The column need not be among
            the analysed variables.

        Returns
        -------
        Rotation
            A new rotation. Its loadings, scores, correlations, tables and figures are all flipped.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("decathlon"), exclude=["Rank", "Points"])
        >>> rotation = result.rotate("varimax", 2).orient(RC1="-400m")
        >>> bool(rotation.loadings.loc["400m", "RC1"] < 0)
        True
        """
        turned = rotation.oriented(self._rotation, wishes)
        turned = replace(turned, fit=named(turned.fit, names or {}))
        fit = self._fit.with_decomposition(names=turned.fit.decomposition.names)
        return type(self)(turned.kept_by(fit), turned)

    def project(self, new: Any, **read_options: Unpack[ReadKeywords]) -> pd.DataFrame:
        """Compute the rotated scores of new rows.

        Parameters
        ----------
        new : table or path
            Anything that `eixo.pca` takes. Its columns are matched to the variables by name.
        **read_options
            For a file, the options of `eixo.read`.

        Returns
        -------
        pandas.DataFrame
            It has a line for each new row, and a column for each rotated component.

        Examples
        --------
        >>> import eixo
        >>> athletes = eixo.read(eixo.example("decathlon"))
        >>> result = eixo.pca(athletes[:30], exclude=["Rank", "Points"])
        >>> result.rotate("varimax", 2).project(athletes[30:]).shape
        (11, 2)
        """
        axes, names = self._rotation.axes, self._rotation.names
        turned, notes = projected(self._fit, new, read_options, axes, partial(frame, columns=names))
        warn_of(notes)
        return turned

    def _part(self) -> RotationPart:
        return RotationPart(self._rotation)
