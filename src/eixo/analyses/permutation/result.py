"""The labelled result that `result.permutation_test()` returns."""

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
    """A test of whether the variables are related, and of each component.

    The table is compared with surrogates: tables like it whose variables are unrelated. Usually
    these are made by shuffling each column. Rows in order of time, and Hellinger-transformed
    counts, get surrogates that also keep their serial dependence or their row totals.

    References
    ----------
    Vieira, V. M. N. C. S. (2012). Permutation tests to estimate significances on principal
    components analysis. Computational Ecology and Software, 2(2), 103-123.

    Phipson, B. and Smyth, G. K. (2010). Permutation p-values should never be zero. Statistical
    Applications in Genetics and Molecular Biology, 9(1), article 39.

    Examples
    --------
    >>> import eixo
    >>> result = eixo.pca(eixo.example("decathlon"), supplementary=["Rank", "Points"])
    >>> test = result.permutation_test(draws=199)
    >>> test.p_value
    0.005
    >>> test.axes.loc["PC1", ["eigenvalue", "p_value"]].round(3).tolist()
    [3.272, 0.005]
    """

    _found: permutation.PermutationTest

    @property
    def p_value(self) -> float:
        """The p-value of the test that the variables are unrelated.

        Returns
        -------
        float
            (b + 1) / (draws + 1), where b surrogates have a sum of squared covariances as large as
            the table's.
        """
        return self._found.p_value

    @property
    def axes(self) -> pd.DataFrame:
        """The test of each eigenvalue against the surrogates' eigenvalues of the same rank.

        Returns
        -------
        pandas.DataFrame
            For each component, its `eigenvalue`, the mean `expected` by chance, and its `p_value`,
            which is never below that of the component before it.
        """
        return columns_frame(self._part().axes(), component_index(len(self._found.eigenvalues)))

    @property
    def notes(self) -> list[str]:
        """The remarks on how the test was made, such as that it used a sample of the rows.

        Returns
        -------
        list of str
            One text for each remark.
        """
        return list(map(str, self._found.notes))

    def _part(self) -> PermutationPart:
        return PermutationPart(self._found)
