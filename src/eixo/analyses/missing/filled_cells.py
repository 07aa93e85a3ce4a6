"""What a reader must know about an imputation: how much was filled, and how believable it is."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from eixo.analyses.common.observed import imputed_with, problem_with_gaps
from eixo.arrays import FloatArray, IndexArray, positions
from eixo.messages import Note, counted_note, note
from eixo.messages.wording import Abridged
from eixo.model.fit import Fit, remember
from eixo.solvers.passes import row_blocks

MOST_NAMED = 25
MOST_POINTS = 11  # of a rating scale
# A variable whose maximum is between this share of 1 and 1 is taken as a proportion. Likewise, 100.
NEAR_THE_TOP = 0.9


@dataclass(frozen=True, eq=False)
class Measured:
    """Statistics of each variable's measured cells, in the fitted rows."""

    mean: FloatArray
    std: FloatArray
    least: FloatArray  # the bounds that those cells suggest, in the original units
    most: FloatArray


@remember
def measured(fit: Fit) -> Measured:
    """Summarise the measured cells of a fit whose missing cells were imputed."""
    problem, center = problem_with_gaps(fit, ""), fit.require_center("")
    n_rows, p = problem.values.shape
    weights = np.ones(n_rows) if problem.weights is None else problem.weights
    weight, squared_weight, total, squares = np.zeros((4, p))
    low, high = np.full((2, p), np.nan)
    is_whole = np.ones(p, dtype=bool)
    for rows in row_blocks(problem.values.shape):
        block = np.asarray(problem.values.read(rows), dtype=np.float64)
        known, centred = ~np.isnan(block), np.nan_to_num(block - center)
        weight += weights[rows] @ known
        squared_weight += weights[rows] ** 2 @ known
        total += weights[rows] @ centred
        squares += weights[rows] @ centred**2
        values = fit.preprocessing.undo(block)
        low, high = np.fmin(low, np.fmin.reduce(values)), np.fmax(high, np.fmax.reduce(values))
        is_whole &= (np.isclose(values, values.round(), rtol=1e-12) | ~known).all(axis=0)
    divisor = (weight - fit.decomposition.ddof * squared_weight / weight).clip(1e-300)
    std = np.sqrt((squares - total**2 / weight).clip(0) / divisor)

    is_scale = is_whole & (high - low < MOST_POINTS) & (low >= 0) & (low <= 1)
    least, most = np.where(low >= 0, 0, -np.inf), np.full(p, np.inf)
    for top in (1, 100):
        most[(low >= 0) & (high >= NEAR_THE_TOP * top) & (high <= top * (1 + 1e-12))] = top
    return Measured(
        center + total / weight, std, np.where(is_scale, low, least), np.where(is_scale, high, most)
    )


def means_and_spreads(fit: Fit) -> tuple[FloatArray | None, FloatArray]:
    """Return the measured cells' means and standard deviations, which imputed ones would bias."""
    if imputed_with(fit) is None:
        return fit.standardisation.center, fit.standardisation.std
    return measured(fit).mean, measured(fit).std


def impossible_cells(fit: Fit) -> IndexArray:
    """Find the imputed cells that pass a natural bound, such as zero, with the farthest first."""
    assert fit.data is not None
    assert fit.data.filled is not None
    filled, found = fit.data.filled, measured(fit)
    columns = filled.columns_among(fit.variables)
    beyond = np.maximum(found.least[columns] - filled.values, filled.values - found.most[columns])
    beyond = np.where(columns >= 0, beyond, 0) / found.std[columns].clip(1e-300)
    return np.argsort(-beyond, kind="stable")[: np.sum(beyond > 1e-6)]


def cautions(fit: Fit) -> Iterator[Note]:
    """Warn of rows that were mostly imputed, and of imputed values that are impossible."""
    if (data := fit.data) is None or data.filled is None:
        return
    fitted = positions(data.fitted, data.table.n_rows)
    if len(rows := np.intersect1d(data.mostly_missing, fitted)):
        yield counted_note(
            "{count:,} row had half of its values filled, or more, so it is never named as an "
            "example or an outlier: {rows!q}.",
            "{count:,} rows had half of their values filled, or more, so they are never named as "
            "examples or outliers: {rows!q}.",
            len(rows),
            rows=data.labels.texts(rows),
        )
    if len(cells := impossible_cells(fit)):
        worst = np.sort(np.unique(data.filled.columns[cells], return_index=True)[1])
        named = [
            note("{name!q} of {row!q} is {value:,.{digits}f}", **_about(fit, cell))
            for cell in cells[worst[:MOST_NAMED]].tolist()
        ]
        yield counted_note(
            "{count:,} filled value is impossible, to judge by the measured ones: {cells}. Do "
            "not quote it.",
            "{count:,} filled values are impossible, to judge by the measured ones. Do not quote "
            "them. The worst of each variable: {cells}.",
            len(cells),
            cells=Abridged(tuple(named), len(worst)),
        )


def _about(fit: Fit, cell: int) -> dict[str, object]:
    assert fit.data is not None
    assert fit.data.filled is not None
    filled, value = fit.data.filled, float(fit.data.filled.values[cell])
    return {
        "name": filled.names[filled.columns[cell]],
        "row": fit.data.labels.text(int(filled.rows[cell])),
        "value": value,
        "digits": int(np.clip(3 - np.floor(np.log10(abs(value) or 1)), 0, 12)),
    }
