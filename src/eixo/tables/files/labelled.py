"""Read SPSS and Stata files, whose numbers may be codes with labels."""

import io
from collections.abc import Iterable, Mapping
from typing import Any

import polars as pl
import pyreadstat

from eixo.messages import Note, Option, note
from eixo.tables.options import ReadOptions
from eixo.tables.plan import Plan
from eixo.tables.polars_table import PolarsTable, as_integers

_SHORTEST_RATING_SCALE = 4
_PERIODS_IN_A_YEAR = {"w": 52, "m": 12, "q": 4, "h": 2}


def read_spss(data: bytes, options: ReadOptions) -> PolarsTable:
    def read(**settings: Any) -> Any:
        return pyreadstat.read_sav(
            io.BytesIO(data), encoding=options.encoding, output_format="polars", **settings
        )

    frame, metadata = read()
    table = _with_value_labels(frame, metadata, options)
    _frame, declared = read(user_missing=True, metadataonly=True)
    if not declared.missing_ranges:
        return table
    return table.noting(
        note(
            "In {names!q}, the codes that the file declares missing were read as missing.",
            names=list(declared.missing_ranges),
        )
    )


def read_stata(data: bytes, options: ReadOptions) -> PolarsTable:
    frame, metadata = pyreadstat.read_dta(
        io.BytesIO(data), encoding=options.encoding, output_format="polars"
    )
    formats = metadata.original_variable_types
    columns = [_as_period(column, formats.get(column.name) or "") for column in frame]
    return _with_value_labels(columns, metadata, options)


def _as_period(column: pl.Series, display: str) -> pl.Series:
    """Stata counts months, quarters and the like from 1960, and shows them as 2020m1."""
    letter = display.removeprefix("%").removeprefix("-").removeprefix("t")[:1]
    if letter not in _PERIODS_IN_A_YEAR or not column.dtype.is_numeric():
        return column
    counts, in_a_year = column.cast(pl.Int64, strict=False), _PERIODS_IN_A_YEAR[letter]
    years, periods = 1960 + counts // in_a_year, 1 + counts % in_a_year
    return years.cast(pl.String) + letter + periods.cast(pl.String)


def _with_value_labels(
    frame: Iterable[pl.Series], metadata: Any, options: ReadOptions
) -> PolarsTable:
    """A column is a category where every code has a label, unless it is a rating scale."""
    columns = []
    categories: list[str] = []
    numbers: list[str] = []
    for column in frame:
        labels = metadata.variable_value_labels.get(column.name, {})
        if missing := [code for code, label in labels.items() if label in options.texts("na")]:
            column = column.replace(missing, None)
        if column.dtype == pl.String:
            column = column.replace("", None)
        elif column.dtype.is_numeric() and (used := labels.keys() & set(column)):
            is_ordered = metadata.variable_measure.get(column.name) in ("ordinal", "scale")
            is_rating = is_ordered and len(labels) >= _SHORTEST_RATING_SCALE
            is_category = len(used) == column.drop_nulls().n_unique() and not is_rating
            if is_category if options.value_labels is None else options.value_labels:
                column = _category(column, labels)
            (numbers if column.dtype.is_numeric() else categories).append(column.name)
        columns.append(column)
    notes = _notes(categories, numbers) if options.value_labels is None else []
    described = metadata.column_names_to_labels.items()
    plan = Plan(display_names={name: label for name, label in described if label and label != name})
    return PolarsTable.of(columns, notes=tuple(notes), plan=plan)


def _category(column: pl.Series, labels: Mapping[Any, str]) -> pl.Series:
    codes = as_integers(column.drop_nulls().unique().sort())
    texts = [str(labels.get(code, code)) for code in codes]
    kind = pl.Enum(list(dict.fromkeys(texts)))
    return column.replace_strict(codes.cast(column.dtype), texts, return_dtype=kind)


def _notes(categories: list[str], numbers: list[str]) -> list[Note]:
    notes = []
    if categories:
        notes.append(
            note(
                "The codes in {names!q} have labels, and were read as categories. "
                "To analyse the codes, give {option}.",
                names=categories,
                option=Option("value_labels", False),
            )
        )
    if numbers:
        notes.append(
            note(
                "The codes in {names!q} have labels, but were read as numbers. For categories, "
                "give {option}; {na} takes a code that means missing.",
                names=numbers,
                option=Option("value_labels", True),
                na=Option("na"),
            )
        )
    return notes
