"""The figures of a typology. Importing this loads matplotlib."""

from dataclasses import dataclass

from matplotlib.axes import Axes

from eixo.analyses.clusters.dendrogram import dendrogram
from eixo.analyses.clusters.figures import profile_map, scores_by_cluster
from eixo.analyses.clusters.typology import Typology
from eixo.analyses.scores.figures.components import Choice
from eixo.plots.mpl.figure import show


@dataclass(frozen=True, repr=False)
class ClusterPlots:
    """The figures of a typology: `dendrogram`, `scores` and `profiles`."""

    _typology: Typology

    def __repr__(self) -> str:
        return "<Plots: dendrogram, profiles, scores>"

    def dendrogram(self, *, ax: Axes | None = None) -> Axes:
        """Draw Ward's tree and its cut: up to 60 rows by name, or else the top branches.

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
        >>> eixo.pca(eixo.example("students")).cluster(2).plot.dendrogram().get_xlabel()
        "Ward's distance"
        """
        return show(dendrogram(self._typology), ax)

    def scores(self, components: Choice = None, *, ax: Axes | None = None) -> Axes:
        """Draw the rows on two components, with a colour and a shape for each cluster.

        Parameters
        ----------
        components : int, str or sequence of them, optional
            Numbers from 1, or names: `(1, 3)` or `("PC1", "PC3")`. By default the first two.
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default a new figure is made.

        Returns
        -------
        matplotlib.axes.Axes
            The Axes that were drawn on.

        Examples
        --------
        >>> import eixo
        >>> ax = eixo.pca(eixo.example("students")).cluster(2).plot.scores()
        """
        return show(scores_by_cluster(self._typology, components), ax)

    def profiles(self, *, ax: Axes | None = None) -> Axes:
        """Draw a heat map of the clusters' means, in standard deviations from the overall means.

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
        >>> eixo.pca(eixo.example("students")).cluster(2).plot.profiles().get_xlabel()
        'Cluster'
        """
        return show(profile_map(self._typology), ax)
