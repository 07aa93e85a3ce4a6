"""One analysis's share of the summary, the JSON object and the exported folder."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, TypeAlias

from eixo.document.sections import Section
from eixo.document.sheet import Sheet
from eixo.model.fit import Fit, Ranking

if TYPE_CHECKING:
    from eixo.plots.chart import Drawable

Drawing: TypeAlias = Callable[[], "Drawable"]
# Builds a table from any rows of a fit, so that a long one can be written a chunk at a time.
RowSheet: TypeAlias = Callable[[Fit], Sheet]


class Part:
    """Each method does its work only when called, so a summary never pays for a figure."""

    def applied_to(self, fit: Fit) -> Fit:
        """The fit as this analysis leaves it: with its count, its signs or its derived model."""
        return fit

    def sections(self) -> Iterable[Section]:
        """The sections of the summary."""
        return ()

    def facts(self) -> Mapping[str, object]:
        """The entries of the JSON object. Keys are English, and values may be NumPy arrays."""
        return {}

    def sheets(self) -> Iterable[Sheet]:
        """The exported tables, other than the `row_sheets`."""
        return ()

    def row_sheets(self) -> Mapping[str, RowSheet]:
        """By name, the exported tables that have a line for every row, however many there are."""
        return {}

    def ranking(self) -> Ranking | None:
        """Which rows a sample must not miss, if this analysis cares."""
        return None

    def figures(self) -> Iterable[tuple[str, Drawing]]:
        """The exported figures: each file's stem, and what draws it."""
        return ()
