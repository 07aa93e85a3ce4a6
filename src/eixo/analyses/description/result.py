"""The labelled result that `result.describe()` returns."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from eixo.analyses.common.views import SummaryMixin
from eixo.analyses.description.part import DescriptionPart, paragraphs, tested_variables
from eixo.analyses.description.sentences import ends
from eixo.analyses.description.significance import category_tests, grouping_test
from eixo.analyses.supplementary import formulas as supplementary
from eixo.arrays import FloatArray
from eixo.messages import _
from eixo.model.frames import columns_frame, component_index, row_index, series
from eixo.model.projection import scores

if TYPE_CHECKING:
    import pandas as pd


class Description(SummaryMixin):
    """What each component means, in sentences and in the tests behind them.

    `.loc["PC1"]` selects one component from any of the tables. The tests are those of FactoMineR's
    `dimdesc`.

    References
    ----------
    Lê, S., Josse, J. and Husson, F. (2008). FactoMineR: an R package for multivariate analysis.
    Journal of Statistical Software, 25(1), 1-18.

    Examples
    --------
    >>> import eixo
    >>> extra = ["Rank", "Points", "Competition"]
    >>> description = eixo.pca(eixo.example("decathlon"), supplementary=extra).describe(2)
    >>> description.sentences["PC1"][:41]
    'PC1 (32.7% of the variance) is a contrast'
    >>> description.tests.loc["PC1", "correlation"].idxmax()
    '100m'
    >>> description.groupings["eta2"].round(2).tolist()
    [0.05, 0.0]
    >>> description.ends.loc["PC1", "row"].tolist()
    ['BOURGUIGNON', 'Casarsa', 'Uldal', 'Karpov', 'Sebrle', 'Clay']
    """

    @property
    def sentences(self) -> pd.Series[str]:
        """A paragraph on each component, naming the variables and rows that characterise it.

        Returns
        -------
        pandas.Series
            A text for each component that was asked for or, failing that, recommended.
        """
        texts = np.array(paragraphs(self._part().described), dtype=object)
        return series(texts, component_index(len(texts)), "description")

    @property
    def tests(self) -> pd.DataFrame:
        """The correlation of each variable with each component, and its two-sided t test.

        An active variable helped to make the component, so its p-value only serves to rank it.

        Returns
        -------
        pandas.DataFrame
            For each component and variable, the `correlation`, its `p_value`, and whether the
            variable is `supplementary`.
        """
        index = self._index("variable", tested_variables(self._fit))
        return columns_frame(self._part().tests(), index)

    @property
    def groupings(self) -> pd.DataFrame:
        """A one-way analysis of variance of the scores, by each supplementary categorical column.

        Returns
        -------
        pandas.DataFrame
            For each component and column, `eta2`, the share of the variance that lies between the
            categories, and the `p_value` of its F test.
        """
        columns = supplementary.grouped(self._fit)
        found = list(map(grouping_test, columns))
        index = self._index("column", [column.name for column in columns])
        return self._long(
            index, eta2=[t.values for t in found], p_value=[t.p_values for t in found]
        )

    @property
    def categories(self) -> pd.DataFrame:
        """The position of each supplementary category on each component, and its test.

        Returns
        -------
        pandas.DataFrame
            For each component and category: its mean score (`coordinate`); that mean less the mean
            of the categories' means (`estimate`); that mean in standard errors (`v_test`); and the
            `p_value` of its difference from all the other rows.
        """
        columns = supplementary.grouped(self._fit)
        found = list(map(category_tests, columns))
        return self._long(
            self._index("category", supplementary.category_names(self._fit)),
            coordinate=[column.coordinates for column in columns],
            estimate=[tested.values for tested in found],
            v_test=[column.v_tests for column in columns],
            p_value=[tested.p_values for tested in found],
        )

    @property
    def ends(self) -> pd.DataFrame:
        """The three highest and the three lowest fitted rows on each component.

        Returns
        -------
        pandas.DataFrame
            For each component and end ("high" or "low"), the label of the `row` and its `score`.
            The most extreme row comes first.
        """
        self._fit.require_data(_("the ends of a component"))
        found = ends(self._fit)
        rows = np.hstack([found.highest, found.lowest])
        index = self._index("end", np.repeat(["high", "low"], rows.shape[1] // 2).tolist())
        values = np.take_along_axis(scores(self._fit).T, rows, axis=1)
        labels = row_index(self._fit, rows.ravel()).to_numpy()
        return columns_frame({"row": labels, "score": values.ravel()}, index)

    def _index(self, name: str, lines: list[Any]) -> pd.MultiIndex:
        import pandas as pd

        levels = [component_index(self._fit.n_components), pd.Index(lines, tupleize_cols=False)]
        return pd.MultiIndex.from_product(levels, names=["component", name])

    def _long(self, index: pd.MultiIndex, **columns: list[FloatArray]) -> pd.DataFrame:
        none = np.empty((0, self._fit.n_components))
        stacked = {name: np.vstack([none, *parts]).T.ravel() for name, parts in columns.items()}
        return columns_frame(stacked, index)

    def _part(self) -> DescriptionPart:
        return DescriptionPart(self._fit)
