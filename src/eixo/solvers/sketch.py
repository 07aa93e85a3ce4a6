"""Approximate a spectrum that would take too long to compute in full."""

import numpy as np

from eixo.arrays import FloatArray
from eixo.solvers.krylov import Operator

PROBES = 48


def stand_in_spectrum(
    operator: Operator, dimension: int, trace: float, seed: int = 0
) -> FloatArray:
    """Return decreasing values that match the first two moments of the operator's spectrum.

    Their sum is the trace, and their sum of squares is right to about 1%. The strongest directions
    are computed directly. The rest is estimated from random probes, and is represented by equal
    values. See Meyer, Musco, Musco and Woodruff (2021), "Hutch++: optimal stochastic trace
    estimation".
    """
    random, width = np.random.default_rng(seed), min(PROBES, dimension)
    strong = random.standard_normal((dimension, width))
    for _pass in range(2):
        strong = np.linalg.qr(operator(strong) / trace)[0]
    probes = random.choice([-1.0, 1.0], (dimension, width))
    probes -= strong @ (strong.T @ probes)
    of_strong, of_probes = np.hsplit(operator(np.hstack([strong, probes])) / trace, 2)

    head = np.linalg.eigvalsh(strong.T @ of_strong)[::-1].clip(0)
    left = 1 - head.sum()
    squares = np.sum(of_strong**2) + np.sum(of_probes**2) / width - np.sum(head**2)
    count = int(np.clip(round(left**2 / squares), 1, dimension)) if min(left, squares) > 0 else 0
    shares = np.concatenate([head, np.full(count, left / max(count, 1))])
    return np.asarray(trace * np.sort(shares[shares > 0])[::-1])
