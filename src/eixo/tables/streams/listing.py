"""The files that a folder or a pattern stands for."""

import glob
import re
from pathlib import Path

from eixo.messages import InputError, MissingFileError, Note, _, counted_note
from eixo.outputs import is_output

# A folder's parts are its files of the first of these kinds that it has.
_KINDS = [r"\.(parquet|parq|pq)$", r"\.(csv|tsv)(\.(gz|bz2|xz))?$", r"\.npy$"]
_MAY_HOLD_ROWS = re.compile("|".join([*_KINDS, r"\.(txt|xlsx?|ods|sav|dta|rds)$"]), re.IGNORECASE)
_PACKED = (".gz", ".bz2", ".xz")


def list_parts(path: Path) -> list[str] | None:
    """In natural order, so that part-10 follows part-9. None where the path names one file."""
    if path.is_dir():
        found = _data(_visible(path))
        by_kind = ([f for f in found if re.search(kind, f.name, re.I)] for kind in _KINDS)
        if not (parts := next(filter(None, by_kind), [])):
            raise InputError(
                _("{path!q} is a folder with no CSV, Parquet or npy file. Name a file.", path=path)
            )
    elif not path.exists() and re.search(r"[*?[]", str(path)):
        if not (parts := _data(list(map(Path, glob.glob(str(path), recursive=True))))):  # noqa: PTH207
            raise MissingFileError(_("No file matches {path!q}. Check the name.", path=path))
    else:
        return None
    # A compressed copy beside its original would count every row twice.
    plain = set(parts)
    parts = [
        part for part in parts if part.suffix not in _PACKED or part.with_suffix("") not in plain
    ]
    return sorted((str(part.absolute()) for part in parts), key=_natural)


def notes_on_others(folder: Path, parts: list[str]) -> list[Note]:
    """Name the files of a folder that may hold rows too."""
    taken = set(parts)
    found = _data([file for file in _visible(folder) if _MAY_HOLD_ROWS.search(file.name)])
    if not (others := [file.name for file in found if str(file.absolute()) not in taken]):
        return []
    said = counted_note(
        "The folder also has {names!q}, which was not read. A pattern chooses other files.",
        "The folder also has {names!q}, which were not read. A pattern chooses other files.",
        len(others),
        names=sorted(others),
    )
    return [said.as_warning()]


def _data(paths: list[Path]) -> list[Path]:
    return [path for path in paths if path.is_file() and not is_output(path)]


def _visible(folder: Path) -> list[Path]:
    def is_hidden(path: Path) -> bool:
        return any(part.startswith((".", "_")) for part in path.relative_to(folder).parts)

    return [path for path in folder.rglob("*") if not is_hidden(path)]


def _natural(name: str) -> list[tuple[str, int]]:
    return [(text, int(digits or -1)) for text, digits in re.findall(r"(\D*)(\d*)", name)]
