"""Covariance and correlation matrices, and tables to be transposed."""

import numpy as np
import pytest

import eixo
from tests.files.helpers import columns, refusal, said

R = [[1, 0.5, -0.2], [0.5, 1, 0.3], [-0.2, 0.3, 1]]
MATRICES = {
    "named": ",a,b,c\na,1,.5,-.2\nb,.5,1,.3\nc,-.2,.3,1\n",
    "no row names": "a,b,c\n1,.5,-.2\n.5,1,.3\n-.2,.3,1\n",
    "no header": "a,1,.5,-.2\nb,.5,1,.3\nc,-.2,.3,1\n",
    "as R prints": "   a   b   c\na 1 .5 -.2\nb .5 1 .3\nc -.2 .3 1\n",
    "lower": ",a,b,c\na,1,,\nb,.5,1,\nc,-.2,.3,1\n",
    "upper": ",a,b,c\na,1,.5,-.2\nb,,1,.3\nc,,,1\n",
    "ragged": "a b c\n1\n.5 1\n-.2 .3 1\n",
    "ragged with names": "a 1\nb .5 1\nc -.2 .3 1\n",
    "rounded twice": ",a,b,c\na,1,.51,-.2\nb,.5,1,.3\nc,-.2,.3,1\n",
}


def values(reading):
    return [column.to_list() for column in reading.numeric_columns()]


@pytest.mark.parametrize("content", MATRICES.values(), ids=MATRICES)
def test_correlation_matrix(read_text, content):
    reading = read_text(content)
    assert (reading.is_matrix, values(reading)) == (True, R)
    assert reading.frame.columns == ["", "a", "b", "c"]


def test_bare_covariance_matrix(read_text):
    content = "4\t2\t1\n2\t9\t-3\n1\t-3\t16\n"
    assert read_text(content).is_matrix
    assert not read_text(content, matrix=False).is_matrix


@pytest.mark.parametrize(
    "content",
    [
        "a,b,c\n4,2,1\n3,9,2\n2,5,16\n",
        ",a,b,c\na,50,2,1\nb,7,90,3\nc,4,8,60\n",
        "a,b,c\n1,0,0\n0,1,0\n0,0,1\n",
        "a,b\n2,1\n1,3\n",
    ],
)
def test_other_square_tables(read_text, content):
    assert not read_text(content).is_matrix


def test_asymmetry_is_refused_unless_the_lower_triangle_is_asked_for(read_text):
    content = ",a,b,c\na,1,.01,.04\nb,.5,1,.9\nc,-.2,.3,1\n"
    assert "'c' and 'b' have 0.3 below the diagonal and 0.9 above" in refusal(read_text, content)
    assert values(read_text(content, matrix=True)) == R


def test_one_typo_in_a_large_matrix_is_noted(read_text):
    matrix = np.full((8, 8), 0.25) + 0.75 * np.eye(8)
    typed = matrix.copy()
    typed[1, 5] = 0.52
    reading = read_text("\n".join(" ".join(map(str, row)) for row in typed))
    assert values(reading) == matrix.tolist()
    assert "0.52" in said(reading)


def test_a_matrix_must_be_square(read_text):
    assert "3 rows and 2" in refusal(read_text, "a,b\n1,2\n3,4\n5,7\n", matrix=True)


def test_transpose(read_text):
    reading = read_text("gene,kind,t1,t2,t3\ng1,x,1,,3\ng2,y,4,5,6\n", transpose=True)
    assert columns(reading) == {"": ["t1", "t2", "t3"], "g1": [1, None, 3], "g2": [4, 5, 6]}
    assert "'kind'" in said(reading)


def test_wavelengths_down_the_first_column_become_names(read_text):
    reading = read_text("nm,s1,s2\n900,.1,.5\n902,.4,.2\n904,.3,.3\n906,.2,.9\n", transpose=True)
    assert reading.frame.columns == ["", "900", "902", "904", "906"]
    assert reading.frame.height == 2


def test_transposing_needs_distinct_labels_and_readable_cells(read_text):
    assert "'g1'" in refusal(read_text, "gene,a,b\ng1,1,2\ng1,3,5\n", transpose=True)
    assert "'<1'" in refusal(read_text, "gene,a,b\ng1,1,2\ng2,3,<1\ng3,4,4\n", transpose=True)


def test_distances_are_pointed_out(read_text):
    reading = read_text(",a,b,c\na,0,2,3\nb,2,0,4\nc,3,4,0\n")
    assert not reading.is_matrix
    assert "distances" in said(reading)


PRINTED = {
    "stars": ",a,b,c\na,1,,\nb,-.22**,1,\nc,.28*,.4,1\n** p < .01\n",
    "numbered": "Variable,M,SD,1,2\n1. a,3.1,0.8,—,\n2. b,2.5,1.1,-.22,—\n3. c,9.3,2.2,.28,.4\n",
    "blank": ",a,b,c\na,,,\nb,-.22,,\nc,.28,.4,\n",
    "reliabilities": ",a,b,c\na,(0.80),-.22,.28\nb,-.22,(0.82),.4\nc,.28,.4,(0.84)\n",
}


@pytest.mark.parametrize("style", PRINTED)
def test_correlations_as_a_paper_prints_them(saved, style):
    expected = np.linalg.eigvalsh([[1, -0.22, 0.28], [-0.22, 1, 0.4], [0.28, 0.4, 1]])[::-1]
    assert np.allclose(eixo.pca(saved(PRINTED[style])).eigenvalues, expected)


def test_a_lost_point_does_not_turn_a_matrix_into_observations(saved):
    with pytest.raises(eixo.EixoError, match="'c' and 'b' have 45"):
        eixo.pca(saved(",a,b,c\na,1,.2,.3\nb,.2,1,.45\nc,.3,45,1\n"))
