"""The ways in which rows may be permuted, and the p-values that follow.

A permutation is an array that gives, for each place in the table, the row that is moved there.
The groups stay with the places.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eixo.analyses.common.seeds import in_batches
from eixo.arrays import FloatArray, IndexArray
from eixo.messages import _
from eixo.messages.progress import Advance

BATCH_CELLS = 2**17  # so that the work on one batch stays in the cache
TIED = 1e-9  # statistics that are this close differ only by rounding

# From permutations × places, and the weights at those places, to permutations × statistics.
Statistic = Callable[[IndexArray, FloatArray | None], FloatArray]


@dataclass(frozen=True, eq=False)
class Design:
    """What a permutation must respect. Each array has an entry for each row."""

    labels: IndexArray  # the group of each row, from 0
    weights: FloatArray | None = None
    blocks: IndexArray | None = None
    in_time: bool = False  # if so, the rows are in order of time

    def of_rows(self, rows: IndexArray) -> "Design":
        """Keep some of the rows, and number their groups from 0 again."""
        return Design(
            np.unique(self.labels[rows], return_inverse=True)[1],
            None if self.weights is None else self.weights[rows],
            None if self.blocks is None else self.blocks[rows],
            self.in_time,
        )

    @cached_property
    def sizes(self) -> IndexArray:
        """The number of rows in each group."""
        return np.bincount(self.labels)

    @cached_property
    def by_group(self) -> IndexArray:
        """The rows, sorted by their group."""
        return np.argsort(self.labels, kind="stable")

    @property
    def can_move(self) -> bool:
        """Whether some permutation puts a row into another group."""
        if self.blocks is None:
            return len(self.sizes) > 1
        cells = self.blocks * len(self.sizes) + self.labels
        return len(np.unique(cells)) > len(np.unique(self.blocks))

    def draw(self, count: int, random: np.random.Generator) -> IndexArray:
        """Draw `count` permutations, one in each line."""
        n_rows = len(self.labels)
        if self.blocks is None and not self.in_time:
            orders = np.tile(np.arange(n_rows), (count, 1))
            return random.permuted(orders, axis=1, out=orders)
        blocks = np.zeros(n_rows, np.intp) if self.blocks is None else self.blocks
        rows = np.argsort(blocks, kind="stable")
        blocks = np.unique(blocks[rows], return_inverse=True)[1]
        if self.in_time:
            within = np.array(list(_moved_runs(self.labels[rows], blocks, count, random)))
        else:
            within = np.argsort(blocks + random.random((count, n_rows)) / 2, axis=1)
        orders = np.empty_like(within)
        orders[:, rows] = rows[within]
        return orders


@dataclass(frozen=True, eq=False)
class PValues:
    """The outcome of a permutation test. Each array has an entry for each statistic."""

    p_values: FloatArray
    smallest: FloatArray  # the p-value that ties with the observed statistic alone would give


def permutation_p_values(
    statistic: Statistic, design: Design, draws: int, seed: int, cells: int
) -> PValues:
    """Count how often a permuted statistic is as large as the observed one.

    A weight may depend on its row's values, or on its row's group. So the weights are moved with
    the rows in one test, and left in their places in another, and the larger p-value is taken.
    `cells` is the size of the arrays that `statistic` makes for one permutation.
    """
    weights = design.weights
    unmoved = np.arange(len(design.labels))[None]
    observed = statistic(unmoved, None if weights is None else weights[None])[0]

    def count(part: slice, random: np.random.Generator, advance: Advance) -> IndexArray:
        orders = design.draw(part.stop - part.start, random)
        kinds = (
            [None] if weights is None else [weights[orders], np.broadcast_to(weights, orders.shape)]
        )
        drawn = np.array([statistic(orders, kind) for kind in kinds])
        tied = np.isclose(drawn, observed, rtol=TIED, atol=1e-12)
        advance(len(orders))
        return np.array([np.sum(tied | (drawn > observed), axis=1), np.sum(tied, axis=1)])

    counts = np.sum(in_batches(_("Permutations"), count, draws, BATCH_CELLS // cells, seed), axis=0)
    return PValues(*(1 + counts.max(axis=1)) / (1 + draws))


def _moved_runs(
    labels: IndexArray, blocks: IndexArray, count: int, random: np.random.Generator
) -> Iterator[IndexArray]:
    """Permute rows that are in order of time, and sorted by block.

    A run is a stretch of consecutive rows of one group. The runs of a block are laid over its rows
    in a random order and from a random start, so each run still gets rows that are neighbours.
    """
    places = np.arange(len(labels))
    starts = np.flatnonzero(np.diff(labels, prepend=-1) | np.diff(blocks, prepend=-1))
    lengths, sizes = np.diff(starts, append=len(labels)), np.bincount(blocks)
    first = (np.cumsum(sizes) - sizes)[blocks]
    for _draw in range(count):
        runs = np.argsort(blocks[starts] + random.random(len(starts)) / 2)
        moved = lengths[runs]
        laid = places + np.repeat(starts[runs] - (np.cumsum(moved) - moved), moved)
        order = np.empty_like(places)
        order[laid] = first + (places - first + random.integers(sizes)[blocks]) % sizes[blocks]
        yield order
