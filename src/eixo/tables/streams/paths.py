"""Open a path: in memory if it is small, and as a stream if it is large."""

import glob
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from os import PathLike
from pathlib import Path

import polars as pl

from eixo.messages import InputError, NoRowsError, Option, _, counted_note
from eixo.outputs import STANDARD_INPUT
from eixo.tables.files.gaps import noting_missing_codes
from eixo.tables.files.periods import set_periods_apart
from eixo.tables.files.reader import check_options, kind_of, read_cells, read_file
from eixo.tables.files.records import Reading, ReadOptions
from eixo.tables.files.sources import refusing_damage, unpacker_of
from eixo.tables.polars_table import PolarsTable
from eixo.tables.streams import binary
from eixo.tables.streams.chunk import Source, in_file
from eixo.tables.streams.listing import list_parts, notes_on_others
from eixo.tables.streams.stream import FileStream
from eixo.tables.streams.template import Template
from eixo.tables.streams.text import Dialect, TextFile, can_be_cut
from eixo.tables.table import Table

STREAMED_BYTES = 2**26
USUAL_PACKING = 4  # how much larger a compressed file is once unpacked
HEAD_ROWS, PEEKED_BYTES = 10_000, 2**18
FEWEST_STREAMED_BYTES = 2**20  # a smaller part is read in one go


def open_path(path: str | PathLike[str], options: ReadOptions, on_cluster: bool = False) -> Table:
    with suppress(RuntimeError):
        path = Path(path).expanduser()
    path = Path(path)
    source = str(path.absolute())
    with suppress(OSError):  # which the reader of whole files puts into words
        if (parts := list_parts(path)) is not None:
            if not path.is_dir():  # the name of the current folder is no part of the pattern
                source = str(glob.escape(str(Path.cwd())) / path)
            return _open_parts(source, parts, options, on_cluster)
        may_be_large = path.is_file() and path.stat().st_size * USUAL_PACKING >= STREAMED_BYTES
        if may_be_large or (on_cluster and path.is_file()):
            return _open_large(source, options, on_cluster) or _read_whole(path, options)
    return _read_whole(path, options)


def read_path(path: str | PathLike[str], options: ReadOptions) -> Reading:
    """A file, or the parts in a folder or a pattern, in memory."""
    if (parts := list_parts(Path(path))) is None:
        return read_file(path, options)
    whole = _stream(str(path), parts, options).joined()
    frame = (
        whole.cells
        if whole.names is None
        else pl.DataFrame(whole.cells, list(map(str, whole.names)), orient="row")
    )
    return Reading(frame, whole.notes, whole.labels, unreadable=whole.unreadable)


def _read_whole(path: Path, options: ReadOptions) -> Table:
    source = STANDARD_INPUT if str(path) == STANDARD_INPUT else str(path.absolute())
    return PolarsTable.of_file(read_file(path, options), source)


def _open_large(file: str, options: ReadOptions, on_cluster: bool) -> Table | None:
    """None where the file is better read whole."""
    if (kind := _kind(file, options)) is None:
        return None
    stream = _stream(file, [file], options)
    if stream.cells < 4 * stream.head.cells.shape[1] ** 2:  # its cross-product saves no memory
        return _mapped(file) if kind == "npy" else None
    stream.on_cluster = on_cluster
    return None if _is_small(stream) and not on_cluster else stream.as_head()


def _open_parts(source: str, files: list[str], options: ReadOptions, on_cluster: bool) -> Table:
    stream = _stream(source, files, options)
    stream.on_cluster = on_cluster
    is_wide = stream.cells < stream.head.cells.shape[1] ** 2
    table = (
        stream.whole() if is_wide or (_is_small(stream) and not on_cluster) else stream.as_head()
    )
    read = counted_note(
        "{count:,} file was read.", "{count:,} files were read as one table.", len(files)
    )
    table.notes = (read, *notes_on_others(Path(source), files), *table.notes)
    return table


def _is_small(stream: FileStream) -> bool:
    return max(8 * stream.cells, sum(part.size for part in stream.parts)) < STREAMED_BYTES


def _stream(source: str, files: list[str], options: ReadOptions) -> FileStream:
    """The largest file says what the columns are, as it has the most evidence."""
    for name in ("transpose", "matrix"):
        if getattr(options, name):
            raise InputError(_("{option} takes one file, not several.", option=Option(name)))
    sizes = {file: Path(file).stat().st_size for file in files}
    largest = max(files, key=sizes.__getitem__)
    kind, dialect = _kind(largest, options), None
    if kind == "npy":
        return _npy_stream(source, sizes, largest)
    if kind == "parquet":
        top = slice(0, min(HEAD_ROWS, binary.parquet_shape(largest)[0]))
        head = set_periods_apart(binary.read_parquet_rows(largest, top, options), options)
        cells = sum(n_rows * width for n_rows, width in map(binary.parquet_shape, _filled(sizes)))
    elif kind == "text":
        dialect = Dialect.of(largest, options)
        head, packing = dialect.head, USUAL_PACKING if unpacker_of(_start(largest, False)) else 1
        cells = int(packing * sum(sizes.values()) / dialect.bytes_per_row * head.frame.width)
    else:
        head = _read_part(options, largest) or read_cells(Path(largest), options)
        cells = head.frame.height * head.frame.width * sum(sizes.values()) // sizes[largest]
    head = noting_missing_codes(head)
    template = Template.of(head, largest)

    def parts_of(file: str) -> Iterator[Source]:
        kind = _kind(file, options)
        if kind == "parquet":
            yield from binary.parquet_spans(file, sizes[file], options, template)
        elif kind == "text":
            yield TextFile(
                file, sizes[file], options, template, dialect if file == largest else None
            )
        else:
            yield binary.SmallFile(file, sizes[file], partial(_read_part, options), template)

    parts = [part for file in files for part in parts_of(file)]
    if not parts:
        raise NoRowsError(_("The file has no rows of data. Check that it was saved whole."))
    whole = partial(_read_whole, Path(source), options) if files == [source] else None
    return FileStream(source, files, parts, template.chunk(head, largest), cells, whole)


def _npy_stream(source: str, sizes: dict[str, int], largest: str) -> FileStream:
    width, parts, cells = binary.map_npy(largest).shape[1], [], 0
    for file in _filled(sizes):
        shape = binary.map_npy(file).shape
        if shape[1:] != (width,):
            raise InputError(
                _(
                    "{file!q} has the shape {shape}, and {first!q} has {width:,} columns. Every "
                    "part needs the same ones.",
                    file=file,
                    shape=str(shape),
                    first=largest,
                    width=width,
                )
            )
        parts += [binary.NpySpan(file, *span) for span in binary.spans(shape, sizes[file])]
        cells += shape[0] * width
    head = binary.NpySpan(largest, 0, slice(0, HEAD_ROWS)).load()
    whole = partial(_mapped, source) if list(sizes) == [source] else None
    return FileStream(source, list(sizes), parts, head, cells, whole)


def _mapped(file: str) -> Table:
    table = binary.NpySpan(file, 0, slice(0, None)).load().table()
    table.source, table.files, table.borrowed = file, [file], True
    return table


def _filled(sizes: dict[str, int]) -> list[str]:
    return [file for file, size in sizes.items() if size]


def _read_part(options: ReadOptions, file: str) -> Reading | None:
    try:
        return read_cells(Path(file), options)
    except NoRowsError:
        return None
    except InputError as error:
        raise in_file(file, error) from None


def _kind(file: str, options: ReadOptions) -> str | None:
    """ "text", "parquet" or "npy" where the file can be read in chunks with these options."""
    kind, is_packed = kind_of(_start(file, True)), unpacker_of(_start(file, False)) is not None
    if options.transpose or options.matrix or options.last_line or (is_packed and kind != "text"):
        return None
    check_options(kind, Path(file), options)
    if kind == "text":
        is_long = Path(file).stat().st_size >= FEWEST_STREAMED_BYTES
        return kind if is_long and can_be_cut(_start(file, True)) else None
    if kind == "npy":
        with suppress(InputError):
            array = binary.map_npy(file)
            is_plain = array.ndim == 2 and array.dtype.kind in "biuf" and not options.missing_texts
            return kind if is_plain else None
    return kind if kind == "parquet" else None


def _start(file: str, unpacked: bool) -> bytes:
    with refusing_damage(Path(file)), Path(file).open("rb") as raw:
        unpacker = unpacker_of(raw.peek(16)) if unpacked else None
        return bytes((raw if unpacker is None else unpacker(raw)).read(PEEKED_BYTES))
