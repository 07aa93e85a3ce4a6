"""One analysis's share of every output."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, TypeAlias

from eixo.report.document import Section
from eixo.report.sheet import Sheet

if TYPE_CHECKING:
    from eixo.plots.chart import Drawable

Drawing: TypeAlias = Callable[[], "Drawable"]


class Part:
    """Each method does its work only when called, so a summary never pays for a figure."""

    def sections(self) -> Iterable[Section]:
        """For the summary."""
        return ()

    def facts(self) -> Mapping[str, object]:
        """For the JSON object. Keys are English; values may be NumPy arrays."""
        return {}

    def sheets(self) -> Iterable[Sheet]:
        """For the exported folder."""
        return ()

    def figures(self) -> Iterable[tuple[str, Drawing]]:
        """For the exported folder: each file's stem, and what draws it."""
        return ()
