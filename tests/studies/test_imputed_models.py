"""What a fit with filled cells does with new rows, saved or not."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import eixo
from tests.oracles import correlated
from tests.references import quiet_pca


def with_gaps(table, share):
    gaps = np.random.default_rng(1).random(table.shape) < share
    gaps[:, 0] = False
    return np.where(gaps, np.nan, table)


@pytest.mark.filterwarnings("ignore:.*scores are estimated")
@pytest.mark.parametrize("shape", [(60, 7), (12, 30)])
@pytest.mark.parametrize(
    "options",
    [
        {"n_components": 2},
        {"n_components": 0.5},
        {"n_components": 3, "scale": False},
        {"n_components": 2, "column_weights": {1: 3}, "ddof": 0},
    ],
)
def test_the_fitted_rows_project_onto_their_scores(shape, options, tmp_path):
    table = np.column_stack([with_gaps(correlated(*shape), 0.15), np.ones(shape[0])])
    weights = np.linspace(1, 2, shape[0])
    result = quiet_pca(table, missing="impute", weights=weights, **options)
    model = eixo.load(result.save(tmp_path / "model.eixo"))
    for fit in (result, model):
        assert_allclose(fit.project(table), result.scores, atol=1e-6)
        assert_allclose(
            fit.outliers(1, new=table).rows["q"], result.outliers(1).rows["q"], atol=1e-6
        )


def test_a_saved_model_does_not_take_its_filled_cells_for_structure(tmp_path):
    noise = with_gaps(np.random.default_rng(0).normal(size=(100, 8)), 0.3)
    model = eixo.load(quiet_pca(noise, 2, missing="impute").save(tmp_path / "model.eixo"))
    with pytest.raises(eixo.EixoError, match="would pass for structure"):
        model.adequacy()
    assert "the one that was saved" in model.retention().reason
    model.report(page := tmp_path / "page.html")
    assert f"Missing cells ({np.isnan(noise).sum()}) were imputed" in page.read_text("utf-8")
    assert "look stronger" in page.read_text("utf-8")
