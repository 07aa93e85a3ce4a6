"""Write outputs whole or not at all, and never over anything that is not eixo's own."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from hashlib import file_digest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeAlias

from xxhash import xxh3_128

from eixo.messages import EixoError, InputError, _
from eixo.messages.wording import failure

Writer: TypeAlias = Callable[[Path], object]
PathLike: TypeAlias = str | os.PathLike[str]

# Lists what eixo wrote in a folder, with each file's hash, so that it knows its own.
MANIFEST = ".eixo-outputs.json"
_FORMATS = (
    *(".csv", ".tsv", ".parquet", ".json", ".html", ".xlsx", ".xls", ".ods", ".sav", ".dta"),
    *(".rds", ".pdf", ".docx", ".doc", ".png", ".svg"),
)


def write_file(
    path: PathLike, write: Writer, inputs: Iterable[str | None] = (), suffixes: Sequence[str] = ()
) -> Path:
    """A file that the user named. An older one stays whole until the new one is."""
    target = Path(path).expanduser()
    _refuse_input(target, inputs)
    _refuse_other_format(target, suffixes)
    if target.is_dir():
        raise InputError(_("{path!q} is a folder. Give the name of a file.", path=str(target)))
    with _staging(target.resolve().parent, target) as stage:
        write(stage / target.name)
        (stage / target.name).replace(target.resolve())
    return target


def write_folder(
    path: PathLike, files: Iterable[tuple[str, Writer]], inputs: Iterable[str | None] = ()
) -> list[Path]:
    """Files that eixo names. They replace its earlier outputs there, all at once."""
    folder = Path(path).expanduser()
    if folder.exists() and not folder.is_dir():
        raise InputError(_("{path!q} is a file. Give the name of a folder.", path=str(folder)))
    with _staging(folder, folder) as stage:
        inputs, own, written = list(inputs), _own_files(folder), {}
        for name, write in files:
            _refuse_input(folder / name, inputs)
            _refuse_foreign(folder / name, own)
            write(stage / name)
            written[name] = _hash(stage / name)
        (stage / MANIFEST).write_text(json.dumps(written, indent=1), encoding="utf-8")
        for name in [*written, MANIFEST]:
            (stage / name).replace(folder / name)
        # What an earlier analysis left would pass for part of this one.
        for name in own.difference(written):
            if not _is_input(folder / name, inputs):
                (folder / name).unlink()
    return [folder / name for name in written]


@contextmanager
def _staging(folder: Path, target: Path) -> Iterator[Path]:
    """A scratch folder on the same disk, from which a rename is atomic."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".eixo-", dir=folder) as stage:
            yield Path(stage)
    except OSError as error:
        raise EixoError(
            _("Cannot write {path!q}: {reason}.", path=str(target), reason=failure(error))
        ) from error


def is_output(path: Path) -> bool:
    """Whether eixo wrote a file of this name there, so that a folder of parts may hold results."""
    return path.name in _listed(path.parent)


def _listed(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / MANIFEST).read_bytes()))
    except (FileNotFoundError, TypeError, ValueError):
        return {}


def _own_files(folder: Path) -> set[str]:
    """Those that eixo wrote and nobody has edited since."""
    listed = _listed(folder)
    present = (path for path in folder.iterdir() if path.name in listed and path.is_file())
    return {path.name for path in present if _hash(path) == listed[path.name]}


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, xxh3_128).hexdigest()


def _is_input(path: Path, inputs: Iterable[str | None]) -> bool:
    sources = (Path(source).expanduser() for source in inputs if source is not None)
    return path.exists() and any(source.exists() and path.samefile(source) for source in sources)


def _refuse_input(path: Path, inputs: Iterable[str | None]) -> None:
    if _is_input(path, inputs):
        raise InputError(
            _("{path!q} is the input, and would be overwritten. Write elsewhere.", path=str(path))
        )


def _refuse_foreign(path: Path, own: set[str]) -> None:
    if path.name not in own and (path.exists() or path.is_symlink()):
        raise InputError(
            _(
                "{path!q} exists, and eixo did not write it or it was edited since. Nothing was "
                "written: move it, or choose another folder.",
                path=str(path),
            )
        )


def _refuse_other_format(path: Path, own: Sequence[str]) -> None:
    """Under another format's name, the file would open in a program that cannot read it."""
    if (suffix := path.suffix.lower()) in _FORMATS and own and suffix not in own:
        raise InputError(
            _(
                "{path!q} cannot be written in that format. The endings allowed are {suffixes!q}.",
                path=str(path),
                suffixes=own,
            )
        )
