"""The base classes of the labelled results that users hold."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from eixo.arrays import AnyArray
from eixo.document.part import Part
from eixo.document.sections import Section
from eixo.messages import EixoWarning, Note, _
from eixo.model.fit import Fit
from eixo.model.frames import frame, row_index, series, variable_index

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class View:
    """A set of pandas tables that are computed from a fit when they are asked for."""

    _fit: Fit

    def __repr__(self) -> str:
        tables = [name for name, member in vars(type(self)).items() if isinstance(member, property)]
        return f"<{type(self).__name__}: {', '.join(tables)}>"

    def _by_variable(self, values: AnyArray) -> pd.DataFrame:
        return frame(values, variable_index(self._fit))

    def _variable_by_variable(self, values: AnyArray) -> pd.DataFrame:
        return frame(values, variable_index(self._fit), variable_index(self._fit))

    def _by_row(self, derive: Callable[[Fit], AnyArray], columns: Any = None) -> pd.DataFrame:
        """Label what `derive` computes for each row. Of a stream, it gets one chunk at a time."""
        return self._fit.rows.gather(
            self._fit, lambda fit: frame(_active(fit, derive), row_index(fit), columns)
        )

    def _row_series(self, derive: Callable[[Fit], AnyArray], name: str) -> pd.Series[Any]:
        return self._fit.rows.gather(
            self._fit, lambda f: series(_active(f, derive).copy(), row_index(f), name)
        )


def _active(fit: Fit, derive: Callable[[Fit], AnyArray]) -> AnyArray:
    return derive(fit)[fit.require_data(_("scores")).active]


class SummaryMixin(View):
    """A view that prints, in a terminal or a notebook, as its part of the summary does."""

    def __repr__(self) -> str:
        from eixo.document.terminal import as_text

        return as_text(self._summary())

    def _repr_html_(self) -> str:
        from eixo.document.notebook import as_html

        return as_html(self._summary())

    def _summary(self) -> list[Section]:
        return list(self._part().sections())

    def _part(self) -> Part:
        raise NotImplementedError


def warn_of(notes: Iterable[Note]) -> None:
    """Raise one warning for all the notes that warn, pointing at the line that called eixo."""
    if message := " ".join(str(note) for note in notes if note.warns):
        warnings.warn(message, EixoWarning, stacklevel=3)


def ragged_frame(columns: dict[str, Any]) -> pd.DataFrame:
    """Make a frame of columns that differ in length, padding the short ones with NaN."""
    import pandas as pd

    return pd.DataFrame({name: pd.Series(values) for name, values in columns.items()})
