"""Whether some rows of numbers are the sums or the means of others. Missing cells are NaN."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from eixo.arrays import BoolArray, FloatArray

ROUNDING = 2e-3  # published sums are of the figures before rounding
CONVINCING_DIGITS = 10  # so many digits do not agree by chance
MOST_LEVELS, MOST_TRIED, MOST_DECIMALS = 3, 100, 12


# NumPy's own functions warn of a column with no value, and warnings cannot be muted in a thread.
def count(rows: FloatArray) -> FloatArray:
    return np.asarray(len(rows) - np.isnan(rows).sum(axis=0), dtype=np.float64)


def mean(rows: FloatArray) -> FloatArray:
    return np.asarray(np.nansum(rows, axis=0) / count(rows))


def median(rows: FloatArray) -> FloatArray:
    return np.array([np.nanmedian(cells) if count(cells) else np.nan for cells in rows.T])


def sd(rows: FloatArray) -> FloatArray:
    return np.asarray(np.sqrt(np.nansum((rows - mean(rows)) ** 2, axis=0) / (count(rows) - 1)))


def agrees(stated: FloatArray, computed: FloatArray) -> bool:
    """Whether most cells are the statistic that was computed, as it would be printed."""
    rounding = 0.51 * 10.0 ** -max(_decimals(stated), 1)
    return _share(np.isclose(stated, computed, rtol=0.01, atol=rounding), ~np.isnan(stated)) >= 0.8


def dwarfs(stated: FloatArray, others: FloatArray, part: float, share: float) -> bool:
    """Whether a share of its cells is above all the others, and at least a part of their sum."""
    size, sums = np.abs(stated), np.abs(np.nansum(others, axis=0))
    is_large = (size >= part * sums) & (size > 1.1 * np.fmax.reduce(np.abs(others), initial=0))
    return bool(is_large.sum() >= max(share * len(stated), min(2, len(stated))))


def is_margin(stated: FloatArray, others: FloatArray) -> bool:
    """A row named Total may sum more rows than are shown, or be a weighted mean of rates."""
    distances = np.abs(stated - mean(others)) / sd(others)
    distances = distances[np.isfinite(distances)]
    # With few columns, an ordinary row comes near the means by chance.
    is_central = len(distances) > 1 and np.mean(distances**2) < 0.3 * 0.01 ** (1 / len(distances))
    return (
        bool(is_central) or dwarfs(stated, others, 0.9, 1 / 3) or dwarfs(stated, others, 0.3, 0.8)
    )


def is_within(stated: FloatArray, others: FloatArray) -> bool:
    return not ((stated < np.fmin.reduce(others)) | (stated > np.fmax.reduce(others))).any()


def is_central(stated: FloatArray, others: FloatArray) -> bool:
    is_near = np.abs(stated - mean(others)) <= sd(others) / 2
    return len(others) >= 8 and bool(is_near.sum() >= max(0.8 * len(stated), 3))


def is_exact_mean(stated: FloatArray, others: FloatArray) -> bool:
    """Whether a row is the mean of the others, to more digits than chance allows."""
    usable, means = ~np.isnan(stated) & (count(others) >= 3), mean(others)
    tolerance = 0.51 * 10.0 ** -_decimals(stated) + 1e-9 * np.abs(means)
    if usable.sum() < 2 or not (np.abs(stated - means) <= tolerance)[usable].all():
        return False
    centre = (np.fmin.reduce(others) + np.fmax.reduce(others)) / 2
    is_design_centre = (np.abs(stated - centre) <= tolerance)[usable].all()
    chances = tolerance / np.fmax(sd(others), tolerance)
    return not is_design_centre and bool(np.prod(chances[usable]) < 1e-6)


def sums_a_block(values: FloatArray, row: int, totals: list[int]) -> bool:
    """Whether a row sums those back to the previous total, on to the next, or all but totals."""
    previous = max((other for other in totals if other < row), default=-1)
    following = min((other for other in totals if other > row), default=len(values))
    blocks = values[previous + 1 : row], values[row + 1 : following], np.delete(values, totals, 0)
    stated, sums = values[row], (np.nansum(block, axis=0) for block in blocks)
    return any(
        _share(np.isclose(stated, one, ROUNDING, 0), np.abs(stated) > 0) >= 0.5 for one in sums
    )


def sums_the_others(stated: FloatArray, others: FloatArray, is_labelled: bool) -> bool:
    """Whether a row under any name, such as "Brasil", is the sum of the rest."""
    errors, counted = np.abs(np.nansum(others, axis=0) / stated - 1), np.abs(stated) > 0
    close, exact = errors <= ROUNDING, errors <= 1e-9
    if len(others) < 3 or not close.any():
        return False
    if _digits(stated[exact]) >= CONVINCING_DIGITS and _share(exact, counted) >= 0.2:
        return True  # the other columns may be rates
    enough = 3 if is_labelled else CONVINCING_DIGITS
    return close.sum() >= 2 and _share(close, counted) >= 0.9 and _digits(stated[close]) >= enough


def closing_rows(values: FloatArray, known: BoolArray) -> range:
    """The sum of all the rows above it and up to three rows under it, such as % or richness."""
    n_rows, total = len(values), np.nansum(values, axis=0)
    for row in range(n_rows - 2, max(n_rows - 5, 4), -1):
        errors = np.abs(total - np.nansum(values[row:], axis=0) - values[row])
        is_sum = (errors <= 1e-9 * np.abs(values[row])).all() and not known[row + 1 :].any()
        if is_sum and (known[row] or _digits(values[row]) >= CONVINCING_DIGITS):
            return range(row, n_rows)
    return range(0)


def sums_of_runs(values: FloatArray) -> Iterator[int]:
    """The rows that equal a run of others in every column, as a region does its states."""
    running = np.vstack([np.zeros(values.shape[1]), values.cumsum(axis=0)])
    totals = running.sum(axis=1)
    run_totals = np.triu(totals[None, :] - totals[:, None], k=2)
    for row, stated in enumerate(values):
        if _digits(stated) >= CONVINCING_DIGITS and any(
            not start <= row < stop and np.allclose(running[stop] - running[start], stated)
            for start, stop in np.argwhere(np.isclose(run_totals, stated.sum(), rtol=1e-7))
        ):
            yield row


def subtotals(values: FloatArray) -> BoolArray:
    """In a pivot table every row heads a group, as its sum or its mean, or belongs to one."""
    values = np.where(np.isnan(values), 0, values)
    for step, averaged in product((1, -1), (False, True)):
        for levels in range(1, 2 if averaged else MOST_LEVELS + 1):
            if (heads := _levels_of_heads(values[::step], levels, averaged)).any():
                return heads[::step]
    return np.zeros(len(values), dtype=bool)


def _levels_of_heads(values: FloatArray, levels: int, averaged: bool) -> BoolArray:
    """Under a head of two levels each cell counts twice: in its own row, and in a subtotal."""
    heads = np.zeros(len(values), dtype=bool)
    for times in range(levels, 0, -1):
        rows = np.flatnonzero(~heads)
        if not (found := _heads(values[rows] if heads.any() else values, times, averaged)):
            return np.zeros_like(heads)
        heads[rows[found]] = True
    return heads


def _heads(values: FloatArray, times: int, averaged: bool) -> list[int]:
    """The rows that head the groups, or none unless the groups take up the whole table."""
    heads, head, evidence = [], 0, 0.0
    while head < len(values):
        key = int(np.abs(values[head]).argmax())
        sums = values[head + 1 :, key].cumsum()
        counts = np.arange(1, len(sums) + 1) if averaged else np.full(len(sums), times)
        expected = counts * values[head, key]
        near = np.flatnonzero(np.abs(sums - expected) <= 1e-9 * np.abs(expected))[:MOST_TRIED]
        if len(near) == 0:
            return []
        running = values[head + 1 : head + 2 + near[-1]].cumsum(axis=0)[near]
        agree = np.isclose(running, np.outer(counts[near], values[head]), 1e-9, 1e-9).all(axis=1)
        if not agree.any():
            return []
        stop = head + 2 + int(near[agree][0])
        if (values[head + 1 : stop] != values[head]).any():  # a repeated row proves nothing
            evidence += _digits(values[head])
        heads.append(head)
        head = stop
        while not averaged and head < len(values) and not values[head].any():
            head += 1
    return heads if len(heads) > 1 and evidence >= CONVINCING_DIGITS else []


def _digits(values: FloatArray) -> float:
    return float(np.log10(1 + np.abs(values)).sum())


def _decimals(stated: FloatArray) -> int:
    cells = stated[~np.isnan(stated)].tolist()
    enough = (d for d in range(MOST_DECIMALS) if all(round(cell, d) == cell for cell in cells))
    return next(enough, MOST_DECIMALS)


def _share(agree: BoolArray, counted: BoolArray) -> float:
    return float(agree[counted].mean()) if counted.any() else 0.0
