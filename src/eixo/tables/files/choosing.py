"""Pick one of several sheets, or of several objects in an R file."""

from collections.abc import Sequence

from eixo.messages import InputError, Note, Option, _, note


def named_part(names: Sequence[str], wanted: str | int) -> str:
    """The part with this name, or else at this position, counted from 1."""
    if isinstance(wanted, str):
        matches = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
        if matches:
            return wanted if wanted in matches else matches[0]
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    if str(wanted) in names:
        return str(wanted)
    raise InputError(
        _(
            "The file has nothing at {option}. It holds {names!q}: give a name or a number.",
            option=Option("sheet", wanted),
            names=list(names),
        )
    )


def notes_on_choice(chosen: str, names: Sequence[str]) -> list[Note]:
    others = [name for name in names if name != chosen]
    if not others:
        return []
    return [
        note(
            "{chosen!q} was read. The file also holds {others!q}; {option} chooses another.",
            chosen=chosen,
            others=others,
            option=Option("sheet"),
        )
    ]
