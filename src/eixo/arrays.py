"""The array types that every layer shares."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

FloatArray: TypeAlias = NDArray[np.float64]
IndexArray: TypeAlias = NDArray[np.intp]
BoolArray: TypeAlias = NDArray[np.bool_]
AnyArray: TypeAlias = NDArray[Any]
Selection: TypeAlias = slice | IndexArray

ALL = slice(None)
NOTHING: IndexArray = np.empty(0, dtype=np.intp)
EPSILON = float(np.finfo(np.float64).eps)


class Blocks(Protocol):
    """Rows × columns of numbers, read a block at a time so that the whole is never copied.

    A missing cell is NaN. A block may be a view of the caller's data: never write to it.
    """

    @property
    def shape(self) -> tuple[int, int]: ...

    def read(self, rows: Selection = ALL, columns: Selection = ALL) -> AnyArray: ...


class Stored(ABC):
    """Blocks that the solvers multiply without converting them: sparse, or on a device."""

    @abstractmethod
    def select(self, rows: Selection, columns: Selection) -> Blocks:
        """Return some rows and columns, stored in the same way."""

    @abstractmethod
    def fingerprint(self) -> list[AnyArray]:
        """Return arrays that change if any cell changes."""

    @abstractmethod
    def is_finite(self) -> bool:
        """Return True if a quick check shows that no cell is missing or infinite."""


@dataclass(frozen=True)
class Dense:
    """A NumPy array that is read through the `Blocks` protocol."""

    array: AnyArray

    @property
    def shape(self) -> tuple[int, int]:
        return self.array.shape[0], self.array.shape[1]

    def read(self, rows: Selection = ALL, columns: Selection = ALL) -> AnyArray:
        if isinstance(rows, slice) or isinstance(columns, slice):
            return self.array[rows, columns]
        return self.array[np.ix_(rows, columns)]


@dataclass(frozen=True)
class Subset:
    """A view of some rows and columns of another table."""

    whole: Blocks
    rows: Selection
    columns: Selection

    @property
    def shape(self) -> tuple[int, int]:
        n_rows, n_columns = self.whole.shape
        return size(self.rows, n_rows), size(self.columns, n_columns)

    def read(self, rows: Selection = ALL, columns: Selection = ALL) -> AnyArray:
        n_rows, n_columns = self.whole.shape
        return self.whole.read(
            _within(self.rows, rows, n_rows), _within(self.columns, columns, n_columns)
        )


@dataclass(frozen=True)
class Patched:
    """A view of another table with some rows replaced. `rows` must be in increasing order."""

    whole: Blocks
    rows: IndexArray
    replacements: FloatArray

    @property
    def shape(self) -> tuple[int, int]:
        return self.whole.shape

    def read(self, rows: Selection = ALL, columns: Selection = ALL) -> AnyArray:
        block = np.array(self.whole.read(rows, columns), dtype=np.float64)
        asked = positions(rows, self.shape[0])
        nearest = np.searchsorted(self.rows, asked).clip(max=len(self.rows) - 1)
        replaced = self.rows[nearest] == asked
        block[replaced] = Dense(self.replacements).read(nearest[replaced], columns)
        return block


def subset(whole: Blocks, rows: Selection = ALL, columns: Selection = ALL) -> Blocks:
    """Select rows and columns. If nothing is left out, return `whole` itself."""
    rows, columns = compact(rows), compact(columns)
    part = Subset(whole, rows, columns)
    unchanged = isinstance(rows, slice) and isinstance(columns, slice) and part.shape == whole.shape
    if unchanged:
        return whole
    return whole.select(rows, columns) if isinstance(whole, Stored) else part


def compact(selection: Selection) -> Selection:
    """Turn consecutive positions into a slice, which can be read without a copy."""
    if isinstance(selection, slice) or len(selection) == 0:
        return selection
    first, last = int(selection[0]), int(selection[-1])
    consecutive = last - first + 1 == len(selection) and (selection[1:] > selection[:-1]).all()
    return slice(first, last + 1) if consecutive else selection


def size(selection: Selection, length: int) -> int:
    """Count the positions that are selected out of `length`."""
    return len(range(length)[selection]) if isinstance(selection, slice) else len(selection)


def positions(selection: Selection, length: int) -> IndexArray:
    """Return the selected positions as an array of indices."""
    return np.arange(*selection.indices(length)) if isinstance(selection, slice) else selection


def _within(outer: Selection, inner: Selection, length: int) -> Selection:
    """Compose two selections: `inner` selects among the positions that `outer` selects."""
    if not isinstance(outer, slice):
        return outer[inner]
    span = range(length)[outer]
    if not isinstance(inner, slice):
        return span.start + inner * span.step
    span = span[inner]
    return slice(span.start, span.stop, span.step)
