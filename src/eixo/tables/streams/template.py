"""Make every part of a table read as its first rows did."""

from dataclasses import dataclass, replace

import polars as pl

from eixo.messages import InputError, Option, _
from eixo.tables.files.records import Reading, as_names, frame_of, is_numeric_text
from eixo.tables.streams.chunk import Chunk, LateTextError, in_file


@dataclass(frozen=True)
class Template:
    file: str
    dtypes: dict[str, pl.DataType]
    labels: str | None
    blank: frozenset[str]  # columns whose kind the first rows do not show

    @classmethod
    def of(cls, reading: Reading, file: str) -> "Template":
        """A column with a stray cell is still one of numbers."""
        strays = dict.fromkeys(reading.unreadable, pl.Float64())
        blank = frozenset(c.name for c in reading.frame if c.null_count() == len(c))
        return cls(file, {**reading.frame.schema, **strays}, reading.labels, blank)

    def require_columns(self, names: list[str], file: str) -> None:
        if differing := sorted(set(names).symmetric_difference(self.dtypes)):
            raise InputError(
                _(
                    "{file!q} and {first!q} do not have the same columns: only one of them has "
                    "{names!q}. Every part needs the same ones.",
                    file=file,
                    first=self.file,
                    names=differing,
                )
            )

    def chunk(self, reading: Reading, file: str, start: int = 0) -> Chunk:
        columns = []
        unreadable = {name: in_file(file, error) for name, error in reading.unreadable.items()}
        for name, dtype in self.dtypes.items():
            column = reading.frame.get_column(name)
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
                is_late = name in self.blank
                unreadable[name] = LateTextError(message, name) if is_late else InputError(message)
            columns.append(column)
        chunk = Chunk(frame_of(columns), file, start, labels=self.labels, notes=reading.notes)
        return replace(chunk, unreadable=unreadable)


def _alike(column: pl.Series, dtype: pl.DataType) -> pl.Series:
    """Labels and categories may look like numbers in one part, and not in the next."""
    if column.dtype == dtype or (dtype.is_numeric() and column.dtype.is_numeric()):
        return column if dtype.is_float() else as_names(column)
    text = as_names(column).cast(pl.String, strict=False)
    return text.cast(pl.Categorical) if isinstance(dtype, pl.Categorical | pl.Enum) else text
