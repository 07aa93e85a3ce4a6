"""Write sheets in Excel's format. A text is never written as a formula or a link."""

from collections.abc import Iterable
from datetime import date, datetime, time
from io import BytesIO
from itertools import count
from math import isinf, isnan
from pathlib import Path
from typing import Any

import numpy as np

from eixo.document.sheet import Layout, Sheet
from eixo.messages import InputError, _

MOST_ROWS, MOST_COLUMNS, LONGEST_TEXT = 1_048_576, 16_384, 32_767  # Excel's limits
_CHARACTERS_IN_A_LINE, _LINE_HEIGHT = 1.1, 13  # for each unit of a column's width; in points


def as_xlsx(sheets: Iterable[Sheet]) -> bytes:
    """Make a workbook with a page for each sheet."""
    import xlsxwriter

    archive = BytesIO()
    with xlsxwriter.Workbook(archive, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True, "bottom": 1})
        for sheet in sheets:
            page = book.add_worksheet(sheet.name)
            if sheet.layout is None:
                _fill(page, sheet, bold)
            else:
                _fill_for_print(book, page, sheet, sheet.layout)
    return archive.getvalue()


def require_room(n_rows: int, n_columns: int) -> None:
    if n_rows >= MOST_ROWS or n_columns > MOST_COLUMNS:
        raise InputError(
            _(
                "A sheet holds {rows:,} rows and {columns:,} columns, and this table is larger. "
                "Write it as .csv or .parquet.",
                rows=MOST_ROWS,
                columns=MOST_COLUMNS,
            )
        )


def write_rows(chunks: Iterable[Sheet], path: Path) -> None:
    """Write one long table from its chunks, a row at a time."""
    import xlsxwriter

    options = {"constant_memory": True, "tmpdir": path.parent, "remove_timezone": True}
    with xlsxwriter.Workbook(path, {**options, "default_date_format": "yyyy-mm-dd"}) as book:
        page, rows = book.add_worksheet("data"), count(1)
        bold = book.add_format({"bold": True, "bottom": 1})
        page.freeze_panes(1, 0)
        for place, sheet in enumerate(chunks):
            require_room(0, len(sheet.headings))
            columns = list(map(_cells, sheet.columns))
            if not all(
                len(cell) <= LONGEST_TEXT for one in columns for cell in one if type(cell) is str
            ):
                raise InputError(
                    _("A text is too long for a sheet. Write the table as .csv or .parquet.")
                )
            for column, heading in enumerate(map(str, sheet.headings if place == 0 else ())):
                page.set_column(column, column, _width([heading, *columns[column][:100]]))
                _write_text(page, 0, column, heading, bold)
            for cells, row in zip(zip(*columns, strict=True), rows, strict=False):
                for column, cell in enumerate(cells):
                    _write(page, row, column, cell)


def _cells(values: Any) -> list[Any]:
    if isinstance(values, np.ndarray):
        return list((values.astype("M8[us]") if values.dtype.kind == "M" else values).tolist())
    return list(values)


def _fill(page: Any, sheet: Sheet, bold: Any) -> None:
    page.freeze_panes(1, 1)
    for column, (heading, values) in enumerate(zip(sheet.headings, sheet.columns, strict=True)):
        cells = _cells(values)
        page.set_column(column, column, _width([str(heading), *cells[:100]]))
        _write_text(page, 0, column, str(heading), bold)
        for row, cell in enumerate(cells, start=1):
            _write(page, row, column, cell)


def _fill_for_print(book: Any, page: Any, sheet: Sheet, layout: Layout) -> None:
    """Write a title, the table between rules, and its notes. Numbers keep their full precision."""
    n_lines, formats = len(sheet.columns[0]), {}
    n_body = n_lines - len(layout.footer)

    def style(**properties: object) -> Any:
        if (key := tuple(properties.items())) not in formats:
            formats[key] = book.add_format(properties)
        return formats[key]

    page.hide_gridlines(2)
    page.freeze_panes(2, 1)
    _write_text(page, 0, 0, layout.title, style(bold=True))
    columns = [[*sheet.columns[0][:n_body], *(name for name, _format in layout.footer)]]
    columns += map(_cells, sheet.columns[1:])
    number_formats = ["0.00"] * n_body + [number_format for _name, number_format in layout.footer]
    widths = [
        _width([heading, *cells]) for heading, cells in zip(layout.headings, columns, strict=True)
    ]
    for column, (heading, cells) in enumerate(zip(layout.headings, columns, strict=True)):
        is_text = not isinstance(sheet.columns[column], np.ndarray)
        side = {"align": "left", "indent": min(column, 1)} if is_text else {"align": "right"}
        page.set_column(column, column, widths[column])
        _write_text(page, 1, column, heading, style(bold=True, top=1, bottom=1, **side))
        for line, cell in enumerate(cells):
            its_style = style(
                num_format="General" if is_text else number_formats[line],
                bold=(line, column) in layout.bold,
                bottom=int(line + 1 in (n_body, n_lines)),
                **side,
            )
            page.write_blank(line + 2, column, None, its_style)
            _write(page, line + 2, column, cell, its_style)
    small = style(font_size=9, text_wrap=True, valign="top")
    for row, text in enumerate(layout.notes, start=n_lines + 2):
        page.merge_range(row, 0, row, len(columns) - 1, "", small)
        page.set_row(row, _LINE_HEIGHT * (1 + len(text) // (_CHARACTERS_IN_A_LINE * sum(widths))))
        _write_text(page, row, 0, text, small)


def _width(cells: Iterable[object]) -> int:
    return min(max([12, *(len(cell) for cell in cells if isinstance(cell, str))]) + 2, 100)


def _write(page: Any, row: int, column: int, cell: object, *style: Any) -> None:
    if isinstance(cell, bool):
        page.write_boolean(row, column, cell, *style)
    elif type(cell) is date or (type(cell) is datetime and cell.time() == time()):
        page.write_datetime(row, column, cell, *style)
    elif isinstance(cell, int) and abs(cell) >= 10**15:  # Excel would round such a code
        _write_text(page, row, column, str(cell), *style)
    elif isinstance(cell, float | int) and not isinf(cell):
        if not isnan(cell):
            page.write_number(row, column, cell, *style)
    elif cell is not None:
        _write_text(page, row, column, str(cell), *style)


def _write_text(page: Any, row: int, column: int, text: str, *style: Any) -> None:
    if text.startswith("<r>"):  # which the library would copy into the file as its own markup
        page.write_rich_string(row, column, "<", "r", text[2:], *style)
    else:
        page.write_string(row, column, text, *style)
