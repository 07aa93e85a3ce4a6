"""The figures that principal and rotated components share. Importing this loads matplotlib."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes

from eixo.analyses.scores.figures.biplot import circle
from eixo.analyses.scores.figures.cloud import RowOptions
from eixo.analyses.scores.figures.components import Choice, Source
from eixo.analyses.scores.figures.scores import scores
from eixo.analyses.variables.loadings_figure import loadings
from eixo.plots.mpl.figure import show


@dataclass(frozen=True, repr=False)
class ComponentPlots:
    """The figures that principal and rotated components both have."""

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
        """Draw the rows on two components, or along one.

        Parameters
        ----------
        components : int, str or sequence of them, optional
            Numbers from 1, or names: `(1, 3)` or `("PC1", "PC3")`. By default the first two.
        color : column name, array-like or False, optional
            A column of the table, or a value for each row. By default the first supplementary
            category; False draws one colour.
        outline : {"auto", "ellipse", "confidence", "hull", "none"}
            What is drawn around each group: the ellipse that holds 95% of a normal group, the
            95% confidence region of its mean, or its convex hull. "auto" draws ellipses for
            up to six groups.
        labels : int, list or bool, optional
            How many rows to name, the farthest first; a list of their labels; True for all (at
            most 300) or False for none. By default all of up to 50 rows, and 10 of more.
        trim : bool, default True
            Keep a few far rows from squeezing the others, by leaving them outside the view.
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default a new figure is made.

        Returns
        -------
        matplotlib.axes.Axes
            The Axes that were drawn on.

        References
        ----------
        Fox, J. and Weisberg, S. (2019). An R Companion to Applied Regression, 3rd ed., whose
        `car::dataEllipse` draws the same ellipses.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("decathlon"), supplementary=["Rank", "Points"])
        >>> ax = result.plot.scores((1, 3), color="Competition", labels=5)
        >>> ax.get_ylabel()
        'PC3 (14.0%)'
        """
        rows = RowOptions(color, labels, outline, trim)
        return show(scores(self._source, components, rows), ax)

    def circle(
        self, components: Choice = None, *, variables: Any = None, ax: Axes | None = None
    ) -> Axes:
        """Draw each variable as an arrow to its correlations with two components.

        Parameters
        ----------
        components : int, str or sequence of them, optional
            Numbers from 1, or names: `(1, 3)` or `("PC1", "PC3")`. By default the first two.
        variables : int, list or True, optional
            How many of the best represented variables to draw, their names, or True for all.
            By default all of up to 30 variables, and up to 16 of more.
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default a new figure is made.

        Returns
        -------
        matplotlib.axes.Axes
            The Axes that were drawn on.

        References
        ----------
        Abdi, H. and Williams, L. J. (2010). Principal component analysis. WIREs Computational
        Statistics, 2(4), 433-459.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("decathlon"), supplementary=["Rank", "Points"])
        >>> result.plot.circle(variables=5).get_xlabel()
        'PC1 (32.7%)'
        """
        return show(circle(self._source, components, variables), ax)

    def loadings(
        self, components: Choice = None, *, kind: str = "auto", ax: Axes | None = None
    ) -> Axes:
        """Draw the loadings as bars, as a heat map or as curves.

        Parameters
        ----------
        components : int, str or sequence of them, optional
            Numbers from 1, or names: `(1, 3)` or `("PC1", "PC3")`. By default the first four,
            or twelve in a heat map.
        kind : {"auto", "bars", "heatmap", "curves"}
            "auto" draws curves where the names are ordered numbers, such as wavelengths or
            years, and bars otherwise.
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default a new figure is made.

        Returns
        -------
        matplotlib.axes.Axes
            The Axes that were drawn on.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("decathlon"), supplementary=["Rank", "Points"])
        >>> result.rotate("varimax", n_components=3).plot.loadings().get_xlabel()
        'Rotated loading'
        """
        return show(loadings(self._source, components, kind), ax)
