"""The options that mirror `eixo.pca`."""

from typing import Any

import click

from eixo.api.analysis import analyse
from eixo.cli.arguments import column_names, count_share_or_rule, named_weights, split_names
from eixo.cli.options import topic
from eixo.messages import InputError, Option, _
from eixo.model.fit import Fit
from eixo.model.settings import MISSING
from eixo.model.transforms import TRANSFORMS
from eixo.tables.table import Kind, Table

_NAMES: dict[str, Any] = {"multiple": True, "metavar": "NAMES"}

fitting_options = topic(
    "The fit",
    click.option(
        "--n-components",
        "-k",
        metavar="K",
        help="Keep a count, a share of the variance (0.9) or what a rule says (parallel).",
    ),
    click.option(
        "--scale/--no-scale",
        default=True,
        help="Analyse correlations (the default) or covariances.",
    ),
    click.option(
        "--ddof",
        type=click.IntRange(0, 1),
        default=1,
        metavar="0|1",
        help="Divide variances by n - ddof. The default is 1.",
    ),
    click.option("--columns", help="Analyse these columns alone.", **_NAMES),
    click.option("--exclude", help="Leave out these columns.", **_NAMES),
    click.option("--labels", metavar="NAME", help="The column that names the rows."),
    click.option(
        "--supplementary", help="Columns to relate to the components, not to fit.", **_NAMES
    ),
    click.option("--supplementary-rows", help="Rows to score, not to fit.", **_NAMES),
    click.option("--weights", metavar="NAME", help="The column of row weights."),
    click.option(
        "--column-weights",
        multiple=True,
        metavar="NAME=WEIGHT",
        help="The weight of a column; the others have 1.",
    ),
    click.option("--transform", type=click.Choice(list(TRANSFORMS)), help="Apply before centring."),
    click.option(
        "--missing",
        type=click.Choice(MISSING),
        help="Fit on complete rows, fill the gaps, or refuse them. The default is the first, "
        "unless that would change the answer.",
    ),
    click.option("--robust", is_flag=True, help="Keep outlying rows out of the fit."),
    click.option(
        "--ordered/--no-ordered",
        default=None,
        help="Whether the rows are in order of time. By default they are if they have dates.",
    ),
    click.option("--device", metavar="NAME", help="Compute on a GPU, such as cuda."),
    click.option(
        "--n-rows",
        type=click.IntRange(min=2),
        metavar="N",
        help="For a file that is a matrix: the number of rows behind it.",
    ),
)


def fit_from_options(table: Table, options: dict[str, Any]) -> Fit:
    if options["n_rows"] is not None and not table.is_matrix:
        raise InputError(
            _(
                "{option} is for a covariance or correlation matrix, and this file is a table.",
                option=Option("n_rows"),
            )
        )
    typed: dict[str, Any] = {
        "n_components": count_share_or_rule(options["n_components"]),
        "columns": column_names(options["columns"], table) or None,
        "exclude": column_names(options["exclude"], table),
        "supplementary": column_names(options["supplementary"], table),
        "supplementary_rows": _row_labels(options["supplementary_rows"], table),
        "column_weights": named_weights(options["column_weights"]),
    }
    return analyse(table, **(options | typed))


def _row_labels(typed: tuple[str, ...], table: Table) -> tuple[str, ...]:
    """Which column labels the rows is not known yet, so any cell of text may be a label."""
    if not any("," in entry for entry in typed):
        return typed
    texts = {
        cell for column in table.of_kind(Kind.TEXT, Kind.CATEGORY) for cell in table.cells(column)
    }
    return split_names(typed, texts.__contains__)
