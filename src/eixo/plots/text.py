"""Names and numbers as a figure writes them."""

import re
from collections.abc import Iterable

import numpy as np

from eixo.arrays import FloatArray
from eixo.messages import number, printable

LONGEST_NAME = 40


def label(name: object) -> str:
    """Put a name on one line, keeping both ends of a long one, where names tend to differ."""
    text, half = printable(name), LONGEST_NAME // 2
    return text if len(text) <= LONGEST_NAME else f"{text[:half]}…{text[1 - half :]}"


def labels(names: Iterable[object]) -> tuple[str, ...]:
    return tuple(map(label, names))


def figure(value: float, spec: str) -> str:
    """Write a number with a true minus sign, and none before a zero."""
    return number(value, f"z{spec}").replace("-", "−")


def tick_texts(values: FloatArray) -> list[str]:
    """Write ticks with the digits that they need, and years without a thousands separator."""
    largest = np.abs(values).max(initial=0)
    if largest and not 1e-3 <= largest < 1e7:
        values = np.where(np.abs(values) > 1e-9 * largest, values, 0)
        options = [[figure(value, f".{d}g") for value in values] for d in (6, 9, 12, 15)]
        return next((texts for texts in options if len(set(texts)) == len(texts)), options[0])
    exact = (
        d for d in range(12) if (np.abs(values.round(d) - values) < 1e-12 * (1 + largest)).all()
    )
    spec = f"{',' if largest >= 1e4 else ''}.{next(exact, 3)}f"
    return [figure(value, spec) for value in values.tolist()]


def folded(name: str, width: int) -> list[str]:
    """Break a name into lines, after a space, a dot or an underscore if possible."""
    lines = [""]
    for word in re.findall(rf"[^ ._]{{1,{width}}}[ ._]?|.", name):
        if lines[-1] and len(lines[-1] + word.rstrip()) > width:
            lines.append("")
        lines[-1] += word
    return [line.strip() for line in lines]
