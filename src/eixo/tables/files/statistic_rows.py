"""Rows of means, standard deviations and the like, which spreadsheets have under their data."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from eixo.arrays import BoolArray, FloatArray

_Statistic = Callable[[pl.Series], object]

_MEAN = r"(?:mean|average|avg|m[ée]dia|moyenne|promedio)s?"
_COMPUTED: dict[str, _Statistic] = {
    rf"(?:\w+ ){{0,2}}{_MEAN}(?: \w+){{0,2}}": pl.Series.mean,
    r"median[ae]?": pl.Series.median,
    r"s\.?d|dp|st(?:an)?d(?:ard)?[ .]*(?:dev\w*)?|desv(?:io|\.)?[ -]?pad\w*": pl.Series.std,
    r"m[ií]n(?:imum|imo)?": pl.Series.min,
    r"m[aá]x(?:imum|imo)?": pl.Series.max,
}
_CHECKED = {
    **_COMPUTED,
    r"(?:grand )?total|soma|sum": pl.Series.sum,
    r"n|count|contagem": pl.Series.count,
}
# These have several definitions, and count only in the company of one that can be checked.
_OTHERS = (
    r"s\.?e\.?m?|ep|st(?:an)?d(?:ard)?[ .]*err\w*|erro[ -]padr[ãa]o|c\.?v|rsd"
    r"|var(?:iance|i[âa]ncia)?|range|amplitude|iqr|q[13]|(?:25|50|75)%|mod[ae]|skewness|kurtosis"
)
_MENTIONS_MEAN = re.compile(rf"\b{_MEAN}\b", re.IGNORECASE)
_LIMIT = (
    r"(?:(?-i:L[Oo][DQ]|lo[dq]|MDL|mdl|VMP)|(?:detection|quantification|reporting) limits?"
    r"|limits? of (?:detec|quantif)\w+|limites? de (?:detec|quantif)\w+"
    r"|valor(?:es)? (?:m[aá]ximos?(?: permitidos?)?|de refer[eê]ncia)"
    r"|(?:reference|guideline) values?)(?: \(.*\))?"
)
_LAST_ROWS, _MOST_GROUPS, _FEWEST_AVERAGED = 6, 100, 3
_FEWEST_UNDER_STALE_MEAN = 8
_CHANCE = 1e-6
_MOST_DECIMALS = 12


def names_a_statistic(label: str) -> bool:
    return any(_names(pattern, label) for pattern in _COMPUTED)


def names_a_limit(label: str) -> bool:
    """Of detection, or of what the law allows. No value can be checked, so the name is trusted."""
    return _names(_LIMIT, label)


def count_statistics(
    texts: Sequence[pl.Series], columns: Sequence[pl.Series], may_be_stale: bool
) -> int:
    """How many of the last rows are statistics of those above, by name and by value."""
    n_rows = len(columns[0])
    labels: dict[int, str] = {}
    for row in range(n_rows - 1, 1, -1):
        text = next((text for text in texts if text[row]), None)
        if text is None or not (_statistic(text[row]) or _names(f"{_OTHERS}|{_LIMIT}", text[row])):
            break
        if (text == text[row]).sum() > 1:  # "Average" as a grade, "N" for no
            break
        labels[row] = text[row]
    # The block starts at the highest row under which the numbers agree: "Max" may be a person.
    for first in sorted(labels):
        stated = {row: _statistic(label) for row, label in labels.items() if row >= first}
        agree = {row: _agrees(columns, row, first, how) for row, how in stated.items() if how}
        # A mean that is out of date still lies near the true one, or has other statistics under it.
        is_mean = may_be_stale and _names(_MEAN, labels[first])
        is_summary = is_mean and (len(agree) > 1 or _is_central(columns, first))
        if (
            is_summary
            or names_a_limit(labels[first])
            or next(iter(reversed(agree.values())), False)
        ):
            return n_rows - first
    return 0


def find_means(texts: Sequence[pl.Series], values: FloatArray, known: BoolArray) -> BoolArray:
    """The rows that are means to more digits than chance allows, and the statistics under them.

    At an edge of the table such a row may have any name. Under its group, it must be named a mean.
    """
    found, n_rows = known.copy(), len(values)
    labels = [""] * n_rows
    for text in reversed(texts):
        labels = [own or later for own, later in zip(text.to_list(), labels, strict=True)]
    named = [row for row, label in enumerate(labels) if _MENTIONS_MEAN.search(label)]
    edges = (0, *range(max(n_rows - _LAST_ROWS, 1), n_rows))
    group_start = 0
    for row in sorted({*edges, *named[:_MOST_GROUPS]}):
        stop = row + 1
        while stop < min(n_rows, row + _LAST_ROWS) and _may_follow_a_mean(labels[stop], row):
            stop += 1
        if found[row] or not (row in (0, *named) or stop == n_rows):
            continue
        rest = ~found
        rest[row:stop] = False
        group = np.flatnonzero(rest[group_start:row]) + group_start
        if any(_is_mean_of(values[row], values[rows]) for rows in (rest, group)):
            found[row:stop], group_start = True, stop
    return found


def _may_follow_a_mean(label: str, row: int) -> bool:
    """Such as "SD", "SD north" or, away from the top, no label at all."""
    if not label:
        return row > 0
    return any(_statistic(name) or _names(_OTHERS, name) for name in (label, label.split()[0]))


def _is_mean_of(stated: FloatArray, others: FloatArray) -> bool:
    usable = np.isfinite(stated) & (np.isfinite(others).sum(axis=0) >= _FEWEST_AVERAGED)
    if usable.sum() < 2:
        return False
    stated, others = stated[usable], others[:, usable]
    means = np.nanmean(others, axis=0)
    tolerance = 0.51 * 10.0 ** -_decimals(stated) + 1e-9 * np.abs(means)
    if not (np.abs(stated - means) <= tolerance).all():
        return False
    low, high = np.nanmin(others, axis=0), np.nanmax(others, axis=0)
    if (np.abs(stated - (low + high) / 2) <= tolerance).all():
        return False  # the centre point of a regular design
    return bool(np.prod(tolerance / np.fmax(np.nanstd(others, axis=0), tolerance)) < _CHANCE)


def _decimals(stated: FloatArray) -> int:
    cells = stated.tolist()
    enough = (d for d in range(_MOST_DECIMALS) if all(round(cell, d) == cell for cell in cells))
    return next(enough, _MOST_DECIMALS)


def _statistic(label: str) -> _Statistic | None:
    return next((how for pattern, how in _CHECKED.items() if _names(pattern, label)), None)


def _names(pattern: str, label: str) -> bool:
    return re.fullmatch(rf"(?i)(?:{pattern})\.?(?: ?\(?%\)?)?:?", label) is not None


def _is_central(columns: Sequence[pl.Series], row: int) -> bool:
    above = [(c[row], c.head(row).mean(), c.head(row).std()) for c in columns]
    stated, means, deviations = np.array(above, dtype=float).T
    is_near = np.abs(stated - means) <= deviations / 2
    return row >= _FEWEST_UNDER_STALE_MEAN and bool(is_near.sum() >= max(0.8 * len(columns), 3))


def _agrees(columns: Sequence[pl.Series], row: int, first: int, statistic: _Statistic) -> bool:
    stated = np.array([column[row] for column in columns], dtype=float)
    computed = np.array([statistic(column.head(first)) for column in columns], dtype=float)
    rounding = 0.51 * 10.0 ** -max(_decimals(stated[np.isfinite(stated)]), 1)
    close = np.isclose(stated, computed, rtol=0.01, atol=rounding)[~np.isnan(stated)]
    return len(close) > 0 and bool(close.mean() >= 0.8)
