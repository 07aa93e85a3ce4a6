"""The interface through which the workflow runs every analysis."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar

from eixo.arrays import AnyArray, FloatArray
from eixo.document.part import Part
from eixo.model.derived import DerivedModel
from eixo.model.fit import Fit
from eixo.model.settings import Settings
from eixo.options import check
from eixo.tables.table import Table

if TYPE_CHECKING:
    from eixo.document.blocks import PageItem


@dataclass(frozen=True)
class Analysis:
    """The base class of the analyses. A subclass declares its options as fields.

    Each subclass is in the `__init__.py` of its own folder. Its methods import the rest of the
    folder only when they run, so that the command starts quickly.
    """

    topic: ClassVar[str] = "How many components, and how sure"  # its options' heading in the help
    precedence: ClassVar[int] = 0  # above 0 if its part changes the fit; the highest runs first

    key: ClassVar[str] = ""  # of its entry in `Fit.derived`, if it builds a model on the components

    def __post_init__(self) -> None:
        check(self)

    def check_among(self, options: Mapping[str, Any]) -> None:
        """Check its options against those of the other analyses."""

    def before_fit(self, settings: Settings, table: Table) -> Settings:
        """Check the options against the table, and change the fit's if the analysis needs to."""
        return settings

    def part(self, fit: Fit, seed: int) -> Part | None:
        """Return its part of the summary, JSON and exports, or None if it was not asked for."""
        return None

    def on_page(self, page: Any) -> "Iterator[PageItem]":
        """Yield its part of the report, from the function `items` of the folder's `page.py`."""
        yield from import_module(f"{type(self).__module__}.page").items(page)

    @classmethod
    def columns(cls, model: DerivedModel, coordinates: FloatArray) -> dict[str, AnyArray]:
        """Apply its derived model to some rows. A row with no value has NaN coordinates."""
        return {}

    @classmethod
    def saved(cls, fit: Fit) -> Mapping[str, object]:
        """Return what a saved model must hold for the analysis to work without the rows."""
        return {}
