"""The labelled view of a description."""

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
    """What each component means. `.loc["PC1"]` takes one component from any of the tables."""

    @property
    def sentences(self) -> pd.Series[str]:
        texts = np.array(paragraphs(self._part().described), dtype=object)
        return series(texts, component_index(len(texts)), "description")

    @property
    def tests(self) -> pd.DataFrame:
        """Each variable's `correlation` and its `p_value`, and whether it is `supplementary`."""
        index = self._index("variable", tested_variables(self._fit))
        return columns_frame(self._part().tests(), index)

    @property
    def groupings(self) -> pd.DataFrame:
        """Each supplementary categorical column's `eta2`, and its `p_value`."""
        columns = supplementary.grouped(self._fit)
        found = list(map(grouping_test, columns))
        index = self._index("column", [column.name for column in columns])
        return self._long(
            index, eta2=[t.values for t in found], p_value=[t.p_values for t in found]
        )

    @property
    def categories(self) -> pd.DataFrame:
        """Each supplementary category's `coordinate`, `estimate`, `v_test` and `p_value`."""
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
        """The `row` and `score` of the few at the "high" and "low" end, the farthest first."""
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
