"""What `result.compare_groups()` gives."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
import pandas as pd

from eixo.analyses.common.views import SummaryMixin
from eixo.analyses.comparison import formulas
from eixo.analyses.comparison.part import ComparisonPart
from eixo.model.frames import row_index, series
from eixo.options import require_choice

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class DispersionTest(NamedTuple):
    """The test that the groups are equally dispersed.

    Attributes
    ----------
    f : float
        The F of the rows' distances from the centroid of their group, as in vegan's `betadisper`
        with `type="centroid"`.
    p_value : float
        Its permutation p-value, which allows for the distances being shorter in a small group.
    """

    f: float
    p_value: float


@dataclass(frozen=True, repr=False)
class Comparison(SummaryMixin):
    """The tests of whether groups of rows differ. `Result.compare_groups` makes it.

    Examples
    --------
    >>> import eixo
    >>> result = eixo.pca(eixo.example("decathlon"), exclude=["Rank", "Points"])
    >>> result.compare_groups("Competition").groups["rows"].to_dict()
    {'Decastar': 13, 'OlympicG': 28}
    """

    _found: formulas.Comparison

    @property
    def r2(self) -> float:
        """The share of the table's variance that lies between the groups."""
        return self._found.test.r2

    @property
    def f(self) -> float:
        """The pseudo-F: the mean square between the groups over the mean square within them."""
        return self._found.test.f

    @property
    def df(self) -> tuple[int, int]:
        """The degrees of freedom between the groups, and within them."""
        return self._found.test.df

    @property
    def p_value(self) -> float:
        """The p-value of the test that the centroids are equal. The dispersions may differ."""
        return self._found.test.p_value

    @property
    def classical_p_value(self) -> float:
        """The p-value of F alone, as in vegan's `adonis2`. It assumes equal dispersions."""
        return self._found.test.classical_p_value

    @property
    def dispersion(self) -> DispersionTest:
        """The test that the groups are equally dispersed, with its `.f` and `.p_value`."""
        return DispersionTest(self._found.dispersion.f, self._found.dispersion.p_value)

    @property
    def pairs(self) -> pd.DataFrame:
        """The `r2`, `f` and `p_value` of each two groups. `p_holm` has Holm's correction."""
        return pd.DataFrame(self._part().pairs()).set_index(["first", "second"])

    @property
    def groups(self) -> pd.DataFrame:
        """The number of `rows` in each group, and their `mean_distance` from its centroid."""
        return pd.DataFrame(self._part().groups()).set_index("group")

    @property
    def distances(self) -> pd.Series[float]:
        """The distance of each compared row from the centroid of its group."""
        groups = self._found.groups
        order = np.argsort(groups.rows)
        index = row_index(groups.fit, groups.rows[order])
        return series(self._found.dispersion.distances[order], index, "distance")

    @property
    def notes(self) -> list[str]:
        """What was left out, and what to be careful about."""
        return list(map(str, self._found.notes))

    def plot(
        self, kind: Literal["scores", "dispersion"] = "scores", *, ax: Axes | None = None
    ) -> Axes:
        """Draw the groups.

        Parameters
        ----------
        kind : {"scores", "dispersion"}, default "scores"
            The rows on the first two components, or a box plot of their distances from the
            centroid of their group.
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default, on a new figure.

        Returns
        -------
        matplotlib.axes.Axes

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("decathlon"), exclude=["Rank", "Points"])
        >>> result.compare_groups("Competition").plot("dispersion").get_xlabel()
        'Distance from the centroid of the group'
        """
        from eixo.analyses.comparison.figures import distances, group_scores
        from eixo.plots.mpl.figure import show

        require_choice("kind", kind, ("scores", "dispersion"))
        return show((group_scores if kind == "scores" else distances)(self._found), ax)

    def _part(self) -> ComparisonPart:
        return ComparisonPart(self._found)
