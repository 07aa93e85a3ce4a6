"""A reading plan as sections of text."""

from collections.abc import Iterator

from eixo.document.sections import Bullets, Grid, Section
from eixo.messages import _, ngettext
from eixo.model.inspection import Inspection

MOST_COLUMNS, SHOWN_COLUMNS, LONGEST_CELL = 40, 6, 24


def plan_sections(plan: Inspection) -> Iterator[Section]:
    if facts := list(_facts(plan)):
        yield Section(_("The table"), [Bullets(facts)])
    if plan.columns:
        yield Section(_("Columns"), list(_columns(plan)))
    for title, items in (
        (_("Rows left out"), [row["reason"] for row in plan.rows_left_out]),
        (_("Doubts"), plan.doubts),
    ):
        if items:
            yield Section(title, [Bullets(items)])
    if plan.first_rows:
        yield Section(_("First rows"), list(_first_rows(plan)))
    if plan.notes:
        yield Section(_("Notes"), [Bullets(plan.notes)])
    if plan.stops:
        yield Section(_("The analysis would stop"), [Bullets(plan.stops)])


def _facts(plan: Inspection) -> Iterator[str]:
    if plan.n_rows is not None:
        yield _(
            "Rows: {rows:,}. Columns: {columns:,}.", rows=plan.n_rows, columns=len(plan.columns)
        )
    titles = {
        "format": _("Format"),
        "profile": _("Export of"),
        "sheet": _("Sheet or object"),
        "encoding": _("Encoding"),
        "separator": _("Separator"),
        "decimal": _("Decimal mark"),
        "header": _("Lines of the names"),
        "first_line": _("First line of data"),
        "last_line": _("Last line of data"),
    }
    for key, title in titles.items():
        if value := plan.layout.get(key):
            is_mark = key in ("separator", "decimal")
            yield f"{title}: " + (
                repr(value)
                if is_mark
                else ", ".join(map(str, value))
                if key == "header"
                else str(value)
            )


def _columns(plan: Inspection) -> Iterator[Grid | str]:
    """Of a wide table, the plain variables are counted and not all listed."""
    roles = {
        "variable": ngettext("variable", "variables", 1),
        "label": _("label"),
        "weight": _("weight"),
        "supplementary": _("supplementary"),
        "left out": _("left out"),
    }
    rows = [
        [
            " ".join(
                filter(None, [str(one["name"]), one["display_name"] and f"({one['display_name']})"])
            ),
            roles[one["role"]],
            one["reason"],
        ]
        for at, one in enumerate(plan.columns)
        if at < MOST_COLUMNS or one["role"] != "variable" or one["basis"] in ("hint", "conflict")
    ]
    yield Grid([_("Column"), _("Role"), _("Why")], rows, text_columns=(0, 1, 2))
    if count := len(plan.columns) - len(rows):
        yield ngettext(
            "{count:,} more column is a variable.", "{count:,} more columns are variables.", count
        )


def _first_rows(plan: Inspection) -> Iterator[Grid | str]:
    if not plan.columns:
        yield from (line for [line] in plan.first_rows)
        return
    header, *rows = (
        [
            cell if len(cell) <= LONGEST_CELL else f"{cell[:LONGEST_CELL]}..."
            for cell in row[:SHOWN_COLUMNS]
        ]
        for row in ([str(one["name"]) for one in plan.columns], *plan.first_rows)
    )
    yield Grid(header, rows, text_columns=range(SHOWN_COLUMNS))
    if len(plan.columns) > SHOWN_COLUMNS:
        yield _("These are the first {count:,} columns.", count=SHOWN_COLUMNS)
