"""`result.plot`. Importing this module loads matplotlib."""

from __future__ import annotations

from typing import Any, TypeVar

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from eixo.api.views import View
from eixo.plots import figures
from eixo.plots.drawing.canvas import show
from eixo.plots.geometry.axes import Choice
from eixo.plots.geometry.planes import RowOptions

Drawn = TypeVar("Drawn", bound=Axes | Figure)


class Plots(View):
    """The figures of an analysis. Each draws on `ax`, or on a new pyplot figure.

    `components` are numbers from 1, or names: `(1, 3)` or `("PC1", "PC3")`.
    """

    def __repr__(self) -> str:
        return f"<Plots: {', '.join(name for name in vars(type(self)) if name[0] != '_')}>"

    def scree(self, *, ax: Axes | None = None) -> Axes:
        """The eigenvalues, their shares of the variance, and the cumulative share."""
        return _shown(figures.scree(self._fit, ax=ax))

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
                or "none". By default, ellipses for up to six groups.
            labels: How many rows to name, a list of their labels, True for all or False for none.
            trim: Keep a few far rows from squeezing the others, and mark them at the edge.
        """
        rows = RowOptions(color, labels, outline, trim)
        return _shown(figures.scores(self._fit, components, rows, ax=ax))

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
        return _shown(figures.scores_3d(self._fit, components, rows, ax=ax))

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
        return _shown(figures.biplot(self._fit, components, scaling, rows, variables, ax=ax))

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
        return _shown(figures.biplots(self._fit, components, rows, variables))

    def circle(
        self, components: Choice = None, *, variables: Any = None, ax: Axes | None = None
    ) -> Axes:
        """The correlations of the variables with two components. `variables` is as in `biplot`."""
        return _shown(figures.circle(self._fit, components, variables, ax=ax))

    def loadings(
        self, components: Choice = None, *, kind: str = "auto", ax: Axes | None = None
    ) -> Axes:
        """As "bars", a "heatmap" or "curves". Wavelengths and years get curves by default."""
        return _shown(figures.loadings(self._fit, components, kind, ax=ax))

    def contributions(
        self, components: Choice = None, *, of: str = "variables", ax: Axes | None = None
    ) -> Axes:
        """The "variables" or "rows" that make up the components; by default, the first two."""
        return _shown(figures.contributions(self._fit, components, of, ax=ax))

    def pairs(self, variables: Any = None) -> Figure:
        """Each variable against each other. More than twelve get the correlation heat map."""
        return _shown(figures.pairs(self._fit, variables))

    def correlations(self, variables: Any = None, *, ax: Axes | None = None) -> Axes:
        """The correlations between the variables, as a heat map."""
        return _shown(figures.correlations(self._fit, variables, ax=ax))


def _shown(drawn: Drawn) -> Drawn:
    show(drawn)
    return drawn
