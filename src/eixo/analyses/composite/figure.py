"""How the rows are spread along the index, with the cuts between its groups."""

import numpy as np

from eixo.analyses.composite.formulas import Composite
from eixo.messages import _
from eixo.plots.chart import Axis, Chart, Legend
from eixo.plots.marks import Bars, Rule
from eixo.plots.palette import DASHED, STEEL, VERMILION

FEWEST_BARS, MOST_BARS = 10, 60


def distribution(found: Composite) -> Chart:
    bars = int(np.clip(np.sqrt(len(found.values)), FEWEST_BARS, MOST_BARS))
    counts, edges = np.histogram(found.values, bars, (0, 1))
    middles, heights = (edges[:-1] + edges[1:]) / 2, counts.astype(np.float64)
    histogram = Bars(1, middles, heights, [STEEL] * bars, thickness=0.92 / bars)
    cuts = [
        Rule(0, float(cut), colour=VERMILION, dashes=DASHED, role="limit") for cut in found.cuts
    ]
    return Chart(
        [histogram, *cuts],
        Axis((-0.01, 1.01), _("Index")),
        Axis((0, 1.05 * heights.max()), _("Rows"), whole=True),
        (5.4, 2.8),
        [_("Group 1 is on the left, and group {count:,} on the right.", count=len(found.counts))],
        Legend([(cuts[0], _("Cut between two groups"))], columns=1),
    )
