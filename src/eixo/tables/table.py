"""One view of an array, a frame or a file: named columns, each of one kind."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from copy import copy
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np

from eixo.arrays import ALL, EPSILON, AnyArray, Blocks, FloatArray, IndexArray, Selection
from eixo.messages import InputError, Note, Option, _
from eixo.tables.options import ReadOptions
from eixo.tables.plan import Plan

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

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

    stream: Any = None  # a `Stream`, where the table is only the head of a longer one

    source: str | None = None  # the path or pattern given
    files: Sequence[str] = ()
    plan = Plan()
    parsed: "Table | None" = None  # before `na` or the plan took out any cell or row
    kept_rows: Selection = ALL  # of `parsed`
    spelled: "Callable[[], list[pl.Series]] | None" = None  # gives a file's cells as written
    notes: tuple[Note, ...] = ()
    row_names: Hashable | None = None  # the column that the source itself gives as labels
    name_parts: Mapping[str, Sequence[str]] = {}  # of the names that join several rows of header
    is_matrix = False
    unreadable: Mapping[Any, InputError] = {}  # what to raise if one of these columns is used

    @abstractmethod
    def numbers(self, columns: IndexArray) -> Blocks:
        """Some numeric or boolean columns, without a copy where that can be done."""

    @abstractmethod
    def cells(self, column: int, rows: Selection = ALL) -> AnyArray:
        """The values of a column of any kind, as they are stored."""

    def precision(self, columns: IndexArray) -> FloatArray | float:
        """The relative spacing of the numbers that each column's type can hold."""
        return EPSILON

    def ranges(self, columns: IndexArray, rows: slice) -> tuple[AnyArray, AnyArray]:
        """The least and the greatest number that each column has in some rows, or NaN."""
        block = np.asfortranarray(self.numbers(columns).read(rows))
        return np.fmin.reduce(block), np.fmax.reduce(block)

    def holds_digits(self, column: int) -> bool:
        """Whether `numbers` can read a column of codes or periods, such as 007 or 2024."""
        return False

    def search(self, column: int, pattern: str) -> IndexArray:
        """The rows in which a column of text matches a regular expression."""
        return np.flatnonzero([bool(re.search(pattern, text)) for text in self.texts(column)])

    def take(self, rows: Selection) -> "Table":
        """Some of the rows, in order."""
        raise NotImplementedError

    def without_codes(self, options: ReadOptions) -> "Table":
        """The same table, in which the cells that `na` names are missing."""
        raise NotImplementedError

    def changed(self, **attributes: Any) -> Self:
        table = copy(self)
        vars(table).update(attributes)
        return table

    def like(self, other: "Table") -> Self:
        """This table, with what another knows about where their cells came from."""
        known = (
            "source",
            "files",
            "plan",
            "notes",
            "row_names",
            "name_parts",
            "unreadable",
            "first_row",
        )
        return self.changed(**{name: getattr(other, name) for name in known})

    def with_categories(self, names: Collection[Hashable]) -> Self:
        """The same table, in which some columns of numbers, such as years, are categories."""
        pairs = zip(self.names, self.kinds, strict=True)
        kinds = (Kind.CATEGORY if name in names else kind for name, kind in pairs)
        return self.changed(kinds=list(kinds)) if names else self

    def noting(self, *notes: Note) -> Self:
        return self.changed(notes=(*self.notes, *notes))

    def texts(self, column: int, rows: Selection = ALL) -> list[str]:
        return as_texts(self.cells(column, rows))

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
            require_distinct(self.names)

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


def require_distinct(names: Names) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(
            _(
                "More than one column is named {names!q}. Give each column a name of its own.",
                names=repeated,
            )
        )


def as_texts(cells: AnyArray) -> list[str]:
    """Cells as they were typed: whole numbers without `.0`, and nothing for a missing one."""
    if cells.dtype.kind == "M":
        return [text.removesuffix("NaT") for text in np.datetime_as_string(cells, unit="auto")]
    return [cell if isinstance(cell, str) else _as_text(cell) for cell in cells.tolist()]


def _as_text(cell: object) -> str:
    text = str(cell).removesuffix(".0").removesuffix(" 00:00:00")
    return "" if text in ("None", "nan", "<NA>", "NaT") else text


def _is_boolean(name: object) -> bool:
    return isinstance(name, bool | np.bool_)


def loosely(name: Hashable) -> str:
    """A name in a form that ignores its case, its spaces and how a wavelength is written."""
    text = " ".join(unicodedata.normalize("NFC", str(name)).casefold().split())
    number = _DECIMAL.fullmatch(text)
    return f"{number[1]}.{number[2]}".removesuffix(".") if number else text
