"""One view of an array, a frame or a file: named columns, each of one kind."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from eixo.arrays import ALL, EPSILON, AnyArray, Blocks, FloatArray, IndexArray, Selection
from eixo.messages import InputError, Note, Option, _

if TYPE_CHECKING:
    import pandas as pd

    from eixo.tables.streams.stream import Stream

Names: TypeAlias = Sequence[Hashable]

_DECIMAL = re.compile(r"([0-9]{3,})[.,]([0-9]*?)0*")  # but item 1.10 is not item 1.1


class Kind(Enum):
    NUMBER = auto()
    BOOLEAN = auto()
    TEXT = auto()
    CATEGORY = auto()
    DATE = auto()
    OTHER = auto()


class Table(ABC):
    """Columns are addressed by position. An array's columns are named 0, 1, 2, ..."""

    names: Names
    kinds: Sequence[Kind]
    n_rows: int

    borrowed = True  # the caller can still write to the memory behind it
    own_index: "pd.Index[Any] | None" = None  # of a pandas frame, even if it is just 0, 1, 2, ...
    index: "pd.Index[Any] | None" = None  # the same, where it names the rows
    first_row = 0  # rows without labels are numbered from here

    stream: "Stream | None" = None  # where the table is only the head of a longer one

    # What only a file tells.
    source: str | None = None  # the path or pattern given
    files: Sequence[str] = ()
    notes: tuple[Note, ...] = ()
    row_names: Hashable | None = None
    is_matrix = False
    unreadable: Mapping[Any, InputError] = {}

    @abstractmethod
    def numbers(self, columns: IndexArray) -> Blocks:
        """Some numeric or boolean columns, without a copy where that can be done."""

    @abstractmethod
    def cells(self, column: int, rows: Selection = ALL) -> AnyArray:
        """The values of a column of any kind, as they are stored."""

    def precision(self, columns: IndexArray) -> FloatArray | float:
        """The relative spacing of the numbers that each column's type can hold."""
        return EPSILON

    def holds_digits(self, column: int) -> bool:
        """Whether a column of text is one of codes, such as 007, that `numbers` can read too."""
        return False

    def with_empty_columns(self) -> "Table":
        """With those that a file's reader left out. To a model, their cells are missing ones."""
        return self

    def series(self, column: int) -> "pd.Series[Any]":
        import pandas as pd

        return pd.Series(self.cells(column), name=self.names[column])

    def floats(self, column: int) -> FloatArray:
        """A copy of one numeric column."""
        return np.array(self.numbers(np.array([column])).read()[:, 0], dtype=np.float64)

    @property
    def has_names(self) -> bool:
        return not isinstance(self.names, range)

    def of_kind(self, *kinds: Kind) -> IndexArray:
        if self.kinds.count(kinds[0]) == len(self.kinds):
            return np.arange(len(self.kinds))
        return np.flatnonzero([kind in kinds for kind in self.kinds])

    def names_at(self, columns: IndexArray) -> Names:
        if len(columns) == len(self.names) and (columns[1:] > columns[:-1]).all():
            return self.names
        return tuple(self.names[column] for column in columns.tolist())

    def find(self, name: Hashable) -> int | None:
        """The column of this name or, failing that, the only one that is `loosely` the same."""
        exact = self._by_name.get(name)
        return self._by_loose_name.get(loosely(name)) if exact is None else exact

    def locate(self, names: Iterable[Hashable], option: str) -> IndexArray:
        """The columns named in an option, each once, or those where a mask is true."""
        names = list(names)
        is_mask = len(names) == len(self.names) and all(map(_is_boolean, names))
        if is_mask and not any(map(_is_boolean, self.names)):
            return np.flatnonzero(np.array(names))
        found: dict[int, None] = {}
        for name in names:
            column = self.find(name) if isinstance(name, Hashable) else None
            if column is None or _is_boolean(name) != _is_boolean(self.names[column]):  # True == 1
                raise self._unknown(name, option)
            found[column] = None
        return np.array(list(found), dtype=np.intp)

    def require_distinct_names(self) -> None:
        if self.has_names and len(self._by_name) < len(self.names):
            repeated = [name for name, count in Counter(self.names).items() if count > 1]
            raise InputError(
                _(
                    "More than one column is named {names!q}. Give each column a name of its own.",
                    names=repeated,
                )
            )

    @cached_property
    def _by_name(self) -> dict[Hashable, int]:
        return {name: column for column, name in enumerate(self.names)}

    @cached_property
    def _by_loose_name(self) -> dict[str, int]:
        loose = [loosely(name) for name in self.names]
        counts = Counter(loose)
        return {name: column for column, name in enumerate(loose) if counts[name] == 1}

    def _unknown(self, name: Hashable, option: str) -> InputError:
        from difflib import get_close_matches

        message = _(
            "{option} names {name!q}, and there is no such column.",
            option=Option(option),
            name=str(name),
        )
        if close := get_close_matches(loosely(name), self._by_loose_name, n=1, cutoff=0.75):
            hint = _("Did you mean {name!q}?", name=self.names[self._by_loose_name[close[0]]])
        else:
            hint = _("The columns are {names!q}.", names=list(self.names))
        return InputError(f"{message} {hint}")


def _is_boolean(name: object) -> bool:
    return isinstance(name, bool | np.bool_)


def loosely(name: Hashable) -> str:
    """Whatever the case and spaces, and however a number such as a wavelength is written."""
    text = " ".join(unicodedata.normalize("NFC", str(name)).casefold().split())
    number = _DECIMAL.fullmatch(text)
    return f"{number[1]}.{number[2]}".removesuffix(".") if number else text
