"""`result.plot`. Importing this module loads matplotlib."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from eixo.api.notices import warn_of
from eixo.api.projecting import new_rows
from eixo.figures.biplot import biplot, biplots, circle
from eixo.figures.cloud import RowOptions
from eixo.figures.components import Choice, Source
from eixo.figures.contributions import contributions
from eixo.figures.correlations import correlation_map, correlations
from eixo.figures.loadings import loadings
from eixo.figures.missing import missing_map
from eixo.figures.outliers import distance_plot
from eixo.figures.pairs import can_pair, pairs
from eixo.figures.scores import scores, scores_3d
from eixo.figures.scree import scree
from eixo.messages import InputError, Option, _
from eixo.model.fit import Fit
from eixo.plots.mpl.canvas import page_of
from eixo.plots.mpl.figure import show
from eixo.stats.bootstrap.intervals import Bootstrap, bootstrap
from eixo.stats.outliers import LEVEL, find_outliers
from eixo.stats.retention.rules import retention
from eixo.stats.survey import own_outliers


@dataclass(frozen=True, repr=False)
class ComponentPlots:
    """Figures of principal or of rotated components. Each draws on `ax`, or on a new figure.

    `components` are numbers from 1, or names: `(1, 3)` or `("PC1", "PC3")`.
    """

    _source: Source

    def __repr__(self) -> str:
        return f"<Plots: {', '.join(name for name in dir(self) if name[0] != '_')}>"

    def scores(
        self,
        components: Choice = None,
        *,
        color: Any = None,
        outline: str = "auto",
        labels: Any = None,
        trim: bool = True,
        ax: Axes | None = None,
    ) -> Axes:
        """The rows on two components, or along one.

        Args:
            color: A column of the table, or a value for each row. False draws one colour.
            outline: Around each group: "ellipse" (of its rows), "confidence" (of its mean), "hull"
                or "none". By default, ellipses for up to six groups, and none on a biplot.
            labels: How many rows to name, a list of their labels, True for all or False for none.
            trim: Keep a few far rows from squeezing the others, and mark them at the edge.
        """
        rows = RowOptions(color, labels, outline, trim)
        return show(scores(self._source, components, rows), ax)

    def circle(
        self, components: Choice = None, *, variables: Any = None, ax: Axes | None = None
    ) -> Axes:
        """The correlations of the variables with two components. `variables` is as in `biplot`."""
        return show(circle(self._source, components, variables), ax)

    def loadings(
        self, components: Choice = None, *, kind: str = "auto", ax: Axes | None = None
    ) -> Axes:
        """As "bars", a "heatmap" or "curves". Wavelengths and years get curves by default."""
        return show(loadings(self._source, components, kind), ax)


@dataclass(frozen=True, repr=False)
class Plots(ComponentPlots):
    """The figures of an analysis."""

    _source: Fit

    def scree(self, *, rules: bool = True, intervals: Any = False, ax: Axes | None = None) -> Axes:
        """The eigenvalues, their shares of the variance, and the cumulative share.

        Args:
            rules: Draw parallel analysis, the broken stick and the recommended count.
            intervals: True for bootstrap intervals, or what `result.bootstrap()` gave.
        """
        found = self._bootstrap(intervals)
        return show(scree(self._source, retention(self._source) if rules else None, found), ax)

    def loadings(
        self,
        components: Choice = None,
        *,
        kind: str = "auto",
        intervals: Any = False,
        ax: Axes | None = None,
    ) -> Axes:
        """As "bars", a "heatmap" or "curves". `intervals` is as in `scree`."""
        found = self._bootstrap(intervals)
        return show(loadings(self._source, components, kind, found), ax)

    def scores_3d(
        self,
        components: Choice = None,
        *,
        color: Any = None,
        labels: Any = None,
        trim: bool = True,
        ax: Axes | None = None,
    ) -> Axes:
        """The rows on three components, with the options of `scores`."""
        rows = RowOptions(color, labels, trim=trim)
        return show(scores_3d(self._source, components, rows), ax)

    def biplot(
        self,
        components: Choice = None,
        *,
        scaling: int | str = "distance",
        variables: Any = None,
        color: Any = None,
        outline: str = "auto",
        labels: Any = None,
        trim: bool = True,
        ax: Axes | None = None,
    ) -> Axes:
        """Rows and variables together, with the options of `scores`.

        Args:
            scaling: "distance" or 1 keeps the distances between rows; "correlation" or 2, the
                angles between variables.
            variables: How many of the best represented to draw, their names, or True for all.
        """
        rows = RowOptions(color, labels, outline, trim)
        return show(biplot(self._source, components, scaling, rows, variables), ax)

    def biplots(
        self,
        components: Choice = None,
        *,
        variables: Any = None,
        color: Any = None,
        outline: str = "auto",
        labels: Any = None,
        trim: bool = True,
    ) -> Figure:
        """The biplots of scalings 1 and 2, side by side."""
        rows = RowOptions(color, labels, outline, trim)
        return show(biplots(self._source, components, rows, variables))

    def contributions(
        self, components: Choice = None, *, of: str = "variables", ax: Axes | None = None
    ) -> Axes:
        """The "variables" or "rows" that make up the components; by default, the first two."""
        return show(contributions(self._source, components, of), ax)

    def pairs(self, variables: Any = None) -> Figure:
        """Each variable against each other. More than twelve get the correlation heat map."""
        if can_pair(self._source, variables):
            return show(pairs(self._source, variables))
        return page_of(self.correlations(variables))

    def correlations(self, variables: Any = None, *, ax: Axes | None = None) -> Axes:
        """The correlations between the variables, as a heat map."""
        return show(correlation_map(correlations(self._source, variables)), ax)

    def outliers(
        self,
        new: Any = None,
        *,
        n_components: int | None = None,
        level: float = LEVEL,
        ax: Axes | None = None,
    ) -> Axes:
        """Q against T², with their limits, for the table's own rows or for new ones."""
        rows = None if new is None else new_rows(self._source, new)
        warn_of(() if rows is None else rows.notes)
        found = (
            own_outliers(self._source, n_components, level)
            if rows is None
            else find_outliers(self._source, n_components, level, rows)
        )
        return show(distance_plot(found), ax)

    def missing(self, *, ax: Axes | None = None) -> Axes:
        """Where the table has missing cells, imputed or not."""
        return show(missing_map(self._source), ax)

    def _bootstrap(self, intervals: Any) -> Bootstrap | None:
        if intervals is None or isinstance(intervals, bool):
            return bootstrap(self._source) if intervals else None
        found = getattr(intervals, "_found", None)
        if not isinstance(found, Bootstrap) or intervals._fit is not self._source:
            raise InputError(
                _(
                    "{option} takes True, or what bootstrap() gave for this same result.",
                    option=Option("intervals"),
                )
            )
        return found
