"""The rows by cluster, and the clusters' profiles."""

from dataclasses import replace

import numpy as np

from eixo.analyses.clusters.assignment import own_numbers
from eixo.analyses.clusters.typology import Typology
from eixo.analyses.outliers.distances import sampled
from eixo.analyses.scores.figures.cloud import RowOptions
from eixo.analyses.scores.figures.components import Choice
from eixo.analyses.scores.figures.scores import scores
from eixo.arrays import IndexArray
from eixo.messages import _, ngettext
from eixo.model.components import with_components
from eixo.model.fit import Fit
from eixo.plots.chart import LINE_HEIGHT, MOST_NAMES, Chart, named_axis
from eixo.plots.heat_map import heat_map
from eixo.plots.marks import ColourScale
from eixo.plots.palette import DIVERGING
from eixo.plots.picking import largest
from eixo.plots.text import labels

STRONGEST_OF_MORE = 30  # variables
MOST_IN_HULLS = 500  # rows; with more, a hull shows only the far ones
DEEPEST = 2  # standard deviations, at the ends of the colour scale


def scores_by_cluster(typology: Typology, choice: Choice = None, fit: Fit | None = None) -> Chart:
    """`fit` may have some of the rows at hand already."""
    import pandas as pd

    fit = sampled(fit or typology.fit)
    fit = with_components(fit, max(fit.n_components, typology.n_components))
    codes = own_numbers(typology.model, fit) - 1
    clusters = pd.Categorical.from_codes(codes, pd.RangeIndex(1, typology.n_clusters + 1))
    outline = "hull" if len(codes) <= MOST_IN_HULLS else "none"
    chart = scores(fit, choice, RowOptions(clusters, outline=outline))
    basis = ngettext(
        "The clusters were found on {count} component.",
        "The clusters were found on {count} components, so they may overlap on a plane.",
        typology.n_components,
    )
    caption = [*chart.caption, *[basis] * (typology.n_components != 2 or choice is not None)]
    return replace(chart, caption=caption, key=chart.key and replace(chart.key, title=_("Cluster")))


def profile_map(typology: Typology) -> Chart:
    shown, total = telling_variables(typology), len(typology.fit.variables)
    values = typology.profiles.differences[:, shown].T
    beyond = bool((values < -DEEPEST).any()), bool((values > DEEPEST).any())
    scale = ColourScale(DIVERGING, (-DEEPEST, DEEPEST), _("Standard deviations"), exceeded=beyond)
    x = named_axis([str(one + 1) for one in range(typology.n_clusters)], across=True)
    y = named_axis(labels(typology.fit.variables[place] for place in shown))
    caption = [_("Each cell is the cluster's mean minus the overall mean, in standard deviations.")]
    if len(shown) < total:
        caption.append(on_the_variables_shown(len(shown), total))
    size = np.clip(0.6 * typology.n_clusters, 2.4, 6), max(1.25 * LINE_HEIGHT * len(shown), 1.8)
    return Chart(heat_map(values, scale), replace(x, title=_("Cluster")), y, size, caption, scale)


def telling_variables(typology: Typology) -> IndexArray:
    """Give every variable or, of many, those that differ most between the clusters."""
    profiles = typology.profiles
    between = profiles.shares @ np.nan_to_num(profiles.differences) ** 2
    return np.sort(
        largest(between, MOST_NAMES if len(between) <= MOST_NAMES else STRONGEST_OF_MORE)
    )


def on_the_variables_shown(count: int, total: int) -> str:
    return _(
        "Of {total:,} variables, these {count} differ most between the clusters.",
        total=total,
        count=count,
    )
