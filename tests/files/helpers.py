"""Write a small file and read it back."""

from pathlib import Path

import polars as pl

from eixo.messages import InputError
from eixo.model.columns import propose_roles
from eixo.model.settings import Settings
from eixo.tables.files.reader import parse_file
from eixo.tables.options import ReadOptions
from eixo.tables.planning import planned
from eixo.tables.polars_table import as_integers
from eixo.tables.table import Kind

PLOTS = {"site": ["north", "south", "east"], "ph": [5.5, 6.25, 7.125], "clay": [31, 12, 44]}
PLOTS_CSV = "site,ph,clay\nnorth,5.5,31\nsouth,6.25,12\neast,7.125,44\n"


class Reading:
    """A file's table as its plan leaves it: without totals and empty columns, and with notes."""

    def __init__(self, table):
        self.labels, self.is_matrix = table.row_names, table.is_matrix
        self.unreadable, gone = table.unreadable, table.plan.left_out("total", "empty")
        self.frame = table.frame.clone()
        for at, column in enumerate(table.frame):
            if table.kinds[at] is Kind.CATEGORY and column.dtype.is_numeric():
                category = as_integers(column).cast(pl.String).cast(pl.Categorical)
                self.frame.replace_column(at, column if column.name == self.labels else category)
        for name in gone:
            self.frame.drop_in_place(name)
        on_columns = propose_roles(table, Settings()).notes
        self.notes = (*table.notes, *(one for one in on_columns if "labels" not in one.template))

    def numeric_columns(self):
        columns = (column for column in self.frame if column.dtype.is_numeric())
        return [column for column in columns if column.name not in ("", self.labels)]


def read(path, **options):
    return Reading(planned(parse_file(Path(path), ReadOptions(**options))))


def columns(reading):
    return reading.frame.to_dict(as_series=False)


def said(reading):
    return "\n".join(map(str, reading.notes))


def refusal(reader, *arguments, **options):
    """The message of the error that reading raises, now or when the column is analysed."""
    try:
        reading = reader(*arguments, **options)
    except InputError as error:
        return str(error)
    assert reading.unreadable, f"read without complaint: {columns(reading)}"
    return str(next(iter(reading.unreadable.values())))
