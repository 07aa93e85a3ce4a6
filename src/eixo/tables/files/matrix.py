"""Recognise a covariance or correlation matrix, whole or as a triangle."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import polars as pl

from eixo.arrays import BoolArray, FloatArray
from eixo.messages import InputError, Note, Option, _, note
from eixo.tables.files.names import check_distinct, numbered_names
from eixo.tables.files.records import Reading, ReadOptions, frame_of
from eixo.tables.files.rows import Row
from eixo.tables.files.spelling import is_number

_SHARE_OF_TYPOS = 0.05
_MOST_MARGINS = 4
_LAST_DIGIT = 0.0101  # correlations printed with two decimals, and rounded twice


def pad_triangle(rows: Sequence[Row]) -> list[Row] | None:
    """The rows at one length, if they grow by one number each as a lower triangle does."""
    start = next((at for at, row in enumerate(rows) if is_number(row.cells[-1])), len(rows))
    lengths = [len(row.cells) for row in rows[start:]]
    if len(lengths) < 3 or lengths[0] > 2 or any(b != a + 1 for a, b in pairwise(lengths)):
        return None
    padded = [Row(row.line, row.cells + [""] * (lengths[-1] - len(row.cells))) for row in rows]
    return [*rows[:start], *padded[start:]]


def recognise_matrix(reading: Reading, options: ReadOptions) -> Reading:
    if options.matrix is not False:
        reading = _without_margins(reading)
    n_rows, n_columns = reading.frame.shape
    may_be_square = 2 <= n_rows <= n_columns <= n_rows + 3
    if options.matrix is False or not (may_be_square or options.matrix):
        return reading
    columns = reading.numeric_columns()
    if len(columns) != n_rows:
        if options.matrix:
            raise next(iter(reading.unreadable.values()), _not_square(n_rows, len(columns)))
        return reading

    values = np.column_stack([column.cast(pl.Float64).to_numpy() for column in columns])
    names = [column.name for column in columns]
    labels = reading.naming_column()
    row_names = None if labels is None else labels.cast(pl.String).fill_null("").to_list()
    notes: list[Note] = []
    below = np.tri(n_rows, k=-1, dtype=bool)
    is_triangle = n_rows > 2 and any(np.isnan(values[half]).all() for half in (below, below.T))
    if is_triangle:
        values = np.where(np.isnan(values), values.T, values)
        notes.append(note("The file gives one triangle of the matrix; the other mirrors it."))

    if not options.matrix and not _looks_like_matrix(values, row_names == names, is_triangle):
        if row_names == names:
            _refuse_a_slip(values, names)
        return reading.noting(*_notes_on_distances(values))
    if (differs := below & ~np.isclose(values, values.T, rtol=1e-6, atol=0, equal_nan=True)).any():
        notes.append(_on_asymmetry(values, differs, names, bool(options.matrix)))
    values = np.where(below.T, values.T, values)

    if row_names is not None and names == numbered_names(n_columns)[-n_rows:]:
        names = row_names
        check_distinct(names)
    if not options.matrix:
        notes.insert(
            0,
            note(
                "The file is a covariance or correlation matrix, and was analysed as one. "
                "If its rows are observations, give {option}.",
                option=Option("matrix", False),
            ),
        )
    square = [pl.Series(name, values[:, at], nan_to_null=True) for at, name in enumerate(names)]
    frame = frame_of([pl.Series("", names), *square])
    return replace(reading, frame=frame, labels="", is_matrix=True, unreadable={}).noting(*notes)


def _without_margins(reading: Reading) -> Reading:
    """Papers print means and standard deviations beside or under their correlations."""
    n_rows, n_columns = reading.frame.shape
    if abs(n_rows - n_columns) > _MOST_MARGINS + 1 or (labels := reading.naming_column()) is None:
        return reading
    row_of = {str(label): row for row, label in enumerate(labels)}
    numeric = reading.numeric_columns()
    square = [column for column in numeric if column.name in row_of]
    margins = [column.name for column in numeric if column.name not in row_of]
    margins += sorted(set(row_of).difference(column.name for column in square))
    if len(square) < 3 or not 0 < len(margins) <= _MOST_MARGINS:
        return reading
    frame = frame_of([labels, *square])[[row_of[column.name] for column in square]]
    values = frame[:, 1:].to_numpy().astype(float)
    if (np.diag(values) != 1).any() or (np.abs(values) > 1).any():
        return reading
    return replace(reading, frame=frame).noting(
        note("Only the correlations were read, without {names!q}.", names=margins)
    )


def _looks_like_matrix(values: FloatArray, names_agree: bool, is_triangle: bool) -> bool:
    variances = np.diag(values)
    if not np.isfinite(values).all() or not (variances > 0).all():
        return False
    deviations = np.sqrt(variances)
    if (np.abs(values) > (1 + _LAST_DIGIT) * np.outer(deviations, deviations)).any():
        return False
    has_unit_diagonal = np.allclose(variances, 1)
    pairs = np.tri(len(values), k=-1, dtype=bool) & ((values != 0) | (values.T != 0))
    agreement = np.isclose(values, values.T, rtol=1e-3)[pairs].mean() if pairs.any() else 1.0
    if has_unit_diagonal and (values != np.round(values)).any():
        return True
    is_told = names_agree or is_triangle
    return bool(agreement >= 1 - _SHARE_OF_TYPOS and (is_told or pairs.sum() >= 2))


def _refuse_a_slip(values: FloatArray, names: list[str]) -> None:
    """A correlation of 45, typed for .45, must not turn a matrix into observations."""
    beyond = np.argwhere(np.abs(values) > 1 + _LAST_DIGIT)
    if (np.diag(values) == 1).all() and 0 < len(beyond) <= 2 < len(values):
        row, column = beyond[0]
        raise InputError(
            _(
                "The file looks like a correlation matrix, but {names!q} have {value:g}. Correct "
                "it, or read the rows as observations with {option}.",
                names=[names[row], names[column]],
                value=float(values[row, column]),
                option=Option("matrix", False),
            )
        )


def _notes_on_distances(values: FloatArray) -> list[Note]:
    if len(values) < 3 or np.diag(values).any() or not np.allclose(values, values.T):
        return []
    return [
        note(
            "The table is symmetric with zeros on its diagonal, as distances are. Its rows were "
            "taken for observations; distances call for principal coordinates analysis."
        )
    ]


def _on_asymmetry(values: FloatArray, differs: BoolArray, names: list[str], forced: bool) -> Note:
    """A note for a slip of the pen; an error for more."""
    with np.errstate(all="ignore"):
        scale = np.sqrt(np.abs(np.outer(np.diag(values), np.diag(values))))
        sizes = np.where(differs, np.nan_to_num(np.abs(values - values.T) / scale), -1)
    row, column = np.unravel_index(sizes.argmax(), sizes.shape)
    pair = {
        "names": [names[row], names[column]],
        "lower": float(values[row, column]),
        "upper": float(values[column, row]),
    }
    n_pairs = len(values) * (len(values) - 1) / 2
    if not forced and (sizes > _LAST_DIGIT).sum() > _SHARE_OF_TYPOS * n_pairs:
        raise InputError(
            _(
                "The file looks like a correlation matrix, but is not symmetric: {names!q} have "
                "{lower:g} below the diagonal and {upper:g} above. Correct it, use the lower "
                "triangle with {matrix}, or read the rows as observations with {table}.",
                matrix=Option("matrix", True),
                table=Option("matrix", False),
                **pair,
            )
        )
    return note(
        "The matrix is not quite symmetric: {names!q} have {lower:g} below the diagonal and "
        "{upper:g} above. The lower triangle was used.",
        **pair,
    ).as_warning()


def _not_square(n_rows: int, n_columns: int) -> InputError:
    return InputError(
        _(
            "{option} needs a square table, but this one has {rows:,} rows and {columns:,} "
            "numeric columns.",
            option=Option("matrix", True),
            rows=n_rows,
            columns=n_columns,
        )
    )
