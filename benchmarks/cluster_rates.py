"""How often a typology calls its clusters separate, and which count it chooses.

Run it with `python -m benchmarks.cluster_rates [TABLES]`.
"""

import sys
import warnings

import numpy as np

import eixo

VARIABLES = 6


def correlated(random, n_rows):
    factors = random.standard_normal((n_rows, 2)) @ random.standard_normal((2, VARIABLES))
    table = factors + random.standard_normal((n_rows, VARIABLES))
    return table / table.std(axis=0)


def groups(random, n_rows, shares, distance):
    """Normal groups of unit variance, each `distance` from every other, and each row's group."""
    members = np.repeat(np.arange(len(shares)), np.round(n_rows * np.array(shares)).astype(int))
    turn = np.linalg.qr(random.standard_normal((VARIABLES, VARIABLES)))[0]
    noise = random.standard_normal((len(members), VARIABLES))
    return distance / np.sqrt(2) * turn[members] + noise, members


CLOUDS = {
    "normal": correlated,
    "lognormal": lambda random, n: np.exp(correlated(random, n)),
    "exponential": lambda random, n: random.exponential(size=(n, VARIABLES)),
    "uniform": lambda random, n: random.random((n, 3)),
    "normal, 300 variables": lambda random, n: random.standard_normal((n, 300)),
    "counts": lambda random, n: random.poisson(np.exp(correlated(random, n)[:, :3] / 2 - 0.5)),
    "five-point items": lambda random, n: np.round(correlated(random, n)[:, :3]).clip(-2, 2),
}
GROUPS = {
    "2 groups, 4 apart": ([0.5, 0.5], 4),
    "2 groups, 6 apart": ([0.5, 0.5], 6),
    "2 groups of 85% and 15%, 6 apart": ([0.85, 0.15], 6),
    "3 groups, 6 apart": ([1 / 3] * 3, 6),
    "5 groups, 8 apart": ([0.2] * 5, 8),
}


def main(tables):
    random, sizes = np.random.default_rng(0), (40, 200, 2000)
    print(f"Share of {tables} tables called separate (and given the true count), of {sizes} rows")

    def of_cloud(make, n_rows, weighted=False):
        weights = random.lognormal(size=n_rows) if weighted else None
        return eixo.pca(make(random, n_rows), weights=weights).cluster(3, 3).separate

    for name, make in CLOUDS.items():
        rates = [np.mean([of_cloud(make, n) for _ in range(tables)]) for n in sizes]
        print(f"{name:<36}", *(f"{rate:12.0%}" for rate in rates), flush=True)
    rates = [np.mean([of_cloud(correlated, n, True) for _ in range(tables)]) for n in sizes]
    print(f"{'normal, weighted':<36}", *(f"{rate:12.0%}" for rate in rates), flush=True)
    for name, (shares, distance) in GROUPS.items():
        cells = []
        for n_rows in sizes:
            made = (groups(random, n_rows, shares, distance)[0] for _ in range(tables // 3))
            found = [
                eixo.pca(one, scale=False).cluster(None, max(len(shares) - 1, 2)) for one in made
            ]
            right = np.mean([one.n_clusters == len(shares) for one in found])
            cells.append(f"{np.mean([one.separate for one in found]):.0%} ({right:.0%})")
        print(f"{name:<36}", *(f"{cell:>12}" for cell in cells), flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore", eixo.EixoWarning)
    main(int(sys.argv[1]) if sys.argv[1:] else 60)
