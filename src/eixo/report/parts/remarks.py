"""What the parts on inference share."""

from collections.abc import Iterable

import numpy as np

from eixo.messages import Note, number
from eixo.report.document import Bullets

MOST_COMPONENTS_SHOWN = 15


def bullets(notes: Iterable[Note]) -> list[Bullets]:
    """No block at all where there is no note."""
    return [Bullets(texts)] if (texts := [str(note) for note in notes]) else []


def p_value(value: float) -> str:
    if np.isnan(value):
        return "-"
    return f"< {number(0.001)}" if value < 0.001 else number(value, ".3f")
