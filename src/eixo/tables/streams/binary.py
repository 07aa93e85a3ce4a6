"""Spans of Parquet and npy files, and small files of any kind."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from eixo.arrays import AnyArray
from eixo.tables.files.columnar import with_metadata
from eixo.tables.files.names import numbered_names
from eixo.tables.files.sources import refusing_damage
from eixo.tables.options import ReadOptions
from eixo.tables.planning import with_options
from eixo.tables.polars_table import PolarsTable
from eixo.tables.streams.chunk import Chunk, without_summary_rows
from eixo.tables.streams.schema import Schema
from eixo.tables.table import Table

SPAN_CELLS = 8_000_000
BATCHES = 8


@dataclass(frozen=True)
class _OneChunk:
    file: str
    size: int

    def chunks(self) -> Iterator[tuple[Callable[[], Chunk], int]]:
        yield self.load, self.size

    def load(self) -> Chunk:
        raise NotImplementedError


@dataclass(frozen=True)
class ParquetSpan(_OneChunk):
    rows: slice
    options: ReadOptions
    schema: Schema
    batches: int
    is_last: bool

    def load(self) -> Chunk:
        table = read_parquet_rows(self.file, self.rows, self.options, self.batches)
        table = without_summary_rows(table, self.rows.start == 0, self.is_last)
        return self.schema.chunk(table, self.file, self.rows.start)


@dataclass(frozen=True)
class NpySpan(_OneChunk):
    rows: slice

    def load(self) -> Chunk:
        # A map of its own, so that the pages it touched are let go with it.
        array = np.asarray(map_npy(self.file)[self.rows])
        return Chunk(array, self.file, self.rows.start, names=tuple(numbered_names(array.shape[1])))


@dataclass(frozen=True)
class SmallFile(_OneChunk):
    read: Callable[[str], Table | None]
    schema: Schema

    def load(self) -> Chunk:
        table = self.read(self.file) or PolarsTable(pl.DataFrame(schema=self.schema.dtypes))
        return self.schema.chunk(table, self.file)


def parquet_shape(file: str) -> tuple[int, int]:
    with refusing_damage(Path(file)):
        scan = pl.scan_parquet(file, glob=False)
        return scan.select(pl.len()).collect().item(), len(scan.collect_schema())


def read_parquet_rows(
    file: str, rows: slice, options: ReadOptions, batches: int = BATCHES
) -> Table:
    """polars fetches a row group whole, so the columns of a huge one go a batch at a time."""
    with refusing_damage(Path(file)):
        scan = pl.scan_parquet(file, glob=False).slice(rows.start, rows.stop - rows.start)
        places = np.arange(len(scan.collect_schema()))
        chosen = (
            pl.nth(batch.tolist()) for batch in np.array_split(places, min(batches, len(places)))
        )
        columns = (column for some in chosen for column in scan.select(some).collect())
        frame = PolarsTable.of(
            c.cast(pl.Float64) if c.dtype.is_decimal() else c for c in columns
        ).frame
        table = with_metadata(frame, pl.read_parquet_metadata(file).get("pandas"), rows.start)
    return with_options(table, options, "parquet")


def map_npy(file: str) -> AnyArray:
    with refusing_damage(Path(file)):
        return np.lib.format.open_memmap(file, mode="r")


def parquet_spans(
    file: str, size: int, options: ReadOptions, schema: Schema
) -> Iterator[ParquetSpan]:
    """Spans hold whole row groups where those are small, as a group that is cut is read twice."""
    shape = parquet_shape(file)
    with refusing_damage(Path(file)):
        probe = pl.scan_parquet(file, glob=False).select(pl.first()).head(_step(shape))
        group, *_others = probe.collect().to_series().chunk_lengths()
    batches = BATCHES if group == _step(shape) else 1
    for share, rows in spans(shape, size, max(group, 1)):
        yield ParquetSpan(file, share, rows, options, schema, batches, rows.stop == shape[0])


def _step(shape: tuple[int, int]) -> int:
    return max(SPAN_CELLS // max(shape[1], 1), 1)


def spans(shape: tuple[int, int], size: int, group: int = 1) -> Iterator[tuple[int, slice]]:
    """Each span's share of the file's size, and its rows."""
    step = _step(shape) // group * group
    for start in range(0, shape[0], step):
        stop = min(start + step, shape[0])
        yield size * (stop - start) // shape[0], slice(start, stop)
