"""The top of Ward's tree, with the cut that started the clusters."""

import numpy as np

from eixo.analyses.clusters.assignment import nearest
from eixo.analyses.clusters.typology import Typology
from eixo.arrays import IndexArray, positions
from eixo.messages import _, number
from eixo.model.projection import coordinates_on
from eixo.plots.chart import Axis, Chart, Legend, Swatch, Ticks
from eixo.plots.marks import Mark, Points, Rule, Segments, xy
from eixo.plots.palette import DASHED, MUTED, SMALL, group_colour, group_marker
from eixo.plots.text import label

MOST_NAMED, BRANCHES_OF_MORE, MOST_IN_KEY = 60, 30, 20
WIDTH, LINE_HEIGHT = 4.6, 0.125  # inches


def dendrogram(typology: Typology) -> Chart:
    """The tree lies on its side, so that the names of the rows can be read."""
    tree, count = typology.hierarchy.tree, typology.n_clusters
    assert typology.of_branch is not None
    n = len(tree.leaves)
    shown = n if n <= MOST_NAMED else max(BRANCHES_OF_MORE, count)
    tips, tip_of_leaf = tree.branches(shown)
    of_tips = np.empty(shown, dtype=np.intp)
    of_tips[tip_of_leaf] = typology.of_branch[tree.branches(count)[1]]
    order = _from_top_to_bottom(typology, shown)
    lines = np.array([order.index(tip) for tip in tips.tolist()])

    # The height is SciPy's and that of R's "ward.D2": for two rows, it is their distance.
    heights = np.sqrt(2 * tree.costs)
    places = {tip: (0.0, float(line)) for tip, line in zip(tips.tolist(), lines, strict=True)}
    clusters = dict(zip(tips.tolist(), of_tips.tolist(), strict=True))
    segments: dict[int, list[object]] = {}
    for merge in range(n - shown, n - 1):
        first, second = tree.children[merge].tolist()
        (x1, y1), (x2, y2), x = places[first], places[second], float(heights[merge])
        places[n + merge] = x, (y1 + y2) / 2
        clusters[n + merge] = clusters[first] if merge < n - count else -1
        segments.setdefault(clusters[first], []).append([(x1, y1), (x, y1)])
        segments.setdefault(clusters[second], []).append([(x2, y2), (x, y2)])
        segments.setdefault(clusters[n + merge], []).append([(x, y1), (x, y2)])

    marks: list[Mark] = [
        Segments(np.array(ends), colour=MUTED if one < 0 else group_colour(one), role="branch")
        for one, ends in segments.items()
    ]
    ends = [
        Points(xy(0, lines[of_tips == one]), group_colour(one), 4, group_marker(one))
        for one in range(count)
    ]
    cut = Rule(0, float(np.r_[0, heights][n - count : n - count + 2].mean()), dashes=DASHED)
    entries: list[tuple[Swatch, str]] = [(end, str(one + 1)) for one, end in enumerate(ends)]
    names, caption = _tips(typology, tip_of_leaf, shown)
    return Chart(
        [*marks, *ends, cut],
        Axis((-0.02 * heights[-1], 1.04 * heights[-1]), _("Ward's distance")),
        Axis((shown - 0.3, -0.7), ticks=Ticks(lines, names, SMALL, 0), line=False),
        (WIDTH, float(np.clip(LINE_HEIGHT * shown, 2, 12))),
        (
            _("The dashed line cuts the tree. Then k-means may move rows between clusters."),
            *caption,
        ),
        Legend(entries, _("Cluster")) if count <= MOST_IN_KEY else None,
    )


def _from_top_to_bottom(typology: Typology, shown: int) -> list[int]:
    """At each merge, the branch that is lower on the first component comes first."""
    tree = typology.hierarchy.tree
    n, nodes = len(tree.leaves), tree.top_nodes(shown)
    order, waiting = [], [2 * n - 2]
    while waiting:
        if (node := waiting.pop()) < 2 * n - shown:
            order.append(node)
        else:
            waiting += sorted(tree.children[node - n].tolist(), key=lambda one: -nodes[one][0][0])
    return order


def _tips(typology: Typology, tip_of_leaf: IndexArray, shown: int) -> tuple[list[str], list[str]]:
    """Name each tip by its row or by its share of the rows, and give the caption for that."""
    leaves, fit = typology.hierarchy.tree.leaves, typology.fit
    if shown == len(leaves) <= MOST_NAMED and fit.data is not None and fit.rows.are_all_at_hand:
        rows = positions(fit.data.fitted, fit.data.table.n_rows)
        leaf_of_row = nearest(leaves.at, coordinates_on(fit, typology.model.axes)[rows])
        alike = [fit.data.labels.texts(rows[leaf_of_row == leaf]) or [""] for leaf in range(shown)]
        names = [label(min(one)) + f" (+{len(one) - 1})" * (len(one) > 1) for one in alike]
        repeated = _("In brackets is the number of other rows with the same scores.")
        return names, [repeated] * (len(rows) > shown)
    shares = np.bincount(tip_of_leaf, leaves.weights) / leaves.weights.sum()
    caption = _("The top {count} branches are drawn, each with its share of the rows.", count=shown)
    tiny = f"< {number(0.001, '.1%')}"
    return [number(share, ".1%") if share >= 0.001 else tiny for share in shares], [caption]
