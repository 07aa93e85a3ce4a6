"""The passes over a stream that a solver needs. Only small matrices come back from a chunk."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from eixo.arrays import ALL, Blocks, FloatArray, IndexArray
from eixo.memory import require_memory
from eixo.messages import EixoError, Note, Option, _
from eixo.model.fit import Data
from eixo.model.omissions import Omissions
from eixo.model.settings import Settings
from eixo.model.streaming.recipe import Recipe
from eixo.model.streaming.streamed import beside_the_parser
from eixo.model.study import Study, naming_columns
from eixo.model.weights import weighted_divisor
from eixo.solvers.covariance import Rotated, from_moments
from eixo.solvers.krylov import SlowConvergenceError, Tolerance, leading_eigenpairs
from eixo.solvers.moments import Moments, moments
from eixo.solvers.passes import row_blocks
from eixo.solvers.problem import NotFiniteError, Problem, Solution, count_wanted
from eixo.solvers.room import SQUARES_HELD
from eixo.solvers.solve import conventional
from eixo.tables.streams.chunk import Chunk, distinct
from eixo.tables.streams.stream import Stream

# Past this, a cross-product is too large to send from each chunk, where few components will do.
WIDEST_CROSS_PRODUCT = 4096
# A pass costs the reading whatever it multiplies, so it had better multiply many vectors.
KRYLOV_WIDTH = 32
AS_IF_DIRECT = Tolerance(value=1e-12, angle=1e-10)


@dataclass(frozen=True)
class Spreads:
    """The diagonal of `Moments`."""

    weight: float
    origin: FloatArray
    offset: FloatArray
    squares: FloatArray

    @classmethod
    def of(cls, values: Blocks, weights: FloatArray | None) -> "Spreads":
        total = cls(0.0, *np.zeros((3, values.shape[1])))
        for rows in row_blocks(values.shape, fewest=16):
            block = np.asarray(values.read(rows), dtype=np.float64)
            their = np.ones(len(block)) if weights is None else weights[rows]
            shifted = block - block[0]
            offset = their @ shifted / their.sum()
            total += cls(
                float(their.sum()), block[0].copy(), offset, their @ (shifted - offset) ** 2
            )
        return total

    def __add__(self, other: "Spreads") -> "Spreads":
        if self.weight == 0 or other.weight == 0:
            return self if other.weight == 0 else other
        weight, share = self.weight + other.weight, other.weight / (self.weight + other.weight)
        gap = (other.origin - self.origin) + (other.offset - self.offset)
        squares = self.squares + other.squares + gap**2 * self.weight * share
        return Spreads(weight, self.origin, self.offset + gap * share, squares)


@dataclass(frozen=True)
class Census:
    """What the first pass learns."""

    sums: Moments | Spreads
    n_fitted: int
    squared_weight: float
    omissions: Omissions
    supplementary_rows: frozenset[str]
    notes: tuple[Note, ...]

    def __add__(self, later: "Census") -> "Census":
        return Census(
            self.sums + later.sums,  # type: ignore[operator]
            self.n_fitted + later.n_fitted,
            self.squared_weight + later.squared_weight,
            self.omissions + later.omissions,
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
        return self.n_fitted + self.omissions.partial.count + self.omissions.blank.count

    @property
    def gaps(self) -> IndexArray:
        return self.omissions.gaps + self.omissions.blank.count


def take_census(stream: Stream, recipe: Recipe, settings: Settings) -> Census:
    n_columns = len(recipe.analysed)
    iterates = n_columns > WIDEST_CROSS_PRODUCT and settings.n_components is not None
    if not iterates:
        way_on = _("Keep fewer components, with {option}.", option=Option("n_components"))
        require_memory(2 * SQUARES_HELD * n_columns**2, way_on)
    with beside_the_parser(n_columns):
        return stream.total(partial(_census, recipe, stream.first_row, iterates), _("Fitting"))


def _census(recipe: Recipe, first_row: int, iterates: bool, chunk: Chunk) -> Census:
    table = chunk.table(first_row + chunk.start)

    def count(data: Data, omissions: Omissions) -> Census:
        values, weights = data.values(data.fitted), data.weights
        sums = Spreads.of(values, weights) if iterates else moments(values, weights)
        n_fitted, extra = values.shape[0], frozenset(data.labels.texts(data.supplementary_rows))
        squared = n_fitted if weights is None else float(np.einsum("i,i", weights, weights))
        return Census(sums, n_fitted, squared, omissions, extra, chunk.notes)

    if not (iterates or recipe.supplementary_rows or recipe.transform):
        with suppress(NotFiniteError):
            if (hoped := count(*recipe.read(table, hopeful=True))).n_fitted == table.n_rows:
                return hoped
    return count(*recipe.read(table))


def solve_stream(
    stream: Stream, recipe: Recipe, census: Census, study: Study, settings: Settings
) -> Solution:
    problem = Problem(
        study.data.blocks,
        weighted_divisor(census.weight, census.effective_rows, settings.ddof),
        settings.scale,
        settings.n_components,
        column_weights=study.column_weights,
        precision=study.data.precision,
    )

    def second_pass(center: FloatArray, axes: FloatArray) -> Moments:
        return stream.total(partial(_rotated, recipe, center, axes), _("Refining the fit"))

    with naming_columns(study.variables):
        if isinstance(census.sums, Moments):
            solution = from_moments(problem, census.sums, second_pass)
        else:
            solution = _iterate(stream, recipe, problem, census.sums)
    return conventional(solution, settings.n_components)


def _rotated(recipe: Recipe, center: FloatArray, axes: FloatArray, chunk: Chunk) -> Moments:
    data, _omissions = recipe.read(chunk.table())
    return moments(Rotated(data.values(data.fitted), center, axes), data.weights)


def _iterate(stream: Stream, recipe: Recipe, problem: Problem, spreads: Spreads) -> Solution:
    columns = problem.describe(spreads.origin + spreads.offset, spreads.squares, ALL)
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
    """The chunk's centred cross-product times `vectors`, without forming it."""
    data, _omissions = recipe.read(chunk.table())
    values, product = data.values(data.fitted), np.zeros_like(vectors)
    for rows in row_blocks(values.shape, fewest=128):
        centred = values.read(rows) - center
        scores = centred @ vectors
        product += centred.T @ (
            scores if data.weights is None else scores * data.weights[rows, None]
        )
    return product
