"""Read R's RDS and RData files. Their objects are parsed as data; nothing in them is run."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
import rdata
from rdata.parser import RObject, RObjectInfo, RObjectType
from rdata.parser._parser import BYTECODE_SPECIAL_SET
from rdata.parser._xdr import ParserXDR

from eixo.messages import InputError, _
from eixo.tables.files import sources
from eixo.tables.files.names import numbered_names
from eixo.tables.options import ReadOptions
from eixo.tables.plan import Plan
from eixo.tables.polars_table import PolarsTable
from eixo.tables.table import require_distinct

_Attributes = Mapping[str, Any]


# Types of R's serialisation that rdata does not parse, and that no table is made of.
_RAW, _WEAK_REFERENCE, _PERSISTENT, _PACKAGE, _BASE_NAMESPACE, _UNBOUND = 24, 23, 247, 248, 250, 252
_WITHIN_BYTECODE = {kind.value for kind in BYTECODE_SPECIAL_SET}
_HAS_ATTRIBUTES = 1 << 9


@dataclass(frozen=True)
class _DataFrame:
    columns: Mapping[str, Any]
    row_names: Any


class _Parser(ParserXDR):
    """Steps over the other objects of a workspace, where rdata would stop."""

    def parse_R_object(
        self, reference_list: Any = None, bytecode_rep_list: Any = None, info_int: Any = None
    ) -> RObject:
        if info_int in _WITHIN_BYTECODE:
            info_int = (
                RObjectType.ATTRLANG.value if info_int == RObjectType.ATTRLIST.value else info_int
            )
            return super().parse_R_object(reference_list, bytecode_rep_list, info_int)
        # Each compiled function has a table of its own, even within another one.
        start, flags = self.file.tell(), self.parse_int()
        kind, nothing = flags & 0xFF, RObjectInfo(RObjectType.NILVALUE, False, False, False, 0, 0)
        if kind == _RAW:
            self.file.read(self.parse_int())
        elif kind in (_PERSISTENT, _PACKAGE):
            self.parse_int()
            self._parse_vector_value(reference_list, None)
        elif kind not in (_WEAK_REFERENCE, _BASE_NAMESPACE, _UNBOUND):
            self.file.seek(start)
            return super().parse_R_object(reference_list)
        skipped = RObject(nothing, None, None)
        if kind in (_WEAK_REFERENCE, _PERSISTENT, _PACKAGE):
            reference_list.append(skipped)
        if flags & _HAS_ATTRIBUTES:
            self.parse_R_object(reference_list)
        return skipped


def read_r(data: bytes, options: ReadOptions) -> PolarsTable:
    sources.check_unpacked_size(len(data), sources.LARGEST_UNPACKED_DOCUMENT)
    classes: dict[str | bytes, Callable[[Any, _Attributes], Any]] = {
        "data.frame": _data_frame,
        "factor": _factor,
        "Date": lambda days, _attributes: _instants(days, 86_400_000).dt.date(),
        "POSIXct": lambda seconds, _attributes: _instants(seconds, 1000),
        "integer64": _integer64,
    }
    with warnings.catch_warnings(action="ignore"):  # about classes that only wrap these
        parsed = _parse(data)
        tables = dict(_tables(parsed.object))
        if not tables:
            raise InputError(
                _("The R file holds no data frame or matrix. Save one with saveRDS().")
            )
        name = sources.named_part(list(tables), options.sheet or 1)
        encoding = parsed.extra.encoding or "utf-8"
        table = _table(rdata.conversion.convert(tables[name], classes, default_encoding=encoding))
    notes = [] if options.sheet else sources.notes_on_choice(name, list(tables))
    return table.changed(plan=Plan(layout={"sheet": name} if name else {})).noting(*notes)


def _parse(data: bytes) -> Any:
    compact = dict(rdata.parser.DEFAULT_ALTREP_MAP)
    for kind in (b"compact_intseq", b"compact_realseq"):
        compact[kind] = _within_limit(compact[kind])
    if not data.startswith((b"RDX", b"X\n")):
        return rdata.parser.parse_data(data, altrep_constructor_dict=compact)
    body = memoryview(data)[data.index(b"X\n") + 2 :]
    return _Parser(body, expand_altrep=True, altrep_constructor_dict=compact).parse_all()


def _entries(pairs: RObject | None) -> Iterator[tuple[str, Any]]:
    """The names and values of a linked list, such as a workspace or an object's attributes."""
    while pairs is not None and pairs.info.type is RObjectType.LIST and pairs.tag is not None:
        symbol = pairs.tag.referenced_object or pairs.tag
        yield symbol.value.value.decode(errors="replace"), pairs.value[0]
        pairs = pairs.value[1]


def _tables(content: RObject) -> Iterator[tuple[str, RObject]]:
    """The data frames and matrices. Nothing else is converted, so nothing else can fail."""
    objects = [("", content), *_entries(content)]
    names = dict(_entries(content.attributes)).get("names")
    if content.info.type is RObjectType.VEC and names and not _is_table(content):
        objects += zip(
            (name.value.decode(errors="replace") for name in names.value),
            content.value,
            strict=True,
        )
    return ((name, value) for name, value in objects if _is_table(value))


def _is_table(value: RObject) -> bool:
    attributes = dict(_entries(value.attributes))
    is_matrix = "dim" in attributes and len(attributes["dim"].value) == 2
    is_frame = value.info.type is RObjectType.VEC and "row.names" in attributes
    return is_frame or (is_matrix and value.info.type is not RObjectType.VEC)


def _data_frame(columns: Any, attributes: _Attributes) -> _DataFrame:
    """rdata keeps only the last column of each name."""
    require_distinct(list(map(str, attributes.get("names", ()))))
    return _DataFrame(columns or {}, attributes["row.names"])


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


def _table(table: Any) -> PolarsTable:
    if isinstance(table, _DataFrame):
        row_names = table.row_names
        columns = [c for name, values in table.columns.items() for c in _columns(str(name), values)]
    else:
        row_names, columns = _dimension_names(table, 0), _columns("", table)
    # Automatic row names are integers; those that someone gave are text.
    is_named = row_names is not None and np.asarray(row_names).dtype.kind in "UO"
    if is_named:
        columns.insert(0, _series(row_names).alias(""))
    return PolarsTable.of(columns, row_names="" if is_named else None)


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
