"""Tell numbers that name the rows, or their groups, from numbers that measure them."""

from collections.abc import Hashable

import numpy as np

from eixo.arrays import AnyArray, Blocks, FloatArray, IndexArray
from eixo.tables.code_names import (
    AXIS,
    IDENTIFIER,
    IF_FIRST,
    IF_LEADING,
    MAY_IDENTIFY,
    is_saved_index,
    words_of,
)
from eixo.tables.table import Names

HEAD = 6  # rows that are enough to rule out nearly every column


def find_identifiers(values: Blocks, names: Names, starts_table: bool) -> IndexArray:
    """Positions of saved row names, counters, wavelengths, and whole numbers named as codes."""
    head = np.asarray(values.read(slice(0, HEAD)), dtype=np.float64)
    # In a table of two columns, or of very few rows, 1, 2, 3, ... is more likely a variable.
    may_count = len(head) == HEAD and len(names) > 2
    with np.errstate(invalid="ignore"):
        counting = _counts(head) & may_count
    found = [0] if starts_table and _names_the_rows(values, names[0]) else []
    for column in np.flatnonzero(_whole(head)).tolist():
        words = words_of(names[column])
        is_named = bool(IDENTIFIER.fullmatch(words)) or is_saved_index(names[column])
        if IF_LEADING.fullmatch(words):
            named = column == 0 or column - 1 in found
        elif str(names[column]).endswith("_complete"):  # the state of a REDCap form
            named = names[0] == "record_id" and bool(
                np.nanmax(_cells(values, column), initial=0) <= 2
            )
        else:
            named = is_named or (starts_table and column == 0 and bool(IF_FIRST.fullmatch(words)))
        doubtful = may_count and (is_named or MAY_IDENTIFY.fullmatch(words))
        if column in found or not (named or doubtful or counting[column]):
            continue
        cells = _cells(values, column)
        # The first rows of a long, sorted file may all be of one group.
        in_order = doubtful and _are_sorted(cells) and (is_named or cells[-1] > cells[0])
        if _whole(cells) and (named or in_order or _counts(cells)):
            found.append(column)
    return np.array(found, dtype=np.intp)


def _names_the_rows(values: Blocks, name: Hashable) -> bool:
    if not AXIS.fullmatch(words_of(name)):
        return is_saved_index(name)
    cells = _cells(values, 0)
    return _are_sorted(cells) or _are_sorted(-cells)


def _cells(values: Blocks, column: int) -> FloatArray:
    return np.asarray(values.read(columns=slice(column, column + 1)), dtype=np.float64)[:, 0]


def _whole(block: AnyArray) -> AnyArray:
    return np.asarray(
        (((block == np.round(block)) & np.isfinite(block)) | np.isnan(block)).all(axis=0)
    )


def _counts(block: AnyArray) -> AnyArray:
    return np.asarray((block[1:] - block[:-1] == 1).all(axis=0))


def _are_sorted(cells: FloatArray) -> bool:
    return bool((cells[1:] >= cells[:-1]).all())
