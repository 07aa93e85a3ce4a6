"""Simulated tables whose structure is known."""

import numpy as np
import pandas as pd


def noise(n, p, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).standard_normal((n, p))).add_prefix("x")


def factors(n, p, rank, strength=1.5, seed=0):
    """Each variable follows one of `rank` independent factors, the first being the strongest."""
    random = np.random.default_rng([seed, 1])
    common = random.standard_normal((n, rank)) * strength * np.linspace(1, 0.6, rank)
    return noise(n, p, seed) + common[:, np.arange(p) % rank]


def with_gaps(table, share, seed=0):
    return table.mask(np.random.default_rng([seed, 2]).random(table.shape) < share)


def weights_for(table, seed=0):
    return np.random.default_rng([seed, 3]).lognormal(0, 0.8, len(table))
