"""How often clean rows are flagged: `python -m benchmarks.outlier_rates [TABLES]`."""

import sys

import numpy as np

import eixo

FACTORS = 3
DESIGNS = [  # rows, variables, σ of the lognormal variables, σ of the lognormal weights
    (100, 12, 0, 0),
    (100, 60, 0, 0),
    (100, 12, 0, 1),
    (100, 60, 0, 1),
    (300, 12, 0, 1.5),
    (300, 60, 0, 1.5),
    (100, 12, 0.5, 0),
    (100, 12, 1, 0),
    (100, 60, 1, 0),
    (2000, 12, 0.5, 0),
    (2000, 12, 1, 0),
]


def rates(n, p, skew, unevenness, tables, random):
    """The shares flagged of the fitted rows, of new rows, and of rows with one gross error."""
    found = []
    for _table in range(tables):
        table = random.standard_normal((2 * n, FACTORS)) @ random.standard_normal((FACTORS, p))
        table += random.standard_normal((2 * n, p))
        table = np.exp(skew * table / table.std(axis=0)) if skew else table
        weights = random.lognormal(0, unevenness, n) if unevenness else None
        if weights is not None and weights.sum() ** 2 / (weights @ weights) < FACTORS + 2:
            continue  # too few rows have any weight for there to be limits
        result = eixo.pca(table[:n], FACTORS, weights=weights)
        wrong = table[n:] + 15 * table.std(axis=0) * np.eye(p)[random.integers(p, size=n)]
        judged = [result.outliers(new=new) for new in (None, table[n:], wrong)]
        found.append([one.rows["flagged"].mean() for one in judged])
    return np.mean(found, axis=0)


def main(tables=200):
    print(f"{tables} tables each, percent flagged: fitted, new, and new with a gross error")
    for design in DESIGNS:
        print(design, (100 * rates(*design, tables, np.random.default_rng(10_000))).round(1))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
