"""Rows of means, standard deviations and the like, which spreadsheets have under their data."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from eixo.arrays import FloatArray

_Statistic = Callable[[pl.Series], object]

_MEAN = r"(?:mean|average|avg|m[ée]dia|moyenne|promedio)s?"
_COMPUTED: dict[str, _Statistic] = {
    rf"(?:\w+ ){{0,2}}{_MEAN}(?: \w+){{0,2}}": pl.Series.mean,
    r"median[ae]?": pl.Series.median,
    r"s\.?d|dp|st(?:an)?d(?:ard)?[ .]*(?:dev\w*)?|desv(?:io|\.)?[ -]?pad\w*": pl.Series.std,
    r"m[ií]n(?:imum|imo)?": pl.Series.min,
    r"m[aá]x(?:imum|imo)?": pl.Series.max,
}
_CHECKED = {**_COMPUTED, r"(?:grand )?total|soma|sum": pl.Series.sum}
# These have several definitions, and count only in the company of one that can be checked.
_OTHERS = (
    r"n|count|contagem|s\.?e\.?m?|ep|st(?:an)?d(?:ard)?[ .]*err\w*|erro[ -]padr[ãa]o|c\.?v|rsd"
    r"|var(?:iance|i[âa]ncia)?|range|amplitude|iqr|q[13]|(?:25|50|75)%|mod[ae]|skewness|kurtosis"
)
_CHANCE = 1e-6
_MOST_DECIMALS = 12


def names_a_statistic(label: str) -> bool:
    return any(_names(pattern, label) for pattern in _COMPUTED)


def count_statistics(texts: Sequence[pl.Series], columns: Sequence[pl.Series]) -> int:
    """How many of the last rows are statistics of those above, by name and by value."""
    n_rows = len(columns[0])
    labels: dict[int, str] = {}
    for row in range(n_rows - 1, 1, -1):
        text = next((text for text in texts if text[row]), None)
        if text is None or not (_statistic(text[row]) or _names(_OTHERS, text[row])):
            break
        if (text == text[row]).sum() > 1:  # "Average" as a grade, "N" for no
            break
        labels[row] = text[row]
    # The block starts at the highest row under which the numbers agree: "Max" may be a person.
    for first in sorted(labels):
        stated = {row: _statistic(label) for row, label in labels.items() if row >= first}
        agree = {row: _agrees(columns, row, first, how) for row, how in stated.items() if how}
        if next(iter(reversed(agree.values())), False):
            return n_rows - first
    return 0


def is_mean_of(stated: FloatArray, others: Sequence[pl.Series]) -> bool:
    """Whether a row, under any name or none, is the mean to more digits than chance allows."""
    means = np.array([column.mean() for column in others], dtype=float)
    known = np.isfinite(stated) & np.isfinite(means)
    stated, means = stated[known], means[known]
    decimals = next(
        (d for d in range(_MOST_DECIMALS) if all(round(v, d) == v for v in stated.tolist())),
        _MOST_DECIMALS,
    )
    tolerance = 0.51 * 10.0**-decimals + 1e-9 * np.abs(means)
    if len(stated) < 2 or (np.abs(stated - means) > tolerance).any():
        return False
    # The centre of a regular design is a mean too, but an exact one, with nothing rounded off.
    if decimals < _MOST_DECIMALS and np.allclose(stated, means, rtol=1e-12, atol=1e-12):
        return False
    spreads = np.array([column.std() for column in others], dtype=float)[known]
    return bool(np.prod(tolerance / np.fmax(spreads, tolerance)) < _CHANCE)


def _statistic(label: str) -> _Statistic | None:
    return next((how for pattern, how in _CHECKED.items() if _names(pattern, label)), None)


def _names(pattern: str, label: str) -> bool:
    return re.fullmatch(rf"(?i)(?:{pattern})\.?(?: ?\(?%\)?)?:?", label) is not None


def _agrees(columns: Sequence[pl.Series], row: int, first: int, statistic: _Statistic) -> bool:
    stated = np.array([column[row] for column in columns], dtype=float)
    computed = np.array([statistic(column.head(first)) for column in columns], dtype=float)
    close = np.isclose(stated, computed, rtol=0.01, atol=0.051)[~np.isnan(stated)]
    return len(close) > 0 and bool(close.mean() >= 0.8)
