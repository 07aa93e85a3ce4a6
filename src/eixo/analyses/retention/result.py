"""The labelled result that `result.retention()` returns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from eixo.analyses.common.views import SummaryMixin, ragged_frame
from eixo.analyses.retention import rules
from eixo.analyses.retention.part import AllRules, remark
from eixo.model.frames import columns_frame, component_index

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Retention(SummaryMixin):
    """The recommended number of components, and the number that each retention rule keeps.

    References
    ----------
    Kaiser, H. F. (1960). The application of electronic computers to factor analysis. Educational
    and Psychological Measurement, 20(1), 141-151.

    Horn, J. L. (1965). A rationale and test for the number of factors in factor analysis.
    Psychometrika, 30(2), 179-185.

    Cattell, R. B. (1966). The scree test for the number of factors. Multivariate Behavioral
    Research, 1(2), 245-276.

    Jackson, D. A. (1993). Stopping rules in principal components analysis: a comparison of
    heuristical and statistical approaches. Ecology, 74(8), 2204-2214.

    Examples
    --------
    >>> import eixo
    >>> result = eixo.pca(eixo.example("decathlon"), supplementary=["Rank", "Points"])
    >>> retention = result.retention(draws=100)
    >>> retention.recommended
    1
    >>> retention.by_rule[["kaiser", "variance_80"]].tolist()
    [4, 5]
    >>> list(retention.curves)
    ['eigenvalue', 'kaiser', 'broken_stick', 'parallel', 'permutation']
    """

    _found: rules.Retention

    @property
    def recommended(self) -> int:
        """The number of components that eixo recommends.

        It combines a parallel analysis, the drops of the scree and cross-validation. It does not
        depend on `seed` or `draws`.

        Returns
        -------
        int
            The count, which is 0 if the table shows no structure.
        """
        return self._found.recommendation.count

    @property
    def reason(self) -> str:
        """The explanation of the recommended count.

        Returns
        -------
        str
            A sentence or two, in the current language.
        """
        return str(self._found.recommendation.reason)

    @property
    def by_rule(self) -> pd.Series[int]:
        """The number of components that each rule keeps.

        Returns
        -------
        pandas.Series
            A count for each rule. It is missing where the rule does not apply, and `table` says
            why.
        """
        return self.table["components"]

    @property
    def table(self) -> pd.DataFrame:
        """The count of each rule, with any remark on it.

        Returns
        -------
        pandas.DataFrame
            For each rule, its number of `components` and its `note`.
        """
        import pandas as pd

        verdicts = self._found.verdicts
        counts = pd.array([verdict.count for verdict in verdicts.values()], dtype="Int64")
        columns = {"components": counts, "note": list(map(remark, verdicts.values()))}
        return columns_frame(columns, pd.Index(verdicts, name="rule"))

    @property
    def curves(self) -> pd.DataFrame:
        """The thresholds that the rules compare the eigenvalues with.

        Returns
        -------
        pandas.DataFrame
            For each component, its `eigenvalue` and what it must exceed under `kaiser`,
            `broken_stick`, `parallel` and `permutation`. A rule that does not apply has no column.
        """
        curves = self._found.curves(("kaiser", "broken_stick", "parallel", "permutation"))
        # With its imputed cells at the means, a table can have more components than the fit has.
        spectrum = self._fit.spectrum
        table = ragged_frame({"eigenvalue": spectrum, **curves}).head(len(spectrum))
        return table.set_axis(component_index(len(table)))

    @property
    def criteria(self) -> pd.DataFrame:
        """The values that the rules `map` and `reconstruction` minimise.

        Returns
        -------
        pandas.DataFrame
            For 0, 1, 2, ... components, the mean squared partial correlation (`map`) and the mean
            squared error of held-out cells (`reconstruction`). A rule that does not apply has no
            column.

        References
        ----------
        Velicer, W. F. (1976). Determining the number of components from the matrix of partial
        correlations. Psychometrika, 41(3), 321-327.

        Bro, R., Kjeldahl, K., Smilde, A. K. and Kiers, H. A. L. (2008). Cross-validation of
        component models: a critical look at current methods. Analytical and Bioanalytical
        Chemistry, 390(5), 1241-1251.
        """
        found = {rule: self._found.verdict(rule).criterion for rule in ("map", "reconstruction")}
        applied = {rule: values for rule, values in found.items() if values is not None}
        return ragged_frame(applied).rename_axis("components")

    def _part(self) -> AllRules:
        return AllRules(self._found)
