"""One clear message, which names the column, row or option."""

import numpy as np
import pandas as pd
import pytest

import eixo
from tests.oracles import correlated

TABLE = pd.DataFrame(correlated(8, 3), columns=["age", "income", "height"], index=list("abcdefgh"))


def changed(column, row, value):
    table = TABLE.copy()
    table.loc[row, column] = value
    return table


def refused(message):
    return pytest.raises(eixo.EixoError, match=message, check=lambda e: isinstance(e, ValueError))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("no such file.csv", "no such file.csv"),
        (pd.DataFrame(), "no rows"),
        (TABLE.iloc[:1], "only one row"),
        (TABLE.iloc[:, :0], "no numeric column"),
        (pd.DataFrame({"name": ["a", "b"]}), "no numeric column.*'name'"),
        (TABLE.astype(str), "'age', 'income' and 'height' hold numbers stored as text"),
        (changed("income", "c", np.inf), "'income' is infinite in row 'c'"),
        (changed("income", "c", -np.inf).iloc[:3], "'income' is infinite in row 'c'"),
        (TABLE.set_axis(["age", "age", "x"], axis=1), "More than one column is named 'age'"),
        (TABLE * 0 + 0.1, "every column is constant"),
        (TABLE * np.nan, "'age', 'income' and 'height' have no values"),
        (TABLE * [1, 1e200, 1], "'income' are too large or too small"),
        (TABLE * [1, 1, 1e-200], "'height' are too large or too small"),
        (np.arange(5.0), r"shape \(5,\)"),
        (np.ones((2, 2, 2)), "two dimensions"),
        (None, "NoneType"),
        ([[1, 2], [3]], "same number of values"),
        (np.ones((3, 2)) * 1j, "complex"),
    ],
)
def test_bad_data(data, message):
    with refused(message):
        eixo.pca(data)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": ["age", "incme"]}, "columns= names 'incme'.*Did you mean 'income'"),
        ({"exclude": "zzz"}, "exclude= names 'zzz'.*'age', 'income' and 'height'"),
        ({"labels": "zzz"}, "labels= names 'zzz'"),
        ({"labels": ["a", "b"]}, "labels= has 2 values"),
        ({"columns": []}, "no column to analyse"),
        ({"exclude": TABLE.columns}, "no numeric column"),
        ({"n_components": 4}, "n_components=4.*only 3 components"),
        ({"n_components": 0}, "n_components= cannot be '0'"),
        ({"n_components": 1.5}, "n_components= cannot be '1.5'"),
        ({"n_components": True}, "n_components= cannot be"),
        ({"n_components": "many"}, "'many'"),
        ({"ddof": 2}, "ddof= cannot be '2'"),
        ({"scale": "no"}, "scale= cannot be 'no'"),
        ({"missing": "drop"}, "complete, impute, error"),
        ({"separator": ";"}, "separator="),
    ],
)
def test_bad_options(options, message):
    with refused(message):
        eixo.pca(TABLE, **options)


def test_a_text_column_cannot_be_asked_for():
    with refused("'name' does not hold numbers"):
        eixo.pca(TABLE.assign(name="x"), columns=["age", "name"])


def test_missing_cells_can_be_refused():
    with refused("'age' has no value in row 'b'"):
        eixo.pca(changed("age", "b", np.nan), missing="error")


def test_infinity_deep_in_a_large_array():
    array = correlated(400_000, 3)
    array[399_990, 2] = np.inf
    with refused("'2' is infinite in row '399990'"):
        eixo.pca(array)


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[1, 0.5], [0.4, 1]], "not symmetric: row '0', column '1' holds 0.5"),
        ([[1, 0.5, 0], [0.5, 1, 0]], "2 rows and 3 numeric columns"),
        ([[1, np.nan], [np.nan, 1]], "no finite value in row '0', column '1'"),
        ([[1, 0], [0, -1]], "variance of '1' is -1"),
        ([[1, 1.2], [1.2, 1]], "beyond 1"),
        ([[1, 0.9, -0.9], [0.9, 1, 0.9], [-0.9, 0.9, 1]], "not positive semidefinite"),
    ],
)
def test_bad_matrices(matrix, message):
    with refused(message):
        eixo.from_matrix(matrix)


def test_a_matrix_has_no_rows():
    result = eixo.from_matrix(TABLE.corr())
    with refused("needed for scores"):
        _ = result.scores
    with refused("means of the variables"):
        result.project(TABLE)


def test_bad_requests_of_a_result():
    result = eixo.pca(TABLE, 2)
    with refused("lacks the column 'income'"):
        result.project(TABLE.drop(columns="income"))
    with refused("2 columns without names"):
        result.project(np.ones((4, 2)))
    with refused("'age' is infinite in row 'a'"):
        result.project(changed("age", "a", np.inf))
    with refused("'PC3'.*PC1 and PC2"):
        result.reconstruct(np.ones((4, 3)))
    with refused("scaling= cannot be '3'"):
        result.coordinates(3)
