"""The chapter on the loadings."""

from collections.abc import Iterator

import numpy as np

from eixo.analyses.bootstrap.intervals import Interval
from eixo.analyses.bootstrap.page import whole_bootstrap
from eixo.analyses.bootstrap.part import interval_text
from eixo.analyses.common.page import Page
from eixo.analyses.variables import formulas as variables
from eixo.analyses.variables.loadings_figure import loadings as loadings_chart
from eixo.analyses.variables.part import STRONGEST_OF_EACH, strongest, variable_grid
from eixo.analyses.variance.scree import describe_intervals
from eixo.arrays import FloatArray, IndexArray
from eixo.document.blocks import Aside, Block, Chapter, Figure, PageItem, Table
from eixo.document.sections import fixed
from eixo.messages import _
from eixo.model.fit import Fit
from eixo.model.frames import component_names
from eixo.plots.palette import tint

MOST_DRAWN, MOST_VARIABLES = 4, 60


def items(page: Page) -> Iterator[PageItem]:
    fit, count, found = page.leading, page.described, whole_bootstrap(page)
    drawn = loadings_chart(fit, range(1, min(count, MOST_DRAWN) + 1), "auto", found)
    weights, correlations = fit.loadings[:, :count], variables.correlations(fit)[:, :count]
    many = len(fit.variables) > MOST_VARIABLES
    shown = strongest(weights) if many else np.arange(len(fit.variables))
    related = _("Correlations of the variables with the components")
    body: list[Block] = [
        Figure.of(_("Loadings"), drawn),
        _table(
            _("Loadings (eigenvectors)"), fit, weights, shown, found.loadings if found else None
        ),
        _table(related, fit, correlations, shown, found.correlations if found else None),
    ]
    remarks = [] if found is None else [describe_intervals(found)]
    if many:
        remarks.append(
            _(
                "Of {total:,} variables, this joins the {each} strongest of each component.",
                total=len(fit.variables),
                each=STRONGEST_OF_EACH,
            )
        )
    body += [Aside(" ".join(remarks))] if remarks else []
    guide = _(
        "A loading is a variable's weight in a component, and the correlation says how closely the "
        "two go together. Name a component by its strongest variables, and distrust one whose "
        "interval includes zero. Reversing all of a component's signs changes nothing."
    )
    yield Chapter("loadings", _("Loadings"), guide, body)


def _table(
    title: str, fit: Fit, values: FloatArray, shown: IndexArray, interval: Interval | None
) -> Table:
    grid = variable_grid(fit, values, shown, component_names(values.shape[1]))
    tints, intervals = {}, {}
    for (line, component), value in np.ndenumerate(values[shown]):
        tints[line, component + 1] = tint(value)
        if interval is not None and component < interval.lower.shape[1]:
            place = int(shown[line]), component
            intervals[line, component + 1] = interval_text(interval, place, lambda x: fixed(x, 2))
    return Table(title, grid, tints, intervals)
