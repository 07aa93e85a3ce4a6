"""The options of every command that reads a file: those of `ReadOptions`."""

from typing import Any

import click

from eixo.cli.options import Declaration, topic

_LINE: dict[str, Any] = {"type": click.IntRange(min=1), "metavar": "LINE"}


def _option(flag: str, purpose: str, **settings: Any) -> Declaration:
    return click.option(flag, help=purpose, **settings)


reading_options = topic(
    "Reading the file",
    _option("--separator", "Between cells: a character, tab or space.", metavar="CHAR"),
    _option("--decimal", "The decimal mark: a point or a comma.", metavar="MARK"),
    _option("--encoding", "Of the text, such as utf-8 or cp1252.", metavar="NAME"),
    _option("--sheet", "The sheet or R object, by name or number.", metavar="NAME"),
    _option("--header", "The line of the column names: 4, 3-5 or none.", metavar="LINE"),
    _option("--first-line", "The first line of data.", **_LINE),
    _option("--last-line", "The last line of data.", **_LINE),
    _option("--na", "Text that means missing. Repeatable.", multiple=True, metavar="TEXT"),
    _option(
        "--not-na",
        "A code such as -999 that is a real number. Repeatable.",
        multiple=True,
        metavar="CODE",
    ),
    _option("--text", "A column to keep as text. Repeatable.", multiple=True, metavar="NAME"),
    _option("--dash", "What a lone '-' means.", type=click.Choice(["zero", "missing"])),
    _option("--totals", "Total rows and columns.", type=click.Choice(["keep", "drop"])),
    _option("--years", "What years and dates are.", type=click.Choice(["labels", "numbers"])),
    _option(
        "--matrix/--no-matrix",
        "Whether the file is a covariance or correlation matrix.",
        default=None,
    ),
    _option(
        "--value-labels/--no-value-labels",
        "Whether labelled SPSS and Stata codes are categories.",
        default=None,
    ),
    _option("--transpose", "The variables are in the rows.", is_flag=True),
    _option("--pivot", "Spread a long table, by these two columns.", metavar="NAMES=VALUES"),
)
