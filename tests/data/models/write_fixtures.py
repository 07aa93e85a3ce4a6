"""Save a model for each option, and pickled estimators, as a user of a release would.

Run it with that release installed: `python tests/data/models/write_fixtures.py FOLDER`.
"""

import json
import pickle
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline

import eixo

VARIABLES = list("abcde")
OPTIONS = {
    "default": {},
    "count": {"n_components": 2},
    "rule": {"n_components": "kaiser"},
    "covariance": {"scale": False, "ddof": 0},
    "labels": {"labels": "site", "columns": list("ecab")},
    "supplementary": {"supplementary": ["e"], "supplementary_rows": ["site 3"]},
    "weights": {"weights": "e", "column_weights": {"a": 2}},
    "impute": {"missing": "impute", "n_components": 2},
    "robust": {"robust": True},
    **{name: {"transform": name} for name in ("log", "log1p", "sqrt", "hellinger", "clr", "snv")},
}


def table():
    """Positive values with two factors, from a formula and not from a random generator."""
    row, column = np.ogrid[1:41, 1:6]
    values = np.sin(row) * column / 4 + np.cos(3 * row) * (-1) ** column + np.sin(row**2 * column)
    sites = pd.DataFrame({"site": [f"site {number}" for number in range(40)]})
    return sites.join(pd.DataFrame(np.exp(values / 3), columns=VARIABLES))


def with_a_gap(rows):
    return rows.assign(b=rows["b"].mask(rows.index == 1))


def models():
    for name, options in OPTIONS.items():
        yield name, eixo.pca(with_a_gap(table()), **options)
    yield "array", eixo.pca(table()[VARIABLES].to_numpy(), 3)
    yield "matrix", eixo.from_matrix(table()[VARIABLES].cov(), 40)


def estimators():
    rows = table()[VARIABLES].assign(constant=1.0)
    pipeline = make_pipeline(eixo.PCA(3, scale=True, whiten=True), Ridge())
    yield "pipeline", pipeline.fit(rows, rows["a"] * rows["b"])
    yield "batches", eixo.PCA(2).partial_fit(rows[:15]).partial_fit(rows[15:30])


def seen_in(result):
    """What a user would look at again."""
    found = {"eigenvalues": result.eigenvalues, "loadings": result.loadings}
    if "A matrix of" not in repr(result):
        new = with_a_gap(table())[2 if "constant" in result.loadings.index else 0 : 4]
        new = new.assign(constant=1.0) if 0 not in result.loadings.index else new[VARIABLES].values
        judged = result.outliers(new=new)
        found |= {"scores": result.project(new), "distances": judged.rows[["t2", "q"]]}
        found["limits"] = [judged.t2_limit, judged.q_limit]
    return {key: np.asarray(values).tolist() for key, values in found.items()}


if __name__ == "__main__":
    warnings.simplefilter("ignore", eixo.EixoWarning)
    folder, expected = Path(sys.argv[1]), {}
    for name, result in models():
        expected[name] = seen_in(eixo.load(result.save(folder / f"{name}.eixo")))
    for name, estimator in estimators():
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(estimator))
        step = pickle.loads(pickle.dumps(estimator[0] if name == "pipeline" else estimator))
        expected[name] = seen_in(step.result_)
    (folder / "expected.json").write_text(json.dumps(expected), encoding="utf-8")
