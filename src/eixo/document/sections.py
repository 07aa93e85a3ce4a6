"""What a summary says, as plain data that a terminal or a page can lay out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from eixo.arrays import FloatArray
from eixo.messages import Note, number

MOST_COMPONENTS_SHOWN = 15


@dataclass(frozen=True)
class Grid:
    """A small table of finished text. The first cell of a row names it."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: Sequence[int] = (0,)  # left-aligned and wrapped; the others are numbers


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Section:
    title: str
    body: Sequence[str | Bullets | Grid]


def fixed(value: float, decimals: int = 3) -> str:
    """Format a number with fixed decimals. Zero has no minus sign, and NaN is a dash."""
    return "-" if np.isnan(value) else number(value, f"z.{decimals}f")


def alike(values: FloatArray, digits: int = 4) -> list[str]:
    """Format numbers of one unit with the same decimals, as many as the largest one needs."""
    largest = np.fmax.reduce(np.abs(values), initial=0) or 1
    decimals = min(max(digits - 1 - int(np.floor(np.log10(largest))), 0), 12)
    return ["-" if np.isnan(value) else number(value, f"z,.{decimals}f") for value in values]


def percent(share: float, decimals: int = 2) -> str:
    return number(share, f"z.{decimals}%")


def significant(value: float) -> str:
    """Format a number with six decimals or, if it is very large or small, with six digits."""
    if np.isnan(value):
        return "-"
    return number(value, ".6f" if value == 0 or 1e-3 <= abs(value) < 1e5 else ".5e")


def bullets(notes: Iterable[Note]) -> list[Bullets]:
    """Return the notes as one block of bullets, or no block if there is no note."""
    return [Bullets(texts)] if (texts := [str(note) for note in notes]) else []


def p_value(value: float) -> str:
    if np.isnan(value):
        return "-"
    return f"< {number(0.001)}" if value < 0.001 else number(value, ".3f")
