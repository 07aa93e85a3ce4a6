"""What `result.composite()` gives."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Unpack

from eixo.analyses.common.projecting import projected
from eixo.analyses.common.views import SummaryMixin, warn_of
from eixo.analyses.composite import formulas
from eixo.analyses.composite.part import CompositePart
from eixo.analyses.composite.ranks import rank_intervals
from eixo.messages import _
from eixo.model.fit import no_rows_for
from eixo.model.frames import columns_frame, frame, series, variable_index
from eixo.model.settings import SEED
from eixo.tables.options import ReadKeywords

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False)
class Composite(SummaryMixin):
    """An index from 0 to 1, and its groups of equal weight.

    References
    ----------
    Filmer, D. and Pritchett, L. H. (2001). Estimating wealth effects without expenditure data, or
    tears. *Demography* 38, 115-132.

    Examples
    --------
    >>> import eixo
    >>> index = eixo.pca(eixo.example("students")).composite("Nota_final", groups=2)
    >>> index.values.idxmax(), float(index.values.max())
    ('Eduardo', 1.0)
    >>> index.groups.value_counts().tolist()
    [5, 5]
    """

    _found: formulas.Composite

    @property
    def values(self) -> pd.Series[float]:
        """The index of each row: 0 for the lowest, and 1 for the highest."""
        return self._row_series(lambda fit: formulas.own_rows(fit)["index"], "index")

    @property
    def groups(self) -> pd.Series[int]:
        """The group of each row, from 1 for the lowest. Tied rows are in the same group."""
        return self._row_series(lambda fit: formulas.own_rows(fit)["index_group"], "index_group")

    @property
    def coefficients(self) -> pd.Series[float]:
        """The change of the index for one unit of each variable, after any transform."""
        return series(self._part().equation()[1], variable_index(self._fit), "coefficient")

    @property
    def intercept(self) -> float:
        """The index of a row of zeros. Add the row times the `coefficients` to get its index."""
        return self._part().equation()[0]

    @property
    def cuts(self) -> list[float]:
        """The values of the index at which one group ends and the next begins."""
        return list(map(float, self._found.cuts))

    @property
    def means(self) -> pd.DataFrame:
        """Groups × variables: the weighted mean of the measured cells, in their own units."""
        if not self._fit.rows.exist:
            raise no_rows_for(_("an index"))
        means = frame(self._found.means.copy(), None, variable_index(self._fit))
        return means.set_axis(means.index + 1).rename_axis("group")

    @property
    def ends(self) -> pd.DataFrame:
        """The name (`row`) and the `index` of the few rows at the "high" and at the "low" `end`."""
        import pandas as pd

        ends = {"high": self._found.highest, "low": self._found.lowest}
        lines = [(end, *row) for end, rows in ends.items() for row in rows]
        return pd.DataFrame(lines, columns=["end", "row", "index"])

    def ranks(self, draws: int = 1000, *, level: float = 0.95, seed: int = SEED) -> pd.DataFrame:
        """Rank the rows, with an interval for how far another sample could move each one.

        Parameters
        ----------
        draws : int, default 1000
            How many times the rows are resampled, and the index is made afresh.
        level : float, default 0.95
            The share of the draws that each interval holds.
        seed : int, default 0
            The seed of the draws.

        Returns
        -------
        pandas.DataFrame
            For each row: its `rank`, 1 being the highest index, and the `lower` and `upper` ends.

        Examples
        --------
        >>> import eixo
        >>> index = eixo.pca(eixo.example("students")).composite("Nota_final")
        >>> int(index.ranks(100).loc["Eduardo", "rank"])
        1
        """
        found = rank_intervals(self._found, draws, level, seed)
        return columns_frame(found.columns, found.data.labels.index[found.rows])

    def project(self, new: Any, **read_options: Unpack[ReadKeywords]) -> pd.DataFrame:
        """Place new rows on the same scale, and in the same groups.

        Parameters
        ----------
        new : path, frame or array
            Anything that `Result.project` takes.
        **read_options
            Those of `eixo.read`. By default, those with which the fitted table was read.

        Returns
        -------
        pandas.DataFrame
            The `index` and `index_group` of each row. The index can lie below 0 or above 1.
        """
        model = self._found.model
        placed, notes = projected(
            self._fit,
            new,
            read_options,
            model.axes,
            lambda at, index: columns_frame(formulas.placed(model, at), index),
        )
        warn_of(notes)
        return placed

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw how the rows are spread along the index, with the cuts between the groups.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default, a new figure is made.

        Returns
        -------
        matplotlib.axes.Axes
        """
        from eixo.analyses.composite.figure import distribution
        from eixo.plots.mpl.figure import show

        return show(distribution(self._found), ax)

    def _part(self) -> CompositePart:
        return CompositePart(self._found)
