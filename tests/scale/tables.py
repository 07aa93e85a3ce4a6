"""A table with everything that a stream must cope with, and the comparison of two results."""

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

from tests.oracles import correlated

VARIABLES = ["a", "b", "c", "d"]


def survey(n_rows=900, gaps=True):
    random = np.random.default_rng(0)
    table = pd.DataFrame(np.exp(correlated(n_rows, 5) / 9).round(5), columns=[*VARIABLES, "y"])
    if gaps:
        table.loc[random.random(n_rows) < 0.03, "b"] = np.nan
        table.loc[700, "y"] = np.nan
    table.insert(0, "town", [f"São {row} do Sul" for row in range(n_rows)])
    # Sorted, so that no chunk has every region.
    table["region"] = np.sort(random.choice(["north", "south", "east"], n_rows))
    return table.assign(size=random.uniform(1, 5, n_rows).round(3))


def assert_same(ours, expected):
    assert ours.n_rows == expected.n_rows
    assert list(ours.loadings.index) == list(expected.loadings.index)
    assert_allclose(ours.variance, expected.variance, rtol=1e-10)
    assert_allclose(ours.loadings, expected.loadings, atol=1e-10)
    assert_allclose(ours.center, expected.center, rtol=1e-13, atol=1e-13)


def assert_same_table(ours, expected):
    names = expected.index
    if ours.index.name == "town" and names.name is None:  # a frame keeps its own index
        names = [f"São {row} do Sul" for row in names]
    assert list(map(str, ours.index)) == list(map(str, names))
    assert_allclose(ours.astype(float), expected.astype(float), rtol=1e-10, atol=1e-10)
