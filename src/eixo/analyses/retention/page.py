"""What the report says about the number of components."""

from collections.abc import Iterator

from eixo.analyses.common.page import Page
from eixo.analyses.retention.part import Recommended, rule_title
from eixo.analyses.retention.recommendation import advice, recommend
from eixo.document.blocks import (
    FINDINGS,
    Addition,
    Caution,
    Heading,
    Headline,
    Method,
    PageItem,
    blocks_of,
)
from eixo.document.sections import percent
from eixo.messages import Note, _, ngettext, number
from eixo.model.time_order import time_order

LITTLE = 0.5  # of the variance


def items(page: Page) -> Iterator[PageItem]:
    yield from (Headline(*pair) for pair in _headlines(page))
    title = Heading(_("How many components"))
    yield Addition(FINDINGS, [title, " ".join(_findings(page))])
    rules = blocks_of([_rules(page).rules_section()])
    yield Addition("variance", [title, str(advice(page.source)), *rules])
    if page.held < LITTLE:
        yield Caution(
            _(
                "The summary is partial: {rest:.0%} of the variance lies in the later components, "
                "so rows that are close on the first ones may still differ.",
                rest=1 - page.held,
            )
        )
    yield from map(Method, _methods(page))


def _rules(page: Page) -> Recommended:
    part = page.part(Recommended)
    assert part is not None  # every request has it
    return part


def _headlines(page: Page) -> Iterator[tuple[str, str]]:
    fit, count = page.fit, page.count
    if fit.decomposition.chosen_count is None and recommend(page.source).count == 0:
        yield "0", _("components above chance")
        return
    if fit.decomposition.chosen_count is None:
        yield str(count), ngettext("component recommended", "components recommended", count)
    else:
        yield number(count, ","), ngettext("component kept", "components kept", count)
    yield percent(page.held, 1), _("of the variance explained")


def _findings(page: Page) -> Iterator[str]:
    recommendation, chosen = recommend(page.source), page.fit.decomposition.chosen_count
    if chosen is None:
        yield str(recommendation.reason)
        if recommendation.count:
            yield ngettext(
                "It holds {share:.1%} of the variance.",
                "Together they hold {share:.1%} of the variance.",
                page.count,
                share=page.held,
            )
        return
    yield ngettext(
        "{count:,} component is kept, with {share:.2%} of the variance.",
        "{count:,} components are kept, with {share:.2%} of the variance.",
        chosen,
        share=page.held,
    )
    yield str(advice(page.source))


def _methods(page: Page) -> Iterator[str]:
    fit = page.fit
    if fit.decomposition.chosen_count is None and recommend(page.source).count == 0:
        yield _("No component held clearly more variance than chance would give it.")
        return
    yield ngettext(
        "The first component was retained, explaining {share:.1%} of the variance.",
        "The first {count:,} components were retained, explaining {share:.1%} of the variance.",
        page.count,
        share=page.held,
    )
    if isinstance(chosen_by := fit.decomposition.chosen_by, Note):
        yield str(chosen_by)
    elif chosen_by not in (None, "recommended"):
        yield _("The number was chosen by the rule {rule!q}.", rule=rule_title(str(chosen_by)))
    elif (chosen_by or fit.decomposition.chosen_count is None) and len(fit.variables) > 1:
        yield from _recommended_by(page)


def _recommended_by(page: Page) -> Iterator[str]:
    """Say how the count was chosen, naming a rule only if its own count is the same."""
    basis, verdicts = recommend(page.source).basis, _rules(page).verdicts()
    agreeing = [rule for rule, verdict in verdicts.items() if verdict.count == page.count]
    if basis == "kaiser":
        yield _("The number was chosen by Kaiser's rule.")
    elif basis == "cliff":
        yield _("The number was chosen at the last clear drop of the scree.")
    elif basis == "reconstruction" and basis in agreeing:
        yield _("The number was chosen by cross-validation of the cells.")
    elif basis == "parallel" and basis in agreeing:
        yield _("The number was chosen by parallel analysis.")
    elif basis != "saved":
        yield _(
            "The number is the one that eixo recommends, from the eigenvalues that chance would "
            "give, the drops of the scree and cross-validation together."
        )
    if time_order(page.fit) is not None:
        yield _("The serial dependence of the observations was allowed for.")
