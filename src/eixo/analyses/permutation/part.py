"""The permutation test in the summary, the JSON and the exported tables."""

from collections.abc import Iterator
from dataclasses import dataclass

from eixo.analyses.permutation.formulas import PermutationTest
from eixo.arrays import FloatArray
from eixo.document.part import Part
from eixo.document.sections import (
    MOST_COMPONENTS_SHOWN,
    Grid,
    Section,
    bullets,
    p_value,
    significant,
)
from eixo.document.sheet import Sheet
from eixo.messages import _
from eixo.model.frames import component_names


@dataclass(frozen=True)
class PermutationPart(Part):
    test: PermutationTest

    def sections(self) -> Iterator[Section]:
        names = component_names(MOST_COMPONENTS_SHOWN)
        rows = [
            (name, significant(eigenvalue), significant(expected), p_value(p))
            for name, eigenvalue, expected, p in zip(names, *self.axes().values(), strict=False)
        ]
        whole = _(
            "Against {draws:,} tables with shuffled columns, the p-value of the structure as a "
            "whole is {p:.3g}.",
            draws=self.test.draws,
            p=self.test.p_value,
        )
        grid = Grid(("", _("Eigenvalue"), _("By chance"), _("p-value")), rows)
        yield Section(_("Permutation test"), [whole, grid, *bullets(self.test.notes)])

    def facts(self) -> dict[str, object]:
        test = self.test
        about = {"draws": test.draws, "p_value": test.p_value, "notes": list(map(str, test.notes))}
        return {"permutation_test": about | {"axes": self.axes()}}

    def sheets(self) -> Iterator[Sheet]:
        names = component_names(len(self.test.eigenvalues))
        yield Sheet.of("permutation_test", {"component": names, **self.axes()})

    def axes(self) -> dict[str, FloatArray]:
        test = self.test
        return {"eigenvalue": test.eigenvalues, "expected": test.expected, "p_value": test.p_values}
