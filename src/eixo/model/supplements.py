"""Columns that take no part in the fit, to be related to its components afterwards."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from eixo.arrays import FloatArray, IndexArray
from eixo.messages import InputError, Note, _, note
from eixo.model.missing import infinite_cell
from eixo.model.row_labels import RowLabels, as_text
from eixo.tables.table import Kind, Table

MANY_GAPS = 0.25


@dataclass(frozen=True, eq=False)
class Measure:
    """A numeric column, for every row of the table. NaN is missing."""

    name: Hashable
    values: FloatArray


@dataclass(frozen=True, eq=False)
class Grouping:
    """A categorical column, for every row of the table. A code indexes `levels`; -1 is missing."""

    name: Hashable
    codes: IndexArray
    levels: tuple[str, ...]


def read_supplements(
    table: Table, columns: IndexArray, labels: RowLabels
) -> tuple[Measure | Grouping, ...]:
    return tuple(read_column(table, column, labels) for column in columns.tolist())


def notes_on_gaps(supplements: Iterable[Measure | Grouping]) -> Iterator[Note]:
    """Note each grouping with many empty cells, as when a name is typed only in its first row."""
    for column in supplements:
        if not isinstance(column, Grouping) or len(column.codes) == 0:
            continue
        if (share := np.mean(column.codes < 0)) >= MANY_GAPS:
            yield note(
                "{share:.0%} of the rows have no value of {name!q}, and are in none of its groups. "
                "If an empty cell means the same as above, fill it in.",
                share=float(share),
                name=column.name,
            )


def read_column(table: Table, column: int, labels: RowLabels) -> Measure | Grouping:
    """Copy a column as a `Measure` if it is numeric, and as a `Grouping` otherwise."""
    name = table.names[column]
    if name in table.unreadable:
        raise table.unreadable[name]
    if table.kinds[column] is not Kind.NUMBER:
        return as_grouping(name, table.series(column))
    values = table.floats(column)
    if np.isinf(values).any():
        raise infinite_cell(name, labels, int(np.isinf(values).argmax()))
    return Measure(name, values)


def as_grouping(name: Hashable, cells: object) -> Grouping:
    """Code the cells as groups. Levels keep the column's own order if it has one, or are sorted."""
    import pandas as pd

    try:
        codes, levels = pd.factorize(pd.Series(cells), sort=True)
    except (TypeError, ValueError) as error:
        raise InputError(
            _("The values of {name!q} cannot serve as categories.", name=name)
        ) from error
    return Grouping(name, codes, tuple(map(as_text, levels)))
