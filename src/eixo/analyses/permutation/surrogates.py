"""Surrogate tables, which resemble the user's except that their variables are unrelated.

Each function takes a table of variables × rows, and returns a `Surrogates` that draws such tables.
No single kind suits every table, so a test uses all that apply and reports the largest p-value.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from eixo.analyses.common.serial import autocorrelation, cosine_coefficients, from_cosines
from eixo.arrays import FloatArray

# Shuffling is the slow step. Circular shifts of the shuffled columns give more permutations, which
# are nearly independent as long as there are many more rows than shifts.
ROWS_FOR_EACH_SLIDE, MOST_SLIDES = 50, 50
# A stratum has at least this many rows, and every row within this ratio of its smallest depth.
FEWEST_IN_STRATUM, LIKE_DEPTHS = 4, 1.2
LONGEST_SHORT_SERIES = 300


@dataclass(frozen=True, eq=False)
class Surrogates:
    """`draw(count, random)` yields arrays of tables × variables × rows, `count` or more in all."""

    draw: Callable[[int, np.random.Generator], Iterator[FloatArray]]
    weights: FloatArray | None  # of the rows of each table
    batch: int = 1  # this many tables cost little more to draw than one


def shuffled(table: FloatArray, weights: FloatArray | None) -> Surrogates:
    """Shuffle each variable on its own, which keeps its distribution."""
    table = np.sort(table)  # so that the order of the rows changes no draw
    slides = min(max(table.shape[1] // ROWS_FOR_EACH_SLIDE, 1), MOST_SLIDES)

    def draw(count: int, random: np.random.Generator) -> Iterator[FloatArray]:
        shuffles = -(-count // slides)
        orders = random.permuted(np.broadcast_to(table, (shuffles, *table.shape)), axis=2)
        times = -(-count // shuffles)
        return iter([orders]) if times == 1 else _circular_shifts(orders, times, random)

    return Surrogates(draw, None if weights is None else np.sort(weights), slides)


def shuffled_within_depths(
    table: FloatArray, weights: FloatArray | None, depths: FloatArray
) -> Surrogates:
    """Shuffle among rows of similar total (depth), as a shallow sample lacks rare species."""
    order = np.lexsort([depths] if weights is None else [weights, depths])
    table, strata = table[:, order], _strata(depths[order])
    for rows in strata:
        table[:, rows].sort()

    def draw(count: int, random: np.random.Generator) -> Iterator[FloatArray]:
        tables = np.tile(table, (count, 1, 1))
        for rows in strata:
            random.permuted(tables[..., rows], axis=2, out=tables[..., rows])
        yield tables

    return Surrogates(draw, None if weights is None else weights[order])


def multinomial(counts: FloatArray, weights: FloatArray | None) -> Surrogates:
    """Draw counts from the pooled composition at each row's total, and take their square roots."""
    depths, shares = counts.sum(axis=0).astype(np.int64), counts.sum(axis=1) / counts.sum()
    order = np.lexsort([depths] if weights is None else [weights, depths])

    def draw(count: int, random: np.random.Generator) -> Iterator[FloatArray]:
        yield np.sqrt(random.multinomial(depths[order], shares, (count, len(order))).mT, order="C")

    return Surrogates(draw, None if weights is None else weights[order])


def in_time(table: FloatArray, weights: FloatArray | None) -> list[Surrogates]:
    """Return surrogates for rows in order of time, which keep each variable's autocorrelation.

    A circular shift keeps the distribution and the seasons, but puts a jump into a series that
    drifts far. Random signs on the coefficients of a series in an orthogonal basis make no jump.
    The cosine basis suits a random walk. A short series also gets the basis of an AR(1) process.
    """
    mean = table.mean(axis=1, keepdims=True)

    def shifted(count: int, random: np.random.Generator) -> Iterator[FloatArray]:
        return _circular_shifts(np.broadcast_to(table, (count, *table.shape)), 1, random)

    def flipping(waves: FloatArray, restore: Callable[[FloatArray], FloatArray]) -> Surrogates:
        waves = _without_shared_trend(waves)

        def draw(count: int, random: np.random.Generator) -> Iterator[FloatArray]:
            flips = random.integers(2, size=(count, *waves.shape), dtype=bool)
            yield restore(np.where(flips, -waves, waves)) + mean

        return Surrogates(draw, weights)

    centred = table - mean
    found = [Surrogates(shifted, weights), flipping(cosine_coefficients(centred), from_cosines)]
    if table.shape[1] <= LONGEST_SHORT_SERIES:
        basis = _autoregressive_basis(table.shape[1], autocorrelation(centred))
        found.append(flipping(centred @ basis, lambda waves: waves @ basis.T))
    return found


def _circular_shifts(
    tables: FloatArray, times: int, random: np.random.Generator
) -> Iterator[FloatArray]:
    """Shift each variable of each table circularly by a random step, and repeat that `times`."""
    count, p, n = tables.shape
    windows = sliding_window_view(np.concatenate([tables, tables], axis=2), n, axis=2)
    for _slide in range(times):
        yield windows[np.arange(count)[:, None], np.arange(p), random.integers(n, size=(count, p))]


def _strata(depths: FloatArray) -> list[slice]:
    """Cut sorted depths into strata. Equal depths stay together."""
    starts = [0]
    while True:
        fewest = depths[min(starts[-1] + FEWEST_IN_STRATUM, len(depths)) - 1]
        end = int(np.searchsorted(depths, max(fewest, depths[starts[-1]] * LIKE_DEPTHS), "right"))
        if end > len(depths) - FEWEST_IN_STRATUM:
            return [slice(*ends) for ends in pairwise([*starts, len(depths)])]
        starts.append(end)


def _autoregressive_basis(n: int, rho: float) -> FloatArray:
    """Find the principal axes of a centred AR(1) series, on which it has independent scores."""
    covariance = np.clip(rho, 0.3, 0.99) ** np.abs(np.subtract.outer(np.arange(n), np.arange(n)))
    covariance -= covariance.mean(axis=0)
    covariance -= covariance.mean(axis=1, keepdims=True)
    basis = np.linalg.eigh(covariance)[1][:, :0:-1]
    return np.asarray(basis * np.where(basis[0] < 0, -1, 1))


def _without_shared_trend(waves: FloatArray) -> FloatArray:
    """Limit the lowest frequency to what random walks would have. Any more is a shared trend.

    In a random walk, the power at frequency k falls as 1/k². Noise adds the same power to all.
    """
    power = np.sum(waves**2 / np.vecdot(waves, waves)[:, None].clip(1e-300), axis=0)
    if len(later := power[1:6]) == 0:
        return waves
    noise = np.median(power[len(power) // 2 :])
    drift = (later - noise).clip(0).sum() / np.sum(np.arange(2, 2 + len(later)) ** -2.0)
    most = (drift + noise) * (1 + 3 * np.sqrt(2 / len(waves)))
    waves = waves.copy()
    waves[:, 0] *= np.sqrt(most / power[0]) if power[0] > most else 1
    return waves
