"""The number of components, in the summary, the JSON and the exported tables."""

from collections.abc import Iterator
from dataclasses import dataclass

from eixo.analyses.common.noise import effort_of_draw
from eixo.analyses.description.sentences import readings
from eixo.analyses.permutation.formulas import MOST_ROWS
from eixo.analyses.retention.recommendation import advice
from eixo.analyses.retention.rules import Retention, share_of
from eixo.analyses.retention.verdict import Verdict, not_applicable, too_slow
from eixo.document.part import Part
from eixo.document.sections import Bullets, Grid, Section
from eixo.document.sheet import Sheet
from eixo.messages import _, note

MOST_READINGS = 5
COSTLY_RULES, MOST_UNASKED_EFFORT = ("permutation", "reconstruction"), 15_000  # for one draw


@dataclass(frozen=True)
class Recommended(Part):
    """The summary has the recommendation alone, as the other rules can take seconds."""

    retention: Retention

    def sections(self) -> Iterator[Section]:
        fit, recommendation = self.retention.fit, self.retention.recommendation
        body: list[str | Bullets] = [str(advice(fit))]
        used = fit.decomposition.chosen_count or recommendation.count
        if count := min(used, fit.n_components, MOST_READINGS):
            body.append(Bullets([str(reading) for reading in readings(fit, count)]))
            body.append(_("In brackets are the variables' correlations with the component."))
        yield Section(_("How many components"), body)

    def facts(self) -> dict[str, object]:
        return {"retention": self._choice()}

    def sheets(self) -> Iterator[Sheet]:
        recommendation, verdicts = self.retention.recommendation, self.verdicts()
        counts = [verdict.count for verdict in verdicts.values()]
        columns: dict[str, list[object]] = {
            "rule": ["recommended", *verdicts],
            "components": [recommendation.count, *counts],
            "note": [str(advice(self.retention.fit)), *map(remark, verdicts.values())],
        }
        yield Sheet.of("retention", columns)

    def verdicts(self) -> dict[str, Verdict]:
        """Apply the rules, but skip the two slowest on a large or a streamed table."""
        retention, fit = self.retention, self.retention.fit
        effort = effort_of_draw(len(fit.variables), min(fit.n_rows or 0, MOST_ROWS))
        skipped = {}
        if fit.rows.exist and not fit.rows.are_all_at_hand:
            reason = note("It needs all the rows at once, and they were read a part at a time.")
            skipped = dict.fromkeys(COSTLY_RULES, not_applicable(reason))
        elif fit.data is not None and effort > MOST_UNASKED_EFFORT:
            skipped = {rule: not_applicable(too_slow(rule)) for rule in COSTLY_RULES}
        return {rule: skipped.get(rule) or retention.verdict(rule) for rule in retention.rules}

    def rules_section(self) -> Section:
        rows = [
            (
                rule_title(rule),
                "-" if verdict.count is None else str(verdict.count),
                remark(verdict),
            )
            for rule, verdict in self.verdicts().items()
        ]
        recommended = self.retention.recommendation
        rows.insert(0, (rule_title("recommended"), str(recommended.count), recommended.method))
        grid = Grid((_("Rule"), _("Keeps"), ""), rows, text_columns=(0, 2))
        return Section(_("Retention rules"), [grid])

    def _choice(self) -> dict[str, object]:
        recommendation = self.retention.recommendation
        return {"recommended": recommendation.count, "reason": str(recommendation.reason)}


@dataclass(frozen=True)
class AllRules(Recommended):
    """The recommendation together with the table of every rule, which is given on request."""

    def sections(self) -> Iterator[Section]:
        yield from super().sections()
        yield self.rules_section()

    def verdicts(self) -> dict[str, Verdict]:
        return self.retention.verdicts

    def _choice(self) -> dict[str, object]:
        verdicts = self.retention.verdicts.items()
        return super()._choice() | {
            "by_rule": {rule: verdict.count for rule, verdict in verdicts},
            "notes": {rule: remark(verdict) for rule, verdict in verdicts if verdict.notes},
        }


def remark(verdict: Verdict) -> str:
    return " ".join(map(str, verdict.notes))


def rule_title(rule: str) -> str:
    titles = {
        "recommended": _("Recommended"),
        "kaiser": _("Kaiser"),
        "elbow": _("Elbow of the scree"),
        "broken_stick": _("Broken stick"),
        "parallel": _("Parallel analysis"),
        "permutation": _("Parallel, by permutation"),
        "map": _("Velicer's MAP"),
        "reconstruction": _("Cross-validated cells"),
    }
    return titles.get(rule) or _("{percent:g}% of the variance", percent=100 * share_of(rule))
