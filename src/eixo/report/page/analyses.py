"""Which analyses a page has, and on which rows. Every such choice is made here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any, TypeVar

import numpy as np

from eixo.arrays import NOTHING, IndexArray
from eixo.figures import colouring
from eixo.figures.cloud import MOST_DOTS
from eixo.figures.components import Components, principal
from eixo.figures.correlations import MOST_CORRELATED, Correlations, correlations
from eixo.figures.missing import has_gaps, missing_map
from eixo.messages import InputError, Option, _
from eixo.model.components import with_components
from eixo.model.fit import Fit
from eixo.model.supplements import Grouping
from eixo.plots.chart import Chart
from eixo.plots.picking import sample
from eixo.report.page.blocks import Aside
from eixo.report.page.sampling import refitted, with_rows
from eixo.report.part import Part
from eixo.report.parts.bootstrap import Intervals
from eixo.report.parts.figures import Figures
from eixo.report.parts.outliers import UsualOutliers
from eixo.report.parts.retention import Recommended
from eixo.stats.adequacy import Adequacy, adequacy
from eixo.stats.bootstrap.intervals import Bootstrap, bootstrap
from eixo.stats.noise import effort_of_draw
from eixo.stats.observed import imputed_with
from eixo.stats.outliers import LEVEL, WORST_KEPT, Outliers
from eixo.stats.retention.rules import Retention
from eixo.stats.survey import own_outliers, sampled
from eixo.stats.working_count import working_count
from eixo.tables.table import Kind

Found = TypeVar("Found")
Asked = TypeVar("Asked", bound=Part)

MOST_DESCRIBED, FEWEST_EXPLORED, MOST_EXPLORED = 6, 5, 10  # components
MOST_FLAGGED, MOST_CATEGORY_COLUMNS = 25_000, 8
# The bootstrap's budget is in nominal microseconds. Imputing each draw costs many solves.
BUDGET, DRAWS, RESAMPLED_ROWS, SOLVES_TO_IMPUTE = 1.5e6, (500, 200), 5000, 150


@dataclass(frozen=True, eq=False)
class Analyses:
    """Each runs when first asked for. One that is left out gives the `Aside` that says why."""

    source: Fit
    parts: Sequence[Part]  # what the user asked for, which is never sampled or left out

    def asked(self, kind: type[Asked]) -> Asked | None:
        return next((part for part in self.parts if isinstance(part, kind)), None)

    @cached_property
    def fit(self) -> Fit:
        """With its rows. A stream has only a sample and its worst outliers, found in one pass."""
        if self.source.streamed is None:
            return self.source
        fit = self.outliers.fit if isinstance(self.outliers, Outliers) else sampled(self.source)
        data = fit.require_data(_("scores"))
        if data.part_of == data.table.n_rows:
            return replace(self.source, data=replace(data, part_of=None), streamed=None)
        return replace(self.source, data=data)

    @property
    def is_sample(self) -> bool:
        return self.fit.streamed is not None

    @property
    def color(self) -> Any:
        return (figures := self.asked(Figures)) and figures.color

    @cached_property
    def rules(self) -> Recommended:
        return self.asked(Recommended) or Recommended(Retention(self.source))

    @property
    def retention(self) -> Retention:
        return self.rules.retention

    @cached_property
    def count(self) -> int:
        """The components that the user chose or, failing that, those recommended."""
        return working_count(self.fit)

    @property
    def described(self) -> int:
        """How many components the tables have: the second too, as the biplots show it."""
        return min(max(self.count, 2), MOST_DESCRIBED, self.fit.n_components)

    @cached_property
    def leading(self) -> Fit:
        """With no more components than the page shows, so that no other scores are computed."""
        most = min(max(self.count, FEWEST_EXPLORED), MOST_EXPLORED, self.fit.n_components)
        return with_components(self.fit, most)

    @cached_property
    def plane(self) -> Components:
        """The first two components, or the only one."""
        return principal(self.leading, None, 2, (1, 2))

    @cached_property
    def correlations(self) -> Correlations | Aside:
        return _unless_refused(lambda: correlations(self.fit))

    @cached_property
    def adequacy(self) -> Adequacy | Aside | None:
        at_hand = self.fit.dispersion is not None or self.fit.data is not None
        if not at_hand or not 1 < len(self.fit.variables) <= MOST_CORRELATED:
            return None
        return _unless_refused(lambda: adequacy(self.fit))

    @cached_property
    def gap_map(self) -> Chart | None:
        return missing_map(self.fit) if has_gaps(self.fit) and not self.is_sample else None

    @cached_property
    def outliers(self) -> Outliers | Aside | None:
        level = usual.level if (usual := self.asked(UsualOutliers)) else None
        if not (fit := self.source).has_rows:
            return None
        return _unless_refused(lambda: own_outliers(fit, level=level or LEVEL))

    @cached_property
    def intervals(self) -> Intervals | Aside | None:
        if (asked := self.asked(Intervals)) or self.fit.data is None:
            return asked
        fit, imputed = self.leading, imputed_with(self.fit) is not None
        n_rows, p = fit.n_rows or 0, len(fit.variables)
        sizes = [] if self.is_sample else [n_rows]
        sizes += [] if imputed else [min(n_rows, RESAMPLED_ROWS)]
        budget = BUDGET / (SOLVES_TO_IMPUTE if imputed else 1)
        for rows, draws in product(sizes, DRAWS):
            if draws * effort_of_draw(p, rows) <= budget:
                whole = rows == n_rows and not self.is_sample
                return self._resampled(fit if whole else refitted(fit, self.drawn, rows), draws)
        return Aside(
            _(
                "Intervals are left out, as they would be slow on this table. {option} gives them "
                "all the same.",
                option=Option("bootstrap", 1000),
            )
        )

    @property
    def bootstrap(self) -> Bootstrap | None:
        """Only of the whole table: a sample's intervals lie around other estimates."""
        found = self.intervals
        whole = isinstance(found, Intervals) and found.fit.n_rows == self.fit.n_rows
        return found.bootstrap if isinstance(found, Intervals) and whole else None

    @cached_property
    def drawn(self) -> IndexArray:
        """The rows to explore: all, or a random sample."""
        n_rows = 0 if self.fit.data is None else self.fit.data.table.n_rows
        if self.is_sample:
            return np.setdiff1d(np.arange(n_rows), self.flagged)
        return sample(n_rows, MOST_DOTS)

    @cached_property
    def flagged(self) -> IndexArray:
        """The rows to explore whether they were drawn or not."""
        found, most = self.outliers, WORST_KEPT if self.is_sample else MOST_FLAGGED
        return found.worst_first()[:most] if isinstance(found, Outliers) else NOTHING

    @cached_property
    def colours(self) -> list[Any]:
        """What rows can be coloured by: the colour asked for, the supplements, any categories."""
        if (data := self.fit.data) is None:
            return []
        table, names = data.table, [column.name for column in data.supplements]
        for column in table.of_kind(Kind.CATEGORY, Kind.TEXT, Kind.BOOLEAN).tolist():
            name, most = table.names[column], min(colouring.MOST_GROUPS, len(self.drawn) / 2)
            readable = name not in table.unreadable and len(names) < MOST_CATEGORY_COLUMNS
            if readable and 1 < len(set(map(str, table.cells(column, self.drawn)))) <= most:
                names.append(name)
        asked = [] if self.color is None or self.color is False else [self.color]
        return [*asked, *list(dict.fromkeys(names))[:MOST_CATEGORY_COLUMNS]]

    @cached_property
    def groups(self) -> tuple[Any, Grouping] | None:
        """The first of `colours` that has categories and was not analysed, and those."""
        for color in self.colours:
            assert self.fit.data is not None
            column = colouring.read(self.fit.data, color)
            if isinstance(column, Grouping) and column.name not in self.fit.variables:
                return color, column
        return None

    @cached_property
    def with_groups(self) -> Fit:
        """`leading`, with the groups as the first of its supplementary columns."""
        fit, data = self.leading, self.leading.data
        if data is None or self.groups is None:
            return fit
        _color, groups = self.groups
        others = (column for column in data.supplements if column.name != groups.name)
        named = replace(groups, name=_("Group")) if groups.name is None else groups
        fit = replace(fit, data=replace(data, supplements=(named, *others)))
        return with_rows(fit, self.drawn) if self.is_sample else fit

    def _resampled(self, fit: Fit, draws: int) -> Intervals | Aside:
        count, seed = min(self.described, fit.n_components), self.retention.seed
        return _unless_refused(lambda: Intervals(fit, bootstrap(fit, draws, 0.95, count, seed)))


def _unless_refused(analyse: Callable[[], Found]) -> Found | Aside:
    try:
        return analyse()
    except InputError as refusal:
        return Aside(str(refusal))
