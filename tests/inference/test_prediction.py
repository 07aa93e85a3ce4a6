"""With a target, a result and its model predict as a scikit-learn pipeline does."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import eixo
from eixo.document.sheet import Sheet
from tests.inference.tables import factors, noise, weights_for, with_gaps
from tests.references import DATA, case

pytestmark = pytest.mark.filterwarnings("ignore::eixo.EixoWarning")

X = factors(140, 8, 3) * np.arange(1, 9) + 50
Y = (X.x0 - X.x1 / 2 + noise(140, 1, 7).x0).rename("y")
OLD, NEW = slice(0, 100), slice(100, None)


def pipeline(count, last, scale=True, first=None):
    steps = [FunctionTransformer(first), StandardScaler(with_std=scale), PCA(count), last]
    return make_pipeline(*steps)


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("transform", [None, "log"])
def test_a_regression(scale, transform, tmp_path):
    result = eixo.pca(X.join(Y)[OLD], 3, target="y", scale=scale, transform=transform)
    first = np.log if transform else None
    expected = pipeline(3, LinearRegression(), scale, first).fit(X[OLD], Y[OLD]).predict(X[NEW])
    assert "y" not in result.loadings.index
    for model in (result, result.orient(PC1="-x0"), eixo.load(result.save(tmp_path / "m.eixo"))):
        found = model.predict(X[NEW])
        assert (found.name, found.index.tolist()) == ("y", list(range(100, 140)))
        assert_allclose(found, expected)
        values = np.log(X[NEW]) if transform else X[NEW]
        assert_allclose(values @ model.coefficients + model.intercept, expected)


@pytest.mark.parametrize("given", [Y, Y.to_numpy(), Y.sample(frac=1, random_state=0)])
def test_values_are_never_among_the_variables(given):
    result = eixo.pca(X.join(Y), target=given)
    count = result.cross_validate().one_standard_error
    assert list(result.loadings.index) == list(X)
    assert_allclose(result.predict(X), pipeline(count, LinearRegression()).fit(X, Y).predict(X))


def test_weights_and_rows_without_a_target():
    weights, y = weights_for(X), Y.mask(Y.index % 7 == 0)
    result, known = eixo.pca(X, 3, target=y, weights=weights), y.notna()
    expected = LinearRegression().fit(result.scores[known], y[known], weights[known])
    assert_allclose(result.predict(X), expected.predict(result.scores))


def test_rows_with_gaps_are_predicted_from_their_estimated_scores():
    table = with_gaps(X, 0.05)
    table.iloc[3] = np.nan
    result = eixo.pca(table, 3, target=Y, missing="impute")
    scores = result.scores.dropna()
    expected = LinearRegression().fit(scores, Y[scores.index]).predict(scores)
    assert_allclose(result.predict(table).dropna(), expected, rtol=1e-6)


@pytest.mark.parametrize("classes", [["low", "mid", "high"], [3, 1, 2]])
def test_a_classifier(classes):
    labels = pd.qcut(Y, 3, labels=classes)
    result = eixo.pca(X[OLD], 3, target=labels[OLD])
    theirs = pipeline(3, LinearDiscriminantAnalysis("lsqr")).fit(X[OLD], labels[OLD].tolist())
    assert result.predict(X[NEW]).tolist() == theirs.predict(X[NEW]).tolist()
    assert result.coefficients.shape == (8, 3)


def test_held_out_predictions():
    found = eixo.pca(X[:30], 2, target=Y[:30]).cross_validate(folds=30)
    expected = cross_val_predict(pipeline(2, LinearRegression()), X[:30], Y[:30], cv=LeaveOneOut())
    assert_allclose(found.predictions, np.column_stack([Y[:30], expected]))
    assert_allclose(found.plot("predictions").collections[0].get_offsets(), found.predictions)


def test_two_commands_predict_octane(eixo_command, tmp_path):
    path, gasoline = DATA / "reference" / "gasoline" / "data.csv", case("gasoline")
    options = ["--no-scale", "--target", "octane", "--save", tmp_path / "m.eixo", "--json"]
    facts = json.loads(eixo_command("analyze", path, *options).stdout)["prediction"]
    printed = pd.read_csv(io.StringIO(eixo_command("project", tmp_path / "m.eixo", path).stdout))
    spectra = gasoline.table[gasoline.setup["active"]]
    theirs = pipeline(4, LinearRegression(), False).fit(spectra, gasoline.table["octane"])
    assert list(printed)[1:8] == ["PC1", "PC2", "PC3", "PC4", "predicted_octane", "t2", "q"]
    assert_allclose(printed["predicted_octane"], theirs.predict(spectra))
    assert_allclose(spectra @ facts["coefficients"] + facts["intercept"], theirs.predict(spectra))


@pytest.mark.parametrize("target", [Y, (Y.median() < Y).rename("is high")])
def test_the_report_and_the_exports_follow_the_target_of_the_fit(target, tmp_path):
    names = {path.name for path in eixo.pca(X, target=target).export(tmp_path, "none")}
    assert {"coefficients.csv", "held_out_predictions.csv"} < names
    assert "Predicted against observed" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_mistakes_are_named():
    with pytest.raises(eixo.EixoError, match="lacks the column 'x2'"):
        eixo.pca(X, target=Y).predict(X.drop(columns="x2"))
    with pytest.raises(eixo.EixoError, match="no target to predict"):
        eixo.pca(X).predict(X)


def test_a_predicted_class_cannot_drive_a_terminal():
    classes = np.array(["x\x1b[31m", None], dtype=object)
    safe = Sheet.of("scores", {"row": np.arange(2), "predicted": classes}).printable()
    assert ("\x1b" in safe.columns[1][0], safe.columns[1][1]) == (False, None)
