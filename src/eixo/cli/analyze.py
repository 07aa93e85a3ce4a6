"""`eixo analyze`."""

from typing import Any

import click

from eixo.cli.arguments import open_table
from eixo.cli.cluster import cluster_options, connected
from eixo.cli.echoing import typed_command
from eixo.cli.fitting import fit_from_options, fitting_options
from eixo.cli.inference import Inference, inference_options
from eixo.cli.options import TopicalCommand, take
from eixo.cli.reading import reading_options
from eixo.cli.study import StudyRequest, study_options
from eixo.cli.writing import Writing, writing_options
from eixo.examples import EXAMPLES, example
from eixo.messages import _
from eixo.report import assemble
from eixo.stats.working_count import with_rotatable_count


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
@fitting_options
@inference_options
@study_options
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
    writing, study = take(Writing, options), take(StudyRequest, options)
    on_cluster = context.with_resource(connected(options))
    path = example(example_name) if example_name else file
    table = open_table(str(path), options, options["labels"], on_cluster)
    if writing.color is not None:
        table.locate([writing.color], "color")
    inference = Inference.take_from(options, table)

    fit, prediction = inference.predicting(fit_from_options(table, options))
    fit = fit if study.rotate is None else with_rotatable_count(fit)
    usual = assemble.standard_parts(fit, writing.color, study.outlier_level)
    parts = [*inference.added_to(usual, fit), *prediction, *study.rotation(fit)]
    written = writing.write(fit, parts, typed_command(context), study.outlier_level)
    if as_json:
        click.echo(assemble.as_json(parts))
    else:
        from eixo.report.terminal import show

        show(assemble.summary(parts))
    for line in written:
        click.echo(line, err=True)
