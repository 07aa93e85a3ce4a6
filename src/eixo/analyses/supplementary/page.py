"""The chapters on the groups of rows, and on what is supplementary."""

from collections.abc import Iterator

import numpy as np

from eixo.analyses.common.page import Page
from eixo.analyses.scores.colours import groups, plane, with_groups
from eixo.analyses.scores.figures.cloud import RowOptions
from eixo.analyses.scores.figures.colouring import MOST_GROUPS
from eixo.analyses.scores.figures.scores import scores
from eixo.analyses.supplementary import formulas as supplementary
from eixo.analyses.supplementary.part import SupplementaryPart
from eixo.document.blocks import (
    Aside,
    Block,
    Chapter,
    Figure,
    Method,
    PageItem,
    Table,
    blocks_of,
)
from eixo.document.sections import Grid, fixed
from eixo.messages import _, number
from eixo.model.frames import component_names
from eixo.plots.palette import tint
from eixo.plots.picking import largest


def items(page: Page) -> Iterator[PageItem]:
    """Yield the two chapters where they apply, and the method of any tests on a plane."""
    part = page.part(SupplementaryPart)
    tests = None if part is None else part.plane
    yield from filter(None, [_groups(page), _supplements(SupplementaryPart(page.leading, tests))])
    if tests is not None:
        yield Method(
            _(
                "Each supplementary column was fitted to the plane of {names}, and its r² was "
                "tested with {draws:,} permutations.",
                names=tests.components,
                draws=tests.draws,
            )
        )


def _groups(page: Page) -> Chapter | None:
    if (found := groups(page)) is None:
        return None
    color, _column = found
    figure = scores(plane(page), None, RowOptions(color, labels=False))
    body = [Figure.of(_("Scores by group"), figure), *_means(page)]
    guide = _(
        "The groups took no part in the fit, so any separation between them comes from the "
        "variables. η² is the share of a component's variance that lies between the groups."
    )
    return Chapter("groups", _("Groups"), guide, body)


def _supplements(part: SupplementaryPart) -> Chapter | None:
    if not (body := blocks_of(part)):
        return None
    guide = _(
        "These columns and rows did not shape the components. They are placed on them afterwards, "
        "to help in reading them."
    )
    return Chapter("supplementary", _("Supplementary"), guide, body)


def _means(page: Page) -> Iterator[Block]:
    fit, count = with_groups(page), page.described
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
