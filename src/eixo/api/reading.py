"""`eixo.read` and `eixo.inspect`: a table as `eixo.pca` would see it, and why."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Unpack

from eixo.model.inspection import Inspection, inspect_source
from eixo.model.settings import Settings
from eixo.tables.options import ReadKeywords, ReadOptions
from eixo.tables.sources import open_table

if TYPE_CHECKING:
    import pandas as pd

Names = Hashable | Iterable[Hashable]


@dataclass(frozen=True, repr=False)
class ReadingPlan(Inspection):
    """How a table is read, as plain data. Print it to see it with the first rows.

    Attributes
    ----------
    source : str or None
        The path, if the table is a file.
    layout : dict
        Its `format` and, where they apply, the `profile` of a known export, the `sheet`,
        `encoding`, `separator`, `decimal`, `header`, `first_line` and `last_line`.
    options : dict
        The reading options that were given.
    n_rows : int or None
        How many rows remain. None if the file cannot be parsed.
    columns : list of dict
        Each column's `name`, `display_name`, `kind`, `role` and `reason`, and the `basis` of
        that: "option", "metadata", "values", "name and values", "hint" or "conflict".
    rows_left_out : list of dict
        Each one's `label`, `basis` and `reason`, and its `row` among those parsed, from 1.
    doubts, notes : list of str
        What is analysed but may not be meant to be, and what the result would note.
    stops : list of str
        Why the analysis would stop.
    first_rows : list of list of str
        The first rows or, if the file cannot be parsed, its first lines.

    Examples
    --------
    >>> import eixo
    >>> eixo.inspect(eixo.example("students")).to_dict()["n_rows"]
    10
    """

    def __repr__(self) -> str:
        from eixo.document.terminal import as_text
        from eixo.report.reading_plan import plan_sections

        return as_text(plan_sections(self))


def inspect(
    data: Any,
    *,
    columns: Names | None = None,
    exclude: Names = (),
    labels: Any = None,
    supplementary: Names = (),
    weights: Any = None,
    annotations: Any = None,
    **read_options: Unpack[ReadKeywords],
) -> ReadingPlan:
    """Show how a table would be read, without fitting it, and even if the analysis would stop.

    Parameters
    ----------
    data : path, frame or array
        Anything that `eixo.pca` takes.
    columns, exclude, labels, supplementary, weights, annotations
        As in `eixo.pca`.
    **read_options
        Those of `eixo.read`.

    Returns
    -------
    ReadingPlan
        Where the table is, each column's role and why, the rows left out and the doubts.

    Examples
    --------
    >>> import eixo
    >>> plan = eixo.inspect(eixo.example("students"), exclude="Frequencia")
    >>> [column["name"] for column in plan.columns if column["role"] == "variable"]
    ['Estudo_horas', 'Nota_final']
    """
    roles = {"columns": columns, "supplementary": supplementary, "weights": weights}
    shared: dict[str, Any] = {"exclude": exclude, "labels": labels, "annotations": annotations}
    settings = Settings(**(shared | roles))
    options = settings.reading(ReadOptions.of(read_options, [*shared, *roles]))
    plan = inspect_source(
        data, options, lambda one: open_table(data, one, True), lambda _: settings
    )
    return ReadingPlan(**vars(plan))


def read(
    path: Any,
    *,
    exclude: Names = (),
    annotations: Any = None,
    **options: Unpack[ReadKeywords],
) -> "pd.DataFrame":
    """Read a table as `eixo.pca` would see it.

    Parameters
    ----------
    path : path or frame
        A file, a folder of parts, or a frame to clean.
    exclude : names, optional
        Columns to leave out.
    annotations : path or frame, optional
        A second table, to join by label.
    separator, decimal, encoding : str, optional
        The dialect of a text file, such as ";", "," and "cp1252".
    sheet : str or int, optional
        A sheet of a workbook or an object of an R file, by name or by number from 1.
    header : int or str, optional
        The line of the column names, as 4, "3-5" or "none".
    first_line, last_line : int, optional
        Where the data start and end, counted from 1.
    na, not_na : str, number or list, optional
        Further texts or codes that mean missing, and codes such as -999 that are real numbers.
    text : names, optional
        Columns to keep as they are written.
    dash : {"zero", "missing"}, optional
        What a lone "-" means.
    totals : {"keep", "drop"}, optional
        What to do with total rows and columns.
    years : {"labels", "numbers"}, optional
        That the first column labels the rows, or that years are variables.
    matrix : bool, optional
        Whether the table is a covariance or correlation matrix.
    value_labels : bool, optional
        Whether the labelled codes of SPSS and Stata are categories.
    transpose : bool, default False
        The samples are in the columns.
    pivot : str, optional
        The two columns of a long table to spread, as "NAMES=VALUES".

    Returns
    -------
    pandas.DataFrame
        Titles, footnotes and totals are gone, and the file's own row names are the index.
        `attrs["notes"]` lists what was decided.

    Examples
    --------
    >>> import eixo
    >>> len(eixo.read(eixo.example("students"), last_line=6))
    5
    """
    from eixo.model.table_as_frame import as_pandas

    given: dict[str, Any] = {"exclude": exclude, "annotations": annotations}
    return as_pandas(open_table(path, Settings(**given).reading(ReadOptions.of(options, given))))
