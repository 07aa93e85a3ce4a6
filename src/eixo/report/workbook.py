"""The exported tables as one Excel workbook."""

from collections.abc import Sequence
from io import BytesIO
from math import isinf, isnan
from pathlib import Path
from typing import Any

import numpy as np

from eixo.document.sheet import Sheet
from eixo.messages import _

MOST_ROWS, MOST_COLUMNS, LONGEST_TEXT = 1_048_576, 16_384, 32_767  # Excel's limits
# Cells are written one by one, a hundred times slower than a CSV file's. Small tables always go in.
CELL_BUDGET, SMALL_TABLE = 600_000, 20_000


class Workbook:
    """A sheet for each table that fits. The first sheet lists them, and those that did not."""

    def __init__(self) -> None:
        self._sheets: list[Sheet] = []
        self._room = CELL_BUDGET

    def add(self, sheet: Sheet) -> None:
        rows, columns = len(sheet.columns[0]) + 1, len(sheet.columns)
        within_limits = rows <= MOST_ROWS and columns <= MOST_COLUMNS
        if within_limits and rows * columns <= max(self._room, SMALL_TABLE) and _fits_cells(sheet):
            self._sheets.append(sheet)
            self._room -= rows * columns

    def write(self, path: Path) -> None:
        """Beside the CSV files, which have every table whatever its size."""
        import xlsxwriter

        inside = [sheet.name for sheet in self._sheets]
        outside = sorted({file.stem for file in path.parent.glob("*.csv")}.difference(inside))
        places = [_("In this workbook.")] * len(inside)
        places += [_("Too large for the workbook: see {name}.csv.", name=name) for name in outside]
        contents = Sheet("contents", [_("Table"), _("Where")], [[*inside, *outside], places])
        archive = BytesIO()
        with xlsxwriter.Workbook(archive, {"in_memory": True}) as book:
            bold = book.add_format({"bold": True, "bottom": 1})
            for sheet in [contents, *self._sheets]:
                _fill(book.add_worksheet(sheet.name), sheet, bold)
        path.write_bytes(archive.getvalue())


def _fits_cells(sheet: Sheet) -> bool:
    texts = (one for one in [sheet.headings, *sheet.columns] if not isinstance(one, np.ndarray))
    return all(len(str(cell)) <= LONGEST_TEXT for cells in texts for cell in cells)


def _fill(page: Any, sheet: Sheet, bold: Any) -> None:
    page.freeze_panes(1, 1)
    for column, (heading, values) in enumerate(zip(sheet.headings, sheet.columns, strict=True)):
        cells: Sequence[object] = values.tolist() if isinstance(values, np.ndarray) else values
        texts = [str(heading), *(cell for cell in cells[:100] if isinstance(cell, str))]
        page.set_column(column, column, min(max(12, *map(len, texts)) + 2, 100))
        _write_text(page, 0, column, str(heading), bold)
        for row, cell in enumerate(cells, start=1):
            if isinstance(cell, bool):
                page.write_boolean(row, column, cell)
            elif isinstance(cell, float | int) and not isinf(cell):
                if not isnan(cell):
                    page.write_number(row, column, cell)
            elif cell is not None:
                _write_text(page, row, column, str(cell))


def _write_text(page: Any, row: int, column: int, text: str, *style: Any) -> None:
    """Never as a formula or a link."""
    if text.startswith("<r>"):  # which the library would copy into the file as its own markup
        page.write_rich_string(row, column, "<", "r", text[2:], *style)
    else:
        page.write_string(row, column, text, *style)
