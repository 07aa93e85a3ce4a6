"""The index in the summary, the JSON and the exports."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from eixo.analyses.composite.formulas import KEY, Composite, own_rows
from eixo.analyses.composite.ranks import Ranks
from eixo.analyses.variables.part import strongest
from eixo.arrays import AnyArray, FloatArray
from eixo.document.part import Drawing, Part, RowSheet
from eixo.document.sections import Bullets, Grid, Section, alike, bullets, fixed, percent
from eixo.document.sheet import Sheet, by_variable, labelled
from eixo.messages import _, ngettext, number
from eixo.model.derived import DerivedModel
from eixo.model.fit import Fit

MOST_GROUPS_SHOWN = 10


@dataclass(frozen=True)
class CompositePart(Part):
    found: Composite
    ranks: Ranks | None = None

    def applied_to(self, fit: Fit) -> Fit:
        return fit.with_derived(KEY, self.found.model)

    def definition(self) -> str:
        found = self.found
        made_of = ngettext(
            "The index is the first component ({share:.1%} of the variance), rescaled from 0 to 1.",
            "The index is the sum of the first {count:,} components ({share:.1%} of the variance), "
            "each weighted by its variance, rescaled from 0 to 1.",
            len(found.mix),
            share=found.share_of_variance,
        )
        values = {"name": found.rises_with, "count": len(found.cuts) + 1}
        if found.sign > 0:
            way = _("It rises with {name!q}, and is cut into {count:,} groups by weight.", **values)
        else:
            way = _("It falls with {name!q}, and is cut into {count:,} groups by weight.", **values)
        return f"{made_of} {way}"

    def sections(self) -> Iterator[Section]:
        if not self.found.fit.rows.exist:
            yield Section(_("Index"), [self.definition()])
            return
        found, groups = self.found, self.groups()
        lines = [
            (str(group), number(count, ","), percent(share, 1), fixed(low), fixed(high))
            for group, count, share, low, high in zip(*groups.values(), strict=True)
        ]
        grid = Grid((_("Group"), _("Rows"), _("Weight"), _("From"), _("To")), lines)
        body: list[str | Grid | Bullets] = [self.definition(), grid, *bullets(found.notes)]
        yield Section(_("Index"), body)
        yield Section(_("Coefficients of the index, and each group's means"), self._by_variable())
        ends = [
            (high, fixed(top), low, fixed(bottom))
            for (high, top), (low, bottom) in zip(found.highest, found.lowest, strict=True)
        ]
        header = (_("Highest"), _("Index"), _("Lowest"), _("Index"))
        yield Section(_("The ends of the index"), [Grid(header, ends, (0, 2)), *self._on_ranks()])

    def facts(self) -> dict[str, object]:
        found, (intercept, coefficients) = self.found, self.equation()
        facts = {
            "rises_with": found.model.facts["rises_with"],
            "n_components": len(found.mix),
            "intercept": intercept,
            "coefficients": coefficients,
            "cuts": found.cuts,
            "groups": self.groups(),
            "means": found.means,
            "highest": found.highest,
            "lowest": found.lowest,
            "notes": list(map(str, found.notes)),
        }
        return {"index": facts}

    def row_sheets(self) -> dict[str, RowSheet]:
        return {"index": partial(_values, self.found.model)}

    def sheets(self) -> Iterator[Sheet]:
        found, (intercept, coefficients) = self.found, self.equation()
        columns: dict[str, AnyArray | list[str]] = {
            "variable": ["(intercept)", *map(str, found.fit.variables)],
            "coefficient": np.append(intercept, coefficients),
            "per_std": np.append(np.nan, self._per_std()),
        }
        yield Sheet.of("index_coefficients", columns)
        yield Sheet.of("index_groups", self.groups())
        yield by_variable("index_means", found.fit, found.means.T, range(1, len(found.means) + 1))
        if (ranks := self.ranks) is not None:
            values = ranks.columns.values()
            yield labelled(
                "index_ranks", ranks.data.labels, list(ranks.columns), values, ranks.rows
            )

    def figures(self) -> Iterator[tuple[str, Drawing]]:
        from eixo.analyses.composite.figure import distribution

        yield "index", partial(distribution, self.found)

    def equation(self) -> tuple[float, FloatArray]:
        """The intercept, and the change of the index for one unit of each variable."""
        model, standardisation = self.found.model, self.found.fit.standardisation
        intercepts, slopes = model.in_own_units(standardisation, model.arrays["intercept"])
        return float(intercepts[0]), slopes[:, 0]

    def groups(self) -> dict[str, AnyArray]:
        found = self.found
        edges = np.concatenate([[0], found.cuts.clip(0, 1), [1]])
        numbers = np.arange(1, len(edges))
        sizes = {"rows": found.counts, "weight": found.shares}
        return {"group": numbers, **sizes, "from": edges[:-1], "to": edges[1:]}

    def _per_std(self) -> FloatArray:
        return self.equation()[1] * self.found.fit.standardisation.std

    def _by_variable(self) -> list[str | Grid]:
        found, per_std = self.found, self._per_std()
        count = len(found.means)
        groups = list(range(count)) if count <= MOST_GROUPS_SHOWN else [0, count - 1]
        shown = strongest(per_std[:, None], each=12).tolist()
        lines = [
            (
                str(found.fit.variables[line]),
                fixed(per_std[line]),
                *alike(found.means[groups, line]),
            )
            for line in sorted(shown, key=lambda line: -per_std[line])
        ]
        header = (_("Variable"), _("Coefficient"), *(str(group + 1) for group in groups))
        said = [_("A coefficient is the change of the index for one standard deviation.")]
        if len(shown) < len(per_std) or len(groups) < count:
            said.append(_("This is part of the table. The exports have all of it."))
        return [Grid(header, lines), *said]

    def _on_ranks(self) -> Iterator[str]:
        if (ranks := self.ranks) is not None:
            yield _(
                "In {draws:,} resamples, the {level:g}% interval of a typical row's rank spans "
                "{places:,.0f} of the {n:,} places.",
                draws=ranks.draws,
                level=100 * ranks.level,
                places=float(np.median(ranks.columns["upper"] - ranks.columns["lower"] + 1)),
                n=len(ranks.rows),
            )


def _values(model: DerivedModel, fit: Fit) -> Sheet:
    data, columns = fit.require_data(_("an index")), own_rows(fit.with_derived(KEY, model))
    return labelled("index", data.labels, list(columns), columns.values())
