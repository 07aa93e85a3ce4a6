"""Many equal values, as zeros and codes are, and what they do to a sum in float32.

A long sum of equal products is rounded the same way at each step, so its errors add up, where those
of unequal products would cancel.
"""

from functools import cache

import numpy as np

from eixo.arrays import AnyArray

STIRRED_TOGETHER, TURNS = 8, 128


def has_lumps(centred: AnyArray) -> bool:
    """Whether, in some column, a tenth of the values are all but equal to the next."""
    with np.errstate(all="ignore"):
        alike = np.abs(centred[1:] - centred[:-1]) <= np.abs(centred[1:]) / 1000
    return bool(alike.sum(axis=0).max() > len(alike) / 10)


def stirred(block: AnyArray) -> AnyArray:
    """Q block, for an orthogonal Q: the same cross-product, from values that all differ."""
    (n_rows, side), mixed = block.shape, np.empty(block.shape, block.dtype)
    whole, shape = n_rows - n_rows % STIRRED_TOGETHER, (-1, STIRRED_TOGETHER, side)
    turns = _turns()[np.arange(whole // STIRRED_TOGETHER) % TURNS]
    np.matmul(turns, block[:whole].reshape(shape), out=mixed[:whole].reshape(shape))
    mixed[whole:] = block[whole:]
    return mixed


@cache
def _turns() -> AnyArray:
    squares = np.random.default_rng(0).standard_normal((TURNS, STIRRED_TOGETHER, STIRRED_TOGETHER))
    return np.asarray(np.linalg.qr(squares)[0], dtype=np.float32)
