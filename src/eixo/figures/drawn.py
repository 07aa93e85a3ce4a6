"""Each figure from a fit: choose the components, compute the geometry, and draw it.

Without `ax`, a figure goes on a page of its own that pyplot does not keep.
"""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from eixo.figures import contributions as of_contributions
from eixo.figures import loadings as of_loadings
from eixo.figures import pairs as of_pairs
from eixo.figures import planes
from eixo.figures import scree as of_scree
from eixo.figures.components import Choice, Source, components_of, principal
from eixo.figures.drawing.canvas import page_of
from eixo.figures.drawing.contributions import draw_contributions
from eixo.figures.drawing.gaps import draw_gap_map
from eixo.figures.drawing.loadings import draw_loadings
from eixo.figures.drawing.pairs import draw_correlations, draw_pairs
from eixo.figures.drawing.planes import draw_plane, draw_planes
from eixo.figures.drawing.scree import draw_scree
from eixo.figures.drawing.space import draw_space
from eixo.figures.missing import gap_map
from eixo.figures.outliers import distances
from eixo.figures.planes import RowOptions
from eixo.figures.scores import space
from eixo.model.fit import Fit
from eixo.stats.bootstrap.intervals import Bootstrap
from eixo.stats.outliers import Outliers
from eixo.stats.retention.rules import retention
from eixo.stats.scalings import Scaling, as_scaling

PLAIN = RowOptions()


def scree(
    fit: Fit, rules: bool = True, bootstrap: Bootstrap | None = None, *, ax: Axes | None = None
) -> Axes:
    return draw_scree(of_scree.scree(fit, retention(fit) if rules else None, bootstrap), ax)


def scores(
    source: Source, choice: Choice = None, rows: RowOptions = PLAIN, *, ax: Axes | None = None
) -> Axes:
    return draw_plane(planes.scores(components_of(source, choice, 2, (1, 2)), rows), ax)


def scores_3d(
    fit: Fit, choice: Choice = None, rows: RowOptions = PLAIN, *, ax: Axes | None = None
) -> Axes:
    return draw_space(space(principal(fit, choice, 3, (3,)), rows), ax)


def biplot(
    fit: Fit,
    choice: Choice = None,
    scaling: int | str = "distance",
    rows: RowOptions = PLAIN,
    variables: Any = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    components = principal(fit, choice, 2, (2,))
    return draw_plane(planes.biplot(components, as_scaling(scaling), rows, variables), ax)


def biplots(
    fit: Fit, choice: Choice = None, rows: RowOptions = PLAIN, variables: Any = None
) -> Figure:
    components = principal(fit, choice, 2, (2,))
    return draw_planes([planes.biplot(components, one, rows, variables) for one in Scaling])


def circle(
    source: Source, choice: Choice = None, variables: Any = None, *, ax: Axes | None = None
) -> Axes:
    return draw_plane(planes.circle(components_of(source, choice, 2, (2,)), variables), ax)


def loadings(
    source: Source,
    choice: Choice = None,
    kind: str = "auto",
    bootstrap: Bootstrap | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    components = components_of(source, choice, of_loadings.usual_components(kind))
    return draw_loadings(of_loadings.loadings(components, kind, bootstrap), ax)


def contributions(
    fit: Fit, choice: Choice = None, of: str = "variables", *, ax: Axes | None = None
) -> Axes:
    return draw_contributions(of_contributions.contributions(principal(fit, choice, 2), of), ax)


def pairs(fit: Fit, variables: Any = None) -> Figure:
    if of_pairs.can_pair(fit, variables):
        return draw_pairs(of_pairs.pairs(fit, variables))
    return page_of(correlations(fit, variables))


def correlations(fit: Fit, variables: Any = None, *, ax: Axes | None = None) -> Axes:
    return draw_correlations(of_pairs.correlations(fit, variables), ax)


def outliers(found: Outliers, *, ax: Axes | None = None) -> Axes:
    return draw_plane(distances(found), ax)


def missing(fit: Fit, *, ax: Axes | None = None) -> Axes:
    return draw_gap_map(gap_map(fit), ax)
