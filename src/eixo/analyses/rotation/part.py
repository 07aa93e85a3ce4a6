"""Rotated components."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from eixo.analyses.retention.working_count import working_count
from eixo.analyses.rotation.formulas import Rotation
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
    rotation: Rotation

    def applied_to(self, fit: Fit) -> Fit:
        """A rotation needs two components, and the rest of a report then uses the same two."""
        if working_count(fit) == (count := self.rotation.fit.n_components):
            return fit
        why = note("That is the fewest that can be rotated.")
        return fit.with_decomposition(chosen_count=count, chosen_by=why)

    def sections(self) -> Iterator[Section]:
        rotation, fit = self.rotation, self.rotation.fit
        names, pattern = rotation.names[:COMPONENTS_SHOWN], rotation.pattern[:, :COMPONENTS_SHOWN]
        grid = variable_grid(fit, pattern, shown := strongest(pattern), names)
        shares = (_("Variance"), *map(percent, rotation.variance["proportion"][: len(names)]))
        body: list[str | Grid] = [self.method_sentence(), Grid(grid.header, [*grid.rows, shares])]
        if len(shown) < len(fit.variables) or len(names) < fit.n_components:
            body.append(_("These are the strongest variables on the first components."))
        body += map(str, rotation.notes)
        title = _("Rotated loadings (pattern)") if rotation.oblique else _("Rotated loadings")
        yield Section(title, body)
        if rotation.oblique:
            lines = zip(names, rotation.correlations[:, : len(names)], strict=False)
            grid = Grid(("", *names), [(name, *map(fixed, line)) for name, line in lines])
            yield Section(_("Correlations between the rotated components"), [grid])

    def method_sentence(self) -> str:
        values = {"count": self.rotation.fit.n_components, "method": self.rotation.method}
        if self.rotation.normalized:
            return _("{count} components rotated by {method}, with Kaiser normalisation.", **values)
        return _("{count} components rotated by {method}, without Kaiser normalisation.", **values)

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
        return {"rotation": {**facts, **self._by_variable(), **tables}}

    def sheets(self) -> Iterator[Sheet]:
        rotation, fit, names = self.rotation, self.rotation.fit, self.rotation.names
        for name, values in self._by_variable().items():
            yield by_variable(f"rotated_{name}", fit, values, names)
        yield Sheet.of("rotated_variance", {"component": names, **rotation.variance})
        if rotation.oblique:
            yield Sheet(
                "rotated_correlations", ["component", *names], [names, *rotation.correlations]
            )
        if fit.data is not None:
            yield by_row("rotated_scores", fit.data, rotation.scores, fit.data.active, names)

    def _by_variable(self) -> dict[str, FloatArray]:
        tables = {"loadings": self.rotation.pattern}
        return {**tables, "structure": self.rotation.structure} if self.rotation.oblique else tables
