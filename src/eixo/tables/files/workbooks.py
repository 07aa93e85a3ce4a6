"""Read a sheet of an Excel or OpenDocument workbook."""

import io
import re
import zipfile
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from datetime import datetime, time
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from python_calamine import (
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from eixo.messages import InputError, Note, _
from eixo.tables.files import sources
from eixo.tables.files.footnotes import find_footnotes, note_on_footnotes
from eixo.tables.files.grids import body_from_rows, read_grid
from eixo.tables.files.layout import find_layout, first_line_of_interest
from eixo.tables.files.rows import SAMPLE_ROWS, Row, sample
from eixo.tables.files.spelling import Conventions, is_number
from eixo.tables.options import ReadOptions
from eixo.tables.polars_table import PolarsTable
from eixo.tables.profiles import recognise_profile
from eixo.tables.words import mentions

LARGEST_SHEET = 100_000_000  # cells, from A1 to the last one in use

_Grid = list[list[Any]]
_Merged = Sequence[tuple[tuple[int, int], tuple[int, int]]]
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,3})([0-9]+)"[^<>]*(?<!/)>')
_WORKBOOK_PARTS = ("xl/", "content.xml")


def read_workbook(data: bytes, path: Path, options: ReadOptions) -> PolarsTable:
    with sources.refusing_damage(path):
        if data.startswith(b"PK"):
            _check_archive(data)
        name, grid, merged, notes = _choose_sheet(
            CalamineWorkbook.from_filelike(io.BytesIO(data)), options
        )
    grid = grid[: options.last_line]
    rows = [Row(line, list(map(_text, cells))) for line, cells in enumerate(grid, start=1)]
    head = sample(rows, first_line_of_interest(options))
    tail = [row for row in rows if any(row.cells)][-SAMPLE_ROWS:]
    profile = recognise_profile([row.cells for row in head], [row.cells for row in tail])
    layout = find_layout(head, conventions := Conventions(options, profile))
    end = len(rows)
    if options.last_line is None and (footnotes := find_footnotes(tail, layout.shape)):
        end = footnotes[0].line - 1
        notes.append(note_on_footnotes(footnotes))

    span = slice(layout.first_line - 1, end)
    for (top, left), (bottom, right) in merged:
        # A cell merged down a column, as a site is beside its samples, holds for all those rows.
        if left == right < layout.shape.width and top >= span.start:
            for row in range(top + 1, min(bottom + 1, end)):
                grid[row][left], rows[row].cells[left] = grid[top][left], rows[top].cells[left]
    stored = [[_stored(cell) for cell in cells] for cells in grid[span]]
    body = replace(body_from_rows(rows[span], layout.shape.width), stored=np.array(stored))
    return read_grid(body, layout, conventions, notes, partial(copy, body), sheet=name)


def _check_archive(data: bytes) -> None:
    """The library unpacks without a limit, and allocates a sheet's whole rectangle."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if not any(part.filename.startswith(_WORKBOOK_PARTS) for part in parts):
            raise InputError(_("The file is a zip archive, not a workbook. Unpack it first."))
        size = sum(part.file_size for part in parts)
        sources.check_unpacked_size(size, sources.LARGEST_UNPACKED_DOCUMENT)
        for part in parts:
            letters, n_rows = set(), 0
            with archive.open(part) as stream:  # fails if the part is larger than it claims
                while chunk := stream.read(8 * sources.MEGABYTE):
                    if cells := _FILLED_CELL.findall(chunk):
                        letters |= {column for column, _row in cells}
                        n_rows = max(n_rows, int(cells[-1][1]))
            if n_rows * max(map(_column_number, letters), default=0) > LARGEST_SHEET:
                raise InputError(
                    _(
                        "A sheet spans more than the limit of {limit:,} cells. Delete any stray "
                        "cell far from the table, or save the table as CSV.",
                        limit=LARGEST_SHEET,
                    )
                )


def _column_number(letters: bytes) -> int:
    return sum((code - ord("A") + 1) * 26**power for power, code in enumerate(reversed(letters)))


def _choose_sheet(
    workbook: CalamineWorkbook, options: ReadOptions
) -> tuple[str, _Grid, _Merged, list[Note]]:
    """The sheet asked for, or the first visible table of numbers, with codebooks last."""

    def cells_of(name: str) -> tuple[_Grid, _Merged]:
        merged: _Merged = ()
        try:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
            merged = sheet.merged_cell_ranges or ()
        except MergedCellsNotSupported:  # OpenDocument
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        return sheet.to_python(skip_empty_area=False, preserve_errors=True), merged

    if options.sheet is not None:
        name = sources.named_part(workbook.sheet_names, options.sheet)
        return name, *cells_of(name), []
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    visible = [sheet for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    best: tuple[int, str, _Grid, _Merged] = (-1, "", [], ())
    filled = []
    for sheet in sorted(visible or sheets, key=lambda sheet: mentions(sheet.name, "codebook")):
        grid, merged = cells_of(sheet.name)
        if grid:
            filled.append(sheet.name)
            best = max(best, (_table_rows(grid), sheet.name, grid, merged), key=lambda one: one[0])
    return *best[1:], sources.notes_on_choice(best[1], filled)


def _table_rows(grid: _Grid) -> int:
    """How many rows hold several numbers, up to the few that show a table and not a cover."""
    counts = (sum(is_number(_text(cell)) for cell in cells[:50]) for cells in grid[:100])
    return min(3, sum(count >= 2 for count in counts))


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return str(cell).strip()


def _stored(cell: object) -> float:
    return float(cell) if isinstance(cell, float | int) and not isinstance(cell, bool) else np.nan
