"""Project rows onto the components, and reconstruct rows from their scores."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from eixo.arrays import ALL, AnyArray, Blocks, FloatArray, IndexArray, Selection, subset
from eixo.memory import require_memory
from eixo.messages import Option, _
from eixo.model.fit import Fit, remember
from eixo.solvers.matrix import correlation_of
from eixo.solvers.passes import BLOCK_CELLS, centred_product, row_blocks
from eixo.solvers.sparse_passes import centred_row_squares
from eixo.solvers.threads import cut, in_parallel
from eixo.sparse import Sparse

# This ridge keeps a singular correlation matrix invertible, and is too small to move an estimate.
RIDGE = 1e-10


@dataclass(frozen=True)
class Standardised:
    """Z, a block at a time: centred, scaled as in the fit, and with missing cells estimated."""

    fit: Fit
    values: Blocks

    @property
    def shape(self) -> tuple[int, int]:
        return self.values.shape

    def read(self, rows: Selection = ALL, columns: Selection = ALL) -> FloatArray:
        block: FloatArray = self.values.read(rows) - self.fit.require_center(_("scores"))
        block *= self.fit.standardisation.factor
        if (missing := np.isnan(block)).any():
            _estimate(self.fit, block, missing)
        return block[:, columns]


@remember
def scores(fit: Fit) -> FloatArray:
    """Return the scores F of every row, in the table's order. A row with no value gets NaN."""
    data = fit.require_data(_("scores"))
    return scores_of(fit, data.values(), data.incomplete)


def coordinates_on(fit: Fit, axes: FloatArray) -> FloatArray:
    """Return Z times `axes`, for every row of the table."""
    data = fit.require_data(_("scores"))
    return scores_of(fit, data.values(), data.incomplete, axes)


def scores_of(
    fit: Fit, values: Blocks, incomplete: IndexArray, axes: FloatArray | None = None
) -> FloatArray:
    """Multiply Z by the loadings or by `axes`, estimating the gaps of the `incomplete` rows."""
    axes = fit.loadings if axes is None else axes
    way_on = _("Keep fewer components, with {option}.", option=Option("n_components"))
    require_memory(values.shape[0] * axes.shape[1], way_on)
    center = fit.require_center(_("scores"))
    coordinates = centred_product(values, center, fit.standardisation.factor[:, None] * axes)

    incomplete = incomplete[np.isnan(coordinates[incomplete, 0])]  # imputed rows are already done

    def estimate(blocks: Iterator[slice]) -> None:
        for part in blocks:
            rows = incomplete[part]
            coordinates[rows] = Standardised(fit, values).read(rows) @ axes

    if len(incomplete):
        in_parallel(estimate, row_blocks((len(incomplete), values.shape[1])))
    return coordinates


def standardised(fit: Fit, rows: Selection | None = None) -> FloatArray:
    """Return Z for the given rows, or by default for the active rows."""
    data = fit.require_data(_("the standardised table"))
    values = data.values(data.active if rows is None else rows)
    require_memory(2 * values.shape[0] * values.shape[1], _("Analyse fewer rows."))
    return Standardised(fit, values).read()


def squared_distances(fit: Fit, values: Blocks, components: int = 0) -> FloatArray:
    """Return the squared distance of each row of Z from the centre.

    With `components`, the distance is from the space that so many leading components span.
    """
    axes = fit.loadings[:, :components]
    if not isinstance(values, Sparse):
        return _distances_by_block(fit, values, axes)
    center = fit.require_center(_("scores"))
    lengths, sizes = centred_row_squares(values, center, fit.standardisation.factor)
    within = centred_product(values, center, fit.standardisation.factor[:, None] * axes)
    distances: FloatArray = lengths - np.einsum("ik,ik->i", within, within)
    # Subtraction loses the digits of a small distance, and gives NaN for a row with a gap, so those
    # rows are computed directly.
    if len(unsure := np.flatnonzero(~(distances > 1e-6 * sizes))):
        distances[unsure] = _distances_by_block(fit, subset(values, unsure), axes)
    return distances


def _distances_by_block(fit: Fit, values: Blocks, axes: FloatArray) -> FloatArray:
    distances = np.empty(values.shape[0])

    def measure(blocks: Iterator[slice]) -> None:
        for rows in blocks:
            block = Standardised(fit, values).read(rows)
            if axes.shape[1]:
                block -= block @ axes @ axes.T
            distances[rows] = np.einsum("ij,ij->i", block, block)

    in_parallel(measure, row_blocks(values.shape, fewest=8))
    return distances


def reconstruct(fit: Fit, coordinates: FloatArray, components: IndexArray) -> FloatArray:
    """Rebuild rows in the variables' own units from their scores on the given components."""
    require_memory(
        2 * len(coordinates) * len(fit.variables), _("Reconstruct fewer rows at a time.")
    )
    per_unit = np.divide(
        1,
        fit.standardisation.factor,
        out=np.zeros_like(fit.standardisation.factor),
        where=fit.standardisation.factor > 0,
    )
    rows: FloatArray = coordinates @ (fit.loadings[:, components].T * per_unit)
    rows += fit.require_center(_("a reconstruction"))
    return fit.preprocessing.undo(rows)


def _estimate(fit: Fit, block: FloatArray, missing: AnyArray) -> None:
    """Fill each gap in place with its conditional mean, given the known cells of its row."""
    counts = missing.sum(axis=1)
    block[missing] = 0
    axes = _filling_axes(fit)
    width = 0 if axes is None else axes.shape[1]
    for count in np.unique(counts[(counts > 0) & (counts < block.shape[1])]).tolist():
        alike = np.flatnonzero(counts == count)
        for part in cut(len(alike), max(BLOCK_CELLS // max(count, width) ** 2, 1)):
            rows = alike[part]
            gaps = np.nonzero(missing[rows])[1].reshape(len(rows), count)
            known = block[rows]
            block[rows[:, None], gaps] = (
                _by_precision(fit, known, gaps) if axes is None else _by_axes(axes, known, gaps)
            )
    block[counts == block.shape[1]] = np.nan


@remember
def _precision(fit: Fit) -> FloatArray:
    assert fit.decomposition.dispersion is not None
    eigenvalues, vectors = np.linalg.eigh(correlation_of(fit.decomposition.dispersion))
    precision: FloatArray = vectors / np.maximum(eigenvalues, RIDGE) @ vectors.T
    return precision


def _by_precision(fit: Fit, rows: FloatArray, gaps: IndexArray) -> FloatArray:
    """With P = R⁻¹, the gaps g of a standardised row z are -P[g, g]⁻¹ P[g, :] z."""
    precision, std = _precision(fit), np.sqrt(fit.variances)
    pull = np.take_along_axis(rows / np.where(std > 0, std, 1) @ precision, gaps, axis=1)
    among_gaps = precision[gaps[:, :, None], gaps[:, None, :]]
    estimates: FloatArray = -np.linalg.solve(among_gaps, pull[..., None])[..., 0] * std[gaps]
    return estimates


@remember
def _filling_axes(fit: Fit) -> FloatArray | None:
    """Return the axes that estimate missing cells, or None to use the inverse of R.

    An imputation has its own axes. A wide table has no R, so it uses the kept components.
    """
    if fit.preprocessing.gap_filling is not None:
        return fit.preprocessing.gap_filling.axes
    if fit.decomposition.dispersion is not None:
        return None
    noise = max(fit.total_variance - fit.eigenvalues.sum(), 0) / len(fit.variables)
    return np.asarray(fit.loadings / np.sqrt(1 + noise / fit.eigenvalues))


def _by_axes(axes: FloatArray, rows: FloatArray, gaps: IndexArray) -> FloatArray:
    """Estimate the gaps of each row z as the values that A Aᵀ z reproduces, where A is `axes`."""
    unseen, identity = axes[gaps], np.eye(axes.shape[1]) * (1 + RIDGE)
    along = np.linalg.solve(identity - unseen.mT @ unseen, (rows @ axes)[..., None])
    return np.asarray((unseen @ along)[..., 0])
