"""The files that a folder or a pattern stands for."""

import glob
import re
from pathlib import Path

from eixo.messages import InputError, MissingFileError, _
from eixo.outputs import is_output

# A folder's parts are its files of the first of these kinds that it has.
_KINDS = [r"\.(parquet|parq|pq)$", r"\.(csv|tsv)(\.(gz|bz2|xz))?$", r"\.npy$"]


def list_parts(path: Path) -> list[str] | None:
    """In natural order, so that part-10 follows part-9. None where the path names one file."""
    if path.is_dir():
        found = [file for file in path.rglob("*") if not _is_hidden(file.relative_to(path))]
        by_kind = ([f for f in _data(found) if re.search(kind, f.name, re.I)] for kind in _KINDS)
        if not (parts := next(filter(None, by_kind), [])):
            raise InputError(
                _("{path!q} is a folder with no CSV, Parquet or npy file. Name a file.", path=path)
            )
    elif not path.exists() and re.search(r"[*?[]", str(path)):
        if not (parts := _data(list(map(Path, glob.glob(str(path), recursive=True))))):  # noqa: PTH207
            raise MissingFileError(_("No file matches {path!q}. Check the name.", path=path))
    else:
        return None
    return sorted((str(part.absolute()) for part in parts), key=_natural)


def _data(paths: list[Path]) -> list[Path]:
    return [path for path in paths if path.is_file() and not is_output(path)]


def _is_hidden(path: Path) -> bool:
    return any(part.startswith((".", "_")) for part in path.parts)


def _natural(name: str) -> list[tuple[str, int]]:
    return [(text, int(digits or -1)) for text, digits in re.findall(r"(\D*)(\d*)", name)]
