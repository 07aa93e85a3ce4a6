"""Read R's RDS and RData files. Their objects are parsed as data; nothing in them is run."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
import rdata

from eixo.messages import InputError, _
from eixo.tables.files import sources
from eixo.tables.files.choosing import named_part, notes_on_choice
from eixo.tables.files.names import check_distinct, numbered_names
from eixo.tables.files.records import Reading, ReadOptions, frame_of

_Attributes = Mapping[str, Any]


@dataclass(frozen=True)
class _DataFrame:
    columns: Mapping[str, Any]
    row_names: Any


def read_r(data: bytes, options: ReadOptions) -> Reading:
    sources.check_unpacked_size(len(data), sources.LARGEST_UNPACKED_DOCUMENT)
    content = _parse(data)
    objects = content if isinstance(content, dict) else {"": content}
    tables = {str(name): table for name, table in objects.items() if _is_table(table)}
    if not tables:
        raise InputError(_("The R file holds no data frame or matrix. Save one with saveRDS()."))
    if options.sheet is not None:
        return _reading(tables[named_part(list(tables), options.sheet)])
    name = next(iter(tables))
    return _reading(tables[name]).noting(*notes_on_choice(name, list(tables)))


def _parse(data: bytes) -> Any:
    compact = dict(rdata.parser.DEFAULT_ALTREP_MAP)
    for kind in (b"compact_intseq", b"compact_realseq"):
        compact[kind] = _within_limit(compact[kind])
    classes: dict[str | bytes, Callable[[Any, _Attributes], Any]] = {
        "data.frame": lambda columns, attributes: _DataFrame(
            columns or {}, attributes["row.names"]
        ),
        "factor": _factor,
        "Date": lambda days, _attributes: _instants(days, 86_400_000).dt.date(),
        "POSIXct": lambda seconds, _attributes: _instants(seconds, 1000),
        "integer64": _integer64,
    }
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about classes that only wrap these, such as tibbles
        parsed = rdata.parser.parse_data(data, altrep_constructor_dict=compact)
        encoding = parsed.extra.encoding or "utf-8"
        return rdata.conversion.convert(parsed, classes, default_encoding=encoding)


def _within_limit(expand: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """R stores 1:n as three numbers, whatever n is."""

    def checked(state: Any) -> Any:
        sources.check_unpacked_size(8 * int(state.value[0]), sources.LARGEST_UNPACKED_DOCUMENT)
        return expand(state)

    return checked


def _factor(codes: Any, attributes: _Attributes) -> pl.Series:
    levels = _series(attributes["levels"]).cast(pl.String)
    positions = (_series(codes) - 1).cast(pl.UInt32, strict=False)
    return levels.gather(positions).cast(pl.Enum(levels.drop_nulls().unique(maintain_order=True)))


def _instants(values: Any, milliseconds: int) -> pl.Series:
    return (_series(values) * milliseconds).cast(pl.Int64, strict=False).cast(pl.Datetime("ms"))


def _integer64(values: Any, _attributes: _Attributes) -> pl.Series:
    """The bits of a 64-bit integer, kept in a double."""
    integers = np.asarray(values, dtype=np.float64).view(np.int64)
    return pl.Series(integers).replace(np.iinfo(np.int64).min, None)


def _series(values: Any) -> pl.Series:
    if isinstance(values, pl.Series):
        return values
    array = np.ma.asarray(getattr(values, "values", values))
    if array.dtype.kind in "iuf":
        return pl.Series(np.ma.filled(array.astype(np.float64), np.nan), nan_to_null=True)
    if array.dtype.kind == "b":
        return pl.Series(array.tolist(), dtype=pl.Boolean)
    return pl.Series([_text(cell) for cell in array.tolist()], dtype=pl.String)


def _text(cell: object) -> str | None:
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    return None if cell is None else str(cell)


def _is_table(value: Any) -> bool:
    return isinstance(value, _DataFrame) or getattr(value, "ndim", 0) == 2


def _reading(table: Any) -> Reading:
    if isinstance(table, _DataFrame):
        row_names = table.row_names
        columns = [c for name, values in table.columns.items() for c in _columns(str(name), values)]
    else:
        row_names, columns = _dimension_names(table, 0), _columns("", table)
    # Automatic row names are integers; those that someone gave are text.
    is_named = row_names is not None and np.asarray(row_names).dtype.kind in "UO"
    if is_named:
        columns.insert(0, _series(row_names).alias(""))
    check_distinct([column.name for column in columns])
    return Reading(frame_of(columns), labels="" if is_named else None)


def _columns(name: str, values: Any) -> list[pl.Series]:
    """A matrix within a data frame, such as spectra, gives a column for each of its own."""
    if isinstance(values, _DataFrame):
        inner = values.columns.items()
        return [c for part, column in inner for c in _columns(f"{name}.{part}", column)]
    if isinstance(values, list):
        return [pl.Series(name, list(map(str, values)), dtype=pl.String)]
    if getattr(values, "ndim", 1) != 2:
        return [_series(values).alias(name)]
    matrix = np.ma.asarray(getattr(values, "values", values))
    if name and matrix.shape[1] == 1:  # what scale() leaves
        return [_series(matrix[:, 0]).alias(name)]
    parts = _dimension_names(values, 1)
    parts = numbered_names(matrix.shape[1]) if parts is None else parts
    names = [f"{name}.{part}" if name else str(part) for part in parts]
    return [_series(matrix[:, at]).alias(column) for at, column in enumerate(names)]


def _dimension_names(matrix: Any, axis: int) -> Any:
    if not hasattr(matrix, "coords") or matrix.dims[axis] not in matrix.coords:
        return None
    return matrix.coords[matrix.dims[axis]].values
