"""The score of each number of components, on rows that the fit has not seen."""

import numpy as np

from eixo.analyses.cross_validation.validate import CrossValidation
from eixo.messages import _
from eixo.plots.chart import Chart, Legend, axis_around
from eixo.plots.marks import Line, Mark, Points, Rule, band, xy
from eixo.plots.palette import DASHED, GREEN, MUTED, PALE, ROW_NAMES, VERMILION

MOST_DOTS = 40


def validation_curve(found: CrossValidation) -> Chart:
    margin = found.standard_errors[found.best] * (1 if found.lower_is_better else -1)
    caption = _(
        "Predicting {name!q}, over {folds:,} folds. The band is one standard error on each side.",
        name=found.target,
        folds=found.folds,
    )
    scores, errors, fewest = found.scores, found.standard_errors, found.one_standard_error
    points = xy(counts := np.arange(len(scores)), scores)
    spread = band(counts, scores - errors, scores + errors, PALE)
    dot = Points(points[[found.best]], VERMILION, 6.5, role="best")
    ring = Points(points[[fewest]], None, 9, "s", GREEN, 1.4)
    marks: list[Mark] = [
        spread,
        Rule(1, scores[found.best] + margin, colour=MUTED, width=0.8, dashes=DASHED, role="limit"),
        Line(points, "o" * (len(counts) <= MOST_DOTS), colour=ROW_NAMES, width=1.2, role="scores"),
    ]
    entries = [
        (dot, _("Best: {count}", count=found.best)),
        (ring, _("Fewest within one standard error: {count}", count=fewest)),
    ]
    x = axis_around(counts, 0.04, _("Components"), whole=True)
    y = axis_around(np.append(scores, spread.at[:, 1]), 0.06, found.metric_title)
    return Chart([*marks, dot, ring], x, y, (4.8, 3), [caption], Legend(entries, columns=2))
