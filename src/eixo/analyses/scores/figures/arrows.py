"""Choose the variables to draw as arrows."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from eixo.analyses.scores.figures.components import Components
from eixo.analyses.supplementary import formulas as supplementary
from eixo.arrays import FloatArray, IndexArray
from eixo.messages import InputError, Option, _, ngettext
from eixo.model.settings import as_names
from eixo.plots.picking import spread
from eixo.plots.text import labels
from eixo.tables.table import Names

MOST_ARROWS, ARROWS_OF_MORE = 30, 16
LEAST_ANGLES = 8, 4, 2  # degrees between arrows; each is tried until enough arrows remain
# Arrows shorter than this share of the longest are left out, as they only add clutter.
LEAST_LENGTH = 0.12
ALWAYS_LONG_ENOUGH = 5


@dataclass(frozen=True, eq=False)
class NamedPoints:
    """The tips of arrows before any stretch, or the means of categories."""

    names: tuple[str, ...]
    points: FloatArray
    caption: tuple[str, ...] = ()


NO_POINTS = NamedPoints((), np.empty((0, 2)))


def arrows(components: Components, tips: FloatArray, variables: Any = None) -> NamedPoints:
    """Choose the variables to draw as arrows.

    `variables` is True for all, a count of the best represented, or a list of names. By default all
    are drawn if they are few, and otherwise the best represented in each direction.
    """
    names, caption = components.fit.variables, []
    quality = (components.correlations**2).sum(axis=1)
    ranked = np.argsort(-quality.round(12), kind="stable")
    if variables is True or (variables is None and len(names) <= MOST_ARROWS):
        shown = ranked
    elif variables is None:
        lengths = np.hypot(*tips.T)
        shortest = min(LEAST_LENGTH * lengths.max(), np.sort(lengths)[-ALWAYS_LONG_ENOUGH])
        ranked = ranked[lengths[ranked] >= shortest]
        ranked = ranked[: max(len(names) // 2, MOST_ARROWS)]
        for angle in LEAST_ANGLES:
            if len(shown := spread(ranked, tips, angle, ARROWS_OF_MORE)) >= ALWAYS_LONG_ENOUGH:
                break
        caption.append(
            ngettext(
                "Of {total:,} variables, one is drawn: the others point the same way.",
                "Of {total:,} variables, {count} are drawn: the best represented in each "
                "direction.",
                len(shown),
                total=len(names),
            )
        )
    elif isinstance(variables, Integral) and int(variables) >= 0:
        shown = ranked[: int(variables)]
        if 0 < len(shown) < len(names):
            caption.append(
                ngettext(
                    "Of {total:,} variables, the best represented is drawn.",
                    "Of {total:,} variables, the {count} best represented are drawn.",
                    len(shown),
                    total=len(names),
                )
            )
    else:
        extra = [one.name for one in supplementary.correlated(components.fit)]
        shown = locate_variables([*names, *extra], variables)
        shown = shown[shown < len(names)]
        caption.append(
            _("Variables drawn: {count} of {total:,}.", count=len(shown), total=len(names))
        )
    shown = np.sort(shown)
    titles = labels(components.fit.display_names[variable] for variable in shown)
    return NamedPoints(titles, tips[shown], tuple(caption))


def locate_variables(names: Names, wanted: Any) -> IndexArray:
    known = {str(name): position for position, name in enumerate(names)}
    asked = list(dict.fromkeys(map(str, as_names(wanted))))
    if unknown := [name for name in asked if name not in known]:
        raise InputError(
            _(
                "{option} names {unknown!q}, not among the variables analysed. They are {names!q}.",
                option=Option("variables"),
                unknown=unknown,
                names=list(known),
            )
        )
    return np.array([known[name] for name in asked], dtype=np.intp)


def round_stretch(ratio: float) -> float:
    """Find the largest round factor that does not exceed `ratio`."""
    power = 10 ** np.floor(np.log10(ratio))
    steps = [step for step in (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8) if step * power <= ratio]
    return float(f"{max(steps, default=1) * power:.2g}")
