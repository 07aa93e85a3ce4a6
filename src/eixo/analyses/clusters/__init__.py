"""A typology: clusters of the rows, by Ward's tree on the kept components and then k-means."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from eixo.analyses.clusters import assignment
from eixo.analyses.common.analysis import Analysis
from eixo.arrays import AnyArray, FloatArray
from eixo.document.part import Part
from eixo.model.derived import DerivedModel
from eixo.model.fit import Fit
from eixo.options import Takes, option

if TYPE_CHECKING:
    from eixo.document.blocks import PageItem

AUTO = "auto"


@dataclass(frozen=True)
class ClustersAnalysis(Analysis):
    """It is given on request. The option takes a count, or True or "auto" to have one chosen."""

    topic = "An index, a typology and a test"
    key = assignment.KEY

    clusters: int | str | None = option(
        None,
        Takes.TEXT,
        "Group the rows into N clusters, or into a number that is chosen for you.",
        "[N]",
        usual=AUTO,
    )

    def __post_init__(self) -> None:
        self._count()

    def part(self, fit: Fit, seed: int) -> Part | None:
        if self.clusters is None or self.clusters is False:
            return None
        from eixo.analyses.clusters.part import ClustersPart
        from eixo.analyses.clusters.typology import cluster

        return ClustersPart(cluster(fit, self._count(), None, seed))

    def on_page(self, page: Any) -> "Iterator[PageItem]":
        """A report without clusters does not pay for importing them."""
        return iter(()) if self.clusters is None else super().on_page(page)

    @classmethod
    def columns(cls, model: DerivedModel, coordinates: FloatArray) -> dict[str, AnyArray]:
        return {assignment.COLUMN: assignment.as_column(assignment.assign(model, coordinates))}

    def _count(self) -> int | None:
        given = self.clusters
        if given is None or isinstance(given, bool) or (isinstance(given, str) and given == AUTO):
            return None
        is_typed = isinstance(given, str) and given.isdecimal() and len(given) < 20
        return assignment.require_count("clusters", int(given) if is_typed else given)
