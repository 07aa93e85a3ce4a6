"""Transforms that come before centring, applied a block at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from eixo.arrays import ALL, EPSILON, AnyArray, Blocks, BoolArray, FloatArray, IndexArray, Selection
from eixo.messages import Note, Option, RowError, _, note
from eixo.model.row_labels import RowLabels
from eixo.solvers.passes import row_blocks
from eixo.solvers.threads import in_parallel
from eixo.sparse import Sparse
from eixo.tables.table import Names

Function = Callable[[FloatArray], FloatArray]


@dataclass(frozen=True)
class Transform:
    """The transform (`of_cell`(x) - offset) / divisor, with offset and divisor found per row."""

    of_cell: Function
    inverse: Function | None = None
    refuses: Callable[[FloatArray], BoolArray] | None = None
    advice: Note | None = None
    row_offset: Function | None = None
    row_divisor: Function | None = None

    @property
    def by_row(self) -> bool:
        """Whether the transform needs the whole row, so that one missing cell empties the row."""
        return self.row_offset is not None or self.row_divisor is not None


def _row_mean(block: FloatArray) -> FloatArray:
    return np.asarray(block.mean(axis=1))


def _row_norm(block: FloatArray) -> FloatArray:
    return np.asarray(np.linalg.norm(block, axis=1))


def _row_std(block: FloatArray) -> FloatArray:
    std = _row_norm(block - _row_mean(block)[:, None]) / np.sqrt(max(block.shape[1] - 1, 1))
    return np.where(std <= 8 * EPSILON * np.abs(_row_mean(block)), 0, std)


_NOT_NEGATIVE = note("It needs values of zero or more.")

TRANSFORMS = {
    "log": Transform(
        np.log,
        np.exp,
        lambda x: x <= 0,
        note(
            "It needs values above zero; {other} takes zeros.", other=Option("transform", "log1p")
        ),
    ),
    "log1p": Transform(np.log1p, np.expm1, lambda x: x <= -1, note("It needs values above -1.")),
    "sqrt": Transform(np.sqrt, lambda x: np.maximum(x, 0) ** 2, lambda x: x < 0, _NOT_NEGATIVE),
    "hellinger": Transform(np.sqrt, None, lambda x: x < 0, _NOT_NEGATIVE, row_divisor=_row_norm),
    "clr": Transform(
        np.log,
        None,
        lambda x: x <= 0,
        note(
            "It needs values above zero: replace the zeros, or use {other}.",
            other=Option("transform", "hellinger"),
        ),
        row_offset=_row_mean,
    ),
    "snv": Transform(np.positive, row_offset=_row_mean, row_divisor=_row_std),
}


@dataclass(frozen=True)
class Transformed:
    values: Blocks
    name: str
    offsets: FloatArray | None
    divisors: FloatArray | None
    emptied: IndexArray  # rows that have no value now, because some of their cells had none

    @property
    def shape(self) -> tuple[int, int]:
        return self.values.shape

    def read(self, rows: Selection = ALL, columns: Selection = ALL) -> AnyArray:
        block = TRANSFORMS[self.name].of_cell(np.asarray(self.values.read(rows, columns), float))
        if self.offsets is not None:
            block -= self.offsets[rows, None]
        if self.divisors is not None:
            block /= self.divisors[rows, None]
        return block


@dataclass(frozen=True)
class Transformation:
    """One of the `TRANSFORMS`, as a step of the preprocessing."""

    name: str

    @property
    def mixes_columns(self) -> bool:
        return TRANSFORMS[self.name].by_row

    def apply(self, values: Blocks, names: Names, labels: RowLabels) -> Blocks:
        return transformed(values, self.name, names, labels)

    def undo(self, values: FloatArray) -> FloatArray:
        return untransformed(values, self.name)

    def methods(self) -> Iterator[str]:
        titles = {
            "log": _("the natural logarithm"),
            "log1p": "log(1 + x)",
            "sqrt": _("the square root"),
            "hellinger": _("the Hellinger transformation"),
            "clr": _("the centred log-ratio"),
            "snv": _("the standard normal variate"),
        }
        yield _("Before centring, {name} was applied to the values.", name=titles[self.name])


def untransformed(values: FloatArray, name: str | None) -> FloatArray:
    """Undo the transform. One that needs whole rows has no inverse, so the values stay as given."""
    inverse = None if name is None else TRANSFORMS[name].inverse
    return values if inverse is None else inverse(values)


def _still_sparse(values: Sparse, transform: Transform) -> Sparse | None:
    """Transform a sparse matrix, or return None if zeros would change or a cell is not valid."""
    with np.errstate(all="ignore"):
        if transform.row_offset is not None or transform.of_cell(np.zeros(1)).any():
            return None
        values = values.mapped(transform.of_cell)
        if transform.row_divisor is _row_norm:
            values = values.with_unit_rows()
    return values if values.is_finite() else None


def transformed(values: Blocks, name: str | None, names: Names, labels: RowLabels) -> Blocks:
    """Check each cell against the transform's domain, and compute the row offsets and divisors."""
    if name is None:
        return values
    transform, option = TRANSFORMS[name], Option("transform", name)
    if isinstance(values, Sparse) and (sparse := _still_sparse(values, transform)) is not None:
        return sparse
    offsets = None if transform.row_offset is None else np.empty(values.shape[0])
    divisors = None if transform.row_divisor is None else np.empty(values.shape[0])

    emptied = np.zeros(values.shape[0] if transform.by_row else 0, dtype=bool)

    def scan(blocks: Iterator[slice]) -> None:
        for rows in blocks:
            block = np.asarray(values.read(rows), dtype=np.float64)
            refused = np.isinf(block)
            if transform.refuses is not None:
                refused |= transform.refuses(block)
            if refused.any():
                row, column = np.argwhere(refused)[0]
                message = _(
                    "{option} cannot take the value {value:g} of the column {name!q}, in row "
                    "{row!q}.",
                    option=option,
                    value=block[row, column],
                    name=names[column],
                    row=labels.text(rows.start + row),
                )
                raise RowError(f"{message} {transform.advice or ''}".strip(), rows.start + int(row))
            cells = transform.of_cell(block) if transform.by_row else block
            if transform.by_row and (missing := np.isnan(block)).any():
                emptied[rows] = missing.any(axis=1) & ~missing.all(axis=1)
            if offsets is not None and transform.row_offset is not None:
                offsets[rows] = transform.row_offset(cells)
            if divisors is not None and transform.row_divisor is not None:
                divisors[rows] = transform.row_divisor(cells)

    in_parallel(scan, row_blocks(values.shape))
    if divisors is not None and name == "hellinger":  # a site where nothing was found is left out
        divisors[divisors == 0] = np.nan
    if divisors is not None and len(flat := np.flatnonzero(divisors == 0)):
        raise RowError(
            _(
                "{option} cannot take row {row!q}: all its values are {value:g}. Remove the row.",
                option=option,
                row=labels.text(int(flat[0])),
                value=float(values.read(flat[:1], slice(0, 1))[0, 0]),
            ),
            int(flat[0]),
        )
    return Transformed(values, name, offsets, divisors, np.flatnonzero(emptied))
