"""From a path to a `Reading`. The contents, not the name, say what kind of file it is."""

import re
from os import PathLike
from pathlib import Path

from eixo.messages import InputError, NoRowsError, Option, _
from eixo.tables.files import columnar
from eixo.tables.files.gaps import (
    noting_missing_codes,
    with_missing_codes,
    with_plain_numbers,
    without_empty_columns,
)
from eixo.tables.files.matrix import recognise_matrix
from eixo.tables.files.periods import set_periods_apart
from eixo.tables.files.records import Reading, ReadOptions
from eixo.tables.files.sources import R_SIGNATURE, load, refusing_damage
from eixo.tables.files.text import read_text
from eixo.tables.files.transposing import transposed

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
# The options that mean something only for some kinds of file.
_LAYOUT_OPTIONS = ("decimal", "header", "first_line", "last_line", "text", "dash", "totals")
_OPTIONS = {
    "text": ("separator", "encoding", *_LAYOUT_OPTIONS),
    "workbook": ("sheet", *_LAYOUT_OPTIONS),
    "r": ("sheet",),
    "spss": ("encoding", "value_labels"),
    "stata": ("encoding", "value_labels"),
}


def read_file(path: str | PathLike[str], options: ReadOptions) -> Reading:
    """Read a file, or standard input where the path is "-"."""
    reading = without_empty_columns(read_cells(Path(path), options))
    reading = recognise_matrix(noting_missing_codes(reading), options)
    return transposed(reading) if options.transpose and not reading.is_matrix else reading


def kind_of(data: bytes) -> str:
    return next((kind for kind, start in _SIGNATURES.items() if re.match(start, data)), "text")


def read_cells(path: Path, options: ReadOptions) -> Reading:
    """The table as it lies in the file, which may be one part of a larger one."""
    data = load(path)
    if not data or data.isspace():
        raise NoRowsError(_("{path!q} is empty. Check that it was saved whole.", path=path))
    kind = kind_of(data)
    if kind == "picture":
        raise InputError(
            _("{path!q} is an image or a PDF, not a table. Save the table as CSV.", path=path)
        )
    check_options(kind, path, options)
    if kind == "text":
        reading = read_text(data, options)
    elif kind == "workbook":
        from eixo.tables.files.workbooks import read_workbook

        reading = read_workbook(data, path, options)
    else:
        with refusing_damage(path):
            reading = _read_typed(kind, data, options)
        if reading.frame.is_empty():
            raise NoRowsError(_("The file has no rows of data. Check that it was saved whole."))
        reading = set_periods_apart(with_plain_numbers(reading), options)
    return with_missing_codes(reading, options)


def check_options(kind: str, path: Path, options: ReadOptions) -> None:
    particular = {name for names in _OPTIONS.values() for name in names}
    for name in sorted(particular - set(_OPTIONS.get(kind, ()))):
        given = getattr(options, name)
        if given is not None and not (isinstance(given, tuple | list) and len(given) == 0):
            raise InputError(
                _(
                    "{option} does not apply to a file such as {name!q}. Leave it out.",
                    option=Option(name, given),
                    name=path.name,
                )
            )


def _read_typed(kind: str, data: bytes, options: ReadOptions) -> Reading:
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
