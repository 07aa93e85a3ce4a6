"""Turn what was typed into the values that the library takes."""

import re
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from typing import Any

import click

from eixo.cli.options import declared_options
from eixo.messages import _
from eixo.options import Takes, declarations
from eixo.outputs import refuse_printing_into
from eixo.tables import sources
from eixo.tables.options import ReadOptions
from eixo.tables.table import Kind, Table
from eixo.workflow import RECORDS, Request

reading_options = declared_options(ReadOptions)


def as_read_options(typed: dict[str, Any]) -> ReadOptions:
    """Build the reading options. The others are parsed later, as some need the table's names."""
    names = (*declarations(ReadOptions), "annotations", "labels", "exclude")
    return ReadOptions(**{name: typed[name] for name in names if name in typed})


def open_table(path: str, options: ReadOptions, on_cluster: bool = False) -> Table:
    """Read a file, or only the first rows of a large one."""
    return for_command(sources.open_table(path, options, streamed=True, on_cluster=on_cluster))


def for_command(table: Table) -> Table:
    """Number the table's rows from 1, and refuse to print into one of its files."""
    refuse_printing_into(table.files)
    table.first_row = 1
    return table


def split_names(typed: Sequence[str], exists: Callable[[str], bool]) -> tuple[str, ...]:
    """Split names at commas, except where a name that exists has a comma in it."""
    names: list[str] = []
    for entry in typed:
        parts = entry.split(",")
        while parts:
            joined = (n for n in range(min(len(parts), 6), 1, -1) if exists(",".join(parts[:n])))
            count = next(joined, 1)
            names.append(",".join(parts[:count]).strip())
            parts = parts[count:]
    return tuple(name for name in names if name or exists(name))


def column_names(typed: Sequence[str], table: Table) -> tuple[str, ...]:
    return split_names(typed, lambda name: table.find(name) is not None)


def count_share_or_rule(typed: str | None) -> int | float | str | None:
    """Parse a count (3), a share (0.9, 0,9 or 90%) or the name of a rule."""
    if typed is None:
        return None
    with suppress(ValueError):
        return int(typed)
    with suppress(ValueError):
        return float(typed.removesuffix("%").replace(",", ".")) / (100 if "%" in typed else 1)
    return typed


def named_weights(typed: Sequence[str]) -> dict[Hashable, float] | None:
    """Parse NAME=WEIGHT pairs, given one by one or between commas."""
    weights: dict[Hashable, float] = {}
    for entry in typed:
        for pair in entry.split(",") if entry.count("=") > 1 else [entry]:
            name, _equals, weight = pair.rpartition("=")
            try:
                weights[name.strip()] = float(weight.replace(",", "."))
            except ValueError:
                message = _("{typed!q} is not of the form NAME=WEIGHT.", typed=pair)
                raise click.BadParameter(message, param_hint="--column-weights") from None
    return weights or None


def named_texts(typed: Sequence[str]) -> dict[str, str]:
    """Read PC1=income, once for each component or between commas."""
    pairs = [pair for entry in typed for pair in re.split(r",(?=\s*\w+\s*=)", entry)]
    if wrong := [pair for pair in pairs if "=" not in pair]:
        raise click.UsageError(_("{typed!q} is not of the form PC1=NAME.", typed=wrong[0]))
    return {key.strip(): text.strip() for key, text in (pair.split("=", 1) for pair in pairs)}


def as_request(typed: dict[str, Any], table: Table) -> Request:
    """Turn the options as they were typed into a request. Some need the table's names."""
    parsers: dict[Takes, Callable[[Any], Any]] = {
        Takes.COMPONENTS: count_share_or_rule,
        Takes.COLUMNS: lambda names: column_names(names, table),
        Takes.ROWS: lambda names: _row_labels(names, table),
        Takes.COLUMN_WEIGHTS: named_weights,
        Takes.PAIRS: named_texts,
    }
    options = {}
    for record in (ReadOptions, *RECORDS):
        for name, (declared, _default) in declarations(record).items():
            if typed.get(name) not in (None, ()):
                parse = parsers.get(declared.takes)
                options[name] = typed[name] if parse is None else parse(typed[name])
    return Request.of(options)


def _row_labels(typed: tuple[str, ...], table: Table) -> tuple[str, ...]:
    """Split row labels at commas. Any text cell may be one, as their column is not known yet."""
    if not any("," in entry for entry in typed):
        return typed
    texts = {
        cell for column in table.of_kind(Kind.TEXT, Kind.CATEGORY) for cell in table.cells(column)
    }
    return split_names(typed, texts.__contains__)
