"""The bootstrap in the report, which gives intervals by default where they are quick."""

from collections.abc import Iterator
from itertools import product

from eixo.analyses.bootstrap.intervals import Bootstrap, bootstrap
from eixo.analyses.bootstrap.part import BootstrapPart
from eixo.analyses.common.noise import effort_of_draw
from eixo.analyses.common.observed import imputed_with
from eixo.analyses.common.page import Page, unless_refused
from eixo.analyses.common.sampling import refitted
from eixo.document.blocks import (
    Addition,
    Aside,
    Block,
    Caution,
    Heading,
    Method,
    PageItem,
    blocks_of,
)
from eixo.messages import Option, _
from eixo.model.fit import Fit, remember

# The bootstrap's budget is in nominal microseconds. Imputing each draw costs many solves.
BUDGET, DRAWS, RESAMPLED_ROWS, SOLVES_TO_IMPUTE = 1.5e6, (500, 200), 5000, 150


def items(page: Page) -> Iterator[PageItem]:
    yield Addition("loadings", list(_stability(page)))
    if (whole := whole_bootstrap(page)) is not None:
        yield from (Caution(str(note)) for note in whole.notes)
    yield from map(Method, _methods(page))


@remember
def intervals_of(page: Page) -> BootstrapPart | Aside | None:
    """Return the intervals asked for, or those that fit the time budget, or why there are none."""
    if (asked := page.part(BootstrapPart)) or page.fit.data is None:
        return asked
    fit, imputed = page.leading, imputed_with(page.fit) is not None
    n_rows, p = fit.n_rows or 0, len(fit.variables)
    sizes = [] if page.is_sample else [n_rows]
    sizes += [] if imputed else [min(n_rows, RESAMPLED_ROWS)]
    budget = BUDGET / (SOLVES_TO_IMPUTE if imputed else 1)
    for rows, draws in product(sizes, DRAWS):
        if draws * effort_of_draw(p, rows) <= budget:
            whole = rows == n_rows and not page.is_sample
            return _resampled(page, fit if whole else refitted(fit, page.drawn, rows), draws)
    return Aside(
        _(
            "Intervals are left out, as they would be slow on this table. {option} gives them "
            "all the same.",
            option=Option("bootstrap", 1000),
        )
    )


@remember
def whole_bootstrap(page: Page) -> Bootstrap | None:
    """Return the intervals only if they are of the whole table, and so surround its estimates."""
    found = intervals_of(page)
    whole = isinstance(found, BootstrapPart) and found.fit.n_rows == page.fit.n_rows
    return found.bootstrap if isinstance(found, BootstrapPart) and whole else None


def _resampled(page: Page, fit: Fit, draws: int) -> BootstrapPart | Aside:
    count, seed = min(page.described, fit.n_components), page.seed
    return unless_refused(lambda: BootstrapPart(fit, bootstrap(fit, draws, 0.95, count, seed)))


def _stability(page: Page) -> Iterator[Block]:
    if isinstance(found := intervals_of(page), Aside):
        yield found
    if not isinstance(found, BootstrapPart):
        return
    yield Heading(_("How stable the components are"))
    sections = list(found.sections())
    if whole_bootstrap(page) is None:
        yield _(
            "These intervals are those of a random {count:,} of the {total:,} rows. They lie "
            "around that sample's estimates, and the whole table's are narrower.",
            count=found.fit.n_rows,
            total=page.fit.n_rows,
        )
    yield from blocks_of(sections if whole_bootstrap(page) is None else sections[:1])


def _methods(page: Page) -> Iterator[str]:
    if isinstance(intervals := intervals_of(page), BootstrapPart):
        yield _(
            "Percentile intervals at {level:.0%} were obtained from {draws:,} bootstrap resamples "
            "of {n:,} observations, and those of eigenvalues were extended to allow for bias.",
            level=intervals.bootstrap.level,
            draws=intervals.bootstrap.draws,
            n=intervals.fit.n_rows,
        )
        if n_blocks := intervals.bootstrap.n_blocks:
            yield _("The observations were resampled in {count:,} blocks.", count=n_blocks)
        if page.fit.preprocessing.gap_filling is not None:
            yield _("Each resample was estimated from its measured cells, by the EM algorithm.")
