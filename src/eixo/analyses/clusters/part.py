"""The clusters in the summary, the JSON and the exports."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from eixo.analyses.clusters import sentences
from eixo.analyses.clusters.assignment import COLUMN, KEY, as_column, own_numbers
from eixo.analyses.clusters.typology import Typology
from eixo.arrays import AnyArray
from eixo.document.part import Drawing, Part, RowSheet
from eixo.document.sections import Bullets, Grid, Section, fixed, percent
from eixo.document.sheet import Sheet, by_variable, labelled
from eixo.messages import _, number
from eixo.model.derived import DerivedModel
from eixo.model.fit import Fit
from eixo.model.frames import component_names


@dataclass(frozen=True)
class ClustersPart(Part):
    typology: Typology

    def applied_to(self, fit: Fit) -> Fit:
        return fit.with_derived(KEY, self.typology.model)

    def sections(self) -> Iterator[Section]:
        typology = self.typology
        if typology.built is None:
            held = _(
                "The model holds {count} clusters, and can assign new rows to them.",
                count=typology.n_clusters,
            )
            yield Section(_("Clusters"), [held])
            return
        described = [
            f"{sentences.description(typology, one)} {sentences.on_typical_rows(typology, one)}"
            for one in range(typology.n_clusters)
        ]
        body: list[str | Grid | Bullets] = [*self.overview(), self.grid(), Bullets(described)]
        body += [*sentences.on_stability(typology), *sentences.on_the_rows(typology)]
        yield Section(_("Clusters"), body)

    def overview(self) -> Iterator[str]:
        yield sentences.opening(self.typology)
        if self.typology.chosen:
            yield sentences.on_the_count()
        yield sentences.on_separation(self.typology)

    def grid(self) -> Grid:
        weighted = (data := self.typology.fit.rows.first) is not None and data.weights is not None
        header = _("Share of the weight") if weighted else _("Share of the rows")
        lines = zip(self.numbers, *self.columns().values(), strict=True)
        rows = [
            (str(one), number(count, ","), percent(share, 1), fixed(stability, 2))
            for one, count, share, stability in lines
        ]
        return Grid((_("Cluster"), _("Rows"), header, _("Stability")), rows)

    @property
    def numbers(self) -> list[int]:
        return list(range(1, self.typology.n_clusters + 1))

    def columns(self) -> dict[str, AnyArray]:
        profiles, stability = self.typology.profiles, self.typology.stability
        return {"rows": profiles.counts, "share": profiles.shares, "stability": stability}

    def typical_columns(self) -> dict[str, list[object]]:
        lines = [
            (one, row, distance)
            for one, rows in zip(self.numbers, self.typology.profiles.typical, strict=True)
            for distance, row in rows
        ]
        names = COLUMN, "row", "distance"
        return {name: [line[place] for line in lines] for place, name in enumerate(names)}

    def facts(self) -> dict[str, object]:
        typology = self.typology
        facts: dict[str, object] = {
            "n_clusters": typology.n_clusters,
            "n_components": typology.n_components,
            "centers": typology.centres,
        }
        if typology.built is None:
            return {KEY: facts}
        fit, profiles = typology.fit, typology.profiles
        facts |= {
            "count_was_chosen": typology.chosen,
            "separate": typology.built.separate,
            "p_value": typology.built.p_value,
            "within_share": profiles.within_share,
            "sizes": profiles.counts,
            "shares": profiles.shares,
            "stability": typology.stability,
            "variables": list(map(str, fit.variables)),
            "overall_means": profiles.overall,
            "means": profiles.means,
            "v_tests": profiles.v_tests,
            "typical_rows": [[str(row) for _far, row in rows] for rows in profiles.typical],
            "sentences": [sentences.description(typology, one - 1) for one in self.numbers],
            "notes": list(sentences.on_the_rows(typology)),
        }
        return {KEY: facts}

    def sheets(self) -> Iterator[Sheet]:
        typology = self.typology
        centres = dict(zip(component_names(typology.n_components), typology.centres.T, strict=True))
        sizes = {} if typology.built is None else self.columns()
        yield Sheet.of("cluster_summary", {COLUMN: self.numbers, **sizes, **centres})
        if typology.built is None:
            return
        profiles, names = typology.profiles, [f"{COLUMN}_{one}" for one in self.numbers]
        means = by_variable("cluster_means", typology.fit, profiles.means.T, names)
        yield means.beside("overall", profiles.overall)
        yield by_variable("cluster_v_tests", typology.fit, profiles.v_tests.T, names)
        yield Sheet.of("cluster_typical_rows", self.typical_columns())

    def row_sheets(self) -> dict[str, RowSheet]:
        if self.typology.built is None:
            return {}
        marked = self.typology.fit.rows.have_supplementary
        return {KEY: partial(_of_rows, self.typology.model, marked)}

    def figures(self) -> Iterator[tuple[str, Drawing]]:
        from eixo.analyses.clusters.dendrogram import dendrogram
        from eixo.analyses.clusters.figures import profile_map, scores_by_cluster

        if self.typology.built is not None:
            yield "cluster_dendrogram", partial(dendrogram, self.typology)
            yield "cluster_scores", partial(scores_by_cluster, self.typology)
            yield "cluster_profiles", partial(profile_map, self.typology)


def _of_rows(model: DerivedModel, marked: bool, fit: Fit) -> Sheet:
    """Give every row's cluster and, if `marked`, whether the row is supplementary."""
    data = fit.require_data(_("clusters"))
    sheet = labelled(KEY, data.labels, [COLUMN], [as_column(own_numbers(model, fit))])
    supplementary = np.isin(np.arange(data.table.n_rows), data.supplementary_rows)
    return sheet.beside("supplementary", supplementary) if marked else sheet
