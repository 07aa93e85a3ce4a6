"""Agreement with R."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import eixo
from tests.references import (
    assert_close,
    assert_matches,
    case,
    cases_with,
    shared,
    signs,
    source,
)


def assert_eigenvalues(result, expected):
    assert_allclose(result.eigenvalues, expected[: result.n_components], rtol=1e-9)


def assert_named(ours, named):
    assert_allclose(ours[list(named)], list(named.values()), rtol=1e-9, atol=1e-13)


@pytest.mark.parametrize("name", cases_with("prcomp"))
def test_prcomp(name):
    expected, result = source(name, "prcomp"), case(name).fit()
    flip = signs(result.loadings, expected["rotation"])
    assert result.n_components == expected["rank"]
    assert_eigenvalues(result, expected["eigenvalues"])
    assert_close(result.variance["proportion"], expected["proportion"][: expected["rank"]])
    assert_named(result.center, expected["center"])
    assert_named(result.scale, expected["scale"] or {})
    assert_matches(result.loadings, expected["rotation"], flip)
    assert_matches(result.scores, expected["scores"], flip)
    assert_matches(result.variables.correlations, source(name, "cor")["variable_component"], flip)


@pytest.mark.parametrize("name", cases_with("princomp"))
def test_princomp(name):
    expected = source(name, "princomp")
    result = case(name).fit(**({"ddof": 0} if "scores" in expected else {}))
    flip = signs(result.loadings, expected["loadings"])
    assert_eigenvalues(result, expected["eigenvalues"])
    assert_matches(result.loadings, expected["loadings"], flip)
    if "scores" in expected:
        assert_matches(result.scores, expected["scores"], flip)


@pytest.mark.parametrize("name", cases_with("communalities"))
def test_communalities(name):
    expected = source(name, "communalities")
    result = case(name).fit(n_components=expected["k"])
    assert_named(result.variables.communalities, expected["values"])


@pytest.mark.parametrize("name", cases_with("legendre"))
@pytest.mark.parametrize(("scaling", "word"), [(1, "distance"), (2, "correlation")])
def test_scalings(name, scaling, word):
    expected, result = source(name, "legendre")[f"scaling{scaling}"], case(name).fit()
    flip = signs(result.loadings, expected["variables"])
    assert_matches(result.coordinates(scaling).variables, expected["variables"], flip)
    assert_matches(result.coordinates(word).rows, expected["rows"], flip)


@pytest.mark.parametrize("name", cases_with("FactoMineR::PCA"))
def test_factominer(name):
    expected, result = source(name, "FactoMineR::PCA"), case(name).fit(ddof=0)
    flip = signs(result.scores, expected["ind"]["coord"])
    assert_eigenvalues(result, expected["eigenvalues"])
    assert_named(result.center, expected["center"])
    assert_matches(result.scores, expected["ind"]["coord"], flip)
    assert_matches(result.rows.cos2, expected["ind"]["cos2"])
    assert_matches(result.rows.contributions, expected["ind"]["contrib"])
    assert_named(result.rows.distances, expected["ind"]["dist"])
    assert_matches(result.variables.correlations, expected["var"]["cor"], flip)
    assert_matches(result.variables.cos2, expected["var"]["cos2"])
    assert_matches(result.variables.contributions, expected["var"]["contrib"])
    if not case(name).setup["column_weights"]:
        assert_matches(result.coordinates(2).variables, expected["var"]["coord"], flip)


def test_a_correlation_matrix():
    expected, result = source("harman74", "eigen"), case("harman74").fit()
    flip = signs(result.loadings, expected["vectors"])
    assert result.scaled
    assert result.n_rows == 145
    assert_eigenvalues(result, expected["eigenvalues"])
    assert_matches(result.loadings, expected["vectors"], flip)
    assert_matches(result.coordinates(2).variables, expected["loadings"], flip)


def test_the_students_covariance():
    options = {"columns": ["Frequencia", "Estudo_horas"], "scale": False}
    result = eixo.pca(eixo.example("students"), **options)
    assert_allclose(result.eigenvalues, [22.04, 1.08], atol=0.005)
    assert_allclose(result.variance["proportion"], [0.9531, 0.0469], atol=5e-5)
    assert_allclose(result.loadings, [[0.646175, 0.763189], [0.763189, -0.646175]], atol=5e-7)
    assert_allclose(result.scores.loc["Ana"], [0.475725, 0.252359], atol=5e-7)
    assert result.coordinates(2).angles.iloc[0, 1] == pytest.approx(25.32, abs=0.005)
    assert result.variables.angles.iloc[0, 1] == pytest.approx(25.32, abs=0.005)
    assert result.coordinates(1).angles.iloc[0, 1] == pytest.approx(90)
    dispersion = eixo.pca(eixo.example("students"), ddof=0, **options).dispersion
    assert_allclose(dispersion, [[8.85, 9.30], [9.30, 11.96]], rtol=1e-12)


def test_the_students_correlation():
    result = eixo.pca(eixo.example("students"))
    assert_allclose(result.variance["proportion"], [0.9379, 0.0387, 0.0234], atol=5e-5)
    assert_allclose(result.eigenvalues, [2.814, 0.116, 0.070], atol=5e-4)


def test_the_municipalities():
    path = shared("files", "dados_indicadores.rds")
    result = eixo.pca(path)
    assert (result.n_rows, len(result.loadings), result.scores.index.name) == (
        5570,
        11,
        "municipio",
    )
    assert result.eigenvalues["PC1"] == pytest.approx(1.913602, abs=5e-7)
    births = eixo.pca(path, scale=False).variables.correlations.loc["nascidos_vivos", "PC1"]
    assert births == pytest.approx(1, abs=5e-4)


@pytest.mark.parametrize("name", ["usarrests", "gasoline"])
@pytest.mark.parametrize("scale", [True, False])
def test_dispersion_and_standardised_table(name, scale):
    table, result = case(name).table[case(name).setup["active"]], case(name).fit(scale=scale)
    centred = table - table.mean()
    assert_close(result.dispersion, table.corr() if scale else table.cov())
    assert_close(result.standardized, centred / table.std() if scale else centred)
    assert_close(result.variables.angles, np.degrees(np.arccos(table.corr().clip(-1, 1))), 1e-7)
