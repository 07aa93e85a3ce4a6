"""Find out whether the rows follow one another in time, as in a yearly or a monthly table."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from operator import mul

import numpy as np

from eixo.arrays import ALL, FloatArray, Selection
from eixo.messages import Note, Option, note
from eixo.model.data import Data
from eixo.model.fit import Fit, remember
from eixo.model.row_labels import RowLabels, as_text
from eixo.tables.table import Kind

ROWS_READ, MOST_SORTED_ROWS, COLUMNS_TRIED = 1000, 20_000, 16
FEWEST_ROWS = 8  # with fewer, no dependence between neighbours can be measured
MOST_WORDS = 14  # the months, and a word or two that every date has
# At least this share of the steps between rows must go in one direction. Not all need to: a panel
# starts again at each unit, and the day may have been mistaken for the month.
ONE_WAY = 0.75

_YEAR = "(1[5-9][0-9]{2}|2[01][0-9]{2})"
_COMPACT = re.compile(rf"{_YEAR}(0[1-9]|1[0-2])([0-3][0-9])?")
_SHORT_YEAR = re.compile(r"(?:\d\d?[/.-](?:\d\d?|[^\W\d]{3})|[^\W\d]{3}\.?)[/.-]\d\d(?: .*:.*)?")
_DAYS_IN = (372, 31, 1, 1 / 24, 1 / 1440, 1 / 86_400)  # a year, a month, a day, an hour, ...


@remember
def time_order(fit: Fit) -> Selection | None:
    """Return the positions among the fitted rows in time order, or None if there is no order.

    That is the table's own order if `ordered=True`, and by default that of its dates or years.
    """
    if fit.provenance.ordered is not None:
        return ALL if fit.provenance.ordered else None
    if (data := fit.rows.first) is None or (fit.n_rows or 0) < FEWEST_ROWS:
        return None
    for labels in _candidates(fit, data):
        may_sort = fit.rows.are_all_at_hand and labels.name not in fit.variables
        if (rows := _order_of(labels, data.fitted, may_sort)) is not None:
            return rows
    return None


def notes_on_time(fit: Fit) -> Iterator[Note]:
    if fit.provenance.ordered is None and time_order(fit) is not None:
        yield note(
            "The rows have dates or years, so the tests and intervals allow for neighbours in time "
            "being alike. {option} takes the rows as independent.",
            option=Option("ordered", False),
        )


def _candidates(fit: Fit, data: Data) -> Iterator[RowLabels]:
    """Yield the columns that may hold dates: the labels, those not analysed, and the first one."""
    table = data.table
    if not data.labels.are_numbers:
        yield data.labels
    if table.has_names:
        analysed = set(fit.preprocessing.inputs)
        others = [column for column, name in enumerate(table.names) if name not in analysed]
        for column in dict.fromkeys([*others[:COLUMNS_TRIED], 0]):
            if table.kinds[column] is not Kind.OTHER:
                yield RowLabels(table, column)


def _order_of(labels: RowLabels, fitted: Selection, may_sort: bool) -> Selection | None:
    days = _days(labels, slice(ROWS_READ), day_first=True)
    if days is None:
        return None
    steps = np.sign(np.diff(days[~np.isnan(days)]))
    if (changes := np.count_nonzero(steps)) < 2:
        return None
    one_way = max(np.sum(steps > 0), np.sum(steps < 0)) / changes
    if one_way < 1 and may_sort and labels.table.n_rows <= MOST_SORTED_ROWS:
        reading = partial(_days, labels, fitted)
        if (rows := _sorted_series(reading)) is not None:
            return rows
    return ALL if one_way == 1 or (one_way >= ONE_WAY and changes >= 2 * FEWEST_ROWS) else None


def _sorted_series(reading: Callable[[bool], FloatArray | None]) -> Selection | None:
    """Return the order of shuffled dates if they are evenly spaced, which birth dates are not."""
    for day_first in (True, False):
        if (days := reading(day_first)) is not None:
            steps = np.diff(np.sort(days[~np.isnan(days)]))
            if len(steps) < 2:
                return None
            short, long = np.quantile(steps, [0.25, 0.75])
            if steps.min() > 0 and long <= 1.5 * short:
                return np.argsort(days)
    return None


def _days(labels: RowLabels, rows: Selection, day_first: bool) -> FloatArray | None:
    """Turn dates into rising numbers, with NaN for a gap. Return None if any text is not a date."""
    cells = labels.cells(rows)
    if cells.dtype.kind in "Mm":
        return np.where(np.isnat(cells), np.nan, cells.astype(np.int64))
    if not _fields(next(filter(None, map(as_text, cells)), "")):
        return None
    texts = labels.texts(rows)
    words = {word for text in texts for word in re.findall(r"[^\W\d_]+", text.lower())}
    dates = [_fields(text, day_first) for text in texts]
    if len(words) > MOST_WORDS or sum(map(bool, dates)) < sum(map(bool, texts)):
        return None
    return np.array([sum(map(mul, date, _DAYS_IN)) or np.nan for date in dates])


def _fields(text: str, day_first: bool = True) -> list[int]:
    """Extract the year, month, day and time that are written in digits, or [] if it is no date."""
    if compact := _COMPACT.fullmatch(text):
        return [int(field) for field in compact.groups() if field]
    numbers = re.findall("[0-9]+", text[:40])
    if _SHORT_YEAR.fullmatch(text):
        year = len(re.findall("[0-9]+", text.split()[0])) - 1
        numbers[year] = ("19" if int(numbers[year]) >= 50 else "20") + numbers[year]
    elif years := [place for place, one in enumerate(numbers[:3]) if re.fullmatch(_YEAR, one)]:
        year = years[0]
    else:
        return []
    before = numbers[:year][:: -1 if day_first else 1]
    return list(map(int, [numbers[year], *before, *numbers[year + 1 :]]))
