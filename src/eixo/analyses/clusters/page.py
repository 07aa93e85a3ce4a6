"""The chapter on the clusters, with their findings and their sentences of the methods."""

from collections.abc import Iterator

import numpy as np

from eixo.analyses.clusters import figures, sentences, stability
from eixo.analyses.clusters.dendrogram import dendrogram
from eixo.analyses.clusters.part import ClustersPart
from eixo.analyses.clusters.typology import Typology
from eixo.analyses.common.page import Page
from eixo.document.blocks import (
    FINDINGS,
    Addition,
    Aside,
    Block,
    Caution,
    Chapter,
    Figure,
    Heading,
    Meanings,
    Method,
    PageItem,
    Table,
    blocks_of,
)
from eixo.document.sections import Grid, fixed
from eixo.messages import _, ngettext
from eixo.plots.palette import tint


def items(page: Page) -> Iterator[PageItem]:
    if (part := page.part(ClustersPart)) is None:
        return
    if (typology := part.typology).built is None:
        yield Chapter("clusters", _("Clusters"), "", blocks_of(part))
        return
    described = [
        (sentences.description(typology, one), sentences.on_typical_rows(typology, one))
        for one in range(typology.n_clusters)
    ]
    findings: list[Block] = [
        Heading(_("What the clusters are")),
        f"{sentences.opening(typology)} {sentences.on_separation(typology)}",
        Meanings(described),
        Aside(_("In brackets are the cluster's mean and the overall mean.")),
    ]
    yield Addition(FINDINGS, findings)
    body: list[Block] = [
        " ".join(part.overview()),
        Table(_("Clusters"), part.grid()),
        *map(Aside, sentences.on_the_rows(typology)),
        Figure.of(_("Scores by cluster"), figures.scores_by_cluster(typology, fit=page.leading)),
        Figure.of(_("Profiles of the clusters"), figures.profile_map(typology)),
        *_means(typology),
        Figure.of(_("Dendrogram"), dendrogram(typology)),
    ]
    guide = _(
        "A cluster holds rows with similar scores. Its stability, from 0 to 1, is how much of it "
        "comes back when the rows are resampled. A v-test beyond 2 or -2 marks a mean that stands "
        "out. It is not a test of significance, as the clusters come from the same variables."
    )
    yield Chapter("clusters", _("Clusters"), guide, body)
    yield from map(Caution, sentences.on_stability(typology))
    yield from map(Method, _methods(typology))


def _means(typology: Typology) -> Iterator[Block]:
    profiles, shown = typology.profiles, figures.telling_variables(typology)
    names = [_("Cluster {number}", number=one + 1) for one in range(typology.n_clusters)]
    means = np.vstack([profiles.means, profiles.overall]).T
    rows = [
        (
            str(typology.fit.variables[place]),
            *(sentences.in_units(mean, profiles.std[place]) for mean in means[place]),
        )
        for place in shown.tolist()
    ]
    effects = np.nan_to_num(profiles.differences[:, shown].T / figures.DEEPEST).clip(-1, 1)
    tints = {(line, one + 1): tint(effect) for (line, one), effect in np.ndenumerate(effects)}
    v_tests = profiles.v_tests[:, shown].T
    below = {(line, one + 1): f"v = {fixed(v, 1)}" for (line, one), v in np.ndenumerate(v_tests)}
    grid = Grid((_("Variable"), *names, _("Overall")), rows)
    yield Table(_("Means of the clusters"), grid, tints, below)
    if len(shown) < len(means):
        yield Aside(figures.on_the_variables_shown(len(shown), len(means)))


def _methods(typology: Typology) -> Iterator[str]:
    hierarchy = typology.hierarchy
    yield ngettext(
        "Observations were grouped into {clusters} clusters by Ward's method on the first "
        "component, consolidated by k-means, and the clusters were described by v-tests.",
        "Observations were grouped into {clusters} clusters by Ward's method on the first {count} "
        "components, consolidated by k-means, and the clusters were described by v-tests.",
        typology.n_components,
        clusters=typology.n_clusters,
    )
    if len(hierarchy.tree.leaves) < hierarchy.n_distinct:
        yield _(
            "The tree was built on the means of {count:,} small groups of observations.",
            count=len(hierarchy.tree.leaves),
        )
    if typology.chosen:
        yield _(
            "The number of clusters was that with the largest relative fall in the within-cluster "
            "sum of squares."
        )
    if hierarchy.untested is None:
        yield _(
            "Separation was tested by the deepest fall in density between branches of the tree, "
            "against simulated uniform data (p = {p:.3f}).",
            p=hierarchy.p_value,
        )
    yield _(
        "Stability was measured by each cluster's mean Jaccard index over {draws} bootstrap "
        "resamples.",
        draws=stability.DRAWS,
    )
