"""The reading plan: what was found in a table, on what evidence, and what is done about it."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from eixo.messages import InputError, Note
from eixo.tables.options import ReadOptions
from eixo.tables.profiles import Profile

# What a finding rests on. A hint is a name alone, or values that a measurement could have too.
# In a conflict, two readings give different answers and nothing decides between them.
Basis = Literal["option", "metadata", "values", "name and values", "hint", "conflict"]
Action = Literal["leave out", "doubt", "stop"]


@dataclass(frozen=True)
class Finding:
    """What a detector saw in a column, in a row or in the whole table."""

    kind: str
    basis: Basis
    evidence: Note
    column: Hashable | None = None
    row: int | None = None  # its position among the rows as they were parsed
    action: Action | None = None  # which only the policy sets


@dataclass(frozen=True)
class Plan:
    """How one table is read. It is the same record for a file, a frame and a stream."""

    options: ReadOptions = field(default_factory=ReadOptions)
    profile: Profile = field(default_factory=Profile)
    layout: Mapping[str, Any] = field(default_factory=dict)  # the format, dialect and position
    findings: tuple[Finding, ...] = ()
    before_reshaping: tuple[Finding, ...] = ()  # those about the table as it was parsed
    label: Hashable | None = None  # the column that stands for those which `labels` names
    excluded: tuple[Hashable, ...] = ()  # entries of `exclude` that reshaping has dealt with
    display_names: Mapping[Any, str] = field(default_factory=dict)

    def left_out(self, *kinds: str) -> dict[Hashable, Finding]:
        """The columns that are not analysed by default, each with its first reason."""
        return {
            one.column: one
            for one in reversed(self.findings)
            if one.action == "leave out"
            and one.column is not None
            and one.kind in (kinds or [one.kind])
        }


class UndecidedError(InputError):
    """The rows at hand do not decide how to read a table, though all of its rows might."""
