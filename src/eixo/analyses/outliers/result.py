"""What `result.outliers()` gives."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from eixo.analyses.common.views import SummaryMixin
from eixo.analyses.outliers import distances as outliers
from eixo.analyses.outliers.contributions import q_contributions, responsibility, t2_contributions
from eixo.analyses.outliers.part import OutliersPart
from eixo.arrays import ALL, FloatArray, Selection
from eixo.model.frames import columns_frame, frame, variable_index

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False)
class Outliers(SummaryMixin):
    """Hotelling's T² and Q for each row, and their limits."""

    _outliers: outliers.Outliers

    @property
    def rows(self) -> pd.DataFrame:
        """`t2`, `q` and `flagged`, which is true past either limit."""
        return self._of_every_row(lambda found: columns_frame(found.columns, found.labels.index))

    @property
    def n_components(self) -> int:
        return self._outliers.fit.n_components

    @property
    def level(self) -> float:
        return self._outliers.limits.level

    @property
    def t2_limit(self) -> float:
        """For the rows that were fitted or, if new rows were given, for those."""
        return self._outliers.t2_limit

    @property
    def t2_limit_new(self) -> float:
        """For any row that was not fitted."""
        return self._outliers.limits.t2_new

    @property
    def q_limit(self) -> float:
        """For the rows that were fitted or, if new rows were given, for those."""
        return self._outliers.q_limit

    @property
    def q_limit_new(self) -> float:
        """For any row that was not fitted."""
        return self._outliers.limits.q_new

    @property
    def contributions(self) -> pd.DataFrame:
        """For the flagged rows, worst first: each variable's percentage of the worse distance.

        Of a streamed table, for the worst 200.
        """
        return _labelled(responsibility, self._outliers.explained(), self._outliers)

    @property
    def t2_contributions(self) -> pd.DataFrame:
        """Rows × variables; each row adds up to its T²."""
        return self._of_every_row(partial(_labelled, t2_contributions, ALL))

    @property
    def q_contributions(self) -> pd.DataFrame:
        """Rows × variables; each row adds up to its Q."""
        return self._of_every_row(partial(_labelled, q_contributions, ALL))

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Q against T², with their limits."""
        from eixo.analyses.outliers.figure import distance_plot
        from eixo.plots.mpl.figure import show

        return show(distance_plot(self._outliers), ax)

    def _of_every_row(self, label: Callable[[outliers.Outliers], pd.DataFrame]) -> pd.DataFrame:
        if self._outliers.new is not None:
            return label(self._outliers)
        limits = self._outliers.limits
        return self._fit.rows.gather(self._fit, lambda fit: label(outliers.judge(fit, limits)))

    def _part(self) -> OutliersPart:
        return OutliersPart(self._outliers)


def _labelled(
    derive: Callable[[outliers.Outliers, Any], FloatArray],
    rows: Selection,
    found: outliers.Outliers,
) -> pd.DataFrame:
    return frame(derive(found, rows), found.labels.index[rows], variable_index(found.fit))
