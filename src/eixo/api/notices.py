"""Tell a Python caller what was left out."""

import warnings
from collections.abc import Iterable

from eixo.messages import EixoWarning, Note


def warn_of(notes: Iterable[Note]) -> None:
    """One warning for them all, pointing at the line that called eixo."""
    if message := " ".join(str(note) for note in notes if note.warns):
        warnings.warn(message, EixoWarning, stacklevel=3)
