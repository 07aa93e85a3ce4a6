"""How many components there are, and what they are made of."""

from collections.abc import Iterator

import numpy as np

from eixo.arrays import FloatArray, IndexArray
from eixo.figures.biplot import circle
from eixo.figures.cross_validation import validation_curve
from eixo.figures.loadings import loadings as loadings_chart
from eixo.figures.scree import describe_intervals, scree
from eixo.messages import _
from eixo.model.fit import Fit
from eixo.model.frames import component_names
from eixo.plots.palette import tint
from eixo.report.document import fixed
from eixo.report.page.analyses import Analyses
from eixo.report.page.blocks import Aside, Block, Chapter, Figure, Heading, Table, blocks_of
from eixo.report.parts.bootstrap import Intervals, interval_text
from eixo.report.parts.cross_validation import Prediction
from eixo.report.parts.permutation import Permutations
from eixo.report.parts.rotation import Rotated
from eixo.report.parts.variables import STRONGEST_OF_EACH, strongest, variable_grid
from eixo.report.parts.variance import Variance
from eixo.stats import variables
from eixo.stats.bootstrap.intervals import Interval
from eixo.stats.retention.recommendation import advice

MOST_DRAWN, MOST_VARIABLES = 4, 60


def variance(study: Analyses) -> Chapter:
    fit = study.fit
    body: list[Block] = [
        Figure.of(_("Scree plot"), scree(fit, study.retention, study.bootstrap)),
        *blocks_of(Variance(fit)),
        Heading(_("How many components")),
        str(advice(study.source)),
        *blocks_of([study.rules.rules_section()]),
    ]
    if permutations := study.asked(Permutations):
        body += blocks_of(permutations)
    guide = _(
        "An eigenvalue is the variance along a component. Keep those that stand above what chance "
        "would give, before the curve flattens. The rules often disagree, so look for their middle."
    )
    return Chapter("variance", _("Variance explained"), guide, body)


def loadings(study: Analyses) -> Chapter:
    fit, count, found = study.leading, study.described, study.bootstrap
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
    body += [*([Aside(" ".join(remarks))] if remarks else []), *_stability(study)]
    guide = _(
        "A loading is a variable's weight in a component, and the correlation says how closely the "
        "two go together. Name a component by its strongest variables, and distrust one whose "
        "interval includes zero. Reversing all of a component's signs changes nothing."
    )
    return Chapter("loadings", _("Loadings"), guide, body)


def rotation(study: Analyses) -> Chapter | None:
    if (part := study.asked(Rotated)) is None:
        return None
    body = [*blocks_of(part), Figure.of(_("Rotated loadings"), loadings_chart(part.rotation))]
    if len(part.rotation.names) > 1:
        body.append(Figure.of(_("Correlation circle, rotated"), circle(part.rotation)))
    guide = _(
        "A rotation shares the same variance among new axes, so that each variable weighs mostly "
        "on one. They are easier to name, and are no longer principal components."
    )
    return Chapter("rotation", _("Rotation"), guide, body)


def prediction(study: Analyses) -> Chapter | None:
    if (part := study.asked(Prediction)) is None:
        return None
    [section] = part.sections()
    curve = Figure.of(section.title, validation_curve(part.validation))
    guide = _(
        "Each score comes from rows that the model had not seen. Prefer the fewest components that "
        "come within one standard error of the best."
    )
    return Chapter("prediction", _("Cross-validation"), guide, [curve, *blocks_of([section])])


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


def _stability(study: Analyses) -> Iterator[Block]:
    if isinstance(found := study.intervals, Aside):
        yield found
    if not isinstance(found, Intervals):
        return
    yield Heading(_("How stable the components are"))
    sections = list(found.sections())
    if study.bootstrap is None:
        yield _(
            "These intervals are those of a random {count:,} of the {total:,} rows. They lie "
            "around that sample's estimates, and the whole table's are narrower.",
            count=found.fit.n_rows,
            total=study.fit.n_rows,
        )
    yield from blocks_of(sections if study.bootstrap is None else sections[:1])
