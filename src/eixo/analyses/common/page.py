"""What the analyses share while they write the report: the rows, and the count of components."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from eixo.analyses.common.analysis import Analysis
from eixo.analyses.outliers import OutliersAnalysis
from eixo.analyses.outliers.distances import LEVEL, Outliers, find_outliers, sampled
from eixo.analyses.retention.working_count import working_count
from eixo.analyses.scores.figures.cloud import MOST_DOTS
from eixo.arrays import NOTHING, IndexArray
from eixo.document.blocks import Aside
from eixo.document.part import Part
from eixo.messages import InputError
from eixo.model.components import with_components
from eixo.model.fit import WORST_KEPT, Fit, RowSource
from eixo.plots.picking import sample

Found = TypeVar("Found")

MOST_DESCRIBED, FEWEST_EXPLORED, MOST_EXPLORED = 6, 5, 10  # components
MOST_FLAGGED = 25_000


@dataclass(frozen=True, eq=False)
class Page:
    """The state of one report. Each property is computed when an analysis first asks for it."""

    source: Fit
    parts: Sequence[Part]  # what the user asked for, which is never sampled or left out
    analyses: Sequence[Analysis]
    seed: int
    remembered: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)

    def part(self, kind: type[Found]) -> Found | None:
        return next((part for part in self.parts if isinstance(part, kind)), None)

    def options(self, kind: type[Found]) -> Found:
        return next(analysis for analysis in self.analyses if isinstance(analysis, kind))

    @cached_property
    def fit(self) -> Fit:
        """The fit with rows in memory: all of them, or a sample and the worst outliers."""
        if self.source.data is not None or not self.source.rows.exist:
            return self.source
        rows = (
            self.outliers.fit if isinstance(self.outliers, Outliers) else sampled(self.source)
        ).rows
        if rows.data is not None and rows.data.part_of == rows.data.table.n_rows:
            rows = RowSource(replace(rows.data, part_of=None), rows.remembered)
        return replace(self.source, rows=rows)

    @property
    def is_sample(self) -> bool:
        return self.fit.rows.exist and not self.fit.rows.are_all_at_hand

    @cached_property
    def count(self) -> int:
        """The components that the user chose or, failing that, those recommended."""
        return working_count(self.source)

    @property
    def described(self) -> int:
        """How many components the tables show. It includes the second, as the biplots do."""
        return min(max(self.count, 2), MOST_DESCRIBED, self.fit.n_components)

    @property
    def held(self) -> float:
        """The share of the variance in the `count` components."""
        return float(self.fit.spectrum[: self.count].sum() / self.fit.total_variance)

    @cached_property
    def leading(self) -> Fit:
        """The fit with only the components that the page shows, so no other scores are computed."""
        most = min(max(self.count, FEWEST_EXPLORED), MOST_EXPLORED, self.fit.n_components)
        return with_components(self.fit, most)

    @cached_property
    def outliers(self) -> Outliers | Aside | None:
        level = self.options(OutliersAnalysis).level or LEVEL
        if not self.source.rows.exist:
            return None
        return unless_refused(lambda: find_outliers(self.source, level=level))

    @cached_property
    def drawn(self) -> IndexArray:
        """The rows that the explorer shows: all of them, or a random sample."""
        n_rows = 0 if self.fit.data is None else self.fit.data.table.n_rows
        if self.is_sample:
            return np.setdiff1d(np.arange(n_rows), self.flagged)
        return sample(n_rows, MOST_DOTS)

    @cached_property
    def flagged(self) -> IndexArray:
        """The outlying rows that the explorer shows even if they are not in the sample."""
        found, most = self.outliers, WORST_KEPT if self.is_sample else MOST_FLAGGED
        return found.worst_first()[:most] if isinstance(found, Outliers) else NOTHING


def unless_refused(analyse: Callable[[], Found]) -> Found | Aside:
    """Run an analysis that nobody asked for. If it does not apply, the page just says why."""
    try:
        return analyse()
    except InputError as refusal:
        return Aside(str(refusal))
