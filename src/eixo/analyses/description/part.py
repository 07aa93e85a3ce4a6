"""The description of the components, in the summary, the JSON and the exported tables."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from eixo.analyses.description.sentences import sentences
from eixo.analyses.description.significance import correlation_tests
from eixo.analyses.retention.working_count import working_fit
from eixo.analyses.supplementary import formulas as supplementary
from eixo.arrays import AnyArray
from eixo.document.part import Part
from eixo.document.sections import Bullets, Section
from eixo.document.sheet import Sheet
from eixo.messages import _
from eixo.model.components import with_components
from eixo.model.fit import Fit
from eixo.model.frames import component_names

MOST_SHOWN = 15


@dataclass(frozen=True)
class DescriptionPart(Part):
    fit: Fit

    @property
    def described(self) -> Fit:
        """The fit with the components to describe: those chosen, or else those recommended."""
        return working_fit(self.fit, None)

    def sections(self) -> Iterator[Section]:
        described = self.described
        first = with_components(described, min(described.n_components, MOST_SHOWN))
        closing = [_("In brackets are the variables' correlations with the component.")]
        if first.n_components < described.n_components:
            closing.append(
                _(
                    "These are the first {shown} of {kept:,} components.",
                    shown=first.n_components,
                    kept=described.n_components,
                )
            )
        yield Section(_("What the components mean"), [Bullets(paragraphs(first)), *closing])

    def facts(self) -> dict[str, object]:
        return {"description": paragraphs(self.described)}

    def sheets(self) -> Iterator[Sheet]:
        names = component_names(self.fit.n_components)
        texts = paragraphs(self.described)
        yield Sheet.of("description", {"component": names[: len(texts)], "description": texts})
        tested = [str(name) for name in tested_variables(self.fit)]
        cells = {
            "component": np.repeat(names, len(tested)).tolist(),
            "variable": tested * len(names),
        }
        yield Sheet.of("correlation_tests", {**cells, **self.tests()})

    def tests(self) -> dict[str, AnyArray]:
        """Test each of `tested_variables` against PC1, then each against PC2, and so on."""
        found = correlation_tests(self.fit)
        outside = np.arange(len(found.values)) >= len(self.fit.variables)
        return {
            "correlation": found.values.T.ravel(),
            "p_value": found.p_values.T.ravel(),
            "supplementary": np.tile(outside, self.fit.n_components),
        }


def paragraphs(fit: Fit) -> list[str]:
    return [" ".join(map(str, notes)) for notes in sentences(fit)]


def tested_variables(fit: Fit) -> list[object]:
    return [*fit.variables, *(column.name for column in supplementary.correlated(fit))]
