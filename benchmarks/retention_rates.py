"""How often each retention rule finds a known rank: `python -m benchmarks.retention_rates`.

The recommendation's constants were chosen on seeds below 20,000, so the rates come from others.
"""

import sys
from dataclasses import dataclass

import numpy as np
import pandas as pd

import eixo

FIRST_FRESH_SEED = 20_000
PATTERNS = ("separate", "correlated", "decaying")
DISTRIBUTIONS = {
    "normal": lambda random, shape: random.standard_normal(shape),
    "heavy tails": lambda random, shape: random.standard_t(5, shape) / np.sqrt(5 / 3),
    "skewed": lambda random, shape: random.exponential(size=shape) - 1,
}


@dataclass(frozen=True)
class Simulated:
    table: np.ndarray
    rank: int
    scale: bool
    kind: str


def pattern_of(kind, p, rank, random):
    """Variables × factors."""
    if kind == "decaying":
        strengths = random.uniform(0.6, 2) * np.arange(1, rank + 1) ** -random.uniform(0.3, 1)
        return random.standard_normal((p, rank)) * strengths
    pattern = np.zeros((p, rank))
    pattern[np.arange(p), np.arange(p) % rank] = random.uniform(0.6, 1.6) * random.uniform(
        0.7, 1.3, p
    )
    between = random.uniform(0.2, 0.5) if kind == "correlated" else 0
    return pattern @ np.linalg.cholesky(between + (1 - between) * np.eye(rank))


def simulate(seed):
    random = np.random.default_rng(seed)
    n, p = random.choice([30, 60, 150, 500, 3000]), random.choice([6, 12, 25, 50, 120])
    rank = random.choice([rank for rank in (0, 1, 2, 3, 5, 8) if 3 * rank <= p])
    draw = DISTRIBUTIONS[random.choice(list(DISTRIBUTIONS))]
    table = draw(random, (n, p)) * (random.uniform(0.6, 1.4, p) if random.random() < 0.5 else 1)
    kind = str(random.choice(PATTERNS)) if rank else "noise"
    if rank:
        table += draw(random, (n, rank)) @ pattern_of(kind, p, rank, random).T
    if random.random() < 0.2:
        table = np.round(table / table.std() * 1.2).clip(-2, 2)  # five-point answers
    return Simulated(table, int(rank), bool(random.random() < 0.7), kind)


def main(tables=1500):
    kinds, misses = [], []
    for seed in range(FIRST_FRESH_SEED, FIRST_FRESH_SEED + tables):
        truth = simulate(seed)
        retention = eixo.pca(truth.table, scale=truth.scale).retention(draws=100)
        counts = {"recommended": retention.recommended, **retention.by_rule.astype(float)}
        kinds.append(truth.kind)
        misses.append(pd.Series(counts) - truth.rank)
    misses = pd.DataFrame(misses)
    hits = (misses == 0).astype(float).where(misses.notna())
    overall = {"exact": hits, "too few": misses < 0, "too many": misses > 0}
    rates = pd.DataFrame({name: cases.sum() / misses.count() for name, cases in overall.items()})
    rates = rates.join(hits.groupby(np.array(kinds)).mean().T).assign(applies=misses.notna().mean())
    print(f"{tables} tables, in percent\n{(100 * rates).round(1).to_string()}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
