"""What a typology says, in sentences that follow from its numbers."""

from collections.abc import Iterator

import numpy as np

from eixo.analyses.clusters.stability import STABLE
from eixo.analyses.clusters.typology import Typology
from eixo.arrays import IndexArray
from eixo.document.sections import fixed
from eixo.messages import Option, _, ngettext, number
from eixo.messages.wording import Abridged, on_command_line

SIGNIFICANT = 1.96  # a v-test
NOTABLE = 0.25  # standard deviations from the overall mean
NAMED_ON_EACH_SIDE = 3


def opening(typology: Typology) -> str:
    rows = ngettext(
        "The rows were grouped into {clusters} clusters, by their scores on the first component.",
        "The rows were grouped into {clusters} clusters, by their scores on the first {count} "
        "components.",
        typology.n_components,
        clusters=typology.n_clusters,
    )
    share = _(
        "The differences between the clusters make up {share:.1%} of the variance of those scores.",
        share=1 - typology.profiles.within_share,
    )
    return f"{rows} {share}"


def on_the_count() -> str:
    return _(
        "The number of clusters was chosen where the variance within them falls most. Set another "
        "with {option}.",
        option=Option("clusters" if on_command_line() else "n_clusters"),
    )


def on_separation(typology: Typology) -> str:
    hierarchy = typology.hierarchy
    if hierarchy.untested is not None:
        return str(hierarchy.untested)
    if hierarchy.separate:
        return _(
            "The rows do form separate clusters: at least two have few rows between them "
            "(p = {p:.3f}).",
            p=hierarchy.p_value,
        )
    return _(
        "The rows form no clearly separate clusters (p = {p:.3f}). Read these as parts of one "
        "cloud, with no natural borders.",
        p=hierarchy.p_value,
    )


def on_stability(typology: Typology) -> Iterator[str]:
    if unstable := (np.flatnonzero(~(typology.stability >= STABLE)) + 1).tolist():
        yield ngettext(
            "Cluster {numbers} changes much when the rows are resampled: its stability is under "
            "{least}.",
            "Clusters {numbers} change much when the rows are resampled: their stability is under "
            "{least}.",
            len(unstable),
            numbers=unstable,
            least=STABLE,
        )


def on_the_rows(typology: Typology) -> Iterator[str]:
    """Say which rows and values the clusters rest on, where that is not simply all of them."""
    fit, hierarchy = typology.fit, typology.hierarchy
    if len(hierarchy.points) < (fit.n_rows or 0):
        yield _(
            "The centres come from a random {count:,} rows. Every row is assigned and described.",
            count=len(hierarchy.points),
        )
    if len(hierarchy.tree.leaves) < hierarchy.n_distinct:
        yield _(
            "The rows are many, so Ward's tree starts from {count:,} small groups of them.",
            count=len(hierarchy.tree.leaves),
        )
    if others := (fit.rows.n_read or 0) - (fit.n_rows or 0):
        yield ngettext(
            "{count:,} row was not fitted. If it has any value, it joins the nearest cluster, but "
            "it is not counted here.",
            "{count:,} rows were not fitted. Those with any value join the nearest cluster, but "
            "they are not counted here.",
            others,
        )
    if fit.preprocessing.gap_filling is not None:
        yield _("Means and v-tests are those of the measured cells.")
    if fit.preprocessing.transform is not None:
        yield _("Means and v-tests are those of the values before the transform.")


def description(typology: Typology, cluster: int) -> str:
    """Give the cluster's size, and the variables in which it stands out most."""
    profiles = typology.profiles
    v_tests, differences = profiles.v_tests[cluster], profiles.differences[cluster]
    order = np.argsort(-np.abs(v_tests).round(9), kind="stable")
    order = order[(np.abs(v_tests[order]) >= SIGNIFICANT) & (np.abs(differences[order]) >= NOTABLE)]
    high, low = (_naming(typology, cluster, order[sign * v_tests[order] > 0]) for sign in (1, -1))
    name = ngettext(
        "Cluster {number} ({count:,} row)",
        "Cluster {number} ({count:,} rows)",
        int(profiles.counts[cluster]),
        number=cluster + 1,
    )
    if high.total and low.total:
        return _("{cluster} is high in {high}; and low in {low}.", cluster=name, high=high, low=low)
    if high.total:
        return _("{cluster} is high in {high}.", cluster=name, high=high)
    if low.total:
        return _("{cluster} is low in {low}.", cluster=name, low=low)
    return _("{cluster} does not stand out in any variable.", cluster=name)


def on_typical_rows(typology: Typology, cluster: int) -> str:
    if rows := [str(row) for _distance, row in typology.profiles.typical[cluster]]:
        return _("Typical rows: {rows!q}.", rows=rows)
    return _("It has no typical row, as its rows were mostly filled in.")


def in_units(value: float, spread: float) -> str:
    """Write a mean to the third digit of the variable's standard deviation."""
    if np.isnan(value):
        return fixed(value)
    if not 1e-6 <= spread < 1e12:
        return number(value, "z.4g")
    return number(value, f"z,.{max(2 - int(np.floor(np.log10(spread))), 0)}f")


def _naming(typology: Typology, cluster: int, variables: IndexArray) -> Abridged:
    profiles = typology.profiles
    named = (
        _(
            "{name!q} ({mean} against {overall})",
            name=typology.fit.variables[place],
            mean=in_units(profiles.means[cluster, place], profiles.std[place]),
            overall=in_units(profiles.overall[place], profiles.std[place]),
        )
        for place in variables[:NAMED_ON_EACH_SIDE].tolist()
    )
    return Abridged(tuple(named), len(variables))
