"""Build a fit from a covariance or correlation matrix alone."""

from dataclasses import replace

import numpy as np

from eixo.arrays import BoolArray, FloatArray, IndexArray
from eixo.memory import require_memory
from eixo.messages import InputError, Note, Option, _, note
from eixo.model.components import require_components
from eixo.model.decomposition import MOST_ROWS, Decomposition
from eixo.model.dependence import dependency
from eixo.model.fit import Fit, Provenance
from eixo.model.preprocessing import Preprocessing, Standardisation
from eixo.model.settings import Settings, refuse_options
from eixo.solvers.matrix import MATRIX_RANK_TOLERANCE, correlation_of, solve_matrix
from eixo.solvers.memory_checks import SQUARES_HELD
from eixo.tables.table import Kind, Names, Table

# These tolerances, in units of correlation, allow for single precision and for two printed
# decimals.
ASYMMETRY = 1e-6
PRINTED_ROUNDING = 0.005

NEED_ROWS = (
    "labels",
    "annotations",
    "supplementary",
    "supplementary_rows",
    "weights",
    "column_weights",
    "transform",
    "missing",
    "robust",
    "ordered",
    "device",
)


def fit_matrix(table: Table, settings: Settings) -> Fit:
    if settings.missing == "complete":  # a matrix is always complete, so this asks for nothing
        settings = replace(settings, missing=None)
    refuse_options(settings, NEED_ROWS, _("a covariance or correlation matrix, which has no rows"))
    if (n_rows := settings.n_rows) is not None and n_rows > MOST_ROWS:
        raise InputError(
            _(
                "{option} is the number of rows behind the matrix: a whole number, 2 or more.",
                option=Option("n_rows"),
            )
        )
    matrix, names = _chosen_part(table, settings)
    _require_dispersion(matrix, names)
    matrix = (matrix + matrix.T) / 2
    std = np.sqrt(matrix.diagonal())
    scaled = bool(settings.scale or np.allclose(std, 1, rtol=ASYMMETRY, atol=0))
    notes = (*table.notes, *_indefinite(correlation_of(matrix)))
    solution = solve_matrix(correlation_of(matrix) if scaled else matrix, settings.wanted)
    standardisation = Standardisation(None, std, 1 / std if scaled else np.ones_like(std), scaled)
    decomposition = Decomposition(
        names,
        standardisation.variances,
        solution.eigenvalues,
        solution.loadings,
        None if n_rows is None else int(n_rows),
        n_rows,
        settings.ddof,
        dispersion=solution.dispersion,
        chosen_count=None if settings.wanted is None else solution.loadings.shape[1],
    )
    provenance = Provenance(source=table.source, files=tuple(table.files), notes=notes)
    fit = Fit(decomposition, Preprocessing((), (), standardisation), provenance=provenance)
    require_components(fit, settings.wanted)
    dependent = [names[column] for column in solution.dependent]
    return fit.noting(*dependency(fit, dependent)) if dependent else fit


def _chosen_part(table: Table, settings: Settings) -> tuple[FloatArray, Names]:
    numeric = table.of_kind(Kind.NUMBER)
    numeric = numeric[[table.names[column] != table.row_names for column in numeric.tolist()]]
    if len(numeric) != table.n_rows or table.n_rows == 0:
        raise InputError(
            _(
                "A covariance or correlation matrix is square, and this one has {n_rows:,} rows "
                "and {n_columns:,} numeric columns. A table of observations goes to eixo.pca.",
                n_rows=table.n_rows,
                n_columns=len(numeric),
            )
        )
    require_memory(2 * SQUARES_HELD * len(numeric) ** 2, _("Analyse fewer variables."))
    chosen = np.ones(len(numeric), dtype=bool)
    if settings.columns is not None:
        chosen = np.isin(numeric, table.locate(settings.columns, "columns"))
    chosen &= ~np.isin(numeric, table.locate(settings.exclude, "exclude"))
    if not chosen.any():
        raise InputError(_("There is no numeric column to analyse."))
    kept = np.flatnonzero(chosen)
    matrix = table.numbers(numeric).read(_rows_like_columns(table, numeric)[kept], kept)
    return np.array(matrix, dtype=np.float64), table.names_at(numeric[kept])


def _rows_like_columns(table: Table, numeric: IndexArray) -> IndexArray:
    """Order the rows like the columns if they have the same names, or else keep their order."""
    if table.index is not None and table.index.is_unique:
        order = table.index.get_indexer(list(table.names_at(numeric)))  # type: ignore[arg-type]
        if (order >= 0).all():
            return np.asarray(order)
    return np.arange(table.n_rows)


def _require_dispersion(matrix: FloatArray, names: Names) -> None:
    def first(wrong: BoolArray) -> dict[str, object]:
        row, column = np.argwhere(wrong)[0]
        return {
            "row": names[row],
            "column": names[column],
            "value": matrix[row, column],
            "mirror": matrix[column, row],
        }

    if (wrong := ~np.isfinite(matrix)).any():
        raise InputError(
            _("The matrix has no finite value in row {row!q}, column {column!q}.", **first(wrong))
        )
    if (wrong := np.diag(matrix.diagonal() <= 0)).any():
        raise InputError(
            _(
                "The variance of {row!q} is {value:g}, and it must be above zero. Leave that "
                "variable out of the matrix.",
                **first(wrong),
            )
        )
    correlation = correlation_of(matrix)
    if (wrong := np.abs(correlation - correlation.T) > ASYMMETRY).any():
        raise InputError(
            _(
                "The matrix is not symmetric: row {row!q}, column {column!q} holds {value:.8g}, "
                "and row {column!q}, column {row!q} holds {mirror:.8g}. Correct one of them.",
                **first(wrong),
            )
        )
    if (wrong := np.abs(correlation) > 1 + PRINTED_ROUNDING).any():
        raise InputError(
            _(
                "The value {value:g} in row {row!q}, column {column!q} means a correlation beyond "
                "1 or -1. Correct it.",
                **first(wrong),
            )
        )


def _indefinite(correlation: FloatArray) -> tuple[Note, ...]:
    """Note negative eigenvalues that rounding can explain, and raise an error for larger ones."""
    eigenvalues = np.linalg.eigvalsh(correlation)
    if eigenvalues[0] > -MATRIX_RANK_TOLERANCE * eigenvalues[-1]:
        return ()
    if eigenvalues[0] < -2 * PRINTED_ROUNDING * np.sqrt(len(correlation)):
        raise InputError(
            _(
                "No table has these correlations: the matrix is not positive semidefinite, with an "
                "eigenvalue of {value:.3g}. Look for a mistyped entry, or compute the matrix from "
                "the complete rows.",
                value=eigenvalues[0],
            )
        )
    return (
        note(
            "The matrix has negative eigenvalues, down to {value:.2g}, as rounded correlations "
            "can. Those components are left out.",
            value=float(eigenvalues[0]),
        ),
    )
