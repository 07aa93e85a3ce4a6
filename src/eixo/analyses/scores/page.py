"""The chapters that show the rows: the biplots, and the explorer."""

from collections.abc import Iterator
from dataclasses import replace

from eixo.analyses.common.page import Page
from eixo.analyses.scores import ScoresAnalysis
from eixo.analyses.scores.colours import plane
from eixo.analyses.scores.explorer import explorer
from eixo.analyses.scores.figures import biplot
from eixo.analyses.scores.figures.cloud import RowOptions
from eixo.analyses.scores.figures.scores import scores
from eixo.document.blocks import Chapter, Figure, PageItem, SideBySide
from eixo.messages import _
from eixo.plots.chart import at_one_height

BOTH_WIDTHS = 8  # inches


def items(page: Page) -> Iterator[PageItem]:
    yield from filter(None, [_biplots(page), _exploring(page)])


def _biplots(page: Page) -> Chapter | None:
    components, has_rows = plane(page), page.fit.data is not None
    rows = RowOptions(page.options(ScoresAnalysis).color)
    if len(components.names) == 1:
        if not has_rows:
            return None
        guide = _("There is one component. Each row is placed by its score, in the table's order.")
        figure = Figure.of(_("Scores"), scores(components, None, rows))
        return Chapter("biplots", _("Scores"), guide, [figure])
    circle = Figure.of(_("Correlation circle"), biplot.circle(components))
    reading = _(
        "In the circle, a variable whose arrow nears the rim is well shown by these two "
        "components. One with a short arrow belongs to others."
    )
    if not has_rows:
        return Chapter("biplots", circle.title, reading, [circle])
    first, second = at_one_height(biplot.biplots(components, None, rows).charts, BOTH_WIDTHS)
    both = [
        Figure.of(_("Distance biplot"), first),
        Figure.of(_("Correlation biplot"), replace(second, key=None)),  # one key serves both
    ]
    guide = _(
        "Points are rows and arrows are variables. A row that lies far along an arrow tends to "
        "have a high value of it. Compare rows in the distance biplot, and variables in the "
        "correlation biplot."
    )
    return Chapter("biplots", _("Biplots"), guide, [SideBySide(both), reading, circle])


def _exploring(page: Page) -> Chapter | None:
    if page.fit.data is None or len(plane(page).names) < 2:
        return None
    guide = _(
        "Point at a row to see its values, or search for it by name. Drag to move, and zoom with "
        "the buttons or with Ctrl and the wheel."
    )
    return Chapter("explore", _("Explore"), guide, [explorer(page)])
