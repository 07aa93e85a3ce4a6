"""The table of eigenvalues in the summary, the JSON and the exports."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from eixo.analyses.variables.formulas import variance_table
from eixo.document.part import Drawing, Part
from eixo.document.sections import Grid, Section, percent, significant
from eixo.document.sheet import Sheet
from eixo.messages import _, ngettext
from eixo.model.fit import Fit
from eixo.model.frames import component_names

LONGEST_WHOLE_TABLE, LINES_OF_A_LONGER = 15, 10


@dataclass(frozen=True)
class VariancePart(Part):
    fit: Fit

    def sections(self) -> Iterator[Section]:
        table, computed = variance_table(self.fit), len(self.fit.spectrum)
        shown = computed if computed <= LONGEST_WHOLE_TABLE else LINES_OF_A_LONGER
        rows = [
            (name, significant(eigenvalue), significant(std), percent(share), percent(cumulative))
            for name, eigenvalue, std, share, cumulative in zip(
                component_names(shown), *table.values(), strict=False
            )
        ]
        header = ("", _("Eigenvalue"), _("Std. dev."), _("Variance"), _("Cumulative"))
        body: list[str | Grid] = [Grid(header, rows)]
        if shown < computed:
            body.append(
                _(
                    "{count:,} more components hold the other {share:.2%}.",
                    count=computed - shown,
                    share=max(1 - table["cumulative"][shown - 1], 0),
                )
            )
        if self.fit.n_components < computed:
            body.append(
                ngettext(
                    "{count:,} component is kept, with {share:.2%} of the variance.",
                    "{count:,} components are kept, with {share:.2%} of the variance.",
                    self.fit.n_components,
                    share=table["cumulative"][self.fit.n_components - 1],
                )
            )
        yield Section(_("Variance explained"), body)

    def facts(self) -> dict[str, object]:
        return {
            "components": component_names(self.fit.n_components),
            "eigenvalues": self.fit.eigenvalues,
            "variance": variance_table(self.fit),
        }

    def sheets(self) -> Iterator[Sheet]:
        names = component_names(len(self.fit.spectrum))
        yield Sheet.of("variance", {"component": names, **variance_table(self.fit)})

    def figures(self) -> Iterator[tuple[str, Drawing]]:
        from eixo.analyses.retention.rules import Retention
        from eixo.analyses.variance.scree import scree

        yield "scree", partial(scree, self.fit, Retention(self.fit))
