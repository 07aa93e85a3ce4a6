"""From a path to a parsed table. The contents, not the name, say what kind of file it is."""

import re
from pathlib import Path

import polars as pl

from eixo.messages import InputError, NoRowsError, _
from eixo.outputs import STANDARD_INPUT
from eixo.tables.files import columnar
from eixo.tables.files.sources import R_SIGNATURE, load, no_rows, refusing_damage
from eixo.tables.files.text import read_text
from eixo.tables.options import ReadOptions
from eixo.tables.planning import with_options
from eixo.tables.polars_table import PolarsTable, without_nan
from eixo.tables.table import Table

_SIGNATURES = {
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "parquet": rb"PAR1[\x15\x19]",
    "arrow": rb"ARROW1\0|\xff\xff\xff\xff",
    "npy": rb"\x93NUMPY",
    "r": R_SIGNATURE.pattern,
    "spss": rb"\$FL[23]",
    "stata": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01",
    "picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|%PDF-|II\*\0|MM\0\*|RIFF....WEBP",
}


def kind_of(data: bytes) -> str:
    return next((kind for kind, start in _SIGNATURES.items() if re.match(start, data)), "text")


def parse_file(path: Path, options: ReadOptions) -> Table:
    """The table as it lies in a file, or in standard input where the path is "-"."""
    data = load(path)
    if not data or data.isspace():
        raise NoRowsError(_("{path!q} is empty. Check that it was saved whole.", path=path))
    kind = kind_of(data)
    if kind == "picture":
        raise InputError(
            _("{path!q} is an image or a PDF, not a table. Save the table as CSV.", path=path)
        )
    options.require_applicable(kind)
    if kind == "text":
        table = read_text(data, options)
    elif kind == "workbook":
        from eixo.tables.files.workbooks import read_workbook

        table = read_workbook(data, path, options)
    else:
        with refusing_damage(path):
            table = _read_typed(kind, data, options)
        if table.frame.is_empty():
            raise no_rows()
        columns = (one.cast(pl.Float64) if one.dtype.is_decimal() else one for one in table.frame)
        table = table.with_columns(map(without_nan, columns))
    source = STANDARD_INPUT if str(path) == STANDARD_INPUT else str(path.absolute())
    return with_options(table.changed(source=source, files=[source]), options, kind)


def _read_typed(kind: str, data: bytes, options: ReadOptions) -> PolarsTable:
    """The libraries for R, SPSS and Stata are slow to import, and so come only when needed."""
    if kind == "r":
        from eixo.tables.files.rfiles import read_r

        return read_r(data, options)
    if kind in ("spss", "stata"):
        from eixo.tables.files.labelled import read_spss, read_stata

        return (read_spss if kind == "spss" else read_stata)(data, options)
    if kind == "npy":
        return columnar.read_npy(data)
    return columnar.read_parquet(data) if kind == "parquet" else columnar.read_arrow(data)
