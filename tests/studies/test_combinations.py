"""Every combination of options is computed with all of them in force, or refused by name."""

import itertools

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import eixo
from tests.oracles import correlated

pytestmark = pytest.mark.filterwarnings("ignore::eixo.EixoWarning")

VARIABLES = list("abcdef")
OPTIONS = {
    "weights": {"weights": "size"},
    "column_weights": {"column_weights": {"a": 3, "b": 0.5}},
    "log": {"transform": "log"},
    "hellinger": {"transform": "hellinger"},
    "impute": {"missing": "impute"},
    "robust": {"robust": True},
    "supplementary": {"supplementary": ["y", "group"], "supplementary_rows": [0, 1]},
    "covariance": {"scale": False},
}
UNSOUND = [{"robust", "weights"}, {"robust", "impute"}, {"impute", "hellinger"}]
COMBINATIONS = [
    chosen
    for count in (1, 2, 3)
    for chosen in itertools.combinations(OPTIONS, count)
    if not {"log", "hellinger"} <= set(chosen)
]


def study():
    random = np.random.default_rng(0)
    table = pd.DataFrame(np.exp(correlated(70, 7, factors=2) / 9), columns=[*VARIABLES, "y"])
    table.iloc[5:8, :3] *= 40
    table.iloc[[10, 11, 12, 13], 2] = table.iloc[[13, 20], 4] = np.nan
    return table.assign(size=random.uniform(1, 4, 70), group=random.choice(["p", "q"], 70))


def fit(chosen):
    options = {key: value for name in chosen for key, value in OPTIONS[name].items()}
    return eixo.pca(study(), 2, columns=VARIABLES, labels=range(70), **options)


def by_hand(chosen, result):
    """The eigenvalues, taking from the result only which cells were filled and rows were fitted."""
    table = study()
    for row, (variable, value) in result.imputed.iterrows():
        table.loc[row, variable] = value
    contributions = result.rows.contributions["PC1"]
    table = table.loc[contributions.index[contributions > 0]]
    values = table[VARIABLES].to_numpy()
    if "log" in chosen:
        values = np.log(values)
    if "hellinger" in chosen:
        values = np.sqrt(values / values.sum(axis=1, keepdims=True))
    matrix = np.cov(values.T, aweights=table["size"] if "weights" in chosen else None)
    factor = np.ones(6) if "covariance" in chosen else matrix.diagonal() ** -0.5
    if "column_weights" in chosen:
        factor = factor * np.sqrt([3, 0.5, 1, 1, 1, 1])
    return np.linalg.eigvalsh(matrix * np.outer(factor, factor))[::-1], set(table.index)


@pytest.mark.parametrize("chosen", COMBINATIONS, ids="+".join)
def test_the_fit(chosen, tmp_path):
    if clashes := [pair for pair in UNSOUND if pair <= set(chosen)]:
        with pytest.raises(eixo.EixoError, match="cannot be combined") as refusal:
            fit(chosen)
        assert any(all(name in str(refusal.value) for name in pair) for pair in clashes)
        return
    result = fit(chosen)
    eigenvalues, fitted = by_hand(chosen, result)
    assert_allclose(result.variance["eigenvalue"], eigenvalues, rtol=1e-8)
    assert (13 in fitted) == ("impute" in chosen)
    assert (5 in fitted) != ("robust" in chosen)
    assert (0 in result.scores.index) != ("supplementary" in chosen)
    complete = study().dropna().iloc[2:]
    loaded = eixo.load(result.save(tmp_path / "model.eixo"))
    assert_allclose(
        loaded.project(complete[VARIABLES]), result.scores.loc[complete.index], atol=1e-9
    )


SOUND = [c for c in COMBINATIONS if len(c) < 3 and not any(pair <= set(c) for pair in UNSOUND)]
ANALYSES = {
    "retention": lambda result: result.retention(draws=30).curves["eigenvalue"],
    "bootstrap": lambda result: result.bootstrap(30).eigenvalues,
    "cross_validate": lambda result: result.cross_validate("y", 3).scores,
    "adequacy": lambda result: result.adequacy().kmo_by_variable,
    "describe": lambda result: len(result.describe().sentences),
    "outliers": lambda result: result.outliers().rows[["t2", "q"]].dropna(),
    "rotate": lambda result: result.rotate("promax").loadings,
}


@pytest.mark.filterwarnings("ignore:The rotated components are so alike")
@pytest.mark.parametrize("chosen", SOUND, ids="+".join)
def test_each_analysis_answers_or_names_the_option(chosen):
    result = fit(chosen)
    for analyse in ANALYSES.values():
        try:
            answer = np.isfinite(np.asarray(analyse(result), dtype=float)).all()
        except eixo.EixoError as refusal:
            answer = any(name in str(refusal) for name in chosen)
        assert answer


@pytest.mark.parametrize(
    "option", ["weights", "column_weights", "log", "hellinger", "impute", "robust"]
)
@pytest.mark.parametrize(
    "analysis", ["retention", "bootstrap", "cross_validate", "outliers", "rotate"]
)
def test_no_analysis_ignores_an_option(option, analysis):
    plain = np.asarray(ANALYSES[analysis](fit([])), dtype=float)
    try:
        changed = np.asarray(ANALYSES[analysis](fit([option])), dtype=float)
    except eixo.EixoError as refusal:
        heeded = option in str(refusal)
    else:
        heeded = changed.shape != plain.shape or not np.allclose(changed, plain, rtol=1e-6)
    assert heeded


@pytest.mark.parametrize("option", ["weights", "log", "impute", "robust"])
def test_a_matrix_refuses_what_needs_rows(tmp_path, option):
    study()[VARIABLES].dropna().corr().to_csv(tmp_path / "matrix.csv")
    with pytest.raises(eixo.EixoError, match=f"{next(iter(OPTIONS[option]))}= cannot be used"):
        eixo.pca(tmp_path / "matrix.csv", **OPTIONS[option])
