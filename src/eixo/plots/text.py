"""Names and numbers as a figure writes them."""

import re
from collections.abc import Iterable

from eixo.messages import number, printable

LONGEST_NAME = 40


def label(name: object) -> str:
    """Users' text on one line. A very long one keeps both ends, where names tend to differ."""
    text, half = printable(name), LONGEST_NAME // 2
    return text if len(text) <= LONGEST_NAME else f"{text[:half]}…{text[1 - half :]}"


def labels(names: Iterable[object]) -> tuple[str, ...]:
    return tuple(map(label, names))


def figure(value: float, spec: str) -> str:
    """A number with a true minus sign, and none before a zero."""
    return number(value, f"z{spec}").replace("-", "−")


def folded(name: str, width: int) -> list[str]:
    """In lines that break after a space, a dot or an underscore where they can."""
    lines = [""]
    for word in re.findall(rf"[^ ._]{{1,{width}}}[ ._]?|.", name):
        if lines[-1] and len(lines[-1] + word.rstrip()) > width:
            lines.append("")
        lines[-1] += word
    return [line.strip() for line in lines]
