"""What every random analysis shares: its seed, its count of draws, and its batches."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from typing import TypeVar

import numpy as np

from eixo.messages.progress import Advance, progress
from eixo.options import whole_number
from eixo.solvers.threads import SINGLE_THREADED_BLAS, cut, in_parallel

Answer = TypeVar("Answer")

FEWEST_DRAWS = 19  # with fewer, nothing can be significant at 5%


def generator(seed: int, stream: int = 0) -> np.random.Generator:
    return np.random.default_rng([whole_number("seed", seed, 0), stream])


def in_batches(
    task: str,
    work: Callable[[slice, np.random.Generator, Advance], Answer],
    draws: int,
    batch: int,
    seed: int,
    threaded: bool = True,
) -> list[Answer]:
    """Run `work` on batches of draws. Each has its own random stream, so threads change nothing."""
    batches = cut(whole_number("draws", draws, FEWEST_DRAWS), max(batch, 1))
    # The products are small, so BLAS's own threads would only get in the way.
    limit = SINGLE_THREADED_BLAS.held() if threaded else nullcontext()
    with progress(task, draws) as advance, limit:

        def run(parts: Iterator[slice]) -> list[Answer]:
            return [work(part, generator(seed, part.start), advance) for part in parts]

        shares = in_parallel(run, batches, None if threaded else 1)
    return [answer for share in shares for answer in share]
