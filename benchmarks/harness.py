"""Simulated tables, and timing two sides in turn."""

import subprocess
import sys
import time
import tracemalloc
from dataclasses import dataclass

import numpy as np


def factor_table(n_rows, n_columns, *, factors=30, decay=1.0, dtype=np.float64, seed=0):
    """Unit noise, factors whose strength falls as k ** -decay, and column means up to 100."""
    random = np.random.default_rng(seed)
    strengths = 3 * np.arange(1, factors + 1) ** -decay
    pattern = (random.standard_normal((factors, n_columns)) * strengths[:, None]).astype(dtype)
    means = random.uniform(0, 100, n_columns).astype(dtype)
    table = random.standard_normal((n_rows, n_columns), dtype=dtype)
    for part in np.array_split(table, max(table.size // 2**21, 1)):
        part += random.standard_normal((len(part), factors), dtype=dtype) @ pattern + means
    return table


def true_eigenvalues(table, scale):
    """From LAPACK's QR and SVD of the centred table, in float64."""
    centred = np.array(table, dtype=np.float64)
    centred -= centred.mean(axis=0)
    if scale:
        centred /= centred.std(axis=0, ddof=1)
    tall = centred if centred.shape[0] >= centred.shape[1] else centred.T
    parts = np.array_split(tall, max(len(tall) // max(20 * tall.shape[1], 10_000), 1))
    stacked = np.vstack([np.linalg.qr(part, mode="r") for part in parts])
    return np.linalg.svd(stacked, compute_uv=False)[: len(table) - 1] ** 2 / (len(table) - 1)


def relative_error(eigenvalues, truth):
    count = min(len(eigenvalues), len(truth))
    return float(np.max(np.abs(np.asarray(eigenvalues)[:count] / truth[:count] - 1)))


@dataclass(frozen=True)
class Timing:
    seconds: float  # the best of the calls, as noise only ever adds time
    answer: object


def alternate(*sides, rounds=5, calls=1):
    """Time each side in turn, so that a slow spell of the machine falls on all of them."""
    times, answers = [[] for _ in sides], [None] * len(sides)
    for _ in range(rounds):
        for place, side in enumerate(sides):
            answers[place] = None
            time.sleep(0.15)  # BLAS threads spin for a while after a call, taking a core
            for _ in range(calls):
                start = time.perf_counter()
                answers[place] = side()
                times[place].append(time.perf_counter() - start)
    return [Timing(min(t), a) for t, a in zip(times, answers, strict=True)]


def added_memory(call):
    """The most bytes that Python and NumPy held during the call, beyond what they held before."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def python(*arguments):
    """Run a whole process, and give what it printed."""
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 0.1 else f"{seconds * 1000:.3g} ms"


def report(workload, ours, peer=None, target=None, remark=""):
    """One line. With a peer, `target` is a ratio; without one, a limit in seconds."""
    cells = [f"{workload:<52}", f"eixo {duration(ours):>8}"]
    if peer is not None:
        cells += [f"peer {duration(peer):>8}", f"{peer / ours:6.1f}×"]
    if target is not None:
        met = ours <= target if peer is None else peer / ours >= target
        cells.append(f"target {target:g}{' s' if peer is None else '×'}{'' if met else ' MISSED'}")
    print("  ".join([*cells, remark]).rstrip(), flush=True)
