"""Which variables, or which rows, make up some components."""

from dataclasses import replace

import numpy as np

from eixo.analyses.scores import formulas as rows
from eixo.analyses.scores.figures.components import Choice, principal
from eixo.analyses.variables import formulas as variables
from eixo.messages import _
from eixo.model.fit import Fit
from eixo.options import require_choice
from eixo.plots.chart import LINE_HEIGHT, Axis, Chart, Legend, named_axis
from eixo.plots.marks import Bars, Rule
from eixo.plots.palette import DASHED, group_colour
from eixo.plots.picking import largest
from eixo.plots.text import labels

MOST_BARS, BARS_OF_MORE = 30, 20


def contributions(fit: Fit, choice: Choice = None, of: str = "variables") -> Chart:
    """Stack each component's part, weighted by its eigenvalue as in factoextra."""
    components = principal(fit, choice, 2)
    require_choice("of", of, ("variables", "rows"))
    each = (variables if of == "variables" else rows).contributions(fit)
    parts = each[:, components.positions] * components.shares / components.shares.sum()
    total = len(parts) if of == "variables" else fit.n_rows or len(parts)
    shown = largest(parts.sum(axis=1), total if total <= MOST_BARS else BARS_OF_MORE)
    if of == "variables":
        names = labels(fit.display_names[variable] for variable in shown)
    else:
        names = labels(fit.require_data(_("row labels")).labels.texts(shown))
    caption = components.caption
    if len(shown) < total:
        caption += (
            _(
                "The {count} largest of {total:,} are drawn, and make up {share:.1%} together.",
                count=len(shown),
                total=total,
                share=float(np.sum(parts[shown])) / 100,
            ),
        )
    quantity = _("Contribution to {components} (%)", components=components.names)
    lines, parts = np.arange(len(shown)), parts[shown]
    ends = parts.cumsum(axis=1)
    bars = [
        Bars(0, lines, part, [group_colour(place)] * len(lines), ends[:, place] - part)
        for place, part in enumerate(parts.T)
    ]
    equal = Rule(0, 100 / total, width=0.9, dashes=DASHED)
    return Chart(
        [*bars, equal],
        Axis((0, 1.04 * ends.max()), quantity),
        replace(named_axis(names, margin=0.7), line=True),
        (4.2, max(LINE_HEIGHT * len(lines), 1.2)),
        caption,
        Legend([*zip(bars, components.titles, strict=True), (equal, _("Equal share"))], columns=3),
    )
