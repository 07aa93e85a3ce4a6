"""The chapters on the rotated components, and on the table for a paper."""

from collections.abc import Iterator

from eixo.analyses.common.page import Page
from eixo.analyses.rotation import table_layout as layout
from eixo.analyses.rotation.part import RotationPart
from eixo.analyses.rotation.table_part import TablePart
from eixo.analyses.scores.figures.biplot import circle
from eixo.analyses.variables.loadings_figure import loadings as loadings_chart
from eixo.analyses.variables.part import variable_grid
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
from eixo.messages import _
from eixo.plots.palette import tint

MOST_LINES = 250


def items(page: Page) -> Iterator[PageItem]:
    """Yield the chapter and its methods, if a rotation or a table was asked for."""
    if (rotated := page.part(RotationPart)) is not None:
        yield from _rotation(rotated)
    elif (unrotated := page.part(TablePart)) is not None:
        guide = _(
            "Each variable stands under the component on which it loads most. An alpha of 0.7 or "
            "more is usually taken to mean that those variables can be added up as one scale."
        )
        yield Chapter("table", _("Table for a paper"), guide, list(_table(unrotated)))
    else:
        return
    yield Method(
        _(
            "Cronbach's alpha was computed for the variables that load most on each component, "
            "after reversing those with a negative loading."
        )
    )


def _rotation(part: RotationPart) -> Iterator[PageItem]:
    rotation = part.rotation
    body = [
        *_table(part.table_part),
        *blocks_of(part.correlations()),
        Figure.of(_("Rotated loadings"), loadings_chart(rotation)),
        Figure.of(_("Correlation circle, rotated"), circle(rotation)),
    ]
    guide = _(
        "A rotation shares the same variance among new axes, so that each variable weighs mostly "
        "on one. They are easier to name, and are no longer principal components."
    )
    yield Chapter("rotation", _("Rotation"), guide, body)
    how = {"count": rotation.fit.n_components, "method": rotation.method}
    yield Method(
        _("The first {count} were rotated by {method}, with Kaiser normalisation.", **how)
        if rotation.normalized
        else _("The first {count} were rotated by {method}, without normalisation.", **how)
    )


def _table(part: TablePart) -> Iterator[Block]:
    table = part.table
    shown = layout.strongest(table, MOST_LINES)
    tints = {
        (line, int(main) + 1): tint(float(table.loadings[at, main].clip(-1, 1)))
        for line, at in enumerate(shown.tolist())
        if (main := table.main[at]) >= 0
    }
    yield Table(layout.title(table), layout.grid(table, most=MOST_LINES), tints)
    yield Aside(" ".join([*layout.notes(table), part.residuals_sentence()]))
    coefficients = variable_grid(table.fit, table.score_coefficients, shown, table.names)
    yield Table(_("Score coefficients"), coefficients)
    yield Aside(_("A score is the sum of the standardised variables times these coefficients."))
    if len(shown) < len(table.order):
        yield Aside(
            _(
                "These tables have the {shown} strongest of {total:,} variables. The exported "
                "tables have them all.",
                shown=len(shown),
                total=len(table.order),
            )
        )
