"""Tables whose rows are not the observations: long ones, and those with samples in columns."""

from collections.abc import Iterator

import numpy as np

from eixo.messages import Option, note
from eixo.tables.detectors.summaries import Order, Summary
from eixo.tables.plan import Finding
from eixo.tables.table import Kind, Table
from eixo.tables.words import is_named, is_saved_index

_ROWS_READ, _MOST_KEYS, _SHORTEST_SPECTRUM = 50_000, 8, 20


def find_samples_in_columns(table: Table, summary: Summary) -> Iterator[Finding]:
    if table.plan.options.transpose or table.plan.options.pivot or table.n_rows == 0:
        return
    name, order, index = table.names[0], summary.orders.get(0), table.index
    is_tall = summary.n_rows >= max(len(table.names), _SHORTEST_SPECTRUM)
    is_axis = order is not None and order.is_monotonic and is_named(name, "axis")
    is_axis |= order is not None and is_tall and _is_unnamed_axis(table, order)
    is_axis |= index is not None and is_named(index.name, "axis")
    first = [] if table.kinds[0] is Kind.NUMBER else table.texts(0, slice(0, 1))
    labels = [name, *first] if index is None else [index.name, index[0]]
    are_features = is_tall and any(is_named(label, "feature") for label in labels)
    if table.plan.profile.samples_in_columns or is_axis or are_features:
        said = note(
            "The rows seem to be the variables, such as wavelengths or genes. If each column is a "
            "sample, give {option}.",
            option=Option("transpose", True),
        )
        yield Finding("orientation", "hint", said)


def _is_unnamed_axis(table: Table, order: Order) -> bool:
    """Whether the first column has a steady step, and is neither dates nor a row counter."""
    name, numeric = table.names[0], table.of_kind(Kind.NUMBER)
    is_even = order.is_steady or (order.is_monotonic and order.low >= 100 and not order.is_whole)
    if not is_even or name in table.plan.left_out("period") or len(numeric) < 3:
        return False
    if order.is_whole and order.low < 100:
        return False
    if order.is_steady and order.low >= 100 and (order.steps != (1, 1) or is_saved_index(name)):
        return True
    # The rest may be times or row numbers, unless the columns are one curve, as spectra are.
    curves = np.asarray(table.numbers(numeric[1:20]).read(slice(0, _ROWS_READ)), dtype=np.float64)
    with np.errstate(all="ignore"):
        return bool(np.corrcoef(curves.T).mean() > 0.9)


def find_long_table(table: Table, summary: Summary) -> Iterator[Finding]:
    """In a long table, one column of words names what the one column of numbers measures."""
    left_out, numeric = table.plan.left_out(), table.of_kind(Kind.NUMBER).tolist()
    if len(numeric) > len(left_out) + 3 or table.plan.options.pivot or table.plan.options.transpose:
        return
    values = [
        at
        for at, name in enumerate(table.names)
        if name not in left_out and (at in numeric or name in table.unreadable)
    ]
    keys = [at for at in range(len(table.names)) if at not in values]
    order = summary.orders.get(values[0]) if len(values) > 1 else None
    if order and order.is_whole and 1 < min(counts := order.levels.values()) >= max(counts) - 1:
        keys, values = [values[0], *keys], values[1:]  # the samples have numbers for names
    if len(values) == 2:  # a value may have its standard error beside it
        values = [at for at in values if is_named(table.names[at], "value")]
    if len(values) != 1 or (names := _names_of_variables(table, keys[:_MOST_KEYS])) is None:
        return
    said = note(
        "The table is long: {names!q} seems to name the variables, and {values!q} to hold their "
        "values. Spread them into columns with {option}, or analyse the table as it is by naming "
        "its columns in {other}.",
        names=table.names[names],
        values=table.names[values[0]],
        option=Option("pivot", f"{table.names[names]}={table.names[values[0]]}"),
        other=Option("columns"),
    )
    yield Finding("long table", "conflict", said)


def _names_of_variables(table: Table, keys: list[int]) -> int | None:
    """The column of which each sample has several values, and each of them once."""
    if len(keys) < 2:
        return None
    texts = {at: table.texts(at, slice(0, _ROWS_READ)) for at in keys}
    n_rows, levels = min(table.n_rows, _ROWS_READ), {at: len(set(texts[at])) for at in keys}

    def count(*columns: int) -> int:
        return len(set(zip(*(texts[at] for at in columns), strict=True)))

    def likelihood(at: int) -> tuple[bool, int]:
        return is_named(table.names[at], "variable"), -levels[at]

    keys = [at for at in keys if 1 < levels[at] < n_rows]
    words = [at for at in keys if table.kinds[at] in (Kind.TEXT, Kind.CATEGORY)]
    for names in sorted(words, key=likelihood, reverse=True):
        # A column such as the unit only repeats what the name of the variable says.
        others = [at for at in keys if count(at, names) > levels[names]]
        n_samples = count(*others) if others else n_rows
        is_crossed = n_rows >= n_samples * max(1.8, min(0.3 * levels[names], 3))
        if is_crossed and count(*others, names) >= 0.95 * n_rows:
            return names
    return None
