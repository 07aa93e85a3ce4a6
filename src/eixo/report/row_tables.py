"""Tables with a line for each row, written a chunk at a time."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np

from eixo.document.part import Part, RowSheet
from eixo.document.sheet import Sheet, as_polars, write_csv
from eixo.model.fit import Fit
from eixo.outputs import PathLike, Writer, write_file


def save_row_sheet(fit: Fit, build: RowSheet, path: PathLike, csv: str = "standard") -> Path:
    sheets = (_renumbered(sheet, shift) for sheet, shift in fit.rows.each(fit, build))
    return save_sheets(sheets, path, fit.provenance.files, csv)


def save_sheets(
    sheets: Iterable[Sheet], path: PathLike, inputs: Iterable[str], csv: str = "standard"
) -> Path:
    return write_file(path, partial(write_sheets, sheets, csv=csv), inputs, [".csv", ".parquet"])


def write_sheets(sheets: Iterable[Sheet], path: Path, csv: str = "standard") -> None:
    """One table from its chunks: Parquet if the name says so, and CSV otherwise."""
    if path.suffix.lower() not in (".parquet", ".pq"):
        with path.open("wb") as file:
            append_csv(sheets, file, csv)
        return
    import polars as pl

    # polars cannot append to Parquet, but it streams scratch files beside it into one.
    scratch = []
    for place, sheet in enumerate(sheets):
        scratch.append(path.with_suffix(f".{place}.arrow"))
        frame = as_polars(sheet)
        frame.columns = _distinct(list(map(str, sheet.headings)))
        frame.write_ipc(scratch[-1], compression="lz4")
    with path.open("wb") as file:
        chunks = [pl.scan_ipc(one, glob=False) for one in scratch]
        pl.concat(chunks, how="vertical_relaxed", parallel=False).sink_parquet(
            file, row_group_size=2**16
        )


def append_csv(sheets: Iterable[Sheet], file: BinaryIO, csv: str = "standard") -> None:
    for place, sheet in enumerate(sheets):
        write_csv(sheet, file, headed=place == 0, dialect=csv)


def in_one_pass(fit: Fit, parts: Sequence[Part], csv: str) -> Iterator[tuple[str, Writer]]:
    """The files of all the `row_sheets`. Writing the first one writes them all."""
    builders = {name: build for part in parts for name, build in part.row_sheets().items()}
    ranking = next(filter(None, (part.ranking() for part in parts)), None)

    def write_all(path: Path) -> None:
        chunks = fit.rows.each(fit, partial(_built, list(builders.values())), ranking)
        with ExitStack() as stack:
            files = [stack.enter_context(path.with_stem(name).open("wb")) for name in builders]
            for place, (sheets, shift) in enumerate(chunks):
                for sheet, file in zip(sheets, files, strict=True):
                    write_csv(_renumbered(sheet, shift), file, place == 0, csv)

    for place, name in enumerate(builders):
        yield f"{name}.csv", (lambda _written_already: None) if place else write_all


def _built(builders: Sequence[RowSheet], piece: Fit) -> list[Sheet]:
    return [build(piece) for build in builders]


def _renumbered(sheet: Sheet, shift: int) -> Sheet:
    labels, *others = sheet.columns
    return (
        replace(sheet, columns=[labels + shift, *others])
        if isinstance(labels, np.ndarray)
        else sheet
    )


def _distinct(headings: list[str]) -> list[str]:
    label, *others = headings
    return ["row" if label in others else label, *others]
