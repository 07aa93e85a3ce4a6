"""What `result.cluster()` gives."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from eixo.analyses.clusters import sentences
from eixo.analyses.clusters.assignment import COLUMN, assign, own_numbers
from eixo.analyses.clusters.part import ClustersPart
from eixo.analyses.clusters.typology import Typology
from eixo.analyses.common.projecting import projected
from eixo.analyses.common.views import SummaryMixin, warn_of
from eixo.arrays import AnyArray, IndexArray
from eixo.messages import _
from eixo.model.derived import DerivedModel
from eixo.model.fit import Fit
from eixo.model.frames import columns_frame, frame, row_index, series, variable_index
from eixo.tables.sources import is_dask

if TYPE_CHECKING:
    import pandas as pd

    from eixo.analyses.clusters.plots import ClusterPlots


@dataclass(frozen=True, repr=False)
class Clusters(SummaryMixin):
    """A typology of the rows. Its clusters are numbered from 1, along the first component.

    The fitted rows make the clusters, with their weights. Any other row joins the nearest one.

    Examples
    --------
    >>> import eixo
    >>> clusters = eixo.pca(eixo.example("decathlon"), exclude=["Rank", "Points"]).cluster(3)
    >>> clusters.means.shape
    (3, 10)
    """

    _typology: Typology

    @property
    def n_clusters(self) -> int:
        """The number of clusters."""
        return self._typology.n_clusters

    @property
    def n_components(self) -> int:
        """The number of components that the clusters were found on."""
        return self._typology.n_components

    @property
    def labels(self) -> pd.Series[Any]:
        """The cluster of each row of `result.scores`. A row with no value has a missing one."""
        work = partial(_labels, self._typology.model, self._fit.rows.have_gaps, False)
        return self._fit.rows.gather(self._fit, work)

    @property
    def supplementary_labels(self) -> pd.Series[Any]:
        """The cluster of each supplementary row."""
        return self._fit.rows.gather(self._fit, partial(_labels, self._typology.model, True, True))

    @property
    def sizes(self) -> pd.Series[int]:
        """The number of fitted rows in each cluster."""
        return self._by_cluster(self._typology.profiles.counts, "rows")

    @property
    def shares(self) -> pd.Series[float]:
        """Each cluster's share of the fitted rows, or of their weight."""
        return self._by_cluster(self._typology.profiles.shares, "share")

    @property
    def centers(self) -> pd.DataFrame:
        """Clusters × components: the centres. A row belongs to the nearest."""
        return frame(self._typology.centres.copy(), self._index)

    @property
    def means(self) -> pd.DataFrame:
        """Clusters × variables: the means of the measured cells, in the variables' own units."""
        return frame(self._typology.profiles.means.copy(), self._index, variable_index(self._fit))

    @property
    def v_tests(self) -> pd.DataFrame:
        """Clusters × variables: each mean's distance from the overall mean, in standard errors."""
        return frame(self._typology.profiles.v_tests.copy(), self._index, variable_index(self._fit))

    @property
    def typical_rows(self) -> pd.DataFrame:
        """By cluster, the five fitted rows nearest its centre: each `row` and its `distance`."""
        return columns_frame(self._part().typical_columns(), None).set_index(COLUMN)

    @property
    def sentences(self) -> pd.Series[str]:
        """A sentence for each cluster, on the variables in which it stands out."""
        said = [sentences.description(self._typology, one) for one in range(self.n_clusters)]
        return self._by_cluster(np.array(said, dtype=object), "sentence")

    @property
    def within_share(self) -> float:
        """The sum of squares within the clusters over the total, on the components used."""
        return self._typology.profiles.within_share

    @property
    def separate(self) -> bool | None:
        """Whether the rows form separate clusters, at the 5% level. None if it is not tested."""
        return self._typology.hierarchy.separate

    @property
    def p_value(self) -> float:
        """The p-value of the test that the rows form one cloud. NaN if it is not tested."""
        return self._typology.hierarchy.p_value

    @property
    def stability(self) -> pd.Series[float]:
        """Each cluster's mean Jaccard index over bootstrap resamples. From 0.75 it is stable."""
        return self._by_cluster(self._typology.stability, "stability")

    @property
    def plot(self) -> ClusterPlots:
        """`.dendrogram()`, `.scores()` and `.profiles()`."""
        from eixo.analyses.clusters.plots import ClusterPlots

        return ClusterPlots(self._typology)

    def project(self, new: Any, **read_options: Any) -> pd.Series[Any]:
        """Assign new rows to the clusters.

        Parameters
        ----------
        new : table or path
            Anything that `eixo.pca` takes. Columns are matched by name.
        **read_options
            How to read a file, as in `eixo.read`.

        Returns
        -------
        pandas.Series
            The cluster with the nearest centre. A row with no value has a missing one.

        Examples
        --------
        >>> import eixo
        >>> clusters = eixo.pca(eixo.example("students")).cluster(2)
        >>> clusters.project(eixo.example("students")).tolist() == clusters.labels.tolist()
        True
        """
        model, is_lazy = self._typology.model, is_dask(new)
        labels, notes = projected(
            self._fit,
            new,
            read_options,
            model.axes,
            lambda at, index: _as_series(assign(model, at), index, is_lazy),
        )
        warn_of(notes)
        return labels

    @property
    def _index(self) -> pd.Index[int]:
        import pandas as pd

        return pd.RangeIndex(1, self.n_clusters + 1, name=COLUMN)

    def _by_cluster(self, values: AnyArray, name: str) -> pd.Series[Any]:
        return series(values.copy(), self._index, name)

    def _part(self) -> ClustersPart:
        return ClustersPart(self._typology)


def _labels(
    model: DerivedModel, may_be_blank: bool, supplementary: bool, fit: Fit
) -> pd.Series[Any]:
    data = fit.require_data(_("clusters"))
    rows = data.supplementary_rows if supplementary else data.active
    return _as_series(own_numbers(model, fit)[rows], row_index(fit, rows), may_be_blank)


def _as_series(numbers: IndexArray, index: Any, may_be_blank: bool) -> pd.Series[Any]:
    """Every chunk of a table must have one type, so a blank elsewhere makes this one nullable."""
    labels = series(numbers, index, COLUMN)
    return labels.astype("Int64").mask(numbers == 0) if may_be_blank or 0 in numbers else labels
