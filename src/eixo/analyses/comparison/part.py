"""The comparison of groups, in the summary, the JSON and the exports."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from eixo.analyses.comparison.formulas import SIGNIFICANT, Comparison
from eixo.arrays import AnyArray
from eixo.document.part import Drawing, Part
from eixo.document.sections import Grid, Section, bullets, fixed, p_value
from eixo.document.sheet import Sheet, labelled
from eixo.messages import _, number

MOST_LINES = 30


@dataclass(frozen=True)
class ComparisonPart(Part):
    """The two tests, a line for each group, and a line for each pair."""

    comparison: Comparison

    def sections(self) -> Iterator[Section]:
        found = self.comparison
        title = _("Do the groups of {name!q} differ?", name=found.groups.name)
        yield Section(title, [*self.verdicts(), self.tests_grid(), *bullets(found.notes)])
        yield from self.details()

    def verdicts(self) -> Iterator[str]:
        """Say in words what the two tests found."""
        test, spread = self.comparison.test, self.comparison.dispersion
        values = {"name": self.comparison.groups.name, "r2": test.r2, "p": p_value(test.p_value)}
        if test.p_value <= SIGNIFICANT:
            yield _(
                "The groups of {name!q} differ (p-value {p}). They account for {r2:.1%} of the "
                "variance.",
                **values,
            )
        else:
            yield _(
                "The test finds no clear difference between the groups of {name!q} (p-value {p}). "
                "They account for {r2:.1%} of the variance.",
                **values,
            )
        if test.classical_p_value <= SIGNIFICANT < test.p_value:
            yield _(
                "The classical test gives {p}, but it assumes that the groups are equally "
                "dispersed.",
                p=p_value(test.classical_p_value),
            )
        if np.isnan(spread.p_value):
            yield _("The dispersions cannot be tested: within each group, the distances are equal.")
        elif spread.p_value <= SIGNIFICANT:
            yield _(
                "Some groups are more dispersed than others (p-value {p}).",
                p=p_value(spread.p_value),
            )
        else:
            yield _(
                "There is no clear sign of unequal dispersion (p-value {p}).",
                p=p_value(spread.p_value),
            )

    def tests_grid(self) -> Grid:
        """Lay out the two tests, each on a line."""
        test, spread = self.comparison.test, self.comparison.dispersion
        df = [number(count, ",") for count in test.df]
        return Grid(
            ("", _("df between"), _("df within"), "R²", "F", _("p-value")),
            [
                ("PERMANOVA", *df, fixed(test.r2), fixed(test.f, 2), p_value(test.p_value)),
                (_("Equal dispersion"), *df, "", fixed(spread.f, 2), p_value(spread.p_value)),
            ],
        )

    def details(self, most: int = MOST_LINES) -> Iterator[Section]:
        """Give the tables of the groups and of their pairs, with up to `most` lines each."""
        found, levels = self.comparison, self.comparison.groups.levels
        sizes, means = found.groups.design.sizes, found.dispersion.means
        shown = np.sort(np.argsort(-sizes, kind="stable")[:most]).tolist()
        lines = [(levels[at], number(sizes[at], ","), number(means[at], "#.4g")) for at in shown]
        body: list[str | Grid] = [
            Grid((found.groups.name, _("Rows"), _("Mean distance from the centroid")), lines)
        ]
        if len(shown) < len(levels):
            body.append(
                _("These are the {count} largest of {total:,}.", count=most, total=len(levels))
            )
        yield Section(_("Dispersion of each group"), body)
        if found.has_pairs and len(levels) > 2:
            yield Section(_("Pairs of groups"), list(self._pairs_body(most)))

    def facts(self) -> dict[str, object]:
        found, test = self.comparison, self.comparison.test
        about = {"by": found.groups.name, "blocks": found.groups.block_name, "draws": found.draws}
        tests = {
            "r2": test.r2,
            "f": test.f,
            "df": test.df,
            "p_value": test.p_value,
            "classical_p_value": test.classical_p_value,
            "dispersion": {"f": found.dispersion.f, "p_value": found.dispersion.p_value},
        }
        tables = {"groups": self.groups(), "pairs": self.pairs() if found.has_pairs else None}
        return {"comparison": {**about, **tests, **tables, "notes": list(map(str, found.notes))}}

    def sheets(self) -> Iterator[Sheet]:
        found, test, groups = self.comparison, self.comparison.test, self.comparison.groups
        yield Sheet.of(
            "comparison",
            {
                "test": ["permanova", "dispersion"],
                "df_between": [test.df[0]] * 2,
                "df_within": [test.df[1]] * 2,
                "r2": np.array([test.r2, np.nan]),
                "f": np.array([test.f, found.dispersion.f]),
                "p_value": np.array([test.p_value, found.dispersion.p_value]),
            },
        )
        yield Sheet.of("comparison_groups", self.groups())
        if found.has_pairs:
            yield Sheet.of("comparison_pairs", self.pairs())
        order, labels = np.argsort(groups.rows), groups.fit.require_data(_("row labels")).labels
        distances = found.dispersion.distances[order]
        sheet = labelled(
            "comparison_distances", labels, ["distance"], [distances], groups.rows[order]
        )
        yield sheet.beside("group", [groups.levels[at] for at in groups.design.labels[order]])

    def figures(self) -> Iterator[tuple[str, Drawing]]:
        from eixo.analyses.comparison.figures import distances, group_scores

        yield "comparison_scores", partial(group_scores, self.comparison)
        yield "comparison_dispersion", partial(distances, self.comparison)

    def groups(self) -> dict[str, AnyArray | list[str]]:
        """Give the columns of the table that has a line for each group."""
        groups, means = self.comparison.groups, self.comparison.dispersion.means
        return {"group": list(groups.levels), "rows": groups.design.sizes, "mean_distance": means}

    def pairs(self) -> dict[str, AnyArray | list[str]]:
        """Give the columns of the table that has a line for each pair of groups."""
        pairs = self.comparison.pairs
        first, second = map(list, zip(*pairs.names, strict=True))
        tests = {"r2": pairs.r2, "f": pairs.f, "p_value": pairs.p_value, "p_holm": pairs.p_holm}
        return {"first": first, "second": second, **tests}

    def _pairs_body(self, most: int) -> Iterator[str | Grid]:
        pairs = self.comparison.pairs
        shown = np.sort(np.lexsort([-pairs.r2, pairs.p_value])[:most]).tolist()
        lines = [
            (
                *pairs.names[at],
                *(fixed(pairs.r2[at]), fixed(pairs.f[at], 2)),
                *(p_value(pairs.p_value[at]), p_value(pairs.p_holm[at])),
            )
            for at in shown
        ]
        header = (_("Group"), _("Against"), "R²", "F", _("p-value"), _("Holm's p-value"))
        yield Grid(header, lines, (0, 1))
        if len(shown) < len(pairs.names):
            yield _(
                "These are the {shown} most marked of {total:,}.",
                shown=len(shown),
                total=len(pairs.names),
            )
        if np.isnan(pairs.p_value).any():
            yield _("A pair has no p-value if its groups share no block, or its rows are equal.")
