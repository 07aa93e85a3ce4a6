"""The cases computed by R, and the pitfalls. data/README.md gives their credit."""

import json
import warnings
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import eixo

DATA = Path(__file__).with_name("data")
SHARED = Path(__file__).parents[2] / "shared"
CASES = [
    *sorted(path.name for path in (DATA / "reference").iterdir()),
    "indicadores_cor",
    "indicadores_cov",
]


def shared(*parts):
    """A file that may not be copied into the project. The test skips without it."""
    path = SHARED.joinpath(*parts)
    if not path.exists():
        pytest.skip(f"needs {Path('..', 'shared', *parts)}, which is not distributed")
    return path


@dataclass(frozen=True)
class Case:
    table: pd.DataFrame
    expected: dict

    @property
    def setup(self):
        return self.expected["setup"]

    def fit(self, **changes):
        """The analysis that R ran, with any option changed."""
        setup = self.setup
        if setup["input"] == "correlation_matrix":
            return eixo.from_matrix(self.table[setup["active"]], n_rows=setup["n"], **changes)
        options = {
            "columns": setup["active"],
            "scale": setup["scale"],
            "transform": None if setup["transform"] == "none" else setup["transform"],
            "weights": setup["row_weights"],
            "column_weights": setup["column_weights"],
            "supplementary": setup["supplementary_variables"] + setup["supplementary_categories"],
            "supplementary_rows": setup["supplementary_rows"],
        }
        return quiet_pca(self.table, **(options | changes))


@cache
def case(name):
    folder = (
        shared("reference", name) if name.startswith("indicadores") else DATA / "reference" / name
    )
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    table = pd.read_csv(folder / expected["setup"]["data"], dtype={"id": str}, index_col="id")
    return Case(table, expected)


def source(name, key):
    """One source's results for a case; the test skips where that source does not apply."""
    if key not in case(name).expected:
        pytest.skip(f"{key} does not apply to {name}")
    return case(name).expected[key]


def cases_with(key):
    """The names of the cases that have a source's results, for `parametrize`."""
    bundled = [name for name in CASES if not name.startswith("indicadores")]
    return [name for name in bundled if key in case(name).expected] + CASES[len(bundled) :]


def quiet_pca(*arguments, **options):
    with warnings.catch_warnings(action="ignore", category=eixo.EixoWarning):
        return eixo.pca(*arguments, **options)


def as_frame(matrix):
    return pd.DataFrame(matrix["values"], index=matrix["rows"], columns=matrix["columns"])


def signs(ours, matrix):
    """R's signs are arbitrary: one for each component, which takes its table to ours."""
    theirs = as_frame(matrix)
    return np.sign((ours.loc[theirs.index].iloc[:, : theirs.shape[1]].to_numpy() * theirs).sum())


def assert_close(ours, theirs, tolerance=1e-9):
    """The largest difference is within `tolerance` of the largest expected value."""
    ours, theirs = np.asarray(ours, dtype=float), np.asarray(theirs, dtype=float)
    assert ours.shape == theirs.shape
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=tolerance * np.nanmax(np.abs(theirs)))


def assert_matches(ours, matrix, flip=1, tolerance=1e-9):
    """Our labelled table against R's, which may hold only the first rows and components."""
    theirs = as_frame(matrix) * flip
    assert_close(ours.loc[theirs.index].iloc[:, : theirs.shape[1]], theirs, tolerance)
