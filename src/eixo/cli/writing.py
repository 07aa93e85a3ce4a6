"""The options that say what `eixo analyze` writes."""

from dataclasses import dataclass
from pathlib import Path

import click

from eixo.analyses.scores.part import scores_of_any_rows
from eixo.cli.options import topic
from eixo.document.sheet import CSV_DIALECTS
from eixo.messages import _, ngettext
from eixo.report.assemble import FIGURE_FORMATS, export, save_model, save_report
from eixo.report.row_tables import save_row_sheet
from eixo.workflow import Outcome

writing_options = topic(
    "What to write",
    click.option("--report", metavar="PAGE", help="Write the report, as one HTML page."),
    click.option(
        "--out", metavar="DIR", help="Write the report, tables and figures into this folder."
    ),
    click.option(
        "--csv",
        type=click.Choice(list(CSV_DIALECTS)),
        help="With excel-br, CSV files have semicolons and decimal commas.",
    ),
    click.option(
        "--figures",
        type=click.Choice(FIGURE_FORMATS),
        help="The format of the figures in DIR.  [default: png]",
    ),
    click.option("--scores", metavar="FILE", help="Write just the scores, as CSV or as .parquet."),
    click.option(
        "--augment",
        metavar="FILE",
        help="Write your own table with the results beside it, as .csv, .xlsx or .parquet.",
    ),
    click.option("--save", metavar="MODEL", help="Save the model, for 'eixo project'."),
    click.option("--json", "as_json", is_flag=True, help="Print one JSON object, not the summary."),
)


@dataclass(frozen=True)
class Writing:
    report: str | None
    out: str | None
    csv: str | None
    figures: str | None
    scores: str | None
    augment: str | None
    save: str | None

    def __post_init__(self) -> None:
        if self.figures and self.out is None:
            raise click.UsageError(_("--figures needs a folder. Give one with --out."))
        if self.csv and (self.out, self.scores, self.augment) == (None, None, None):
            raise click.UsageError(
                _("--csv needs files to write. Give --out, --scores or --augment.")
            )
        paths = [
            path
            for path in (self.report, self.out, self.scores, self.augment, self.save)
            if path is not None
        ]
        if len({Path(path).resolve() for path in paths}) < len(paths):
            raise click.UsageError(_("Two outputs have the same path. Give each its own."))

    def write(self, outcome: Outcome, command: str) -> list[str]:
        """Write the outputs that were asked for. Return the messages on the folder and report."""
        csv, said = self.csv or "standard", []
        if self.out is not None:
            written = export(outcome, self.out, command, self.figures or "png", csv)
            said.append(
                ngettext(
                    "Wrote {count} file to {folder!q}.",
                    "Wrote {count} files to {folder!q}.",
                    len(written),
                    folder=self.out,
                )
            )
        if self.report is not None:
            save_report(outcome, self.report, command)
            said.append(_("Wrote the report to {path!q}.", path=self.report))
        if self.scores is not None:
            save_row_sheet(outcome.fit, scores_of_any_rows(outcome.fit), self.scores, csv)
        if self.augment is not None:
            from eixo.report.augmented import save_augmented

            save_augmented(outcome.fit, self.augment, self.csv)
        if self.save is not None:
            save_model(outcome.fit, self.save)
        return said
