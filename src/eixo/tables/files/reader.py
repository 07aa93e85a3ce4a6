"""From a path to a `Reading`."""

from os import PathLike
from pathlib import Path

import polars as pl

from eixo.messages import MissingFileError, _
from eixo.tables.files.records import Reading, ReadOptions


def read_file(path: str | PathLike[str], options: ReadOptions) -> Reading:
    path = Path(path)
    if not path.is_file():
        raise MissingFileError(_("There is no file {path!q}. Check the name.", path=path))
    if path.suffix.lower() == ".parquet":
        return Reading(pl.read_parquet(path, glob=False))
    if path.suffix.lower() == ".rds":
        import rdata

        table = rdata.read_rds(path)
        return Reading(
            pl.DataFrame(
                pl.Series(str(name), column.to_numpy(float, na_value=float("nan"))).fill_nan(None)
                if column.dtype.kind in "fiu"
                else pl.Series(str(name), column.to_numpy(object, na_value=None).tolist()).cast(
                    pl.Categorical if column.dtype == "category" else pl.String
                )
                for name, column in table.items()
            )
        )
    frame = pl.read_csv(
        path.read_bytes(),
        separator=options.separator or ",",
        decimal_comma=options.decimal == ",",
        null_values=["NA", *options.na],
        infer_schema_length=None,
    )
    return Reading(frame)
