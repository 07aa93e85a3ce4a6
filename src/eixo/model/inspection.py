"""Make the reading plan of a table visible, without fitting it."""

import os
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from eixo.messages import InputError, MissingFileError, _
from eixo.model.columns import Roles, excluded_columns, obstacles, propose_roles
from eixo.model.settings import Settings
from eixo.tables.options import ReadOptions
from eixo.tables.plan import Finding
from eixo.tables.table import Kind, Table

FIRST_ROWS, LONGEST_LINE = 5, 200


@dataclass(frozen=True)
class Inspection:
    """The fields of `eixo.ReadingPlan`, which documents them."""

    source: str | None = None
    layout: dict[str, Any] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)
    n_rows: int | None = None
    columns: list[dict[str, Any]] = field(default_factory=list)
    rows_left_out: list[dict[str, Any]] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    stops: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    first_rows: list[list[str]] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        """The plan as dictionaries, lists, texts and numbers, which `json.dumps` takes."""
        return asdict(self)


def inspect_source(
    data: object,
    options: ReadOptions,
    open_: Callable[[ReadOptions], Table],
    settings: Callable[[Table], Settings],
) -> Inspection:
    """If the table cannot be reshaped it is shown as parsed, and if not parsed, as written."""
    try:
        return inspect_table(table := open_(options), settings(table))
    except MissingFileError:
        raise
    except InputError as error:
        stops = [str(error)]
    as_parsed = replace(
        options, pivot=None, transpose=False, annotations=None, matrix=False, labels=None
    )
    try:
        plan = inspect_table(open_(as_parsed), Settings())
    except InputError:
        if not isinstance(data, str | os.PathLike):
            raise InputError(stops[0]) from None
        plan = Inspection(str(Path(data).absolute()), first_rows=_first_lines(Path(data), options))
    return replace(plan, options=options.given(), stops=stops)


def inspect_table(table: Table, settings: Settings) -> Inspection:
    n_rows = table.n_rows
    if table.stream is not None:
        n_rows, table = table.stream.total(len, _("Reading")), table.stream.as_head()
    plan, roles = table.plan, propose_roles(table, settings)
    findings = (*plan.before_reshaping, *plan.findings)
    rows = [
        {"row": one.row + 1, "label": one.evidence.values["label"], **_reason(one)}
        for one in findings
        if one.row is not None and one.action == "leave out"
    ]
    analysed = {None, *table.names_at(roles.active)}
    cells = [table.texts(column, slice(0, FIRST_ROWS)) for column in range(len(table.names))]
    layout = {"profile": plan.profile.system, "is_matrix": table.is_matrix, **plan.layout}
    if table.stream is not None:
        layout.pop("last_line", None)
    return Inspection(
        table.source,
        layout,
        plan.options.given(),
        n_rows,
        list(_columns(table, roles, settings)),
        rows,
        [
            str(one.evidence)
            for one in plan.findings
            if one.action == "doubt" and one.column in analysed
        ],
        [] if table.is_matrix else list(map(str, obstacles(table, roles, settings))),
        [str(one) for one in (*table.notes, *roles.notes)],
        list(map(list, zip(*cells, strict=True))),
    )


def _columns(table: Table, roles: Roles, settings: Settings) -> Iterator[dict[str, Any]]:
    asked = _("An option asks for it.")
    known: dict[int | None, tuple[str, str]] = {
        **dict.fromkeys(excluded_columns(table, settings).tolist(), ("left out", asked)),
        **dict.fromkeys(
            roles.active.tolist(),
            ("variable", asked if settings.columns else _("It holds numbers.")),
        ),
        **dict.fromkeys(roles.supplementary.tolist(), ("supplementary", asked)),
        roles.weight: ("weight", asked),
    }
    by_option = {column for column, (_role, reason) in known.items() if reason == asked}
    findings: dict[Hashable, Finding] = {
        one.column: one for one in table.plan.findings if one.action == "doubt"
    }
    findings |= table.plan.left_out()
    for column, (name, kind) in enumerate(zip(table.names, table.kinds, strict=True)):
        role, reason = known.get(
            column, ("left out", asked if kind is Kind.NUMBER else _("It does not hold numbers."))
        )
        if column == roles.label:
            role, reason = (
                "label",
                _("It tells the rows apart best.") if settings.labels is None else asked,
            )
        why = {"basis": "option" if reason == asked else "values", "reason": reason}
        if name in findings and column not in by_option:
            why = _reason(findings[name])
        if name in table.unreadable and role == "variable":
            why = {"basis": "conflict", "reason": str(table.unreadable[name])}
        shown = table.plan.display_names.get(name)
        plain = name if isinstance(name, str | int) else str(name)
        yield {"name": plain, "display_name": shown, "kind": kind.name.lower(), "role": role, **why}


def _reason(finding: Finding) -> dict[str, str]:
    return {"basis": finding.basis, "reason": str(finding.evidence)}


def _first_lines(path: Path, options: ReadOptions) -> list[list[str]]:
    from eixo.tables.files.reader import kind_of
    from eixo.tables.files.text import as_utf8
    from eixo.tables.streams.paths import start_of_file

    with suppress(InputError):
        if kind_of(start := start_of_file(str(path), True)) == "text":
            lines = start.splitlines(keepends=True)[: 2 * FIRST_ROWS]
            text = as_utf8(b"".join(lines), options.encoding)[0].decode(errors="replace")
            return [[line[:LONGEST_LINE]] for line in text.splitlines()]
    return []
