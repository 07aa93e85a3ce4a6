"""Recognise the export of a known system by its signature in `profiles.toml`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from eixo.tables.words import load

_Cells = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Profile:
    """Any one of the four signatures identifies an export. The other fields say how to read it."""

    system: str | None = None

    remark: str | None = None  # how one of its titles or source lines starts
    names: _Cells = ()  # sets of patterns, each of which matches a cell of the header
    second_label: str | None = None  # the first cell of a row of words under the names
    corner: str | None = None  # the name of both margins, where zero is never written as 0

    missing: Sequence[str] = ()
    dash: str = "missing"
    has_margins: bool = False  # what it calls a total is one, even if its parts are not all there
    names_come_first: bool = False  # other rows of header follow the names
    bookkeeping: str | None = None  # its own columns, which measure nothing
    samples_in_columns: bool = False

    def matches(self, head: _Cells, tail: _Cells, separator: str | None) -> bool:
        if self.remark:
            filled = ([cell for cell in cells if cell] for cells in chain(head, tail))
            if any(0 < len(cells) <= 2 and re.match(self.remark, cells[0]) for cells in filled):
                return True
        if self.second_label and len(head) > 2 and re.fullmatch(self.second_label, head[1][0]):
            classes = [cell for cell in head[1][1:] if cell]
            return 1 < len(set(classes)) <= len(classes) / 2 and head[1][0] != head[2][0]
        if self.corner and separator == ";" and (rows := [r for r in tail if any(r[1:])]):
            has_margins = head[0][-1] == rows[-1][0] == self.corner
            return has_margins and not any("0" in cells[1:] for cells in head[1:])
        header = "\n".join(cell for cells in head[:4] for cell in cells[:200] if self.names)
        return any(
            all(re.search(f"(?m)^(?:{name})$", header) for name in names) for names in self.names
        )


def recognise_profile(head: _Cells, tail: _Cells = (), separator: str | None = None) -> Profile:
    """The profile that matches a table's first and last rows, or else a blank one."""
    profiles = (Profile(system, **rules) for system, rules in load("profiles").items())
    return next((one for one in profiles if head and one.matches(head, tail, separator)), Profile())


@lru_cache(maxsize=16)
def profile_of_names(names: tuple[str, ...]) -> Profile:
    """The profile of a table that has no lines around it, such as a frame."""
    return recognise_profile([list(names)])
