"""Keep a plan in a model, and read new rows as the fitted ones were read."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from eixo.messages import InputError
from eixo.options import declarations
from eixo.outputs import STANDARD_INPUT
from eixo.tables.options import ReadOptions
from eixo.tables.sources import as_rows, open_table
from eixo.tables.table import Names, Table

# What the cells mean holds for any new table. Its shape and its layout may well be others.
_MEANING = ("na", "not_na", "dash", "totals", "years", "value_labels")
_SHAPE = ("transpose", "pivot", "exclude")
_LAYOUT = ("separator", "decimal", "encoding", "sheet", "header", "first_line", "text")


def stored_plan(table: Table) -> dict[str, Any]:
    """The part of a plan that a model keeps, as plain data. It names no row."""
    plan = table.plan
    options = plan.options.given() | ({"exclude": list(plan.excluded)} if plan.excluded else {})
    if plan.profile.dash == "zero":  # the next export may come without its titles
        options.setdefault("dash", "zero")
    uses = Counter(plan.display_names.values())  # a label that several share tells none apart
    stored = {
        "options": options,
        "file": _signature(table.source) if options else None,
        "display_names": {
            name: text for name, text in plan.display_names.items() if uses[text] == 1
        },
    }
    return {key: value for key, value in stored.items() if value}


def require_stored_plan(stored: Mapping[str, Any]) -> None:
    """Raise an error, of any type, unless this is what `stored_plan` gives."""
    options = stored.get("options", {})
    known = {name: options[name] for name in declarations(ReadOptions) if name in options}
    " ".join([*ReadOptions(**known).given(), *stored.get("display_names", {}).values()])


def open_new_table(
    data: object, options: ReadOptions, stored: Mapping[str, Any], needed: Names, streamed: bool
) -> Table:
    """The first reading that has the columns `needed`. The user's own options always hold."""
    data = as_rows(data)
    first: Table | InputError | None = None
    for inherited in _readings(data, options, stored):
        try:
            table = open_table(
                data,
                replace(options, inherited=frozenset(inherited), **inherited),
                streamed,
                is_new=True,
            )
        except InputError as error:
            first = first or error
            continue
        if not table.has_names or all(table.find(name) is not None for name in needed):
            return table
        first = first or table
    assert first is not None
    if isinstance(first, InputError):
        raise first
    return first


def _readings(
    data: object, options: ReadOptions, stored: Mapping[str, Any]
) -> Iterator[dict[str, Any]]:
    """The stored options to try, the likeliest first."""
    known = {*declarations(ReadOptions), "exclude"}.difference(options.given())
    is_path = isinstance(data, str | os.PathLike)
    kept = {name: value for name, value in stored.get("options", {}).items() if name in known}
    choices = [(*_MEANING, *_SHAPE), _MEANING, (*_MEANING, *_SHAPE, *_LAYOUT)]
    if not is_path:
        choices = choices[1::-1]
    elif str(data) == STANDARD_INPUT:  # which can be read only once
        choices = choices[:1]
    elif stored.get("file") and stored["file"] == _signature(str(data)):
        choices.insert(0, tuple(kept))
    for names in dict.fromkeys(tuple(name for name in kept if name in some) for some in choices):
        yield {name: kept[name] for name in names}


def _signature(source: str | None) -> str | None:
    """A hash of a file's size and its start, which tells the fitted file without naming it."""
    from hashlib import sha256

    if source is not None and (path := Path(source).expanduser()).is_file():
        with suppress(OSError), path.open("rb") as file:
            return sha256(file.read(2**16) + str(path.stat().st_size).encode()).hexdigest()[:16]
    return None
