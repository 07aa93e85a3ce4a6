"""The tables that the tests of a typology share."""

import json

import numpy as np
import pandas as pd

from tests.references import DATA


def hcpc(name):
    """A table, and what FactoMineR's HCPC gave for it."""
    folder = DATA / "clusters" / name
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    return pd.read_csv(folder / "data.csv", index_col="id"), expected


def three_groups(n_rows=90):
    """Rows in turn of a low, a middle and a high group, far apart, and each row's group from 1."""
    random, groups = np.random.default_rng(0), np.arange(n_rows) % 3
    centres = np.array([[20, 20, 30, 20], [30, 30, 20, 30], [40, 40, 32, 40]])
    values = centres[groups] + random.standard_normal((n_rows, 4))
    names = pd.Index([f"r{row}" for row in range(n_rows)], name="name")
    return pd.DataFrame(values, names, list("abcd")), groups + 1


def same_partition(ours, theirs):
    pairs = set(zip(list(ours), list(theirs), strict=True))
    return len(pairs) == len(set(ours)) == len(set(theirs))
