"""Colour rows by a column, or by values given for them."""

from collections.abc import Sized
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from eixo.arrays import FloatArray, IndexArray
from eixo.messages import _
from eixo.model.alignment import aligned
from eixo.model.data import Data
from eixo.model.supplements import Grouping, Measure, as_grouping, read_column
from eixo.plots.palette import GROUPS, MARKERS
from eixo.plots.text import label, labels

MOST_GROUPS = len(GROUPS) * len(MARKERS)
MOST_CODES = 10  # a column of at most so many whole numbers, such as clusters, is groups


@dataclass(frozen=True, eq=False)
class Groups:
    name: str
    codes: IndexArray  # each point's position in `levels`; -1 is drawn grey
    levels: tuple[str, ...]
    rest: str  # the legend's text for the grey points


@dataclass(frozen=True, eq=False)
class Shades:
    name: str
    values: FloatArray  # one for each point; NaN is drawn grey
    limits: tuple[float, float]  # the ends of the colour scale, which ignore a few far values
    logarithmic: bool


Colouring: TypeAlias = Groups | Shades | None


def colouring(data: Data, color: Any, rows: IndexArray) -> Colouring:
    """Colour `rows` by `color`, or by default by the first categorical supplementary column."""
    if color is False:
        return None
    if color is None:
        column = next((one for one in data.supplements if isinstance(one, Grouping)), None)
        return None if column is None else _groups(column, rows)
    return (
        _groups(one, rows) if isinstance(one := read(data, color), Grouping) else _shades(one, rows)
    )


def read(data: Data, color: Any) -> Measure | Grouping:
    if isinstance(color, str | tuple) or not isinstance(color, Sized):
        [position] = data.table.locate([color], "color")
        column = read_column(data.table, int(position), data.labels)
    else:
        column = _given(data, color)
    if isinstance(column, Measure):
        seen = column.values[~np.isnan(column.values)]
        if (seen % 1 == 0).all() and len(np.unique(seen)) <= min(MOST_CODES, len(seen) / 3):
            return as_grouping(column.name, column.values)
    return column


def _given(data: Data, values: Any) -> Measure | Grouping:
    """Read colour values given for each row of the table, or for each row of `result.scores`."""
    import pandas as pd

    cells = aligned(values, data.labels, "color", data.supplementary_rows)
    name = cells.name
    if pd.api.types.is_any_real_numeric_dtype(cells):
        numbers = cells.to_numpy(float, na_value=np.nan)
        return Measure(name, np.where(np.isfinite(numbers), numbers, np.nan))
    return as_grouping(name, cells)


def _groups(column: Grouping, rows: IndexArray) -> Groups:
    codes = column.codes[rows]
    counts = np.bincount(codes[codes >= 0], minlength=len(column.levels))
    largest = np.sort(np.argsort(-counts, kind="stable")[:MOST_GROUPS])
    kept = largest[counts[largest] > 0]
    renumbered = np.full(len(counts) + 1, -1)
    renumbered[kept] = np.arange(len(kept))
    others = np.count_nonzero(counts) - len(kept)
    rest = _("Smaller groups ({count:,})", count=others) if others else _("No value")
    levels = labels(column.levels[level] for level in kept)
    return Groups(_name(column), renumbered[codes], levels, rest)


def _shades(column: Measure, rows: IndexArray) -> Shades:
    values = column.values[rows]
    seen = values[~np.isnan(values)]
    least, low, high, most = np.quantile(seen if len(seen) else [0], [0, 0.02, 0.98, 1])
    logarithmic = bool(least > 0 and high > 10 * np.median(seen))
    if logarithmic or len(seen) < 100 or low == high or most - least < 2 * (high - low):
        low, high = least, most
    return Shades(_name(column), values, (float(low), float(high)), logarithmic)


def _name(column: Measure | Grouping) -> str:
    return "" if column.name is None else label(column.name)
