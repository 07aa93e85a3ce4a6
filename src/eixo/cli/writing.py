"""The options that say what `eixo analyze` writes."""

from dataclasses import dataclass
from pathlib import Path

import click

from eixo.cli.options import topic
from eixo.messages import _, ngettext
from eixo.model.fit import Fit
from eixo.report.assemble import FIGURE_FORMATS
from eixo.report.part import Part
from eixo.report.sheet import CSV_DIALECTS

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
    click.option("--color", metavar="COLUMN", help="Colour the rows of the figures by a column."),
    click.option("--scores", metavar="FILE", help="Write just the scores, as CSV or as .parquet."),
    click.option("--save", metavar="MODEL", help="Save the model, for 'eixo project'."),
    click.option("--json", "as_json", is_flag=True, help="Print one JSON object, not the summary."),
)


@dataclass(frozen=True)
class Writing:
    report: str | None
    out: str | None
    csv: str | None
    figures: str | None
    color: str | None
    scores: str | None
    save: str | None

    def __post_init__(self) -> None:
        if self.figures and self.out is None:
            raise click.UsageError(_("--figures needs a folder. Give one with --out."))
        if self.color and self.out is None and self.report is None:
            raise click.UsageError(_("--color needs figures to colour. Give --report or --out."))
        if self.csv and self.out is None and self.scores is None:
            raise click.UsageError(_("--csv needs files to write. Give --out or --scores."))
        paths = [
            path for path in (self.report, self.out, self.scores, self.save) if path is not None
        ]
        if len({Path(path).resolve() for path in paths}) < len(paths):
            raise click.UsageError(_("Two outputs have the same path. Give each its own."))

    def write(self, fit: Fit, parts: list[Part], command: str, level: float | None) -> list[str]:
        """Gives a line to say of each. The writers are imported only when they are asked for."""
        csv, said = self.csv or "standard", []
        if self.out is not None:
            from eixo.api.exporting import export

            written = export(fit, parts, self.out, command, self.figures or "png", csv, level)
            said.append(
                ngettext(
                    "Wrote {count} file to {folder!q}.",
                    "Wrote {count} files to {folder!q}.",
                    len(written),
                    folder=self.out,
                )
            )
        if self.report is not None:
            from eixo.api.reporting import report

            report(fit, parts, self.report, command)
            said.append(_("Wrote the report to {path!q}.", path=self.report))
        if self.scores is not None:
            from eixo.report.long_tables import save_scores

            save_scores(fit, self.scores, csv)
        if self.save is not None:
            from eixo.store import save

            save(fit, self.save)
        return said
