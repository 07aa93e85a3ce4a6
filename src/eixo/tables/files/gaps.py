"""Make every missing value a null, in a file of any kind."""

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np
import polars as pl

from eixo.messages import Option, counted_note
from eixo.tables.files.records import Reading, ReadOptions, frame_of, literally_named

_USUAL_CODES = frozenset[float](
    (-9, -99, -999, -9999, -99999, -99.9, -999.9, 99, 999, 9999, 99999, 999.9, 9999.9)
)
# A survey has several: one for "do not know", another for "refused".
_NEIGHBOURS = frozenset[float](
    sign * int(digits)
    for sign in (1, -1)
    for length in range(2, 6)
    for digits in ("9" * (length - 1) + "8", "9" * (length - 1) + "7", "8" * length, "7" * length)
)
_FEWEST_OTHERS = 4


def without_nan(column: pl.Series) -> pl.Series:
    has_nan = column.dtype.is_float() and math.isnan(column.sum())
    return column.fill_nan(None) if has_nan else column


def with_plain_numbers(reading: Reading) -> Reading:
    columns = [
        without_nan(column.cast(pl.Float64) if column.dtype.is_decimal() else column)
        for column in map(literally_named, reading.frame)
    ]
    return replace(reading, frame=frame_of(columns))


def with_missing_codes(reading: Reading, options: ReadOptions) -> Reading:
    """A code such as -999 is missing however it is written or stored."""
    texts, codes = options.missing_texts, []
    if not texts:
        return reading
    for text in texts:
        with suppress(ValueError):
            codes.append(float(text.replace(",", ".")))

    def blanked(column: pl.Series) -> pl.Series:
        if column.dtype.is_numeric() and column.name != reading.labels:
            is_missing = column.cast(pl.Float64).is_in(pl.Series(codes, dtype=pl.Float64).implode())
        elif column.dtype in (pl.String, pl.Categorical, pl.Enum):
            is_missing = column.cast(pl.String).is_in(texts)
        else:
            return column
        return column.zip_with(~is_missing.fill_null(True), column.clear(len(column)))

    return replace(reading, frame=frame_of(list(map(blanked, reading.frame))))


def noting_missing_codes(reading: Reading) -> Reading:
    """Caution where -99 or 999 lies far beyond the rest of a column. It may yet be a value."""
    found: dict[float, list[str]] = {}
    for column in reading.numeric_columns():
        for code in _far_codes(column):
            found.setdefault(code, []).append(column.name)
    return reading.noting(
        *(
            counted_note(
                "In the column {names!q}, {code} lies far from the other values, and was read as a "
                "number. If it stands for a missing value, give {option}.",
                "In the columns {names!q}, {code} lies far from the other values, and was read as "
                "a number. If it stands for a missing value, give {option}.",
                len(names),
                names=names,
                code=f"{code:g}",
                option=Option("na", f"{code:g}"),
            ).as_warning()
            for code, names in found.items()
        )
    )


def _far_codes(column: pl.Series) -> list[float]:
    if _USUAL_CODES.isdisjoint((column.min(), column.max())):
        return []
    values = column.drop_nulls().to_numpy().astype(float)
    is_code = np.isin(values, [*_USUAL_CODES, *_NEIGHBOURS])
    if len(others := values[~is_code]) < _FEWEST_OTHERS:
        return []
    low, high = float(others.min()), float(others.max())
    codes = np.unique(values[is_code]).tolist()
    return [c for c in codes if c < 0 <= low or max(c - high, low - c) > 2 * (high - low) > 0]


def without_empty_columns(reading: Reading) -> Reading:
    columns = reading.frame.get_columns()
    empty = {column.name: None for column in columns if column.null_count() == len(column)}
    if not empty or len(empty) == len(columns):
        return reading
    frame = frame_of([column for column in columns if column.name not in empty])
    labels = None if reading.labels in empty else reading.labels
    return replace(reading, frame=frame, labels=labels, empty=tuple(empty)).noting(
        counted_note(
            "The column {names!q} has no values, and was left out.",
            "The columns {names!q} have no values, and were left out.",
            len(empty),
            names=list(empty),
        )
    )
