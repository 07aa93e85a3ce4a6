"""The score of each number of components, on rows that the fit has not seen."""

from dataclasses import replace

import numpy as np

from eixo.analyses.cross_validation.validate import CrossValidation
from eixo.arrays import AnyArray
from eixo.messages import _, ngettext
from eixo.plots.chart import Chart, Legend, axis_around, named_axis
from eixo.plots.marks import Cells, ColourScale, Line, Mark, Points, Rule, Stipple, band, xy
from eixo.plots.palette import DASHED, GREEN, MUTED, PALE, ROW_NAMES, SEQUENTIAL, STEEL, VERMILION
from eixo.plots.text import label, labels

MOST_DOTS, MOST_POINTS = 40, 5000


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


def predicted_against_observed(found: CrossValidation, predicted: AnyArray, count: int) -> Chart:
    """Chart the predictions: a scatter plot for numbers, or a confusion matrix for classes."""
    target = found.task.target
    caption = ngettext(
        "Each row is predicted from {count:,} component, by a model that had not seen it.",
        "Each row is predicted from {count:,} components, by a model that had not seen it.",
        count,
    )
    titles = _("Observed {name}", name=label(found.target)), _("Predicted")
    if target.classes:
        size = len(target.classes)
        counts = np.bincount(predicted * size + target.values, minlength=size**2).reshape(size, -1)
        scale = ColourScale(SEQUENTIAL, (0, 1), _("Share of the observed class"))
        marks: list[Mark] = [
            Cells(counts / counts.sum(0), scale, (-0.5, size - 0.5, size - 0.5, -0.5))
        ]
        x = replace(named_axis(labels(target.classes), True, size > 4), title=titles[0])
        y = replace(named_axis(labels(target.classes)), title=titles[1])
        return Chart(marks, x, y, (3.4, 3.4), [caption], scale)
    points = xy(target.values, predicted)
    x = axis_around(points, 0.05, titles[0])
    line = Line(xy(x.limits, x.limits), colour=MUTED, dashes=DASHED)
    dots: Mark = Points(points, STEEL, 4, opacity=0.8, role="rows")
    dots = dots if len(points) <= MOST_POINTS else Stipple(points, STEEL, 0.3)
    key = Legend([(line, _("A perfect prediction"))], columns=1)
    return Chart([line, dots], x, replace(x, title=titles[1]), (3.6, 3.6), [caption], key)
