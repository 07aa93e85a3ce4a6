"""`result.plot`. Importing this module loads matplotlib."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from eixo.analyses.bootstrap.intervals import Bootstrap, bootstrap
from eixo.analyses.common.views import warn_of
from eixo.analyses.correlations.heat_map import correlation_map, correlations
from eixo.analyses.correlations.pairs import can_pair, pairs
from eixo.analyses.missing.figure import missing_map
from eixo.analyses.outliers.distances import LEVEL, find_outliers
from eixo.analyses.outliers.figure import distance_plot
from eixo.analyses.retention.rules import retention
from eixo.analyses.scores.figures.biplot import biplot, biplots
from eixo.analyses.scores.figures.cloud import RowOptions
from eixo.analyses.scores.figures.components import Choice
from eixo.analyses.scores.figures.scores import scores_3d
from eixo.analyses.scores.plots import ComponentPlots
from eixo.analyses.variables.contributions_figure import contributions
from eixo.analyses.variables.loadings_figure import loadings
from eixo.analyses.variance.scree import scree
from eixo.messages import InputError, Option, _
from eixo.model.fit import Fit
from eixo.model.new_rows import new_rows
from eixo.plots.mpl.canvas import page_of
from eixo.plots.mpl.figure import show


@dataclass(frozen=True, repr=False)
class Plots(ComponentPlots):
    """The figures of an analysis."""

    _source: Fit

    def scree(self, *, rules: bool = True, intervals: Any = False, ax: Axes | None = None) -> Axes:
        """Draw the eigenvalues, their shares of the variance, and the cumulative share.

        Parameters
        ----------
        rules : bool, default True
            Draw parallel analysis, the broken stick and the recommended count.
        intervals : bool or Bootstrap, default False
            True draws bootstrap intervals. What `result.bootstrap()` gave draws those.
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default a new figure is made.

        Returns
        -------
        matplotlib.axes.Axes
            The Axes that were drawn on.

        References
        ----------
        Cattell, R. B. (1966). The scree test for the number of factors. Multivariate
        Behavioral Research, 1(2), 245-276.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("decathlon"), supplementary=["Rank", "Points"])
        >>> result.plot.scree(rules=False).get_ylabel()
        'Eigenvalue'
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
        """Draw the loadings (the eigenvectors) as bars, as a heat map or as curves.

        Parameters
        ----------
        components : int, str or sequence of them, optional
            Numbers from 1, or names: `(1, 3)` or `("PC1", "PC3")`. By default the first four,
            or twelve in a heat map.
        kind : {"auto", "bars", "heatmap", "curves"}
            "auto" draws curves where the names are ordered numbers, such as wavelengths or
            years, and bars otherwise.
        intervals : bool or Bootstrap, default False
            True draws bootstrap intervals. What `result.bootstrap()` gave draws those.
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
        >>> ax = result.plot.loadings((1, 2), intervals=result.bootstrap(draws=200))
        >>> ax.get_xlabel()
        'Loading (eigenvector)'
        """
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
        """Draw the rows on three components.

        Parameters
        ----------
        components : int, str or sequence of them, optional
            Numbers from 1, or names: `(1, 3)` or `("PC1", "PC3")`. By default the first three.
        color : column name, array-like or False, optional
            A column of the table, or a value for each row. By default the first supplementary
            category; False draws one colour.
        labels : int, list or bool, optional
            How many rows to name, the farthest first; a list of their labels; True for all (at
            most 300) or False for none. By default all of up to 50 rows, and 10 of more.
        trim : bool, default True
            Keep a few far rows from squeezing the others, by leaving them outside the view.
        ax : matplotlib.axes.Axes, optional
            Where to draw, made with `projection="3d"`. By default a new figure is made.

        Returns
        -------
        matplotlib.axes.Axes
            The Axes that were drawn on.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("decathlon"), supplementary=["Rank", "Points"])
        >>> result.plot.scores_3d(color="Competition").get_zlabel()
        'PC3 (14.0%)'
        """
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
        """Draw the rows as points and the variables as arrows, on two components.

        With scores F, eigenvectors U and eigenvalues Λ, scaling 1 draws F and U, and scaling 2
        draws FΛ^-½ and UΛ^½. All arrows share one stretch, which the caption states.

        Parameters
        ----------
        components : int, str or sequence of them, optional
            Numbers from 1, or names: `(1, 3)` or `("PC1", "PC3")`. By default the first two.
        scaling : {"distance", "correlation", 1, 2}, default "distance"
            Scaling 1, "distance", keeps the distances between rows. Scaling 2, "correlation",
            keeps the angles between variables.
        variables : int, list or True, optional
            How many of the best represented variables to draw, their names, or True for all.
            By default all of up to 30 variables, and up to 16 of more.
        color : column name, array-like or False, optional
            A column of the table, or a value for each row. By default the first supplementary
            category; False draws one colour.
        outline : {"auto", "ellipse", "confidence", "hull", "none"}
            What is drawn around each group: the ellipse that holds 95% of a normal group, the
            95% confidence region of its mean, or its convex hull. "auto" draws none.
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
        Gabriel, K. R. (1971). The biplot graphic display of matrices with application to
        principal component analysis. Biometrika, 58(3), 453-467.

        Legendre, P. and Legendre, L. (2012). Numerical Ecology, 3rd ed., section 9.1.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("decathlon"), supplementary=["Rank", "Points"])
        >>> result.plot.biplot(scaling=2, color="Competition").get_xlabel()
        'PC1 (32.7%)'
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
        """Draw the biplots of scalings 1 and 2 side by side.

        Parameters
        ----------
        components : int, str or sequence of them, optional
            Numbers from 1, or names: `(1, 3)` or `("PC1", "PC3")`. By default the first two.
        variables : int, list or True, optional
            How many of the best represented variables to draw, their names, or True for all.
            By default all of up to 30 variables, and up to 16 of more.
        color : column name, array-like or False, optional
            A column of the table, or a value for each row. By default the first supplementary
            category; False draws one colour.
        outline : {"auto", "ellipse", "confidence", "hull", "none"}
            What is drawn around each group: the ellipse that holds 95% of a normal group, the
            95% confidence region of its mean, or its convex hull. "auto" draws none.
        labels : int, list or bool, optional
            How many rows to name, the farthest first; a list of their labels; True for all (at
            most 300) or False for none. By default all of up to 50 rows, and 10 of more.
        trim : bool, default True
            Keep a few far rows from squeezing the others, by leaving them outside the view.

        Returns
        -------
        matplotlib.figure.Figure
            The figure that holds the panels.

        References
        ----------
        Gabriel, K. R. (1971). The biplot graphic display of matrices with application to
        principal component analysis. Biometrika, 58(3), 453-467.

        Legendre, P. and Legendre, L. (2012). Numerical Ecology, 3rd ed., section 9.1.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("students"))
        >>> len(result.plot.biplots().axes)
        2
        """
        rows = RowOptions(color, labels, outline, trim)
        return show(biplots(self._source, components, rows, variables))

    def contributions(
        self, components: Choice = None, *, of: str = "variables", ax: Axes | None = None
    ) -> Axes:
        """Draw how much each variable, or each row, contributes to some components.

        Each component's contributions are weighted by its eigenvalue, so that they add up to
        100% over the components together.

        Parameters
        ----------
        components : int, str or sequence of them, optional
            Numbers from 1, or names: `(1, 3)` or `("PC1", "PC3")`. By default the first two.
        of : {"variables", "rows"}, default "variables"
            Whose contributions to draw.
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
        >>> result.plot.contributions(of="rows").get_xlabel()
        'Contribution to PC1 and PC2 (%)'
        """
        return show(contributions(self._source, components, of), ax)

    def pairs(self, variables: Any = None) -> Figure:
        """Draw each variable against each other, with a LOWESS curve and Pearson's r.

        More than twelve variables, or a result without rows, get the heat map of `correlations`.

        Parameters
        ----------
        variables : list, optional
            The names of the variables to draw. By default all of them.

        Returns
        -------
        matplotlib.figure.Figure
            The figure that holds the panels.

        References
        ----------
        Cleveland, W. S. (1979). Robust locally weighted regression and smoothing scatterplots.
        Journal of the American Statistical Association, 74(368), 829-836.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("students"))
        >>> figure = result.plot.pairs(["Frequencia", "Estudo_horas"])
        >>> figure.axes[0].texts[0].get_text()
        '0.90'
        """
        if can_pair(self._source, variables):
            return show(pairs(self._source, variables))
        return page_of(self.correlations(variables))

    def correlations(self, variables: Any = None, *, ax: Axes | None = None) -> Axes:
        """Draw Pearson's correlations between the variables as a heat map.

        Parameters
        ----------
        variables : list, optional
            The names of the variables to draw. By default all of them.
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
        >>> ax = result.plot.correlations(["100m", "400m"])
        >>> [name.get_text() for name in ax.get_yticklabels()]
        ['100m', '400m']
        """
        return show(correlation_map(correlations(self._source, variables)), ax)

    def outliers(
        self,
        new: Any = None,
        *,
        n_components: int | None = None,
        level: float = LEVEL,
        ax: Axes | None = None,
    ) -> Axes:
        """Draw each row's squared residual Q against its Hotelling's T², with their limits.

        Parameters
        ----------
        new : table or path, optional
            New rows to draw. By default the rows of the table itself.
        n_components : int, optional
            The number of components in the model, by default as in `result.outliers`.
        level : float, default 0.99
            The probability that a clean, normal row lies within each limit.
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default a new figure is made.

        Returns
        -------
        matplotlib.axes.Axes
            The Axes that were drawn on.

        References
        ----------
        Jackson, J. E. (1991). A User's Guide to Principal Components, chapters 1 and 2.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("decathlon"), supplementary=["Rank", "Points"])
        >>> result.plot.outliers(n_components=2, level=0.95).get_ylabel()
        'Q, the squared residual'
        """
        rows = None if new is None else new_rows(self._source, new)
        warn_of(() if rows is None else rows.notes)
        found = (
            find_outliers(self._source, n_components, level)
            if rows is None
            else find_outliers(self._source, n_components, level, rows)
        )
        return show(distance_plot(found), ax)

    def missing(self, *, ax: Axes | None = None) -> Axes:
        """Draw where the table has missing cells, whether they were imputed or not.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default a new figure is made.

        Returns
        -------
        matplotlib.axes.Axes
            The Axes that were drawn on.

        Examples
        --------
        >>> import eixo
        >>> import warnings
        >>> import pandas as pd
        >>> table = pd.read_csv(eixo.example("decathlon"))
        >>> table.loc[3, "400m"] = None
        >>> with warnings.catch_warnings(action="ignore"):  # of the row that is left out
        ...     ax = eixo.pca(table).plot.missing()
        >>> [name.get_text() for name in ax.get_yticklabels()]
        ['400m (1)']
        """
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
