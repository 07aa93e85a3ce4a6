"""The command `eixo project`, which scores new rows with a saved model."""

import io
import sys
from collections.abc import Iterable
from typing import Any

import click

from eixo.analyses.outliers import OutliersAnalysis
from eixo.cli.arguments import for_command, reading_options
from eixo.cli.options import TopicalCommand, as_click_option
from eixo.messages import Option, printable
from eixo.outputs import refuse_printing_into
from eixo.workflow import derived_columns


@click.command(
    cls=TopicalCommand,
    short_help="Score new rows with a saved model.",
    help=(
        "Score the rows of FILE with the model that 'eixo analyze' saved in MODEL, and print them "
        "as CSV, with T², Q and whether each row is past a limit. Columns are matched by name."
    ),
    epilog=(
        "\b\nExamples:\n"
        "  eixo analyze samples.csv --n-components 3 --save model.eixo\n"
        "  eixo project model.eixo new_samples.xlsx --out scores.csv"
    ),
)
@click.argument("model")
@click.argument("file")
@click.option("--out", metavar="FILE", help="Write to this file: CSV, or .parquet.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, not CSV.")
@click.option(
    "--n-components",
    "-k",
    type=click.IntRange(min=1),
    metavar="K",
    help="Use only the first K components.",
)
@as_click_option(OutliersAnalysis, "level")
@reading_options
def project(
    model: str,
    file: str,
    out: str | None,
    as_json: bool,
    n_components: int | None,
    level: float | None,
    **options: Any,
) -> None:
    from eixo.analyses.scores.new_rows_part import Projected
    from eixo.document.sheet import write_csv
    from eixo.model.components import with_components
    from eixo.model.model_file import load_model
    from eixo.model.new_rows import NewRows, new_table
    from eixo.model.streaming.new_chunks import NewChunks
    from eixo.report import assemble
    from eixo.report.row_tables import save_sheets

    fit = load_model(model)
    refuse_printing_into(fit.provenance.files)
    whole = fit
    # With a derived model, such as a prediction, only the chosen components are shown by default.
    if n_components is not None or fit.derived:
        fit = with_components(fit, n_components or fit.decomposition.chosen_count)
    table = for_command(new_table(fit, file, True, options))
    if as_json and table.stream is not None:
        table.stream.first_row = table.first_row
        table = table.stream.whole(str(Option("json")))
    chunks = NewChunks(fit, table)
    limits: list[str] = []

    def score(rows: NewRows) -> Projected:
        derived = derived_columns(whole, rows.values, rows.incomplete)
        part = Projected.of(fit, rows, n_components, level, derived)
        limits[:] = part.limit_sentences()
        return part

    scored: Iterable[Projected] = list(map(score, chunks)) if as_json else map(score, chunks)
    sheets = (sheet for part in scored for sheet in part.sheets())

    if out is not None:
        save_sheets(sheets, out, [*fit.provenance.files, *table.files])
    if as_json:
        click.echo(assemble.as_json(scored))
    elif out is None:
        for place, sheet in enumerate(sheets):
            # Write through Python, as an error from polars would not tell a closed pipe from a full
            # disk.
            text = io.BytesIO()
            write_csv(sheet.printable() if sys.stdout.isatty() else sheet, text, headed=place == 0)
            click.echo(text.getvalue(), nl=False)
    for note in (*table.notes, *chunks.notes, *limits):
        click.echo(printable(note), err=True)
