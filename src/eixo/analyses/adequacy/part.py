"""KMO, Bartlett's test, and the choice of matrix."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from eixo.analyses.adequacy.formulas import Adequacy
from eixo.document.part import Part
from eixo.document.sections import Bullets, Section, p_value
from eixo.document.sheet import Sheet, by_variable
from eixo.messages import Option, _, ngettext
from eixo.model.fit import Fit

ACCEPTABLE, FAIR, GOOD = 0.5, 0.7, 0.8
SIGNIFICANT = 0.05


@dataclass(frozen=True)
class AdequacyPart(Part):
    """The measures of sampling adequacy, in the summary, the JSON and the exports."""

    fit: Fit
    adequacy: Adequacy

    def sections(self) -> Iterator[Section]:
        found = self.adequacy
        items = [*self.verdicts(), found.advice, *found.notes]
        yield Section(_("Adequacy"), [Bullets(list(map(str, items)))])

    def verdicts(self) -> list[str]:
        """Say in words what KMO and Bartlett's test found."""
        return [_kmo(self.adequacy.kmo), *self._weak(), self._bartlett()]

    def facts(self) -> dict[str, object]:
        found = self.adequacy
        return {
            "adequacy": {
                "kmo": found.kmo,
                "kmo_by_variable": found.kmo_by_variable,
                "anti_image": found.anti_image,
                "anti_image_covariances": found.anti_image_covariances,
                "bartlett": found.bartlett and found.bartlett._asdict(),
                "advice": str(found.advice),
                "notes": list(map(str, found.notes)),
            }
        }

    def sheets(self) -> Iterator[Sheet]:
        yield by_variable("kmo", self.fit, self.adequacy.kmo_by_variable[:, None], ["kmo"])
        fit, found = self.fit, self.adequacy
        yield by_variable("anti_image", fit, found.anti_image, fit.variables)
        yield by_variable(
            "anti_image_covariances", fit, found.anti_image_covariances, fit.variables
        )

    def _weak(self) -> Iterator[str]:
        weak = np.flatnonzero(self.adequacy.kmo_by_variable.round(9) < ACCEPTABLE).tolist()
        if weak:
            yield ngettext(
                "The variable {names!q} has a KMO of its own below {limit}.",
                "The variables {names!q} have KMOs of their own below {limit}.",
                len(weak),
                names=[self.fit.variables[place] for place in weak],
                limit=ACCEPTABLE,
            )

    def _bartlett(self) -> str:
        if (test := self.adequacy.bartlett) is None:
            return _(
                "Bartlett's test needs the number of rows behind the matrix: give {option}.",
                option=Option("n_rows"),
            )
        values = {"statistic": test.statistic, "df": test.df, "p": p_value(test.p_value)}
        if test.p_value < SIGNIFICANT:
            return _(
                "Bartlett's test finds the variables correlated (chi-square {statistic:,.1f}, "
                "{df:,} df, p-value {p}).",
                **values,
            )
        return _(
            "Bartlett's test finds no sign that the variables are correlated (chi-square "
            "{statistic:,.1f}, {df:,} df, p-value {p}).",
            **values,
        )


def _kmo(kmo: float) -> str:
    if kmo >= GOOD:
        return _("KMO is {kmo:.3f}, which is good: the variables share much.", kmo=kmo)
    if kmo >= FAIR:
        return _("KMO is {kmo:.3f}, which is fair.", kmo=kmo)
    if round(kmo, 9) >= ACCEPTABLE:
        return _("KMO is {kmo:.3f}, which is modest: much of the correlation is in pairs.", kmo=kmo)
    return _("KMO is {kmo:.3f}, which is poor: the correlations are mostly in pairs.", kmo=kmo)
