"""The exported tables as one Excel workbook."""

from pathlib import Path

import numpy as np

from eixo.document.sheet import Sheet
from eixo.document.xlsx import LONGEST_TEXT, MOST_COLUMNS, MOST_ROWS, as_xlsx
from eixo.messages import _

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
        inside = [sheet.name for sheet in self._sheets]
        outside = sorted({file.stem for file in path.parent.glob("*.csv")}.difference(inside))
        places = [_("In this workbook.")] * len(inside)
        places += [_("Too large for the workbook: see {name}.csv.", name=name) for name in outside]
        contents = Sheet("contents", [_("Table"), _("Where")], [[*inside, *outside], places])
        path.write_bytes(as_xlsx([contents, *self._sheets]))


def _fits_cells(sheet: Sheet) -> bool:
    texts = (one for one in [sheet.headings, *sheet.columns] if not isinstance(one, np.ndarray))
    return all(len(str(cell)) <= LONGEST_TEXT for cells in texts for cell in cells)
