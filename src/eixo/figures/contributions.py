"""Which variables, or which rows, make up some components."""

from dataclasses import dataclass

import numpy as np

from eixo.arrays import FloatArray
from eixo.figures.components import Components
from eixo.messages import _
from eixo.model.settings import require_choice
from eixo.plots.picking import largest
from eixo.plots.text import labels
from eixo.stats import rows, variables

MOST_BARS, BARS_OF_MORE = 30, 20


@dataclass(frozen=True, eq=False)
class Contributions:
    names: tuple[str, ...]  # the largest first
    components: tuple[str, ...]
    parts: FloatArray  # names × components, in percent of the components together
    equal_share: float
    quantity: str
    caption: tuple[str, ...]


def contributions(components: Components, of: str = "variables") -> Contributions:
    """Each component counts by its eigenvalue, as in factoextra."""
    require_choice("of", of, ("variables", "rows"))
    fit = components.fit
    each = (variables if of == "variables" else rows).contributions(fit)
    parts = each[:, components.positions] * components.shares / components.shares.sum()
    total = len(parts) if of == "variables" else fit.n_rows or len(parts)
    shown = largest(parts.sum(axis=1), total if total <= MOST_BARS else BARS_OF_MORE)
    if of == "variables":
        names = labels(fit.variables[variable] for variable in shown)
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
    return Contributions(names, components.titles, parts[shown], 100 / total, quantity, caption)
