"""Notice if the caller changes an array between the fit and a later use of its rows."""

from collections.abc import Iterator

from xxhash import xxh3_64_intdigest

from eixo.arrays import ALL, AnyArray, Blocks, Selection, Stored
from eixo.messages import InputError, _
from eixo.solvers.threads import in_parallel

Place = tuple[tuple[int, int, int], tuple[int, int, int]]


class Watched:
    """A wrapper that hashes each block as the fit reads it, while the block is in the CPU cache."""

    def __init__(self, values: Blocks) -> None:
        self.values = values
        self.hashes: dict[Place, int] = {}
        self.recording = True

    @property
    def shape(self) -> tuple[int, int]:
        return self.values.shape

    def read(self, rows: Selection = ALL, columns: Selection = ALL) -> AnyArray:
        block = self.values.read(rows, columns)
        if self.recording and isinstance(rows, slice) and isinstance(columns, slice):
            place = rows.indices(self.shape[0]), columns.indices(self.shape[1])
            if place not in self.hashes:
                block = _contiguous(block)
                self.hashes[place] = _hash(block)
        return block

    def require_unchanged(self) -> None:
        def unchanged(places: Iterator[Place]) -> bool:
            return all(
                _hash(_contiguous(self.values.read(slice(*rows), slice(*columns))))
                == self.hashes[rows, columns]
                for rows, columns in places
            )

        if not all(in_parallel(unchanged, sorted(self.hashes))):
            raise _changed()


class Sealed:
    """The hashes of a sparse matrix or an array on a device, which is not read in blocks."""

    def __init__(self, values: Stored) -> None:
        self._values = values
        self._hashes = self._current()

    def _current(self) -> list[int]:
        return [_hash(_contiguous(array)) for array in self._values.fingerprint()]

    def require_unchanged(self) -> None:
        if self._current() != self._hashes:
            raise _changed()


def _changed() -> InputError:
    return InputError(
        _(
            "The data has changed since the fit, so its rows no longer belong to this result. Fit "
            "again, or fit on a copy."
        )
    )


def _contiguous(block: AnyArray) -> AnyArray:
    return block if block.flags.forc else block.copy(order="K")


def _hash(block: AnyArray) -> int:
    return xxh3_64_intdigest(block.ravel(order="K").data)
