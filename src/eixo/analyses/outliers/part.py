"""The outliers in the summary, the JSON and the exports."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from eixo.analyses.outliers.contributions import percent_contributions
from eixo.analyses.outliers.distances import (
    LEVEL,
    Limits,
    Outliers,
    find_outliers,
    has_limits,
    judge,
    limits_of,
)
from eixo.arrays import FloatArray
from eixo.document.part import Drawing, Part, RowSheet
from eixo.document.sections import Grid, Section
from eixo.document.sheet import Sheet, labelled
from eixo.messages import _, ngettext, number
from eixo.model.fit import Fit

ROWS_SHOWN, VARIABLES_NAMED, SMALLEST_SHARE_NAMED = 10, 3, 15
MOST_CELLS_EXPORTED = 2**22


@dataclass(frozen=True)
class OutliersPart(Part):
    outliers: Outliers
    listed: int = ROWS_SHOWN

    def sections(self) -> Iterator[Section]:
        outliers, worst = self.outliers, self.outliers.worst_first()
        body: list[str | Grid] = [*self.limit_sentences(), self.count_sentence()]
        if len(shown := worst[: self.listed]):
            lines = zip(
                outliers.labels.texts(shown),
                [number(value, ".4g") for value in outliers.t2[shown]],
                [number(value, ".4g") for value in outliers.q[shown]],
                map(self._responsible, percent_contributions(outliers, shown)),
                strict=True,
            )
            body.append(Grid(("", "T²", "Q", _("Mostly due to")), list(lines), text_columns=(0, 3)))
        if len(shown) < len(worst):
            body.append(_("These are the {count} furthest past a limit.", count=len(shown)))
        yield Section(_("Outliers"), body)

    def figures(self) -> Iterator[tuple[str, Drawing]]:
        from eixo.analyses.outliers.figure import distance_plot

        yield "outliers", partial(distance_plot, self.outliers)

    def facts(self) -> dict[str, object]:
        outliers, limits = self.outliers, self.outliers.limits
        return {
            "outliers": {
                "n_components": outliers.fit.n_components,
                "level": limits.level,
                "t2_limit": limits.t2,
                "t2_limit_new": limits.t2_new,
                "q_limit": limits.q,
                "q_limit_new": limits.q_new,
                "limits_from_bulk": [name.replace("²", "2").lower() for name in limits.from_bulk],
                "n_flagged": outliers.counts[0],
                "flagged": outliers.labels.texts(outliers.worst_first()),
            }
        }

    def sheets(self) -> Iterator[Sheet]:
        outliers, variables = self.outliers, self.outliers.fit.variables
        if len(worst := outliers.explained()[: MOST_CELLS_EXPORTED // len(variables)]):
            shares = percent_contributions(outliers, worst)
            yield labelled("outlier_contributions", outliers.labels, variables, shares.T, worst)

    def limit_sentences(self) -> Iterator[str]:
        outliers, limits = self.outliers, self.outliers.limits
        yield ngettext(
            "T² is a row's distance along the first component, and Q its distance from it.",
            "T² is a row's distance within the first {count} components, and Q its distance from "
            "them.",
            outliers.fit.n_components,
        )
        fitted = outliers.fitted.any()
        yield _(
            "Their {level:.1%} limits are {t2:.4g} and {q:.4g}.",
            level=limits.level,
            t2=limits.t2 if fitted else limits.t2_new,
            q=limits.q if fitted else limits.q_new,
        )
        if fitted and not outliers.fitted.all():
            yield _(
                "For a row that was not fitted, they are {t2:.4g} and {q:.4g}.",
                t2=limits.t2_new,
                q=limits.q_new,
            )
        if limits.from_bulk:
            yield ngettext(
                "The limit of {names} comes from the bulk of the fitted rows, whose distances do "
                "not follow the law for normal data.",
                "The limits of {names} come from the bulk of the fitted rows, whose distances do "
                "not follow the laws for normal data.",
                len(limits.from_bulk),
                names=limits.from_bulk,
            )
        if len(mostly_missing := outliers.mostly_missing):
            yield ngettext(
                "{count:,} row lacks half of its values or more, so it is not judged: {rows!q}.",
                "{count:,} rows lack half of their values or more, so they are not judged: "
                "{rows!q}.",
                len(mostly_missing),
                rows=outliers.labels.texts(mostly_missing),
            )

    def count_sentence(self) -> str:
        flagged, total = self.outliers.counts
        return ngettext(
            "{count:,} row of {total:,} is past a limit; clean, normal data would have about "
            "{expected:,.1f}.",
            "{count:,} rows of {total:,} are past a limit; clean, normal data would have about "
            "{expected:,.1f}.",
            flagged,
            total=total,
            expected=self.outliers.limits.false_alarm_rate * total,
        )

    def _responsible(self, shares: FloatArray) -> str:
        first, *others = np.argsort(-shares, kind="stable")[:VARIABLES_NAMED].tolist()
        named = [first, *(column for column in others if shares[column] >= SMALLEST_SHARE_NAMED)]
        return ", ".join(str(self.outliers.fit.variables[column]) for column in named)


@dataclass(frozen=True)
class UsualOutliers(Part):
    """Outliers for any fit with rows. The summary lists them on request, or for a robust fit."""

    fit: Fit
    level: float | None = None

    def sections(self) -> Iterable[Section]:
        return self._found.sections() if self._listed else ()

    def facts(self) -> Mapping[str, object]:
        return self._found.facts() if self._listed else {}

    def sheets(self) -> Iterable[Sheet]:
        return self._found.sheets()

    def row_sheets(self) -> dict[str, RowSheet]:
        limits = self.ranking()
        return {} if limits is None else {"outliers": partial(_distances, limits)}

    def ranking(self) -> Limits | None:
        if self.level is None and not (self.fit.rows.exist and has_limits(self.fit)):
            return None
        return limits_of(self.fit, level=self.level or LEVEL)

    def figures(self) -> Iterable[tuple[str, Drawing]]:
        return self._found.figures()

    @property
    def _listed(self) -> bool:
        return self.level is not None or self.fit.provenance.robust

    @cached_property
    def _found(self) -> Part:
        if self.ranking() is None:
            return Part()
        return OutliersPart(find_outliers(self.fit, level=self.level or LEVEL))


def _distances(limits: Limits, fit: Fit) -> Sheet:
    found = judge(fit, limits)
    return labelled("outliers", found.labels, list(found.columns), found.columns.values())
