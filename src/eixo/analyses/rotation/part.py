"""The rotated components, in the summary, the JSON and the exports."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

from eixo.analyses.retention.working_count import working_count
from eixo.analyses.rotation.formulas import CUTOFF, Rotation
from eixo.analyses.rotation.table import rotated_table
from eixo.analyses.rotation.table_layout import method_sentence
from eixo.analyses.rotation.table_part import TablePart
from eixo.analyses.variables.part import strongest, variable_grid
from eixo.arrays import FloatArray
from eixo.document.part import Drawing, Part
from eixo.document.sections import Grid, Section, fixed, percent
from eixo.document.sheet import Sheet, by_row, by_variable
from eixo.messages import _, note
from eixo.model.fit import Fit

COMPONENTS_SHOWN = 7


@dataclass(frozen=True)
class RotationPart(Part):
    """A rotation. Its JSON and its exports always hold the table for a paper."""

    rotation: Rotation
    cutoff: float = CUTOFF
    as_table: bool = False  # whether the summary shows that table instead of the plain loadings

    @cached_property
    def table_part(self) -> TablePart:
        """The table for a paper."""
        return TablePart(rotated_table(self.rotation, self.cutoff))

    def applied_to(self, fit: Fit) -> Fit:
        """A rotation needs two components, and the rest of a report then uses the same two."""
        fit = self.rotation.kept_by(fit)
        if working_count(fit) == (count := self.rotation.fit.n_components):
            return fit
        why = note("That is the fewest that can be rotated.")
        return fit.with_decomposition(chosen_count=count, chosen_by=why)

    def sections(self) -> Iterator[Section]:
        yield from self.table_part.sections() if self.as_table else [self._loadings()]
        yield from self.correlations()

    def correlations(self) -> Iterator[Section]:
        """Give the section on the correlations between the components, if they are oblique."""
        if not self.rotation.oblique:
            return
        names = self.rotation.names[:COMPONENTS_SHOWN]
        lines = zip(names, self.rotation.correlations[:, : len(names)], strict=False)
        body: list[str | Grid] = [
            Grid(("", *names), [(name, *map(fixed, line)) for name, line in lines])
        ]
        if len(names) < (kept := len(self.rotation.names)):
            body.append(
                _(
                    "These are the first {shown} of {kept:,} components.",
                    shown=len(names),
                    kept=kept,
                )
            )
        yield Section(_("Correlations between the rotated components"), body)

    def _loadings(self) -> Section:
        rotation, fit = self.rotation, self.rotation.fit
        names, pattern = rotation.names[:COMPONENTS_SHOWN], rotation.pattern[:, :COMPONENTS_SHOWN]
        grid = variable_grid(fit, pattern, shown := strongest(pattern), names)
        shares = (_("Variance"), *map(percent, rotation.variance["proportion"][: len(names)]))
        body: list[str | Grid] = [
            method_sentence(rotation),
            Grid(grid.header, [*grid.rows, shares]),
        ]
        if len(shown) < len(fit.variables) or len(names) < fit.n_components:
            body.append(_("These are the strongest variables on the first components."))
        body += map(str, rotation.notes)
        title = _("Rotated loadings (pattern)") if rotation.oblique else _("Rotated loadings")
        return Section(title, body)

    def figures(self) -> Iterator[tuple[str, Drawing]]:
        from eixo.analyses.scores.figures.biplot import circle
        from eixo.analyses.scores.figures.cloud import RowOptions
        from eixo.analyses.scores.figures.scores import scores
        from eixo.analyses.variables.loadings_figure import loadings

        yield "rotated_loadings", partial(loadings, self.rotation)
        yield "rotated_circle", partial(circle, self.rotation)
        if self.rotation.fit.data is not None:
            yield "rotated_scores", partial(scores, self.rotation, None, RowOptions())

    def facts(self) -> dict[str, object]:
        rotation = self.rotation
        facts = {
            "method": rotation.method,
            "normalize": rotation.normalized,
            "notes": list(map(str, rotation.notes)),
        }
        tables = {"variance": rotation.variance, "correlations": rotation.correlations}
        return {"rotation": {**facts, **self._by_variable(), **tables}, **self.table_part.facts()}

    def sheets(self) -> Iterator[Sheet]:
        rotation, fit, names = self.rotation, self.rotation.fit, self.rotation.names
        for name, values in self._by_variable().items():
            yield by_variable(f"rotated_{name}", fit, values, names)
        yield Sheet.of("rotated_variance", {"component": names, **rotation.variance})
        if rotation.oblique:
            yield Sheet(
                "rotated_correlations", ["component", *names], [names, *rotation.correlations]
            )
        yield from self.table_part.sheets()
        if fit.data is not None:
            yield by_row("rotated_scores", fit.data, rotation.scores, fit.data.active, names)

    def _by_variable(self) -> dict[str, FloatArray]:
        tables = {"loadings": self.rotation.pattern}
        return {**tables, "structure": self.rotation.structure} if self.rotation.oblique else tables
