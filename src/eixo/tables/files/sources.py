"""From a path to unpacked bytes, within limits, and to one of the tables that they hold."""

import bz2
import gzip
import io
import lzma
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from eixo.messages import (
    EixoError,
    InputError,
    MissingFileError,
    NoRowsError,
    Note,
    Option,
    _,
    note,
)
from eixo.messages.wording import failure

MEGABYTE = 2**20
LARGEST_UNPACKED_TEXT = 4096 * MEGABYTE
LARGEST_UNPACKED_DOCUMENT = 1024 * MEGABYTE  # workbooks and R files, which grow again when read

_UNPACKERS: dict[bytes, Callable[[io.BytesIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
R_SIGNATURE = re.compile(rb"RD[XAB][23]\r?\n|X\n\0\0\0|B\n[\2\3]\0|A\r?\n[23]\r?\n\d{6}\s+\d{6}\s")


def load(path: Path) -> bytes:
    """The contents of a file, or of standard input where the path is "-"."""
    try:
        data = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    except FileNotFoundError:
        raise MissingFileError(_("There is no file {path!q}. Check the name.", path=path)) from None
    except (OSError, ValueError) as error:
        if os.path.isdir(path):  # noqa: PTH112, as is_dir would raise the same error
            raise InputError(_("{path!q} is a folder. Name a file in it.", path=path)) from None
        reason = failure(error)
        raise InputError(_("Cannot open {path!q}: {reason}.", path=path, reason=reason)) from None
    if unpacker := unpacker_of(data):
        with refusing_damage(path), unpacker(io.BytesIO(data)) as stream:
            return _unpack(stream)
    return data


def unpacker_of(data: bytes) -> Callable[[Any], Any] | None:
    return next((open_ for start, open_ in _UNPACKERS.items() if data.startswith(start)), None)


def _unpack(stream: io.BufferedIOBase) -> bytes:
    unpacked = io.BytesIO()
    start = stream.read(64)
    limit = LARGEST_UNPACKED_DOCUMENT if R_SIGNATURE.match(start) else LARGEST_UNPACKED_TEXT
    unpacked.write(start)
    while chunk := stream.read(8 * MEGABYTE):
        check_unpacked_size(unpacked.tell() + len(chunk), limit)
        unpacked.write(chunk)
    return unpacked.getvalue()


def check_unpacked_size(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            _(
                "The file unpacks to more than the limit of {limit:,} MB. "
                "Save the table as plain CSV or as Parquet.",
                limit=limit // MEGABYTE,
            )
        )


@contextmanager
def refusing_damage(path: Path) -> Iterator[None]:
    """One message for whatever a library raises on bytes that it cannot parse."""
    try:
        yield
    except (EixoError, GeneratorExit, ImportError, KeyboardInterrupt, MemoryError, SystemExit):
        raise
    except Exception as error:
        raise InputError(
            _(
                "Cannot read {name!q}: it is cut short, damaged or locked with a password "
                "({reason!q}). Download or save it again.",
                name=path.name,
                reason=str(error).partition("\n")[0] or type(error).__name__,
            )
        ) from error
    except BaseException as error:  # a panic in a Rust library, whose text would not help
        raise InputError(
            _("Cannot read {name!q}: it is damaged. Download or save it again.", name=path.name)
        ) from error


def no_rows() -> NoRowsError:
    return NoRowsError(_("The file has no rows of data. Check that it was saved whole."))


def named_part(names: Sequence[str], wanted: str | int) -> str:
    """The part with this name, or else at this position, counted from 1."""
    if isinstance(wanted, str):
        matches = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
        if matches:
            return wanted if wanted in matches else matches[0]
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    if str(wanted) in names:
        return str(wanted)
    raise InputError(
        _(
            "The file has nothing at {option}. It holds {names!q}: give a name or a number.",
            option=Option("sheet", wanted),
            names=list(names),
        )
    )


def notes_on_choice(chosen: str, names: Sequence[str]) -> list[Note]:
    others = [name for name in names if name != chosen]
    if not others:
        return []
    return [
        note(
            "{chosen!q} was read. The file also holds {others!q}; {option} chooses another.",
            chosen=chosen,
            others=others,
            option=Option("sheet"),
        )
    ]
