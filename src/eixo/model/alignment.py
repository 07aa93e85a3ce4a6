"""Join values that are given for the rows, such as weights or colours, to those rows."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from eixo.arrays import NOTHING, IndexArray
from eixo.messages import InputError, Option, _
from eixo.model.row_labels import RowLabels, as_text

if TYPE_CHECKING:
    import pandas as pd


def aligned(
    given: Any, labels: RowLabels, option: str, optional: IndexArray = NOTHING
) -> "pd.Series[Any]":
    """Return one value for each row of the table, in the table's order.

    A pandas Series is joined by its index, and anything else is taken by position. The `optional`
    rows may have no value, and then get a missing one.
    """
    import pandas as pd

    n_rows, parsed = labels.table.n_rows, labels.table.parsed
    if parsed is not None and np.ndim(given) == 1 and len(given) == parsed.n_rows > n_rows:
        # There are values for the rows that the reading plan left out too, such as a total.
        column = labels.column if (labels.column or 0) < len(parsed.names) else None
        values = aligned(given, RowLabels.of(parsed, column, labels.chosen), option)
        return values.iloc[labels.table.kept_rows].reset_index(drop=True)
    if isinstance(given, pd.Series):
        places = _places(given.index, labels, option, optional)
        if places is not None:
            return given.reset_index(drop=True).reindex(places).reset_index(drop=True)
    is_column = not isinstance(given, dict | set) and len(getattr(given, "shape", [0])) == 1
    if not is_column or not hasattr(given, "__len__"):
        raise InputError(
            _("{option} takes a column's name, or one value for each row.", option=Option(option))
        )
    values = pd.Series(given, name=getattr(given, "name", None)).reset_index(drop=True)
    if len(values) == n_rows:
        return values
    if len(values) == n_rows - len(optional):
        return values.set_axis(np.delete(np.arange(n_rows), optional)).reindex(range(n_rows))
    raise InputError(
        _(
            "{option} has {count:,} values. Give a column's name, or one value for each of the "
            "{n_rows:,} rows.",
            option=Option(option),
            count=len(values),
            n_rows=n_rows,
        )
    )


def _places(
    index: "pd.Index[Any]", labels: RowLabels, option: str, optional: IndexArray
) -> IndexArray | None:
    """Return the position of each row in `index` (-1 if absent), or None to match by position."""
    mismatches = []
    for ours, theirs in _pairs_of_keys(labels, index):
        needed = ours.delete(optional) if len(optional) else ours
        if theirs.equals(ours) or theirs.equals(needed):
            return None
        lacking, unknown = needed[~needed.isin(theirs)], theirs[~theirs.isin(ours)]
        if theirs.is_unique and len(lacking) + len(unknown) == 0:
            return np.asarray(theirs.get_indexer(ours))
        mismatches.append((lacking, unknown, theirs[theirs.duplicated()].unique()))
    # Outside pandas, either side may have no labels at all, and then there is nothing to match.
    is_unlabelled = index.name is None and index.tolist() == list(range(len(index)))
    if labels.table.own_index is None and (labels.are_numbers or is_unlabelled):
        return None
    raise _mismatch(option, *min(mismatches, key=lambda found: len(found[0]) + len(found[1])))


def _pairs_of_keys(
    labels: RowLabels, theirs: "pd.Index[Any]"
) -> "Iterator[tuple[pd.Index[Any], pd.Index[Any]]]":
    """Yield each set of row labels that `theirs` may match, paired with it, the likeliest first."""
    import pandas as pd

    keys = [labels.names] if labels.table.own_index is None else [labels.table.own_index]
    if labels.table.own_index is not None and not labels.are_numbers:
        keys.append(labels.names)
    # The index with the same name comes first, since both may hold row numbers in different orders.
    for ours in sorted(keys, key=lambda key: key.name != theirs.name):
        if ours.nlevels == theirs.nlevels:
            yield ours, theirs
    # A file's "12" or "2024-01-31" may be a number or a date in the Series.
    yield pd.Index(labels.texts()), pd.Index(list(map(as_text, theirs)))


def _mismatch(
    option: str, lacking: "pd.Index[Any]", unknown: "pd.Index[Any]", repeated: "pd.Index[Any]"
) -> InputError:
    said = [_("The index of {option} does not match the rows' labels.", option=Option(option))]
    if len(lacking):
        said.append(_("It has no value for {labels!q}.", labels=list(map(as_text, lacking))))
    if len(unknown):
        said.append(_("No row has the label {labels!q}.", labels=list(map(as_text, unknown))))
    if len(repeated):
        said.append(_("It repeats {labels!q}.", labels=list(map(as_text, repeated))))
    said.append(_("Correct it or, if the values are in the rows' order, give their .to_numpy()."))
    return InputError(" ".join(said))
