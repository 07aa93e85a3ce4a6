"""Recognise a covariance or correlation matrix, whole or as a triangle."""

import numpy as np
import polars as pl

from eixo.arrays import BoolArray, FloatArray
from eixo.messages import InputError, Note, Option, _, note
from eixo.tables.files.names import numbered_names
from eixo.tables.polars_table import PolarsTable, as_polars
from eixo.tables.table import Kind, Table
from eixo.tables.words import is_saved_index

_SHARE_OF_TYPOS = 0.05
_MOST_MARGINS = 4
_LAST_DIGIT = 0.0101  # correlations printed with two decimals, and rounded twice


def recognise_matrix(table: Table) -> Table:
    """Any other table comes back as it is."""
    is_told, parsed = bool(table.plan.options.matrix), as_polars(table)
    text = next(iter(parsed.of_kind(Kind.TEXT).tolist()), None)
    labels = text if parsed.row_names is None else parsed.find(parsed.row_names)
    row_names = None if labels is None else parsed.texts(labels)
    numeric = [at for at in parsed.of_kind(Kind.NUMBER).tolist() if at != labels]
    numeric = [at for at in numeric if not is_saved_index(parsed.names[at])]
    values = np.array([parsed.floats(at) for at in numeric]).reshape(-1, table.n_rows).T
    filled = np.flatnonzero(~np.isnan(values).all(axis=0)).tolist()
    values, names = values[:, filled], [str(parsed.names[numeric[at]]) for at in filled]
    notes: list[Note] = []
    if row_names is not None and (shared := _correlated(values, names, row_names)):
        margins = sorted({*names, *row_names}.difference(shared))
        notes.append(note("Only the correlations were read, without {names!q}.", names=margins))
        values = values[np.ix_([*map(row_names.index, shared)], [*map(names.index, shared)])]
        names = row_names = shared
    if (n_rows := len(values)) != len(names):
        if is_told:
            raise next(iter(table.unreadable.values()), _not_square(n_rows, len(names)))
        return table

    below = np.tri(n_rows, k=-1, dtype=bool)
    is_triangle = n_rows > 2 and any(np.isnan(values[half]).all() for half in (below, below.T))
    if is_triangle:
        values = np.where(np.isnan(values), values.T, values)
        notes.append(note("The file gives one triangle of the matrix; the other mirrors it."))

    if not is_told and not _looks_like_matrix(values, row_names == names, is_triangle):
        if row_names == names:
            _refuse_a_typo(values, names)
        return table.noting(*_notes_on_distances(values))
    if (differs := below & ~np.isclose(values, values.T, rtol=1e-6, atol=0, equal_nan=True)).any():
        notes.append(_on_asymmetry(values, differs, names, is_told))
    values = np.where(below.T, values.T, values)

    if row_names is not None and names == numbered_names(len(parsed.names))[-n_rows:]:
        names = row_names
    if not is_told:
        notes.insert(
            0,
            note(
                "The file is a covariance or correlation matrix, and was analysed as one. "
                "If its rows are observations, give {option}.",
                option=Option("matrix", False),
            ),
        )
    square = [pl.Series(name, values[:, at], nan_to_null=True) for at, name in enumerate(names)]
    matrix = PolarsTable.of([pl.Series("", names), *square]).like(table)
    return matrix.changed(row_names="", is_matrix=True, unreadable={}).noting(*notes)


def _correlated(values: FloatArray, names: list[str], row_names: list[str]) -> list[str]:
    """The variables of a correlation matrix that has means or SDs beside or under it."""
    shared = [name for name in names if name in row_names]
    if len(shared) < 3 or not 0 < len({*names, *row_names}) - len(shared) <= _MOST_MARGINS:
        return []
    square = values[np.ix_([*map(row_names.index, shared)], [*map(names.index, shared)])]
    return [] if (np.diag(square) != 1).any() or (np.abs(square) > 1).any() else shared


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


def _refuse_a_typo(values: FloatArray, names: list[str]) -> None:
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
    """A few mistyped pairs get a note, and more are an error."""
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
