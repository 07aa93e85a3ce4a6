"""How often structure is found in noise: `python -m benchmarks.false_structure [TABLES [WORD]]`."""

import sys
import warnings

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import eixo

HELLINGER = {"transform": "hellinger", "scale": False}


def autoregressive(random, n, p, rho):
    """Independent AR(1) series of variance 1 or, with ρ = 1, random walks."""
    shocks = random.standard_normal((n + 200, p))
    return lfilter([np.sqrt(1 - rho**2) or 1], [1, -rho], shocks, axis=0)[-n:]


def dated(values):
    table = pd.DataFrame(values).add_prefix("x")
    return table.assign(date=pd.date_range("1990-01-01", periods=len(table), freq="W"))


def seasonal(random, n, p):
    cycles = np.cos(2 * np.pi * (np.arange(n)[:, None] / 12 + random.random(p)))
    return 2 * cycles + autoregressive(random, n, p, 0.3)


def samples(random, n, p, dispersion=0.0):
    """Counts from one composition, at depths from 20 to 2,000."""
    depths = np.exp(random.uniform(np.log(20), np.log(2000), n)).astype(int)
    shares = random.lognormal(0, 1, p) * random.lognormal(0, dispersion, (n, p))
    return random.multinomial(depths, shares / shares.sum(axis=1, keepdims=True))


def series(n, p, rho):
    return lambda random: dated(autoregressive(random, n, p, rho))


def with_noise(table, random):
    columns = table.columns.drop("date")
    return (table[columns] + random.standard_normal(table[columns].shape)).join(table["date"])


NOISE = {  # what draws a table, and the options of its analysis
    "normal, 100 × 20": (lambda r: r.standard_normal((100, 20)), {}),
    "AR(1), ρ = 0.5, 200 × 10": (series(200, 10, 0.5), {}),
    "AR(1), ρ = 0.8, 200 × 10": (series(200, 10, 0.8), {}),
    "AR(1), ρ = 0.7, 30 × 60": (series(30, 60, 0.7), {}),
    "AR(1), ρ = 0.8, 3,000 × 60": (series(3000, 60, 0.8), {}),
    "random walks, 40 × 10": (series(40, 10, 1), {}),
    "random walks with noise, 50 × 15": (lambda r: series(50, 15, 1)(r).pipe(with_noise, r), {}),
    "seasons of unrelated phase, 96 × 10": (lambda r: dated(seasonal(r, 96, 10)), {}),
    "Poisson(0.05), 40 × 200": (lambda r: r.poisson(0.05, (40, 200)), {}),
    "binary 5%, 100 × 30": (lambda r: r.binomial(1, 0.05, (100, 30)), {}),
    "lognormal σ = 2, 100 × 50": (lambda r: r.lognormal(0, 2, (100, 50)), {}),
    "lognormal σ = 2, 3,000 × 30": (lambda r: r.lognormal(0, 2, (3000, 30)), {}),
    "lognormal, covariances, 30 × 500": (lambda r: r.lognormal(0, 1, (30, 500)), {"scale": False}),
    "depths 20 to 2,000, Hellinger, 60 × 30": (lambda r: samples(r, 60, 30), HELLINGER),
    "depths 20 to 2,000, Hellinger, 24 × 100": (lambda r: samples(r, 24, 100), HELLINGER),
    "depths 20 to 2,000, Hellinger, 300 × 12": (lambda r: samples(r, 300, 12), HELLINGER),
    "depths, overdispersed, 60 × 30": (lambda r: samples(r, 60, 30, 0.7), HELLINGER),
    "depths, overdispersed, 24 × 100": (lambda r: samples(r, 24, 100, 0.7), HELLINGER),
}


def rates(name, tables, first_seed=0):
    """The shares of tables with a recommended component, and with a p-value of 5% or less."""
    (draw, options), found = NOISE[name], []
    for seed in range(first_seed, first_seed + tables):
        with warnings.catch_warnings(action="ignore", category=eixo.EixoWarning):
            result = eixo.pca(draw(np.random.default_rng(seed)), **options)
        test = result.permutation_test(39, seed=seed)
        found.append([result.retention().recommended > 0, test.p_value <= 0.05])
    return np.mean(found, axis=0)


def main(tables="500", word=""):
    print(f"{tables} tables each, in percent: the recommendation, and the permutation test")
    for name in NOISE:
        if word in name:
            recommended, tested = 100 * rates(name, int(tables), first_seed=10_000)
            print(f"{name:45} {recommended:5.1f} {tested:5.1f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
