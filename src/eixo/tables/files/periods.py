"""Years, dates and age classes that say which row this is, and measure nothing."""

import re

import numpy as np
import polars as pl

from eixo.arrays import FloatArray
from eixo.messages import Note, Option, note
from eixo.tables.files.records import Reading, ReadOptions, as_names

_PERIOD = r"years?|yr|anos?|años?|anno|ann[ée]es?|jahr|date|data|fecha|m[eê]s|month|per[ií]odo?"
_IS_PERIOD = re.compile(f"(?:{_PERIOD}|compet[eê]ncia)", re.IGNORECASE)
_MENTIONS_PERIOD = re.compile(rf"(?<![^\W_]){_IS_PERIOD.pattern}(?![^\W_])", re.IGNORECASE)
_IS_DATE = re.compile("date|data|fecha", re.IGNORECASE)
_SERIAL_DAYS = range(32_874, 51_136)  # from 1990 to 2039, as spreadsheets count them
_OPEN_CLASS = r"^(?:[<>≤≥]=? ?[1-9][0-9]*|[0-9]+ ?\+)$"


def are_years(values: FloatArray) -> bool:
    return bool(((values >= 1800) & (values <= 2100) & (values == np.round(values))).all())


def set_periods_apart(reading: Reading, options: ReadOptions) -> Reading:
    """Distinct periods label the rows; repeated ones, as in a panel, become a category."""
    if options.years == "numbers":
        return reading
    columns = reading.frame.get_columns()
    if reading.labels is None and _labels_the_rows(columns[0], reading, options):
        reading = reading.labelled_by(columns[0].name)
        reading = (
            reading.noting(_on_periods(columns[0])) if columns[0].dtype.is_numeric() else reading
        )
    for column in columns:
        # "Year built" is a variable, unless "<1975" shows that its years are classes.
        is_named = _MENTIONS_PERIOD.search if column.dtype == pl.String else _IS_PERIOD.fullmatch
        if column.name == reading.labels or not is_named(column.name):
            continue
        if not _holds_periods(column, reading):
            continue
        if reading.naming_column() is None and column.n_unique() == len(column):
            reading = reading.labelled_by(column.name).noting(_on_periods(column))
        else:
            category = as_names(column).cast(pl.String).cast(pl.Categorical)
            reading = reading.replacing(category).noting(_on_periods(column).as_warning())
    return reading


def _labels_the_rows(first: pl.Series, reading: Reading, options: ReadOptions) -> bool:
    """A first column needs less to go by: "Year of diagnosis", or a steady step."""
    if options.years == "labels" or (first.name in reading.unreadable and _are_classes(first)):
        return True
    if not _holds_periods(first, reading) or first.n_unique() < len(first):
        return False
    return _MENTIONS_PERIOD.search(first.name) is not None or _is_series(first)


def _on_periods(column: pl.Series) -> Note:
    return note(
        "{name!q} holds years or dates, which label the rows and are not analysed. "
        "To analyse them, give {option}.",
        name=column.name,
        option=Option("years", "numbers"),
    )


def _numbers(column: pl.Series) -> FloatArray:
    return column.cast(pl.Float64, strict=False).drop_nulls().to_numpy()


def _holds_periods(column: pl.Series, reading: Reading) -> bool:
    """Whether the numbers are all years, or all dates written as 202403, 20240315 or 45366."""
    if not (column.dtype.is_numeric() or column.name in reading.unreadable):
        return False
    if _IS_DATE.fullmatch(column.name) and np.isin(days := _numbers(column), _SERIAL_DAYS).all():
        return len(days) > 0
    return column.null_count() < len(column) and all(
        map(_are_periods, (_numbers(part) for part in (column.head(20), column)))
    )


def _are_periods(values: FloatArray) -> bool:
    def are_months(months: FloatArray) -> bool:
        return are_years(months // 100) and bool(np.isin(months % 100, range(1, 13)).all())

    if len(values) == 0 or not np.isfinite(values).all():
        return False
    are_days = are_months(values // 100) and bool(np.isin(values % 100, range(1, 32)).all())
    return are_years(values) or are_months(values) or are_days


def _is_series(column: pl.Series) -> bool:
    """Whether years come at one steady step, as no measurement does."""
    steps = np.diff(_numbers(column))
    return len(steps) >= 3 and bool((steps == steps[0]).all()) and abs(steps[0]) in (1, 2, 5, 10)


def _are_classes(column: pl.Series) -> bool:
    """Whether the column runs like "<1", 1, 2, ... 79, "80+"."""
    is_open = column.str.contains(_OPEN_CLASS).fill_null(False).to_numpy()
    inner = column.filter(~is_open).cast(pl.Int64, strict=False)
    at_the_ends = not is_open[1:-1].any()
    return at_the_ends and not inner.has_nulls() and bool((np.diff(inner.to_numpy()) == 1).all())
