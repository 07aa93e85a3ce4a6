"""`eixo.read`: a file as a DataFrame."""

from collections.abc import Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


def read(
    path: str | PathLike[str], *, exclude: str | Sequence[str] = (), **options: Any
) -> "pd.DataFrame":
    """Read a file as `pca` would see it.

    Titles, footnotes and totals are gone, numbers are numbers, and the file's own row names are
    the index. `attrs["notes"]` lists what was decided, and each option overrides one decision:

    separator, decimal, encoding: of a text file, such as ";", "," and "cp1252".
    sheet: a sheet of a workbook or an object of an RData file, by name or number from 1.
    header: the line of the column names, as 4, "3-5" or "none".
    first_line, last_line: of the data, counted from 1.
    na: further texts or codes that mean missing.
    text: columns to keep as text.
    exclude: columns to leave out.
    dash: "zero" or "missing", for a lone "-".
    totals: "keep" or "drop".
    years: "labels" or "numbers".
    matrix: whether the file is a covariance or correlation matrix.
    value_labels: whether the labelled codes of SPSS and Stata are categories.
    transpose: the variables are in the rows.
    """
    from eixo.model.frames_of_tables import as_pandas
    from eixo.tables.sources import as_table

    return as_pandas(as_table(path, exclude=exclude, **options))
