"""The labelled result that `result.bootstrap()` returns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from eixo.analyses.bootstrap import intervals
from eixo.analyses.bootstrap.part import BootstrapPart, stability
from eixo.analyses.common.views import SummaryMixin
from eixo.arrays import AnyArray
from eixo.model.frames import columns_frame, component_index

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Bootstrap(SummaryMixin):
    """Bootstrap confidence intervals, and the stability of each axis.

    Each draw resamples the rows, and then centres, scales and decomposes them. The intervals are
    percentiles of the draws. Those of the eigenvalues and their shares are extended to allow for
    the bias of sample eigenvalues. Rows in order of time are resampled in blocks.

    References
    ----------
    Efron, B. and Tibshirani, R. J. (1993). An Introduction to the Bootstrap. Chapman and Hall.

    Ledoit, O. and Péché, S. (2011). Eigenvectors of some large sample covariance matrix ensembles.
    Probability Theory and Related Fields, 151, 233-264.

    Carlstein, E. (1986). The use of subseries values for estimating the variance of a general
    statistic from a stationary sequence. The Annals of Statistics, 14(3), 1171-1179.

    Examples
    --------
    >>> import eixo
    >>> result = eixo.pca(eixo.example("decathlon"), supplementary=["Rank", "Points"])
    >>> bootstrap = result.bootstrap(draws=200, n_components=2)
    >>> estimate, lower, upper = bootstrap.eigenvalues.loc["PC1"]
    >>> round(estimate, 2), lower < estimate < upper
    (3.27, True)
    >>> bootstrap.loadings["lower"].shape
    (10, 2)
    >>> list(bootstrap.stability)
    ['angle', 'swapped', 'stable']
    """

    _found: intervals.Bootstrap

    @property
    def eigenvalues(self) -> pd.DataFrame:
        """The interval of each eigenvalue. The draws' eigenvalues are compared by rank.

        Returns
        -------
        pandas.DataFrame
            For each component, the `estimate` and its `lower` and `upper` limits.
        """
        return self._by_component(vars(self._found.eigenvalues))

    @property
    def proportions(self) -> pd.DataFrame:
        """The interval of each component's share of the total variance.

        Returns
        -------
        pandas.DataFrame
            For each component, the `estimate` and its `lower` and `upper` limits, from 0 to 1.
        """
        return self._by_component(vars(self._found.proportions))

    @property
    def cumulative(self) -> pd.DataFrame:
        """The interval of the share of the variance in the first 1, 2, ... components.

        Returns
        -------
        pandas.DataFrame
            For each component, the `estimate` and its `lower` and `upper` limits, from 0 to 1.
        """
        return self._by_component(vars(self._found.cumulative))

    @property
    def loadings(self) -> pd.DataFrame:
        """The interval of each loading.

        Each axis is first matched to the closest axis of the draw, and given the same sign. Do not
        rely on the intervals of an axis that is not stable.

        Returns
        -------
        pandas.DataFrame
            Three tables of variables × components, side by side under `estimate`, `lower` and
            `upper`. `loadings["lower"]` selects one.
        """
        return self._side_by_side(self._found.loadings)

    @property
    def correlations(self) -> pd.DataFrame:
        """The interval of each variable's correlation with each component.

        Returns
        -------
        pandas.DataFrame
            The same layout as `loadings`.
        """
        return self._side_by_side(self._found.correlations)

    @property
    def stability(self) -> pd.DataFrame:
        """How much each axis changes from one resample to another.

        Returns
        -------
        pandas.DataFrame
            For each component: the `angle`, in degrees, within which the axis of the same rank
            stays, at the level of the intervals; the share of the draws in which the axis `swapped`
            to another rank; and whether it is `stable`, with an angle of 20° or less.
        """
        return self._by_component(stability(self._found))

    @property
    def notes(self) -> list[str]:
        """The cautions on the intervals, such as which axes are not stable.

        Returns
        -------
        list of str
            One text for each caution.
        """
        return list(map(str, self._found.notes))

    def _by_component(self, columns: dict[str, AnyArray]) -> pd.DataFrame:
        return columns_frame(columns, component_index(len(self._found.angles)))

    def _side_by_side(self, interval: intervals.Interval) -> pd.DataFrame:
        import pandas as pd

        ends = {end: self._by_variable(values.copy()) for end, values in vars(interval).items()}
        return pd.concat(ends, axis=1)

    def _part(self) -> BootstrapPart:
        return BootstrapPart(self._fit, self._found)
