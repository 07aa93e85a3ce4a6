"""Tables with a line for each row, written a chunk at a time."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from eixo.messages import _
from eixo.model.fit import Fit
from eixo.model.streaming.streamed import OnChunk, beside_the_parser
from eixo.outputs import PathLike, Writer, write_file
from eixo.report.parts.outliers import Outlying
from eixo.report.parts.rows import scores_sheet
from eixo.report.sheet import Sheet, as_polars, write_csv
from eixo.stats.outliers import LEVEL
from eixo.stats.survey import Picked, Survey
from eixo.tables.streams.chunk import Chunk


def save_scores(fit: Fit, path: PathLike, csv: str = "standard") -> Path:
    return save_sheets(_score_sheets(fit), path, fit.files, csv)


def save_sheets(
    sheets: Iterable[Sheet], path: PathLike, inputs: Iterable[str], csv: str = "standard"
) -> Path:
    return write_file(path, partial(_write_sheets, sheets, csv=csv), inputs, [".csv", ".parquet"])


def _write_sheets(sheets: Iterable[Sheet], path: Path, csv: str = "standard") -> None:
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
        pl.scan_ipc(scratch, glob=False).sink_parquet(file, row_group_size=2**16)


def append_csv(sheets: Iterable[Sheet], file: BinaryIO, csv: str = "standard") -> None:
    for place, sheet in enumerate(sheets):
        write_csv(sheet, file, headed=place == 0, dialect=csv)


def streamed_files(fit: Fit, level: float | None, csv: str) -> Iterator[tuple[str, Writer]]:
    """The scores and the outliers of a stream. Their one pass also takes the figures' sample."""
    if fit.streamed is None:
        return
    survey, marked = Survey.of(fit, level=level or LEVEL), fit.streamed.has_gaps

    def work(piece: Fit, chunk: Chunk) -> tuple[list[Sheet], Picked]:
        outliers = survey.judge(piece)
        distances = [] if outliers is None else [Outlying(outliers).distances()]
        return [scores_sheet(piece, marked), *distances], survey.pick(piece, chunk, outliers)

    def write_both(path: Path) -> None:
        assert fit.streamed is not None
        picked: Picked | None = None
        with ExitStack() as stack:
            files: dict[str, BinaryIO] = {}
            for (sheets, later), shift in _in_order(fit, OnChunk.of(fit, work)):
                for sheet in sheets:
                    if is_new := sheet.name not in files:
                        target = path.with_name(f"{sheet.name}.csv")
                        files[sheet.name] = stack.enter_context(target.open("wb"))
                    write_csv(_renumbered(sheet, shift), files[sheet.name], is_new, csv)
                picked = later if picked is None else picked + later
        fit.streamed.remembered[survey] = picked

    yield "scores.csv", write_both
    if survey.limits is not None:
        yield "outliers.csv", lambda _written_already: None


def _score_sheets(fit: Fit) -> Iterator[Sheet]:
    if fit.streamed is None:
        yield scores_sheet(fit)
        return
    marked = fit.streamed.has_gaps
    for sheet, shift in _in_order(
        fit, OnChunk.of(fit, lambda piece, _c: scores_sheet(piece, marked))
    ):
        yield _renumbered(sheet, shift)


def _in_order(fit: Fit, work: OnChunk) -> Iterator[tuple[Any, int]]:
    assert fit.streamed is not None
    with beside_the_parser(len(fit.variables)):
        yield from fit.streamed.stream.each_with_shift(work, _("Writing the scores"))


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
