"""Write each output completely or not at all, and protect the input and the user's other files."""

import glob
import json
import os
import re
import shutil
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from hashlib import file_digest
from pathlib import Path
from tempfile import gettempdir
from typing import TextIO, TypeAlias

from xxhash import xxh3_128

from eixo.messages import EixoError, InputError, _
from eixo.messages.wording import failure
from eixo.staging import move_into_place, scratch_folder

Writer: TypeAlias = Callable[[Path], object]
PathLike: TypeAlias = str | os.PathLike[str]

# This file lists the outputs in a folder with their hashes, so that eixo can recognise them later.
MANIFEST = ".eixo-outputs.json"
STANDARD_INPUT = "-"
# polars quotes the system's error inside one of its own, which need not be an OSError.
_QUOTED_ERROR = re.compile(r"(\w[^:]*) \(os error \d+\)")
_FORMATS = (
    *(".csv", ".tsv", ".parquet", ".json", ".html", ".xlsx", ".xls", ".ods", ".sav", ".dta"),
    *(".rds", ".pdf", ".docx", ".doc", ".png", ".svg"),
)


def write_file(
    path: PathLike, write: Writer, inputs: Iterable[str] = (), suffixes: Sequence[str] = ()
) -> Path:
    """Write a file that the user named. An existing file is replaced only by a complete new one.

    `inputs` are the files that were read, and the folder or the pattern that matched them.
    """
    target, inputs = Path(path).expanduser(), list(inputs)
    with _reporting_write_errors(target):
        _refuse_input(target, inputs)
        _refuse_other_format(target, suffixes)
        if target.is_dir():
            raise InputError(_("{path!q} is a folder. Give the name of a file.", path=str(target)))
        if target.exists() and not target.is_file():  # a device or a pipe must not be replaced
            with _staging(Path(gettempdir())) as stage, target.open("wb") as device:
                write(stage / target.name)
                with (stage / target.name).open("rb") as staged:
                    shutil.copyfileobj(staged, device)
            return target
        with _staging(target.resolve().parent) as stage:
            write(stage / target.name)
            move_into_place(stage / target.name, target.resolve())
        if _marker_file(target).exists() or any(
            _is_among_parts(target, source) for source in inputs
        ):
            _marker_file(target).write_text(_hash(target), encoding="ascii")
    return target


def write_folder(
    path: PathLike, files: Iterable[tuple[str, Writer]], inputs: Iterable[str] = ()
) -> list[Path]:
    """Write files into a folder. When all are complete, they replace eixo's earlier outputs."""
    folder = Path(path).expanduser()
    with _reporting_write_errors(folder):
        if folder.exists() and not folder.is_dir():
            raise InputError(_("{path!q} is a file. Give the name of a folder.", path=str(folder)))
    with _reporting_write_errors(folder), _staging(folder) as stage:
        inputs, own, written = list(inputs), _own_files(folder), {}
        for name, write in files:
            _refuse_input(folder / name, inputs)
            _refuse_unless_own(folder / name, own)
            write(stage / name)
            written[name] = _hash(stage / name)
        (stage / MANIFEST).write_text(json.dumps(written, indent=1), encoding="utf-8")
        for name in [*written, MANIFEST]:
            move_into_place(stage / name, folder / name)
        # Remove the other outputs of an earlier analysis, which would seem to belong to this one.
        for name in own.difference(written):
            if not _is_input(folder / name, inputs):
                (folder / name).unlink()
    return [folder / name for name in written]


def refuse_printing_into(inputs: Iterable[str]) -> None:
    """Raise an error if standard output goes to an input file, as with the shell's `>> FILE`."""
    if _is_input(sys.stdout, inputs):
        raise InputError(_("The output would be added to the input file. Send it elsewhere."))


def is_output(path: Path) -> bool:
    """Tell whether eixo wrote this file, which is then skipped when its folder is read."""
    with suppress(OSError):
        if _marker_file(path).read_bytes() == _hash(path).encode():
            return True
    return path.name in _listed(path.parent)


def _staging(folder: Path) -> AbstractContextManager[Path]:
    """Make a scratch folder on the same disk as `folder`, so that a rename from it is atomic."""
    folder.mkdir(parents=True, exist_ok=True)
    return scratch_folder(folder)


@contextmanager
def _reporting_write_errors(target: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        quoted = _QUOTED_ERROR.search(str(error))
        if isinstance(error, EixoError) or not (quoted or isinstance(error, OSError)):
            raise
        reason = failure(OSError(quoted[1]) if quoted else error)
        raise EixoError(
            _("Cannot write {path!q}: {reason}.", path=str(target), reason=reason)
        ) from error


def _marker_file(path: Path) -> Path:
    """Return the path of the hidden file that marks an output written among the input files."""
    return path.with_name(f".{path.name}.eixo-output")


def _is_among_parts(path: Path, source: str) -> bool:
    """Tell whether reading this folder or pattern again would include the file."""
    if Path(source).exists():
        return path.parent.resolve().is_relative_to(Path(source).resolve())
    found = map(Path, glob.iglob(source, recursive=True))  # noqa: PTH207
    return any(match.name == path.name and match.samefile(path) for match in found)


def _listed(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / MANIFEST).read_bytes()))
    except (FileNotFoundError, TypeError, ValueError):
        return {}


def _own_files(folder: Path) -> set[str]:
    """Return the names of the files that eixo wrote and that nobody has edited since."""
    listed = _listed(folder)
    present = (path for path in folder.iterdir() if path.name in listed and path.is_file())
    return {path.name for path in present if _hash(path) == listed[path.name]}


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, xxh3_128).hexdigest()


def _status(file: PathLike | TextIO) -> os.stat_result | None:
    """Return the status of a regular file, or None. A terminal may be both input and output."""
    try:
        status = (
            Path(file).stat() if isinstance(file, str | os.PathLike) else os.fstat(file.fileno())
        )
    except (AttributeError, OSError, ValueError):
        return None
    return status if stat.S_ISREG(status.st_mode) else None


def _is_input(file: Path | TextIO, inputs: Iterable[str]) -> bool:
    if (written := _status(file)) is None:
        return False
    read = (_status(sys.stdin if source == STANDARD_INPUT else source) for source in inputs)
    return any(status is not None and os.path.samestat(status, written) for status in read)


def _refuse_input(path: Path, inputs: Iterable[str]) -> None:
    if _is_input(path, inputs):
        raise InputError(
            _("{path!q} is the input, and would be overwritten. Write elsewhere.", path=str(path))
        )


def _refuse_unless_own(path: Path, own: set[str]) -> None:
    if path.name not in own and (path.exists() or path.is_symlink()):
        raise InputError(
            _(
                "{path!q} exists, and eixo did not write it or it was edited since. Nothing was "
                "written: move it, or choose another folder.",
                path=str(path),
            )
        )


def _refuse_other_format(path: Path, own: Sequence[str]) -> None:
    """Refuse the suffix of another format, which would send the file to the wrong program."""
    if (suffix := path.suffix.lower()) in _FORMATS and own and suffix not in own:
        raise InputError(
            _(
                "{path!q} cannot be written in that format. The endings allowed are {suffixes!q}.",
                path=str(path),
                suffixes=own,
            )
        )
