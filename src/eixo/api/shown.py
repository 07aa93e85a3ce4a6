"""A view that reads, in a terminal or a notebook, as its part of the summary does."""

from __future__ import annotations

from typing import TYPE_CHECKING

from eixo.api.views import View

if TYPE_CHECKING:
    from eixo.report.document import Section
    from eixo.report.part import Part


class Shown(View):
    def __repr__(self) -> str:
        from eixo.report.terminal import as_text

        return as_text(self._summary())

    def _repr_html_(self) -> str:
        from eixo.report.notebook import as_html

        return as_html(self._summary())

    def _summary(self) -> list[Section]:
        return list(self._part().sections())

    def _part(self) -> Part:
        raise NotImplementedError
