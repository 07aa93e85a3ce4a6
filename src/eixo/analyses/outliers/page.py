"""The chapter on the outliers."""

from collections.abc import Iterator

from eixo.analyses.common.page import Page
from eixo.analyses.outliers.distances import Outliers
from eixo.analyses.outliers.figure import distance_plot
from eixo.analyses.outliers.part import OutliersPart
from eixo.document.blocks import Aside, Caution, Chapter, Figure, Method, PageItem, blocks_of
from eixo.messages import _

OUTLIERS_LISTED = 20
MANY_FLAGGED = 2  # times as many as chance would flag
FAR_PAST = 3  # times a limit


def items(page: Page) -> Iterator[PageItem]:
    if isinstance(found := page.outliers, Aside):
        yield Chapter("outliers", _("Outliers"), "", [found])
    if not isinstance(found, Outliers):
        return
    figure = Figure.of(_("Distances of the rows"), distance_plot(found))
    guide = _(
        "A high T² marks a row that is extreme but follows the pattern. A high Q marks one that "
        "breaks it. A flag is a reason to check a row, and not to delete it."
    )
    body = [figure, *blocks_of(OutliersPart(found, OUTLIERS_LISTED))]
    yield Chapter("outliers", _("Outliers"), guide, body)
    yield from map(Caution, _cautions(found))
    yield from map(Method, _methods(found))


def _cautions(outliers: Outliers) -> Iterator[str]:
    if len(worst := outliers.worst_first()):
        flagged, judged = outliers.counts
        expected = outliers.limits.false_alarm_rate * judged
        excess = max(outliers.t2_excess[worst[0]], outliers.q_excess[worst[0]])
        if flagged > MANY_FLAGGED * expected + 1 or excess > FAR_PAST:
            look = _("Look first at {names!q}.", names=outliers.labels.texts(worst[:3]))
            yield f"{OutliersPart(outliers).count_sentence()} {look}"


def _methods(outliers: Outliers) -> Iterator[str]:
    yield _(
        "Observations were screened with Hotelling's T² and the squared residual Q, at the "
        "{level:g}% level.",
        level=100 * outliers.limits.level,
    )
    if names := outliers.limits.from_bulk:
        yield _("A lognormal law was fitted to the quartiles of {names}.", names=names)
