"""Make every part of a table read as its first rows did."""

from dataclasses import dataclass

import polars as pl

from eixo.arrays import IndexArray
from eixo.messages import InputError, Option, _
from eixo.tables.plan import UndecidedError
from eixo.tables.polars_table import PolarsTable, as_integers, as_polars, is_numeric_text
from eixo.tables.streams.chunk import Chunk, in_file
from eixo.tables.table import Table


@dataclass(frozen=True)
class Schema:
    file: str
    dtypes: dict[str, pl.DataType]
    labels: str | None

    @classmethod
    def of(cls, head: Table, file: str) -> "Schema":
        """A column with a stray cell is still one of numbers."""
        dtypes = {**as_polars(head).frame.schema, **dict.fromkeys(head.unreadable, pl.Float64())}
        return cls(file, dtypes, None if head.row_names is None else str(head.row_names))

    def chunk(
        self, table: Table, file: str, start: int = 0, lines: IndexArray | None = None
    ) -> Chunk:
        if differing := sorted(set(map(str, table.names)).symmetric_difference(self.dtypes)):
            raise InputError(
                _(
                    "{file!q} and {first!q} do not have the same columns: only one of them has "
                    "{names!q}. Every part needs the same ones.",
                    file=file,
                    first=self.file,
                    names=differing,
                )
            )
        columns, frame = [], as_polars(table).frame
        unreadable = {name: in_file(file, error) for name, error in table.unreadable.items()}
        for name, dtype in self.dtypes.items():
            column = frame.get_column(name)
            if not dtype.is_numeric() or name == self.labels:
                unreadable.pop(name, None)
                column = _alike(column, dtype)
            elif column.count() == 0 or is_numeric_text(column):  # codes padded in this part only
                column = column.cast(dtype)
            elif not column.dtype.is_numeric() and name not in unreadable:
                message = _(
                    "In {file!q}, the column {name!q} holds text such as {cell!q}, and in "
                    "{first!q} it starts with numbers or empty cells. Correct it, or leave it "
                    "out with {option}.",
                    option=Option("exclude", name),
                    file=file,
                    name=name,
                    cell=column.drop_nulls()[-1],
                    first=self.file,
                )
                unreadable[name] = InputError(message)
            columns.append(column)
        if undecided := [one for one in unreadable.values() if isinstance(one, UndecidedError)]:
            raise undecided[0]
        lines = None if lines is None else lines[table.kept_rows]
        cells = PolarsTable.of(columns).frame
        known = self.labels, table.notes, unreadable, table.plan
        return Chunk(
            cells, file, start, lines, None, *known, table.parsed or table, table.kept_rows
        )


def _alike(column: pl.Series, dtype: pl.DataType) -> pl.Series:
    """Labels and categories may look like numbers in one part, and not in the next."""
    if column.dtype == dtype or (dtype.is_numeric() and column.dtype.is_numeric()):
        return column if dtype.is_float() else as_integers(column)
    text = as_integers(column).cast(pl.String, strict=False)
    return text.cast(pl.Categorical) if isinstance(dtype, pl.Categorical | pl.Enum) else text
