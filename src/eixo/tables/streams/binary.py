"""Spans of Parquet and npy files, and small files of any kind."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from eixo.arrays import AnyArray
from eixo.tables.files.columnar import with_index
from eixo.tables.files.gaps import with_missing_codes, with_plain_numbers
from eixo.tables.files.names import numbered_names
from eixo.tables.files.records import Reading, ReadOptions, frame_of
from eixo.tables.files.sources import refusing_damage
from eixo.tables.streams.chunk import Chunk
from eixo.tables.streams.template import Template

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
    template: Template
    batches: int

    def load(self) -> Chunk:
        reading = read_parquet_rows(self.file, self.rows, self.options, self.batches)
        self.template.require_columns(reading.frame.columns, self.file)
        return self.template.chunk(reading, self.file, self.rows.start)


@dataclass(frozen=True)
class NpySpan(_OneChunk):
    rows: slice

    def load(self) -> Chunk:
        # A map of its own, so that the pages it touched are let go with it.
        array = np.asarray(map_npy(self.file)[self.rows])
        return Chunk(array, self.file, self.rows.start, names=tuple(numbered_names(array.shape[1])))


@dataclass(frozen=True)
class SmallFile(_OneChunk):
    read: Callable[[str], Reading | None]
    template: Template

    def load(self) -> Chunk:
        reading = self.read(self.file) or Reading(pl.DataFrame(schema=self.template.dtypes))
        self.template.require_columns(reading.frame.columns, self.file)
        return self.template.chunk(reading, self.file)


def parquet_shape(file: str) -> tuple[int, int]:
    with refusing_damage(Path(file)):
        scan = pl.scan_parquet(file, glob=False)
        return scan.select(pl.len()).collect().item(), len(scan.collect_schema())


def read_parquet_rows(
    file: str, rows: slice, options: ReadOptions, batches: int = BATCHES
) -> Reading:
    """polars fetches a row group whole, so the columns of a huge one go a batch at a time."""
    with refusing_damage(Path(file)):
        scan = pl.scan_parquet(file, glob=False).slice(rows.start, rows.stop - rows.start)
        places = np.arange(len(scan.collect_schema()))
        chosen = (
            pl.nth(batch.tolist()) for batch in np.array_split(places, min(batches, len(places)))
        )
        frame = frame_of(column for some in chosen for column in scan.select(some).collect())
    return with_missing_codes(with_plain_numbers(with_index(frame)), options)


def map_npy(file: str) -> AnyArray:
    with refusing_damage(Path(file)):
        return np.lib.format.open_memmap(file, mode="r")


def parquet_spans(
    file: str, size: int, options: ReadOptions, template: Template
) -> Iterator[ParquetSpan]:
    """Of whole row groups where those are small, as a group that is cut gets fetched twice."""
    shape = parquet_shape(file)
    with refusing_damage(Path(file)):
        probe = pl.scan_parquet(file, glob=False).select(pl.first()).head(_step(shape))
        group, *_others = probe.collect().to_series().chunk_lengths()
    batches = BATCHES if group == _step(shape) else 1
    for share, rows in spans(shape, size, max(group, 1)):
        yield ParquetSpan(file, share, rows, options, template, batches)


def _step(shape: tuple[int, int]) -> int:
    return max(SPAN_CELLS // max(shape[1], 1), 1)


def spans(shape: tuple[int, int], size: int, group: int = 1) -> Iterator[tuple[int, slice]]:
    """Each span's share of the file's size, and its rows."""
    step = _step(shape) // group * group
    for start in range(0, shape[0], step):
        stop = min(start + step, shape[0])
        yield size * (stop - start) // shape[0], slice(start, stop)
