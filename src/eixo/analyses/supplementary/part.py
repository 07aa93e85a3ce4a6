"""Supplementary variables, categories and rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from eixo.analyses.outliers.distances import sampled
from eixo.analyses.scores import formulas as rows
from eixo.analyses.supplementary import formulas as supplementary
from eixo.analyses.variables.part import COMPONENTS_SHOWN
from eixo.arrays import FloatArray
from eixo.document.part import Part
from eixo.document.sections import Grid, Section, bullets, fixed, p_value
from eixo.document.sheet import Sheet, by_row
from eixo.messages import _
from eixo.model.data import Data
from eixo.model.fit import Fit
from eixo.model.frames import component_names
from eixo.model.projection import scores

if TYPE_CHECKING:
    from eixo.analyses.supplementary.plane import PlaneFit

MOST_LINES = 12


@dataclass(frozen=True)
class SupplementaryPart(Part):
    """The supplementary columns and rows in the summary, the JSON and the exports."""

    fit: Fit
    plane: "PlaneFit | None" = None  # the tests on a plane, if they were asked for

    def sections(self) -> Iterator[Section]:
        fit = self.fit
        if names := [str(variable.name) for variable in supplementary.correlated(fit)]:
            title = _("Supplementary variables: correlations with the components")
            yield Section(title, _most_marked(names, supplementary.correlations(fit)))
        if names := [str(column.name) for column in supplementary.grouped(fit)]:
            title = _("Supplementary categories: share of each component that they explain")
            yield Section(title, _most_marked(names, supplementary.eta2(fit)))
            body = _most_marked(supplementary.category_names(fit), supplementary.v_tests(fit), 2)
            reading = _("Past 2 or -2, a category lies further out than chance would put it.")
            yield Section(_("Supplementary categories: v-tests"), [*body, reading])
        if (plane := self.plane) is not None:
            columns = map(str, plane.names), map(fixed, plane.r2), map(p_value, plane.p_value)
            grid = Grid(("", "r²", _("p-value")), list(zip(*columns, strict=True)))
            title = _("Supplementary columns on the plane of {names}", names=plane.components)
            yield Section(title, [grid, *bullets(plane.notes)])
        if extra := self._rows():
            body = _most_marked(extra.labels.texts(extra.supplementary_rows), self._scores(extra))
            yield Section(_("Supplementary rows: scores"), body)

    def facts(self) -> dict[str, object]:
        tables: dict[str, object] = {
            name: dict(zip(names, values, strict=True))
            for name, _heading, names, values in self._tables()
        }
        if extra := self._rows():
            labels = extra.labels.texts(extra.supplementary_rows)
            tables |= {"rows": labels, "scores": self._scores(extra)}
        if (plane := self.plane) is not None:
            tables["plane"] = {
                "components": plane.components,
                "draws": plane.draws,
                "r2": dict(zip(plane.names, plane.r2, strict=True)),
                "p_value": dict(zip(plane.names, plane.p_value, strict=True)),
                "notes": list(map(str, plane.notes)),
            }
        return {"supplementary": tables} if tables else {}

    def sheets(self) -> Iterator[Sheet]:
        fit, components = self.fit, component_names(self.fit.n_components)
        for name, heading, names, values in self._tables():
            yield Sheet(f"supplementary_{name}", [heading, *components], [names, *values.T])
        if (plane := self.plane) is not None:
            names = list(map(str, plane.names))
            yield Sheet.of(
                "supplementary_plane", {"variable": names, "r2": plane.r2, "p_value": plane.p_value}
            )
        if extra := self._rows():
            chosen, fit = extra.supplementary_rows, sampled(fit)
            yield by_row("supplementary_scores", extra, scores(fit), chosen)
            yield by_row("supplementary_row_cos2", extra, rows.cos2(fit), chosen)

    def _rows(self) -> Data | None:
        """Give rows that include all the supplementary ones, or None if there are none."""
        return sampled(self.fit).data if self.fit.rows.have_supplementary else None

    def _scores(self, data: Data) -> FloatArray:
        return scores(sampled(self.fit))[data.supplementary_rows]

    def _tables(self) -> Iterator[tuple[str, str, list[str], FloatArray]]:
        fit = self.fit
        if names := [str(variable.name) for variable in supplementary.correlated(fit)]:
            yield "correlations", "variable", names, supplementary.correlations(fit)
            yield "cos2", "variable", names, supplementary.correlations(fit) ** 2
        if names := [str(column.name) for column in supplementary.grouped(fit)]:
            levels = supplementary.category_names(fit)
            yield "eta2", "variable", names, supplementary.eta2(fit)
            yield "categories", "category", levels, supplementary.category_coordinates(fit)
            yield "v_tests", "category", levels, supplementary.v_tests(fit)
            yield "category_cos2", "category", levels, supplementary.category_cos2(fit)


def _most_marked(names: Sequence[str], values: FloatArray, decimals: int = 3) -> list[str | Grid]:
    values = values[:, :COMPONENTS_SHOWN]
    shown = np.sort(np.argsort(-np.abs(values).max(axis=1), kind="stable")[:MOST_LINES]).tolist()
    lines = [(names[line], *(fixed(value, decimals) for value in values[line])) for line in shown]
    body: list[str | Grid] = [Grid(("", *component_names(values.shape[1])), lines)]
    if len(shown) < len(names):
        body.append(
            _("These are the {shown} most marked of {total:,}.", shown=len(shown), total=len(names))
        )
    return body
