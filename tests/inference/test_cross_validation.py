from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import eixo
from eixo.analyses.common.folds import deal, train
from eixo.analyses.common.observed import problem_with_gaps
from eixo.arrays import Dense
from tests.inference.tables import factors, noise, weights_for, with_gaps
from tests.references import assert_close, case, quiet_pca


def study(n=60, p=5):
    table = factors(n, p, 2)
    return table, (table.x0 - table.x1 + noise(n, 1, seed=9).x0).rename("y")


def by_scikit_learn(table, target, model, count, folds, scoring):
    splits = [(np.delete(np.arange(len(table)), test), test) for test in folds]
    pipeline = make_pipeline(StandardScaler(), PCA(count, svd_solver="full"), model)
    return cross_val_score(pipeline, table, target, cv=splits, scoring=scoring)


@pytest.mark.parametrize("scaling", ["unscaled", "scaled"])
def test_leave_one_out_matches_pls(scaling):
    gasoline = case("gasoline")
    expected = gasoline.expected["pls::pcr"][scaling]["rmsep_loo"]
    found = gasoline.fit(scale=scaling == "scaled", n_components=10).cross_validate("octane", 60)
    assert found.scores.index.tolist() == list(range(11))
    assert_close(found.scores["rmse"], expected)
    assert found.best == np.argmin(expected)


@pytest.mark.parametrize("p", [5, 80])
def test_regression_matches_scikit_learn(p):
    table, target = study(p=p)
    found = eixo.pca(table, 4).cross_validate(target)
    squares = -np.array(
        [
            by_scikit_learn(
                table, target, LinearRegression(), k, deal(60, 10, 0), "neg_mean_squared_error"
            )
            for k in range(1, 5)
        ]
    )
    rmse = np.sqrt(squares.mean(axis=1))
    errors = squares.std(axis=1, ddof=1) / np.sqrt(10) / (2 * rmse)
    assert_close(found.scores[1:], np.column_stack([rmse, errors]))
    assert found.best == 1 + rmse.argmin()
    assert found.one_standard_error == 1 + np.argmax(rmse <= rmse.min() + errors[rmse.argmin()])


@pytest.mark.parametrize("model", [None, KNeighborsClassifier(3)])
def test_classification_matches_scikit_learn(model):
    iris = case("iris")
    species, table = iris.table["Species"], iris.table[iris.setup["active"]]
    folds = deal(150, 10, 0, pd.factorize(species)[0])
    assert all(species.iloc[rows].value_counts().eq(5).all() for rows in folds)
    peer = model or LinearDiscriminantAnalysis()
    expected = [by_scikit_learn(table, species, peer, k, folds, None).mean() for k in range(1, 5)]
    found = iris.fit().cross_validate("Species", estimator=model)
    assert_close(found.scores["accuracy"], [1 / 3, *expected])


def test_any_scorer():
    table, target = study()
    found = eixo.pca(table).cross_validate(target, 5, scoring="r2", max_components=2)
    expected = by_scikit_learn(table, target, LinearRegression(), 2, deal(60, 5, 0), "r2")
    assert found.scores["r2"][2] == pytest.approx(expected.mean())
    assert found.best == 2


@pytest.mark.parametrize("p", [5, 80])
def test_weights_enter_the_axes_the_model_and_the_error(p):
    table, target = study(p=p)
    weights, squares = weights_for(table), 0
    for test in deal(60, 4, 0):
        rest = np.delete(np.arange(60), test)
        part = eixo.pca(table.iloc[rest], 2, weights=weights[rest])
        model = LinearRegression().fit(part.scores, target.iloc[rest], weights[rest])
        squares += (
            weights[test] @ (model.predict(part.project(table.iloc[test])) - target[test]) ** 2
        )
    result = eixo.pca(table, 2, weights=7 * weights)
    for estimator in (None, LinearRegression()):
        found = result.cross_validate(target, 4, estimator=estimator).scores["rmse"][2]
        assert found == pytest.approx(np.sqrt(squares / weights.sum()))


def test_an_outlier_in_one_fold_leaves_the_others_exact():
    table, target = study(30)
    table["rare"] = np.where(np.arange(30) == 3, 1e9, 0)
    peer = by_scikit_learn(
        table, target, LinearRegression(), 3, deal(30, 30, 0), "neg_mean_squared_error"
    )
    found = eixo.pca(table).cross_validate(target, 30).scores["rmse"][3]
    assert found == pytest.approx(np.sqrt(-peer.mean()), rel=1e-6)


@pytest.mark.parametrize("by_name", [True, False])
@pytest.mark.parametrize("gaps", [0, 0.1])
def test_the_target_is_never_among_the_variables(by_name, gaps):
    table, target = study()
    table = with_gaps(table, gaps)
    inside = quiet_pca(table.assign(y=target), 2, missing="impute")
    found = inside.cross_validate("y" if by_name else target.to_numpy())
    outside = quiet_pca(table, 2, missing="impute").cross_validate(target)
    assert_close(found.scores, outside.scores, 1e-6)
    assert "'y' is one of the variables" in found.notes[0]


def test_held_out_rows_have_no_say_in_the_imputation():
    def first_fold(table):
        problem = problem_with_gaps(quiet_pca(table, 2, missing="impute")._fit, "")
        return next(train(replace(problem, wanted=2), folds, Dense(np.empty((60, 0))), 2))

    table, folds = with_gaps(study()[0], 0.15), deal(60, 5, 0)
    changed = table.copy()
    changed.iloc[folds[0]] *= -5
    assert_close(first_fold(changed).loadings, first_fold(table).loadings, 1e-4)


def test_rows_without_a_target_are_left_out():
    table, target = study()
    with pytest.warns(eixo.EixoWarning, match="10 rows have no target"):
        found = eixo.pca(table).cross_validate(target.where(table.index >= 10))
    assert_close(found.scores, eixo.pca(table[10:]).cross_validate(target[10:]).scores)


def test_a_series_follows_the_row_labels():
    table, target = study()
    result = eixo.pca(table)
    assert_close(result.cross_validate(target[::-1]).scores, result.cross_validate(target).scores)


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        (np.ones(60), {}, "is constant"),
        (["a"] * 60, {}, "is constant"),
        (["a"] * 57 + ["b"] * 3, {}, r"class 'b'.*\(3\) for 10 folds. Use folds=3"),
        ("x9", {}, "no such column"),
        (np.arange(5), {}, "has 5 values"),
        (np.ones((60, 2)), {}, "single column"),
        ("x0", {"folds": 61}, "more than the 60 rows"),
        ("x0", {"folds": 1}, "folds"),
        ("x0", {"estimator": "ridge"}, "estimator"),
        ("x0", {"scoring": "best"}, "not a scorer"),
        (["a", "b"] * 30, {"estimator": Ridge()}, "needs a classifier"),
    ],
)
def test_mistakes_are_named(target, options, message):
    with pytest.raises(eixo.EixoError, match=message):
        eixo.pca(study()[0]).cross_validate(target, **options)


def test_unsound_combinations_are_refused():
    table = np.exp(study()[0])
    with pytest.raises(eixo.EixoError, match=r"clr.*exclude"):
        eixo.pca(table, transform="clr").cross_validate("x0")
    with pytest.raises(eixo.EixoError, match=r"robust.*exclude"):
        eixo.pca(table, robust=True).cross_validate("x0")
    weighted = eixo.pca(table, weights=weights_for(table))
    with pytest.raises(eixo.EixoError, match="KNeighborsClassifier takes no sample_weight"):
        weighted.cross_validate([0, 1] * 30, estimator=KNeighborsClassifier())
    with pytest.raises(eixo.EixoError, match="rows of the table are needed for cross-validation"):
        eixo.from_matrix(table.corr(), 60).cross_validate("x0")
