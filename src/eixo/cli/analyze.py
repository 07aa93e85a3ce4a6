"""`eixo analyze`."""

from typing import Any

import click

from eixo import store
from eixo.api.exporting import export
from eixo.cli.arguments import open_table
from eixo.cli.fitting import fit_from_options, fitting_options
from eixo.cli.inference import Inference, inference_options
from eixo.cli.reading import reading_options
from eixo.cli.study import StudyRequest, study_options
from eixo.examples import EXAMPLES, example
from eixo.messages import _, ngettext
from eixo.report import assemble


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
@click.option("--out", metavar="DIR", help="Write every table and figure into this folder.")
@click.option(
    "--figures",
    type=click.Choice(assemble.FIGURE_FORMATS),
    help="The format of the figures in DIR.  [default: png]",
)
@click.option("--color", metavar="COLUMN", help="Colour the rows of the figures by a column.")
@click.option("--save", metavar="MODEL", help="Save the model, for 'eixo project'.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, not the summary.")
@fitting_options
@inference_options
@study_options
@reading_options
def analyze(
    file: str | None, example_name: str | None, out: str | None, as_json: bool, **options: Any
) -> None:
    if (file is None) == (example_name is None):
        raise click.UsageError(_("Give a FILE, or try --example students, but not both."))
    figures, color = options.pop("figures"), options.pop("color")
    if out is None and (figures or color):
        raise click.UsageError(_("--figures and --color need a folder. Give one with --out."))
    table = open_table(str(example(example_name)) if example_name else str(file), options)
    if color is not None:
        table.locate([color], "color")
    save, study = options.pop("save"), StudyRequest.take_from(options)
    inference = Inference.take_from(options, table)
    fit = fit_from_options(table, options)
    parts = inference.added_to(assemble.standard_parts(fit, color, study.outlier_level), fit)
    parts += study.rotation(fit)

    written = [] if out is None else export(fit, parts, out, figures or "png")
    if save is not None:
        store.save(fit, save)
    if as_json:
        click.echo(assemble.as_json(parts))
    else:
        from eixo.report.terminal import show

        show(assemble.summary(parts))
    if written:
        message = ngettext(
            "Wrote {count} file to {folder!q}.",
            "Wrote {count} files to {folder!q}.",
            len(written),
            folder=out,
        )
        click.echo(message, err=True)
