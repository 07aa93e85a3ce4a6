"""What one analysis adds to the summary, the JSON object and the exported folder."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, TypeAlias

from eixo.document.sections import Section
from eixo.document.sheet import Sheet
from eixo.model.fit import Fit, Ranking

if TYPE_CHECKING:
    from eixo.plots.chart import Drawable

Drawing: TypeAlias = Callable[[], "Drawable"]
# This builds a table from any rows of a fit, so that a long one is written a chunk at a time.
RowSheet: TypeAlias = Callable[[Fit], Sheet]


class Part:
    """The outputs of one analysis. Each is built on request, so a summary draws no figure."""

    def applied_to(self, fit: Fit) -> Fit:
        """Return the fit with this analysis's changes: a count, signs or a derived model."""
        return fit

    def sections(self) -> Iterable[Section]:
        """Return the sections of the summary."""
        return ()

    def facts(self) -> Mapping[str, object]:
        """Return the entries of the JSON object. Keys are English, and values may be arrays."""
        return {}

    def sheets(self) -> Iterable[Sheet]:
        """Return the exported tables, other than the `row_sheets`."""
        return ()

    def row_sheets(self) -> Mapping[str, RowSheet]:
        """Return, by name, the exported tables that have a line for every row of the data."""
        return {}

    def ranking(self) -> Ranking | None:
        """Return the ranking of the rows that a sample must include, if this analysis has one."""
        return None

    def figures(self) -> Iterable[tuple[str, Drawing]]:
        """Return the exported figures, each as a file stem and a function that draws it."""
        return ()
