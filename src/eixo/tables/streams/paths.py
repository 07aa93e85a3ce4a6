"""Open a path: in memory if it is small, and as a stream if it is large."""

import glob
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from os import PathLike
from pathlib import Path

from eixo.memory import require_memory
from eixo.messages import InputError, NoRowsError, Option, _, counted_note
from eixo.tables.files.reader import kind_of, parse_file
from eixo.tables.files.sources import no_rows, refusing_damage, unpacker_of
from eixo.tables.options import ReadOptions
from eixo.tables.plan import UndecidedError
from eixo.tables.planning import planned
from eixo.tables.streams import binary
from eixo.tables.streams.chunk import Source, naming_file, without_summary_rows
from eixo.tables.streams.listing import list_parts, notes_on_others
from eixo.tables.streams.schema import Schema
from eixo.tables.streams.stream import FileStream
from eixo.tables.streams.text import TextFile, TextHead, can_be_cut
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
            try:
                return _open_large(source, options, on_cluster) or _read_whole(path, options)
            except UndecidedError as doubt:  # the first rows do not show how to read the file
                require_memory(path.stat().st_size // 2, str(doubt))
    return _read_whole(path, options)


def _read_whole(path: Path, options: ReadOptions) -> Table:
    return planned(parse_file(path, options))


def _open_large(file: str, options: ReadOptions, on_cluster: bool) -> Table | None:
    """The head of a stream, or None where the file is better read whole."""
    if (kind := _kind(file, options)) is None:
        return None
    stream = _stream(file, [file], options)
    if stream.cells < 4 * stream.head.cells.shape[1] ** 2:  # its cross-product saves no memory
        return _mapped(file) if kind == "npy" else None
    _send_to_cluster(stream, on_cluster)
    return None if _is_small(stream) and not on_cluster else stream.as_head()


def _open_parts(source: str, files: list[str], options: ReadOptions, on_cluster: bool) -> Table:
    stream = _stream(source, files, options)
    _send_to_cluster(stream, on_cluster)
    is_wide = stream.cells < stream.head.cells.shape[1] ** 2
    is_held = is_wide or options.pivot or (_is_small(stream) and not on_cluster)
    table = stream.whole() if is_held else stream.as_head()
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
    kind, text = _kind(largest, options), None
    if kind == "npy":
        return _npy_stream(source, sizes, largest)
    if kind == "parquet":
        n_rows = binary.parquet_shape(largest)[0]
        head = binary.read_parquet_rows(largest, slice(0, min(HEAD_ROWS, n_rows)), options)
        head = without_summary_rows(head, True, n_rows <= HEAD_ROWS)
        cells = sum(n_rows * width for n_rows, width in map(binary.parquet_shape, _filled(sizes)))
    elif kind == "text":
        text = TextHead.of(largest, options)
        head, packing = (
            text.table,
            USUAL_PACKING if unpacker_of(start_of_file(largest, False)) else 1,
        )
        cells = int(packing * sum(sizes.values()) / text.bytes_per_row * len(head.names))
    else:
        head = _read_part(options, largest) or parse_file(Path(largest), options)
        cells = head.n_rows * len(head.names) * sum(sizes.values()) // sizes[largest]
    schema = Schema.of(head, largest)

    def parts_of(file: str) -> Iterator[Source]:
        kind = _kind(file, options)
        if kind == "parquet":
            yield from binary.parquet_spans(file, sizes[file], options, schema)
        elif kind == "text":
            yield TextFile(file, sizes[file], options, schema, text if file == largest else None)
        else:
            yield binary.SmallFile(file, sizes[file], partial(_read_part, options), schema)

    parts = [part for file in files for part in parts_of(file)]
    if not parts:
        raise no_rows()
    whole = partial(_read_whole, Path(source), options) if files == [source] else None
    stream = FileStream(source, files, parts, schema.chunk(head, largest), cells, whole)
    stream.start_plan()
    return stream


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


def _read_part(options: ReadOptions, file: str) -> Table | None:
    with naming_file(file), suppress(NoRowsError):
        return without_summary_rows(parse_file(Path(file), options), True, True)
    return None


def _kind(file: str, options: ReadOptions) -> str | None:
    """The format of the file, if it can be read in chunks with these options."""
    kind, is_packed = (
        kind_of(start_of_file(file, True)),
        unpacker_of(start_of_file(file, False)) is not None,
    )
    if (
        options.transpose
        or options.pivot
        or options.matrix
        or options.last_line
        or (is_packed and kind != "text")
    ):
        return None
    options.require_applicable(kind)
    if kind == "text":
        is_long = Path(file).stat().st_size >= FEWEST_STREAMED_BYTES
        return kind if is_long and can_be_cut(start_of_file(file, True)) else None
    if kind == "npy":
        with suppress(InputError):
            array = binary.map_npy(file)
            is_plain = array.ndim == 2 and array.dtype.kind in "biuf" and not options.texts("na")
            return kind if is_plain else None
    return kind if kind == "parquet" else None


def start_of_file(file: str, unpacked: bool) -> bytes:
    with refusing_damage(Path(file)), Path(file).open("rb") as raw:
        unpacker = unpacker_of(raw.peek(16)) if unpacked else None
        return bytes((raw if unpacker is None else unpacker(raw)).read(PEEKED_BYTES))


def _send_to_cluster(stream: FileStream, on_cluster: bool) -> None:
    if on_cluster:
        from eixo.tables.streams.cluster import total_of_parts

        stream.on_cluster = total_of_parts
