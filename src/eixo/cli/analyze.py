"""`eixo analyze`."""

from typing import Any

import click

from eixo import store
from eixo.api.exporting import export
from eixo.api.reporting import report
from eixo.cli.arguments import open_table
from eixo.cli.cluster import cluster_options, connected
from eixo.cli.echoing import typed_command
from eixo.cli.fitting import fit_from_options, fitting_options
from eixo.cli.inference import Inference, inference_options
from eixo.cli.reading import reading_options
from eixo.cli.study import StudyRequest, study_options
from eixo.examples import EXAMPLES, example
from eixo.messages import _, ngettext
from eixo.report import assemble
from eixo.report.long_tables import save_scores
from eixo.report.sheet import CSV_DIALECTS


@click.command(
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
@click.option("--report", "report_path", metavar="PAGE", help="Write the report, as one HTML page.")
@click.option("--out", metavar="DIR", help="Write the report, tables and figures into this folder.")
@click.option(
    "--csv",
    type=click.Choice(list(CSV_DIALECTS)),
    help="With excel-br, CSV files have semicolons and decimal commas.",
)
@click.option(
    "--figures",
    type=click.Choice(assemble.FIGURE_FORMATS),
    help="The format of the figures in DIR.  [default: png]",
)
@click.option("--color", metavar="COLUMN", help="Colour the rows of the figures by a column.")
@click.option("--scores", metavar="FILE", help="Write just the scores, as CSV or as .parquet.")
@click.option("--save", metavar="MODEL", help="Save the model, for 'eixo project'.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, not the summary.")
@fitting_options
@inference_options
@study_options
@cluster_options
@reading_options
def analyze(
    file: str | None, example_name: str | None, out: str | None, as_json: bool, **options: Any
) -> None:
    if (file is None) == (example_name is None):
        raise click.UsageError(_("Give a FILE, or try --example students, but not both."))
    command = typed_command(click.get_current_context())
    figures, color = options.pop("figures"), options.pop("color")
    page, csv = options.pop("report_path"), options.pop("csv")
    if out is None and figures:
        raise click.UsageError(_("--figures needs a folder. Give one with --out."))
    if color and out is None and page is None:
        raise click.UsageError(_("--color needs figures to colour. Give --report or --out."))
    if csv and out is None and options["scores"] is None:
        raise click.UsageError(_("--csv needs files to write. Give --out or --scores."))
    on_cluster = click.get_current_context().with_resource(connected(options))
    path, scores = str(example(example_name) if example_name else file), options.pop("scores")
    table = open_table(path, options, on_cluster)
    if color is not None:
        table.locate([color], "color")
    save, study = options.pop("save"), StudyRequest.take_from(options)
    inference = Inference.take_from(options, table)
    fit = fit_from_options(table, options)
    parts = inference.added_to(assemble.standard_parts(fit, color, study.outlier_level), fit)
    parts += study.rotation(fit)

    written, csv = [], csv or "standard"
    if out is not None:
        written = export(fit, parts, out, command, figures or "png", csv, study.outlier_level)
    if page is not None:
        report(fit, parts, page, command)
    if scores is not None:
        save_scores(fit, scores, csv)
    if save is not None:
        store.save(fit, save)
    if as_json:
        click.echo(assemble.as_json(parts))
    else:
        from eixo.report.terminal import show

        show(assemble.summary(parts))
    if page is not None:
        click.echo(_("Wrote the report to {path!q}.", path=page), err=True)
    if written:
        message = ngettext(
            "Wrote {count} file to {folder!q}.",
            "Wrote {count} files to {folder!q}.",
            len(written),
            folder=out,
        )
        click.echo(message, err=True)
