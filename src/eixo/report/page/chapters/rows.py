"""The rows on the components: biplots, the explorer, groups and outliers."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from eixo.figures import biplot
from eixo.figures.cloud import RowOptions
from eixo.figures.colouring import MOST_GROUPS
from eixo.figures.outliers import distance_plot
from eixo.figures.scores import scores
from eixo.messages import _, number
from eixo.model.frames import component_names
from eixo.plots.chart import at_one_height
from eixo.plots.palette import tint
from eixo.plots.picking import largest
from eixo.report.document import Grid, fixed
from eixo.report.page.analyses import Analyses
from eixo.report.page.blocks import Aside, Block, Chapter, Figure, SideBySide, Table, blocks_of
from eixo.report.page.explorer import explorer
from eixo.report.parts.outliers import Outlying
from eixo.report.parts.supplementary import Supplementary
from eixo.stats import supplementary

BOTH_WIDTHS = 8  # inches
OUTLIERS_LISTED = 20


def biplots(study: Analyses) -> Chapter | None:
    components, has_rows, rows = study.plane, study.fit.data is not None, RowOptions(study.color)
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


def exploring(study: Analyses) -> Chapter | None:
    if study.fit.data is None or len(study.plane.names) < 2:
        return None
    guide = _(
        "Point at a row to see its values, or search for it by name. Drag to move, and zoom with "
        "the buttons or with Ctrl and the wheel."
    )
    return Chapter("explore", _("Explore"), guide, [explorer(study)])


def groups(study: Analyses) -> Chapter | None:
    if study.groups is None:
        return None
    color, _column = study.groups
    plane = scores(study.plane, None, RowOptions(color, labels=False))
    body = [Figure.of(_("Scores by group"), plane), *_means(study)]
    guide = _(
        "The groups took no part in the fit, so any separation between them comes from the "
        "variables. η² is the share of a component's variance that lies between the groups."
    )
    return Chapter("groups", _("Groups"), guide, body)


def supplements(study: Analyses) -> Chapter | None:
    if not (body := blocks_of(Supplementary(study.leading))):
        return None
    guide = _(
        "These columns and rows did not shape the components. They are placed on them afterwards, "
        "to help in reading them."
    )
    return Chapter("supplementary", _("Supplementary"), guide, body)


def outliers(study: Analyses) -> Chapter | None:
    if (found := study.outliers) is None:
        return None
    if isinstance(found, Aside):
        return Chapter("outliers", _("Outliers"), "", [found])
    figure = Figure.of(_("Distances of the rows"), distance_plot(found))
    guide = _(
        "A high T² marks a row that is extreme but follows the pattern. A high Q marks one that "
        "breaks it. A flag is a reason to check a row, and not to delete it."
    )
    body = [figure, *blocks_of(Outlying(found, OUTLIERS_LISTED))]
    return Chapter("outliers", _("Outliers"), guide, body)


def _means(study: Analyses) -> Iterator[Block]:
    fit, count = study.with_groups, study.described
    if not (found := supplementary.grouped(fit)[0]).levels:
        return
    shown, names = np.sort(largest(found.counts.astype(float), MOST_GROUPS)), component_names(count)
    means = found.coordinates[shown, :count]
    decimals = np.clip(2 - np.log10(fit.eigenvalues[:count]) // 2, 0, 12).astype(int).tolist()
    rows = [
        (found.levels[level], number(found.counts[level], ","), *map(fixed, line, decimals))
        for level, line in zip(shown.tolist(), means, strict=True)
    ]
    effects = (means / np.sqrt(fit.eigenvalues[:count]) / 2).clip(-1, 1)
    tints = {(line, place + 2): tint(effect) for (line, place), effect in np.ndenumerate(effects)}
    shares = [
        _("{share:.1%} of {component}", share=share, component=name)
        for share, name in zip(found.eta2, names, strict=False)
    ]
    yield _("The differences between the groups (η²) make up {shares}.", shares=shares)
    header = (str(found.name), _("Rows"), *names)
    yield Table(_("Mean scores of the groups"), Grid(header, rows), tints)
    if len(shown) < len(found.levels):
        total = len(found.levels)
        yield Aside(_("These are the {count} largest of {total:,}.", count=len(shown), total=total))
