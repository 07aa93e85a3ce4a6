"""Keep float32 sums accurate when a column has many equal values, such as zeros or codes.

A long sum of equal products is rounded the same way at each step, so its errors add up. The errors
of unequal products mostly cancel.
"""

from functools import cache

import numpy as np

from eixo.arrays import AnyArray

ROWS_PER_ROTATION, N_ROTATIONS = 8, 128


def has_repeated_values(centred: AnyArray) -> bool:
    """Tell whether, in some column, over a tenth of the values nearly equal the next value."""
    with np.errstate(all="ignore"):
        alike = np.abs(centred[1:] - centred[:-1]) <= np.abs(centred[1:]) / 1000
    return bool(alike.sum(axis=0).max() > len(alike) / 10)


def randomly_rotated(block: AnyArray) -> AnyArray:
    """Return Q @ block for an orthogonal Q, which has distinct values and the same blockᵀ block."""
    (n_rows, side), rotated = block.shape, np.empty(block.shape, block.dtype)
    whole, shape = n_rows - n_rows % ROWS_PER_ROTATION, (-1, ROWS_PER_ROTATION, side)
    rotations = _rotations()[np.arange(whole // ROWS_PER_ROTATION) % N_ROTATIONS]
    np.matmul(rotations, block[:whole].reshape(shape), out=rotated[:whole].reshape(shape))
    rotated[whole:] = block[whole:]
    return rotated


@cache
def _rotations() -> AnyArray:
    squares = np.random.default_rng(0).standard_normal(
        (N_ROTATIONS, ROWS_PER_ROTATION, ROWS_PER_ROTATION)
    )
    return np.asarray(np.linalg.qr(squares)[0], dtype=np.float32)
