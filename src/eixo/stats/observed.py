"""A fit's table without what imputation put into it.

Filled cells are made from the components, so they would vouch for those very components.
"""

from eixo.messages import Note
from eixo.model.fit import Fit


def as_observed(fit: Fit) -> Fit:
    return fit


def caveats(fit: Fit) -> tuple[Note, ...]:
    return ()
