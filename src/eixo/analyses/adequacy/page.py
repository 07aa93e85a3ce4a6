"""KMO and Bartlett's test, which end the chapter on the correlations."""

from collections.abc import Iterator

from eixo.analyses.adequacy.formulas import adequacy
from eixo.analyses.adequacy.part import AdequacyPart
from eixo.analyses.common.page import Page, unless_refused
from eixo.analyses.correlations.heat_map import MOST_CORRELATED
from eixo.document.blocks import Addition, Aside, Heading, PageItem
from eixo.document.sections import Bullets
from eixo.messages import _


def items(page: Page) -> Iterator[PageItem]:
    fit = page.fit
    at_hand = fit.decomposition.dispersion is not None or fit.data is not None
    if not at_hand or not 1 < len(fit.variables) <= MOST_CORRELATED:
        return
    if isinstance(found := unless_refused(lambda: adequacy(fit)), Aside):
        yield Addition("correlations", [found])
        return
    verdicts = Bullets(AdequacyPart(fit, found).verdicts())
    notes = (Aside(str(note)) for note in found.notes)
    yield Addition("correlations", [Heading(_("Adequacy")), verdicts, *notes])
