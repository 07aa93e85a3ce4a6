"""Numbers that name the rows, their groups or their dates, and measure nothing."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

import numpy as np

from eixo.arrays import FloatArray, IndexArray
from eixo.messages import Note, note
from eixo.tables.detectors.summaries import Order, Summary
from eixo.tables.plan import Basis, Finding
from eixo.tables.table import Kind, Table
from eixo.tables.words import is_identifier_name, is_named, is_saved_index, mentions

_FEWEST_COUNTED, _FEWEST_ORDERED, _HEAD_ROWS = 6, 8, 32
_LEADING, _NAMES_READ = 4, 200
_SERIAL_DAYS = (32_874, 51_136)  # from 1990 to 2039, as spreadsheets count them
_OPEN_CLASS = r"^(?:[<>≤≥]=? ?[1-9][0-9]*|[0-9]+ ?\+)$"

_MOST_PERIODS, _LAST_YEAR = 40, 2100
_Verdict = tuple[str, Basis, Note] | None


def watched_columns(table: Table) -> IndexArray:
    """The few columns that the first rows do not rule out as identifiers."""
    numeric = table.of_kind(Kind.NUMBER)
    texts = [at for at in table.of_kind(Kind.TEXT)[:_NAMES_READ].tolist() if _has_digits(table, at)]
    if len(numeric) == 0 or table.n_rows == 0:
        return np.array(texts, dtype=np.intp)
    head = np.asarray(table.numbers(numeric).read(slice(0, _HEAD_ROWS)), dtype=np.float64)
    with np.errstate(all="ignore"):
        is_whole, steps = ((head == head.round()) | np.isnan(head)).all(axis=0), np.diff(head.T)
        watched = is_whole & (steps > 0).all(axis=1) & (len(head) >= _FEWEST_COUNTED)
        may_count = (head.max(axis=0) <= table.n_rows) & (head.min(axis=0) >= 0)
        watched |= is_whole & may_count & (np.diff(np.sort(head.T)) > 0).all(axis=1)
    watched[:_LEADING] |= is_whole[:_LEADING]
    name = table.names[0]
    is_axis = (steps[0] > 0).all() or (steps[0] < 0).all() or is_saved_index(name)
    watched[0] |= numeric[0] == 0 and is_axis
    places = np.flatnonzero(is_whole & ~watched).tolist()
    for place in {*places[:_NAMES_READ], *places[-_LEADING:]}:
        name = table.names[numeric[place]]
        watched[place] = is_identifier_name(name) or is_named(name, "may_be_code")
        watched[place] |= mentions(name, "period")
    return np.sort([*texts, *numeric[watched].tolist()]).astype(np.intp)


def _has_digits(table: Table, column: int) -> bool:
    """Whether text may be periods with an open class or a total among them, such as "<1975"."""
    name = table.names[column]
    if not (mentions(name, "period") or (column == 0 and name in table.unreadable)):
        return False
    texts = table.texts(column, slice(0, _HEAD_ROWS))
    return 2 * sum(map(str.isdecimal, texts)) > len(texts)


def find_identifiers(table: Table, summary: Summary) -> Iterator[Finding]:
    """A column leads the table if no measurement stands before it."""
    numeric, options = table.of_kind(Kind.NUMBER), table.plan.options
    n_named = 0
    if options.years == "labels":
        said = note("The first column labels the rows, as was asked.")
        yield Finding("period", "option", said, table.names[0])
    for column, order in sorted(summary.orders.items()):
        name, leads = table.names[column], bool(np.searchsorted(numeric, column) <= n_named)
        if name == table.row_names or (column == 0 and options.years == "labels"):
            verdict, n_named = None, n_named + (column in numeric)
        elif (verdict := _period(table, column, order, leads)) and options.years == "numbers":
            verdict = None
        elif verdict is None and table.kinds[column] is Kind.NUMBER:
            # Beside a single other column, 1, 2, 3, ... is more likely a variable.
            verdict = _identifier(name, order, column == 0, leads, may_count=len(numeric) > 2)
        if verdict is not None:
            n_named += verdict[1] != "hint" and column in numeric
            yield Finding(*verdict, name)


def _period(table: Table, column: int, order: Order, leads: bool) -> _Verdict:
    name = table.names[column]
    said = note("{name!q} holds years or dates.", name=name)
    if column == 0 and name in table.unreadable and order.steps == (1, 1):
        is_open = table.search(column, _OPEN_CLASS).tolist()
        if order.count + len(is_open) == table.n_rows and set(is_open) <= {0, table.n_rows - 1}:
            return "period", "values", note("{name!q} holds classes of age or time.", name=name)
    are_days = _SERIAL_DAYS[0] <= order.low <= order.high < _SERIAL_DAYS[1]
    if not order.is_whole or not (are_days or _are_periods(np.array([*order.levels, order.high]))):
        return None
    is_named_so = mentions(name, "date" if are_days else "period")
    # "Year built" is a variable, unless it leads the table, or its rows are those of a panel.
    has_few = len(order.levels) <= min(order.count / 2, _MOST_PERIODS)
    is_panel = order.is_balanced or (
        order.is_grouped and (has_few or leads) and not order.is_distinct
    )
    is_run = order.is_distinct and (order.is_monotonic or order.high - order.low < 2 * order.count)
    is_key = leads and (is_run or has_few or are_days or order.low > _LAST_YEAR)
    is_text = table.kinds[column] is Kind.TEXT
    if is_named_so and (is_named(name, "period") or is_key or is_panel or is_text):
        return "period", "name and values", said
    is_series = order.is_steady and (are_days or abs(order.steps[0]) in (1, 2, 5, 10))
    if leads and order.count > 3 and (is_series or (order.is_balanced and order.high < _LAST_YEAR)):
        return "period", "values", said
    if (
        is_named_so
        or is_series
        or (leads and len(order.levels) <= min(order.count / 3, _MOST_PERIODS))
    ):
        return "period", "hint", note("{name!q} may hold years or dates.", name=name).as_warning()
    return None


def _identifier(
    name: Hashable, order: Order, is_first: bool, leads: bool, may_count: bool
) -> _Verdict:
    if is_first and is_saved_index(name):
        return "identifier", "metadata", note("The first column has no name of its own.")
    if is_first and order.is_monotonic and is_named(name, "axis"):
        return "identifier", "name and values", note("{name!q} is the axis of spectra.", name=name)
    if not order.is_whole:
        return None
    n_skipped = order.high - order.low + 1 - order.count
    is_counter = order.is_distinct and n_skipped <= order.count // 5 * (order.count >= 10)
    is_counter &= may_count and order.count >= _FEWEST_COUNTED
    # With gaps, 21, 22, 25, ... may be ages that were sorted.
    is_whole_count = n_skipped == 0 or is_first or order.low <= 1 or (leads and order.low >= 100)
    if is_counter and order.steps[0] > 0 and is_whole_count:
        return "identifier", "values", note("{name!q} counts the rows.", name=name)
    if agrees := _agrees_with_name(name, order, is_first, leads):
        said = note("{name!q} is named as an identifier, and its values agree.", name=name)
        return "identifier", "name and values", said
    is_long = order.low >= 1000 and len(f"{order.low:.0f}") == len(f"{order.high:.0f}")
    in_order = order.is_monotonic and (is_long or order.is_steady or is_first)
    is_like_codes = is_counter or order.is_balanced or (order.is_grouped and not order.is_distinct)
    is_like_codes |= is_long and order.is_distinct and order.low >= 100_000
    if (
        order.count >= _FEWEST_ORDERED
        and may_count
        and (in_order or is_counter or (leads and is_like_codes))
    ):
        said = note("The values of {name!q} look like codes or row numbers.", name=name)
        # Ranks among the measurements, and the doses of a design, are seldom codes.
        is_likely = in_order or (leads and (order.is_distinct or order.is_numbered))
        return "identifier", "hint", replace(said, warns=is_likely)
    if agrees is not None:
        said = note(
            "{name!q} is named as an identifier, but its values may be measured.", name=name
        )
        return "identifier", "hint", said
    return None


def _agrees_with_name(name: Hashable, order: Order, is_first: bool, leads: bool) -> bool | None:
    """The vaguer a name is, the more its values must show. None means that it suggests nothing."""
    # A table that is sorted by a measurement has it in order too, but not in long runs.
    has_runs = len(order.levels) <= order.count / 2 and not 1 < order.low < 100
    in_blocks = order.is_grouped and (leads or has_runs)
    is_design = (in_blocks or order.is_balanced) and order.count >= _FEWEST_COUNTED
    if is_named(name, "code") or is_saved_index(name):
        seldom_repeats = len(order.levels) >= 0.8 * sum(order.levels.values())
        return is_design or seldom_repeats or order.is_numbered or order.low >= 100
    # Counts are rare at their two ends, and over a wide range they may all differ by chance.
    is_even = order.is_numbered and 3 * min(order.levels.values()) >= max(order.levels.values())
    is_key = order.is_distinct and (is_first or 6 * (order.high - order.low) < order.count**2)
    if is_named(name, "unit", "group"):
        return is_design or is_even or (leads and (is_key or order.is_numbered))
    if is_named(name, "may_be_code"):
        is_key = (is_key or is_even) and leads and order.count >= _FEWEST_ORDERED
        return is_design or (is_key and is_named(name, "may_be_key"))
    return None


def are_years(values: FloatArray) -> bool:
    return bool(((values >= 1800) & (values <= 2100) & (values == np.round(values))).all())


def _are_periods(values: FloatArray) -> bool:
    """Whether the numbers are all years, or all dates written as 202403 or as 20240315."""

    def are_months(months: FloatArray) -> bool:
        return are_years(months // 100) and bool(((months % 100 - 1) // 12 == 0).all())

    are_days = are_months(values // 100) and bool(((values % 100 - 1) // 31 == 0).all())
    return are_years(values) or are_months(values) or are_days
