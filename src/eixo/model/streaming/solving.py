"""The passes over a stream that a solver needs. Only small matrices come back from a chunk."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from eixo.arrays import ALL, FloatArray, IndexArray
from eixo.memory import require_memory
from eixo.messages import EixoError, Note, Option, _
from eixo.model.data import Data
from eixo.model.excluded_rows import ExcludedRows
from eixo.model.preparation import PreparedData, naming_columns
from eixo.model.row_labels import as_text
from eixo.model.settings import Settings
from eixo.model.streaming.recipe import Recipe
from eixo.model.streaming.streamed import beside_the_parser
from eixo.model.weights import weighted_divisor
from eixo.solvers.covariance import Rotated, from_moments
from eixo.solvers.krylov import SlowConvergenceError, Tolerance, leading_eigenpairs
from eixo.solvers.memory_checks import SQUARES_HELD
from eixo.solvers.moments import Moments, diagonal_moments, moments
from eixo.solvers.passes import row_blocks
from eixo.solvers.problem import NotFiniteError, Problem, Solution, count_wanted
from eixo.solvers.solve import conventional
from eixo.tables.streams.chunk import Chunk, distinct
from eixo.tables.streams.stream import Stream

# With more columns, each chunk's cross-product is too large to send, so the solver iterates if only
# some components are wanted.
WIDEST_CROSS_PRODUCT = 4096
# Reading dominates the cost of a pass, so each pass multiplies many vectors.
KRYLOV_WIDTH = 32
AS_IF_DIRECT = Tolerance(value=1e-12, angle=1e-10)


@dataclass(frozen=True)
class FirstPass:
    """What the first pass over a stream learns. The records of its chunks add up."""

    sums: Moments
    n_fitted: int
    squared_weight: float
    excluded: ExcludedRows
    supplementary_rows: frozenset[str]
    notes: tuple[Note, ...]

    def __add__(self, later: "FirstPass") -> "FirstPass":
        return FirstPass(
            self.sums + later.sums,
            self.n_fitted + later.n_fitted,
            self.squared_weight + later.squared_weight,
            self.excluded + later.excluded,
            self.supplementary_rows | later.supplementary_rows,
            distinct([*self.notes, *later.notes]),
        )

    @property
    def weight(self) -> float:
        return self.sums.weight

    @property
    def effective_rows(self) -> float:
        return self.weight**2 / self.squared_weight

    @property
    def n_usable(self) -> int:
        return self.n_fitted + self.excluded.n_incomplete

    @property
    def gaps(self) -> IndexArray:
        return self.excluded.gaps + self.excluded.blank.count


def first_pass(stream: Stream, recipe: Recipe, settings: Settings) -> FirstPass:
    n_columns = len(recipe.analysed)
    iterates = n_columns > WIDEST_CROSS_PRODUCT and settings.wanted is not None
    if not iterates:
        way_on = _("Keep fewer components, with {option}.", option=Option("n_components"))
        require_memory(2 * SQUARES_HELD * n_columns**2, way_on)
    with beside_the_parser(n_columns):
        return stream.total(partial(_of_chunk, recipe, stream.first_row, iterates), _("Fitting"))


def _of_chunk(recipe: Recipe, first_row: int, iterates: bool, chunk: Chunk) -> FirstPass:
    table = chunk.table(first_row + chunk.start)

    def count(data: Data, excluded: ExcludedRows) -> FirstPass:
        values, weights = data.values(data.fitted), data.weights
        sums = diagonal_moments(values, weights) if iterates else moments(values, weights)
        named = recipe.settings.supplementary_rows if len(data.supplementary_rows) else ()
        n_fitted, extra = values.shape[0], frozenset(data.labels.texts_like(named) if named else ())
        extra &= set(map(as_text, named))
        squared = n_fitted if weights is None else float(np.einsum("i,i", weights, weights))
        return FirstPass(sums, n_fitted, squared, excluded, extra, chunk.notes)

    if not (iterates or recipe.settings.supplementary_rows or recipe.settings.transform):
        with suppress(NotFiniteError):
            if (hoped := count(*recipe.read(table, assume_complete=True))).n_fitted == table.n_rows:
                return hoped
    return count(*recipe.read(table))


def solve_stream(
    stream: Stream, recipe: Recipe, first: FirstPass, prepared: PreparedData, settings: Settings
) -> Solution:
    problem = Problem(
        prepared.data.blocks,
        weighted_divisor(first.weight, first.effective_rows, settings.ddof),
        settings.scale,
        settings.wanted,
        column_weights=prepared.column_weights,
        precision=prepared.data.precision,
    )

    def second_pass(center: FloatArray, axes: FloatArray) -> Moments:
        return stream.total(partial(_rotated, recipe, center, axes), _("Refining the fit"))

    with naming_columns(prepared.variables):
        if first.sums.scatter.ndim == 2:
            solution = from_moments(problem, first.sums, second_pass)
        else:
            solution = _iterate(stream, recipe, problem, first.sums)
    return conventional(solution, settings.wanted)


def _rotated(recipe: Recipe, center: FloatArray, axes: FloatArray, chunk: Chunk) -> Moments:
    data, _excluded = recipe.read(chunk.table())
    return moments(Rotated(data.values(data.fitted), center, axes), data.weights)


def _iterate(stream: Stream, recipe: Recipe, problem: Problem, spreads: Moments) -> Solution:
    columns = problem.describe(spreads.mean, spreads.squares, ALL)
    factor, total = columns.factor[:, None], columns.total_variance
    if total == 0:
        return Solution(columns, np.empty(0), np.empty((len(factor), 0)))

    def multiply(vectors: FloatArray) -> FloatArray:
        work = partial(_scattered, recipe, columns.mean, factor * vectors)
        return factor * stream.total(work, _("Fitting")) / problem.divisor

    count = partial(count_wanted, problem.wanted, total=total)
    inexact = EixoError(
        _(
            "The last of the components asked for cannot be found exactly by iteration. Keep "
            "fewer, with {option}.",
            option=Option("n_components"),
        )
    )
    try:
        eigenvalues, vectors = leading_eigenpairs(
            multiply, len(factor), count, AS_IF_DIRECT, width=KRYLOV_WIDTH
        )
    except SlowConvergenceError:
        raise inexact from None
    if (trusted := columns.trusted(eigenvalues)) < count(eigenvalues):
        raise inexact
    return Solution(columns, eigenvalues[:trusted], vectors[:, :trusted], complete=False)


def _scattered(recipe: Recipe, center: FloatArray, vectors: FloatArray, chunk: Chunk) -> FloatArray:
    """Multiply `vectors` by the chunk's centred cross-product, without forming that matrix."""
    data, _excluded = recipe.read(chunk.table())
    values, product = data.values(data.fitted), np.zeros_like(vectors)
    for rows in row_blocks(values.shape, fewest=128):
        centred = values.read(rows) - center
        scores = centred @ vectors
        product += centred.T @ (
            scores if data.weights is None else scores * data.weights[rows, None]
        )
    return product
