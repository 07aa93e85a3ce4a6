"""Small public tables to try eixo on. README.md, beside them, gives their credit."""

from pathlib import Path

from eixo.messages import InputError, _

EXAMPLES = ("students", "decathlon")


def example(name: str) -> Path:
    """The path of a bundled table: "students" or "decathlon"."""
    if name not in EXAMPLES:
        raise InputError(
            _("There is no example {name!q}. There are {names!q}.", name=name, names=EXAMPLES)
        )
    return Path(__file__).with_name(f"{name}.csv")
