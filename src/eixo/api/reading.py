"""`eixo.read`: a file as a DataFrame."""

from os import PathLike
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


def read(path: str | PathLike[str], **options: Any) -> "pd.DataFrame":
    """Read a file as `pca` would see it."""
    from eixo.tables.files.as_pandas import as_pandas
    from eixo.tables.files.reader import read_file
    from eixo.tables.files.records import ReadOptions

    return as_pandas(read_file(path, ReadOptions(**options)))
