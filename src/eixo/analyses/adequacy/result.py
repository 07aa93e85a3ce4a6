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
    """The measures of whether the variables share enough for a PCA. `Result.adequacy` makes it.

    References
    ----------
    Kaiser, H. F. (1974). An index of factorial simplicity. Psychometrika, 39, 31-36.

    Bartlett, M. S. (1950). Tests of significance in factor analysis. British Journal of
    Psychology, Statistical Section, 3, 77-85.

    Examples
    --------
    >>> import eixo
    >>> adequacy = eixo.pca(eixo.example("decathlon"), exclude=["Rank", "Points"]).adequacy()
    >>> round(adequacy.kmo, 2), adequacy.bartlett.df
    (0.6, 45)
    """

    _found: adequacy.Adequacy

    @property
    def kmo(self) -> float:
        """Kaiser, Meyer and Olkin's measure of sampling adequacy, from 0 to 1."""
        return self._found.kmo

    @property
    def kmo_by_variable(self) -> pd.Series[float]:
        """The same measure for each variable, which SPSS and psych call MSA."""
        return series(self._found.kmo_by_variable.copy(), variable_index(self._fit), "kmo")

    @property
    def anti_image(self) -> pd.DataFrame:
        """The anti-image correlations, which are minus the partial correlations.

        As in SPSS, the diagonal holds the KMO of each variable.
        """
        return self._variable_by_variable(self._found.anti_image.copy())

    @property
    def anti_image_covariances(self) -> pd.DataFrame:
        """The anti-image covariances. The diagonal is 1 - R² of each variable on the others."""
        return self._variable_by_variable(self._found.anti_image_covariances)

    @property
    def bartlett(self) -> adequacy.Bartlett | None:
        """Bartlett's test of sphericity, with its `.statistic`, `.df` and `.p_value`.

        It is None for a matrix that was given without `n_rows`.
        """
        return self._found.bartlett

    @property
    def advice(self) -> str:
        """A sentence on whether to analyse the covariances or the correlations."""
        return str(self._found.advice)

    @property
    def notes(self) -> list[str]:
        """What to be careful about, such as how missing cells were treated."""
        return list(map(str, self._found.notes))

    def _part(self) -> AdequacyPart:
        return AdequacyPart(self._fit, self._found)
