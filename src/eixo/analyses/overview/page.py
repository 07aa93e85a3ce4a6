"""The opening of the findings, and the chapter on the data."""

from collections.abc import Iterator

import numpy as np

from eixo.analyses.common.page import Page
from eixo.analyses.missing.filled_cells import means_and_spreads
from eixo.analyses.overview.diagnostics import all_notes
from eixo.analyses.overview.methods import on_the_matrix, on_the_treatment
from eixo.analyses.overview.part import method_of, size_of
from eixo.document.blocks import (
    FINDINGS,
    Aside,
    Block,
    Caution,
    Chapter,
    Heading,
    Headline,
    Method,
    PageItem,
    Table,
)
from eixo.document.sections import Bullets, Grid, percent
from eixo.messages import _, ngettext, number
from eixo.model.components import with_components
from eixo.model.fit import Fit
from eixo.plots.picking import largest

MOST_VARIABLES, OF_MORE = 60, 15


def items(page: Page) -> Iterator[PageItem]:
    fit = page.fit
    if fit.n_rows is not None:
        yield Headline(number(fit.n_rows, ","), _("rows fitted"))
    count = len(fit.variables)
    yield Headline(number(count, ","), ngettext("variable", "variables", count))
    variables = _("The variables are {names!q}.", names=list(fit.variables))
    opening: list[Block] = [
        Heading(_("What the data holds")),
        " ".join([size_of(fit), method_of(fit), variables]),
    ]
    yield Chapter(FINDINGS, _("Findings"), "", opening)
    yield _data(fit)
    yield from map(Caution, _cautions(page))
    yield from map(Method, [*on_the_matrix(fit), *on_the_treatment(fit)])


def _data(fit: Fit) -> Chapter:
    body: list[Block] = [f"{size_of(fit)} {method_of(fit)}"]
    if fit.data is None:
        body.append(Aside(_("This result has no rows, so the parts that need them are left out.")))
    if fit.provenance.notes:
        body += [Heading(_("Decisions")), Bullets(list(map(str, fit.provenance.notes)))]
    body += _variables(fit)
    guide = _(
        "Check that these are the rows and variables you meant. Each decision made for you names "
        "the option that changes it."
    )
    return Chapter("data", _("The data"), guide, body)


def _cautions(page: Page) -> Iterator[str]:
    fit = page.fit
    yield from (str(note) for note in fit.provenance.notes if note.warns)
    if (filling := fit.preprocessing.gap_filling) is not None and fit.n_rows is not None:
        yield ngettext(
            "{count:,} cell, {share:.1%} of the table, was missing and was filled in.",
            "{count:,} cells, {share:.1%} of the table, were missing and were filled in.",
            filling.cells,
            share=filling.cells / fit.n_rows / len(fit.variables),
        )
    notes = all_notes(with_components(page.leading, page.described))
    yield from map(str, notes[len(fit.provenance.notes) :])
    if page.is_sample:
        yield _(
            "The table was read a part at a time. The components and the count of outliers come "
            "from all of it. The rows named, the groups and the figures of rows come from a random "
            "{count:,} rows and the worst outliers.",
            count=len(page.drawn),
        )


def _variables(fit: Fit) -> Iterator[Block]:
    means, std = means_and_spreads(fit)
    count, spreads = len(fit.variables), std / std.max()
    shown = np.arange(count) if count <= MOST_VARIABLES else np.sort(largest(std, OF_MORE))
    shares = spreads**2 / np.sum(spreads**2)
    rows = [
        (
            str(fit.variables[place]),
            "-" if means is None else _rounded_to_spread(means[place], std[place]),
            _rounded_to_spread(std[place], std[place]),
            percent(shares[place], 1),
        )
        for place in shown.tolist()
    ]
    header = (_("Variable"), _("Mean"), _("Std. dev."), _("Share of the raw variance"))
    yield Table(_("Variables"), Grid(header, rows))
    if len(shown) < count:
        yield Aside(
            _("Of {total:,} variables, these {count} vary most.", total=count, count=len(shown))
        )
    if fit.preprocessing.gap_filling is not None and fit.rows.exist:
        yield Aside(_("Means and spreads are those of the measured cells."))
    if fit.preprocessing.transform is not None:
        yield Aside(_("Values are after the {name} transform.", name=fit.preprocessing.transform))


def _rounded_to_spread(value: float, spread: float) -> str:
    """Format a value to the third significant digit of its standard deviation."""
    if not 1e-6 <= spread < 1e12:
        return number(value, "z.4g")
    return number(value, f"z,.{max(2 - int(np.floor(np.log10(spread))), 0)}f")
