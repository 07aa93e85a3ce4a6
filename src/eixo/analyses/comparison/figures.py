"""The figures of a comparison: where the groups lie, and how dispersed they are."""

import numpy as np
import pandas as pd

from eixo.analyses.comparison.formulas import Comparison
from eixo.analyses.scores.figures.cloud import RowOptions
from eixo.analyses.scores.figures.scores import scores
from eixo.messages import _
from eixo.plots.chart import LINE_HEIGHT, MOST_NAMES, Axis, Chart, named_axis
from eixo.plots.marks import Bars, Mark, Points, Segments, spans, xy
from eixo.plots.palette import INK, MUTED, WHITE, group_colour
from eixo.plots.picking import largest
from eixo.plots.text import labels


def group_scores(comparison: Comparison) -> Chart:
    """Draw the scores on the first two components, coloured by group."""
    groups = comparison.groups
    codes = np.full(groups.fit.require_data(_("scores")).table.n_rows, -1)
    codes[groups.rows] = groups.design.labels
    # Two values may be spelled alike, as 1 and "1" are, and categories must differ.
    names = np.array([*groups.levels, None], dtype=object)[codes]
    colours = pd.CategoricalIndex(names, list(dict.fromkeys(groups.levels)), name=groups.name)
    return scores(groups.fit, None, RowOptions(colours, labels=False))


def distances(comparison: Comparison) -> Chart:
    """Draw a box plot of the rows' distances from the centroid of their group."""
    groups, found = comparison.groups, comparison.dispersion
    design = groups.design
    shown = np.sort(largest(design.sizes.astype(float), MOST_NAMES)).tolist()
    weights = np.ones(len(design.labels)) if design.weights is None else design.weights
    quantiles = [
        np.quantile(
            found.distances[rows], np.arange(5) / 4, weights=weights[rows], method="inverted_cdf"
        )
        for rows in (design.labels == group for group in shown)
    ]
    least, low, median, high, most = np.transpose(quantiles)
    lines = np.arange(len(shown))
    marks: list[Mark] = [
        Segments(spans(0, lines, least, most), colour=MUTED, role="ranges"),
        Bars(0, lines, high - low, list(map(group_colour, shown)), low, 0.56, role="boxes"),
        Segments(spans(1, median, lines - 0.28, lines + 0.28), width=1.5, role="medians"),
        Points(xy(found.means[shown], lines), WHITE, 5, "o", INK, role="means"),
    ]
    caption = [
        _(
            "A box holds the middle half of a group's rows, and its line spans them all. The "
            "stroke is the median, and the circle is the mean."
        )
    ]
    if len(shown) < len(groups.levels):
        total = len(groups.levels)
        caption.append(
            _("These are the {count} largest of {total:,}.", count=len(shown), total=total)
        )
    across = Axis((0, 1.04 * most.max() or 1), _("Distance from the centroid of the group"))
    names = named_axis(labels(groups.levels[group] for group in shown), margin=0.6)
    height = max(min(0.36 * len(shown), 2.5), LINE_HEIGHT * len(shown), 1)
    return Chart(marks, across, names, (5, height), caption)
