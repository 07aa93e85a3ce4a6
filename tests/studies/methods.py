"""The cases with R's tests of groups and its alpha. data/README.md gives their credit."""

import json

import pandas as pd

import eixo
from tests.references import DATA

DUNE = DATA / "methods/dune/data.csv"


def method_case(name):
    folder = DATA / "methods" / name
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    return pd.read_csv(folder / "data.csv", index_col="id"), expected


def dune():
    table = method_case("dune")[0]
    return eixo.pca(table, supplementary=["A1", "Management"], transform="hellinger", scale=False)
