"""The command `eixo analyze`, which analyses a table."""

from typing import Any

import click

from eixo import workflow
from eixo.cli.arguments import as_read_options, as_request, open_table, reading_options
from eixo.cli.cluster import cluster_options, connected
from eixo.cli.echoing import typed_command
from eixo.cli.options import TopicalCommand, declared_options, take
from eixo.cli.writing import Writing, writing_options
from eixo.examples import EXAMPLES, example
from eixo.messages import InputError, _
from eixo.options import require_partners
from eixo.report import assemble


@click.command(
    cls=TopicalCommand,
    short_help="Analyse a table and print a summary.",
    help=(
        "Analyse the table in FILE, and print what was read and decided, the variance explained "
        "and the main loadings. NAMES are given between commas, or by repeating the option."
    ),
    epilog=(
        "\b\nExamples:\n"
        "  eixo analyze --example students\n"
        "  eixo analyze survey.csv --exclude age,income --n-components 0.9\n"
        "  eixo analyze spectra.xlsx --no-scale --out results\n"
        "  eixo analyze towns.rds --labels name --json"
    ),
)
@click.argument("file", required=False)
@click.option(
    "--example",
    "example_name",
    type=click.Choice(EXAMPLES),
    help="Analyse a bundled table instead of FILE.",
)
@writing_options
@declared_options(*workflow.RECORDS)
@cluster_options
@reading_options
def analyze(
    file: str | None,
    example_name: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    if (file is None) == (example_name is None):
        raise click.UsageError(_("Give a FILE, or try --example students, but not both."))
    context = click.get_current_context()
    writing = take(Writing, options)
    _require_partners(options, writing)
    on_cluster = context.with_resource(connected(options))
    path = example(example_name) if example_name else file
    table = open_table(str(path), as_read_options(options), on_cluster)

    outcome = workflow.run(table, as_request(options, table))
    written, parts = writing.write(outcome, typed_command(context)), outcome.parts
    if as_json:
        click.echo(assemble.as_json(parts))
    else:
        from eixo.document.terminal import show

        show(assemble.summary(parts))
    for line in written:
        click.echo(line, err=True)


def _require_partners(options: dict[str, Any], writing: Writing) -> None:
    """Refuse an option that was given without the one it needs, before any file is read."""
    if options["color"] and writing.out is None and writing.report is None:
        raise click.UsageError(_("--color needs figures to colour. Give --report or --out."))
    try:
        for record in workflow.RECORDS:
            require_partners(record, options)
    except InputError as error:
        raise click.UsageError(str(error)) from None
