"""Tables whose rows are not the observations: long ones, and those with samples in columns."""

from collections.abc import Iterator

import numpy as np

from eixo.messages import Option, note
from eixo.tables.detectors.summaries import Summary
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
    if (
        order is not None
        and order.is_steady
        and order.low >= 100
        and name not in table.plan.left_out("period")
    ):
        is_axis |= is_tall and (order.steps != (1, 1) or is_saved_index(name))
    labels = [name, *table.texts(0, slice(0, 1))] if index is None else [index.name, index[0]]
    are_features = is_tall and any(is_named(label, "feature") for label in labels)
    is_spectra = index is not None and is_named(index.name, "axis")
    if table.plan.profile.samples_in_columns or is_axis or is_spectra or are_features:
        said = note(
            "The rows seem to be the variables, such as wavelengths or genes. If each column is a "
            "sample, give {option}.",
            option=Option("transpose", True),
        )
        yield Finding("orientation", "hint", said)


def find_long_table(table: Table, _summary: Summary) -> Iterator[Finding]:
    """In a long table, one column of words names what the one column of numbers measures."""
    left_out = table.plan.left_out()
    numeric = table.of_kind(Kind.NUMBER)
    if len(numeric) > len(left_out) + 3 or table.plan.options.pivot or table.plan.options.transpose:
        return
    values = [at for at in numeric.tolist() if table.names[at] not in left_out]
    values += [
        at for at, name in enumerate(table.names) if name in table.unreadable and at not in numeric
    ]
    if len(values) > 1:  # such as a value beside its standard error
        values = [at for at in values if is_named(table.names[at], "value")]
    keys = [
        at for at in range(len(table.names)) if at not in numeric or table.names[at] in left_out
    ]
    keys = [at for at in keys if at not in values][:_MOST_KEYS]
    if len(values) != 1 or len(keys) < 2:
        return
    codes = {
        at: np.unique(table.texts(at, slice(0, _ROWS_READ)), return_inverse=True)[1] for at in keys
    }
    n_rows, levels = min(table.n_rows, _ROWS_READ), {at: int(codes[at].max()) + 1 for at in keys}

    def count(*columns: int) -> int:
        return len(set(zip(*(codes[at].tolist() for at in columns), strict=True)))

    def likelihood(at: int) -> tuple[bool, bool, int]:
        return (
            is_named(table.names[at], "variable"),
            table.kinds[at] is not Kind.NUMBER,
            -levels[at],
        )

    keys = [at for at in keys if 1 < levels[at] < n_rows]
    for names in sorted(keys, key=likelihood, reverse=True):
        # A column such as the unit only repeats what the name of the variable says.
        others = [at for at in keys if count(at, names) > levels[names]]
        n_samples = count(*others) if others else n_rows
        is_crossed = n_rows >= n_samples * max(1.8, min(0.3 * levels[names], 3))
        if is_crossed and count(*others, names) >= 0.95 * n_rows:
            name = table.names[values[0]]
            said = note(
                "The table is long: {names!q} seems to name the variables, and {values!q} to hold "
                "their values. Spread them into columns with {option}, or analyse the table as it "
                "is by naming its columns in {other}.",
                names=table.names[names],
                values=name,
                option=Option("pivot", f"{table.names[names]}={name}"),
                other=Option("columns"),
            )
            yield Finding("long table", "conflict", said)
            return
