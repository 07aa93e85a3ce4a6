"""Names and numbers as a figure writes them."""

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
