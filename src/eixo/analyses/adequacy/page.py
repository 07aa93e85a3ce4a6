"""KMO and Bartlett's test, which end the chapter on the correlations."""

from collections.abc import Iterator

from eixo.analyses.adequacy.formulas import Adequacy, adequacy
from eixo.analyses.adequacy.part import AdequacyPart
from eixo.analyses.common.page import Page, unless_refused
from eixo.analyses.correlations.heat_map import MOST_CORRELATED
from eixo.document.blocks import Addition, Aside, Heading, PageItem, Table
from eixo.document.sections import Bullets, Grid, fixed
from eixo.messages import _
from eixo.model.fit import Fit
from eixo.plots.palette import CLOUD

WIDEST_MATRIX = 30  # variables; the exports have a matrix of any size


def items(page: Page) -> Iterator[PageItem]:
    """Yield the verdicts of the two measures, or the reason why there are none."""
    fit = page.fit
    at_hand = fit.decomposition.dispersion is not None or fit.data is not None
    if not at_hand or not 1 < len(fit.variables) <= MOST_CORRELATED:
        return
    if isinstance(found := unless_refused(lambda: adequacy(fit)), Aside):
        yield Addition("correlations", [found])
        return
    is_asked = page.part(AdequacyPart) is not None
    verdicts = Bullets(AdequacyPart(fit, found).verdicts())
    matrix = [_anti_image(fit, found)] if is_asked and len(fit.variables) <= WIDEST_MATRIX else []
    notes = (Aside(str(note)) for note in found.notes)
    yield Addition("correlations", [Heading(_("Adequacy")), verdicts, *notes, *matrix])


def _anti_image(fit: Fit, found: Adequacy) -> Table:
    names, values = list(map(str, fit.variables)), found.anti_image
    lines = [(name, *(fixed(v, 2) for v in line)) for name, line in zip(names, values, strict=True)]
    tints = {(at, at + 1): CLOUD for at in range(len(names))}
    title = _("Anti-image correlations, with each variable's KMO on the diagonal")
    return Table(title, Grid(("", *names), lines), tints)
