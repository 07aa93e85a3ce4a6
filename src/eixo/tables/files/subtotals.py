"""A pivot table: every row either heads a group, as its sum or its mean, or belongs to one."""

from itertools import product

import numpy as np

from eixo.arrays import BoolArray, FloatArray

MOST_LEVELS, MOST_TRIED = 3, 100
CONVINCING_DIGITS = 10  # so many digits do not agree by chance


def find_subtotals(values: FloatArray) -> BoolArray:
    """The rows that head the groups, whatever their names, from above or from below."""
    values = np.nan_to_num(values, posinf=0, neginf=0)
    for step, averaged in product((1, -1), (False, True)):
        for levels in range(1, 2 if averaged else MOST_LEVELS + 1):
            if (heads := _outline(values[::step], levels, averaged)).any():
                return heads[::step]
    return np.zeros(len(values), dtype=bool)


def digits(values: FloatArray) -> float:
    return float(np.log10(1 + np.abs(values)).sum())


def _outline(values: FloatArray, levels: int, averaged: bool) -> BoolArray:
    """Under a head of two levels each cell counts twice: in its own row, and in a subtotal."""
    heads = np.zeros(len(values), dtype=bool)
    for times in range(levels, 0, -1):
        rows = np.flatnonzero(~heads)
        if not (found := _heads(values[rows], times, averaged)):
            return np.zeros_like(heads)
        heads[rows[found]] = True
    return heads


def _heads(values: FloatArray, times: int, averaged: bool) -> list[int]:
    """Empty unless the groups take up the whole table."""
    running, is_filled = values.cumsum(axis=0), np.asarray(values.any(axis=1))
    heads, head, evidence = [], 0, 0.0
    while head < len(values):
        key = int(np.abs(values[head]).argmax())
        sums = running[head + 1 :, key] - running[head, key]
        counts = np.arange(1, len(sums) + 1) if averaged else np.full(len(sums), times)
        expected = counts * values[head, key]
        near = np.flatnonzero(np.abs(sums - expected) <= 1e-9 * np.abs(expected))[:MOST_TRIED]
        whole = running[head + 1 + near] - running[head], np.outer(counts[near], values[head])
        agree = np.asarray(np.isclose(*whole, 1e-9, 1e-9).all(axis=1))
        if not agree.any():
            return []
        stop = head + 2 + int(near[agree][0])
        if (values[head + 1 : stop] != values[head]).any():  # a repeated row proves nothing
            evidence += digits(values[head])
        heads.append(head)
        head = stop + (0 if averaged else int(np.append(is_filled[stop:], True).argmax()))
    return heads if len(heads) > 1 and evidence >= CONVINCING_DIGITS else []
