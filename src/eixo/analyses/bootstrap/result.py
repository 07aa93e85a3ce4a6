"""What `result.bootstrap()` gives."""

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
    """Intervals, each as `estimate`, `lower` and `upper`."""

    _found: intervals.Bootstrap

    @property
    def eigenvalues(self) -> pd.DataFrame:
        return self._by_component(vars(self._found.eigenvalues))

    @property
    def proportions(self) -> pd.DataFrame:
        """Each component's share of the variance."""
        return self._by_component(vars(self._found.proportions))

    @property
    def cumulative(self) -> pd.DataFrame:
        return self._by_component(vars(self._found.cumulative))

    @property
    def loadings(self) -> pd.DataFrame:
        """`.loadings["lower"]` is a table of variables × components, as are the other two."""
        return self._side_by_side(self._found.loadings)

    @property
    def correlations(self) -> pd.DataFrame:
        """Of the variables with the components, laid out as `loadings`."""
        return self._side_by_side(self._found.correlations)

    @property
    def stability(self) -> pd.DataFrame:
        """The `angle` by which each axis can turn, how often it `swapped` rank, and if `stable`."""
        return self._by_component(stability(self._found))

    @property
    def notes(self) -> list[str]:
        return list(map(str, self._found.notes))

    def _by_component(self, columns: dict[str, AnyArray]) -> pd.DataFrame:
        return columns_frame(columns, component_index(len(self._found.angles)))

    def _side_by_side(self, interval: intervals.Interval) -> pd.DataFrame:
        import pandas as pd

        ends = {end: self._by_variable(values.copy()) for end, values in vars(interval).items()}
        return pd.concat(ends, axis=1)

    def _part(self) -> BootstrapPart:
        return BootstrapPart(self._fit, self._found)
