"""The command `eixo inspect`, which shows how a table would be read."""

import json
from typing import Any

import click

from eixo.cli.arguments import as_read_options, as_request, open_table, reading_options
from eixo.cli.options import TopicalCommand, as_click_option, topic
from eixo.model.settings import Settings

ROLES = ("columns", "exclude", "labels", "supplementary", "weights", "annotations")


@click.command(
    cls=TopicalCommand,
    short_help="Show how a table would be read.",
    help=(
        "Show how the table in FILE would be read: where it is, the role of each column and why, "
        "the rows left out and the doubts. Nothing is fitted."
    ),
    epilog=(
        "\b\nExamples:\n  eixo inspect survey.xlsx\n  eixo inspect counts.txt --transpose --json"
    ),
)
@click.argument("file")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, not text.")
@topic("Roles of the columns", *(as_click_option(Settings, name) for name in ROLES))
@reading_options
def inspect(file: str, as_json: bool, **options: Any) -> None:
    from eixo.model.inspection import inspect_source

    plan = inspect_source(
        file,
        as_read_options(options),
        lambda reading: open_table(file, reading),
        lambda table: as_request(options, table).settings,
    )
    if as_json:
        click.echo(json.dumps(plan.to_dict(), ensure_ascii=False, indent=1))
    else:
        from eixo.document.terminal import show
        from eixo.report.reading_plan import plan_sections

        show(plan_sections(plan))
