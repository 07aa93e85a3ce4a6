"""A label stays with its row, on the way in and on the way out."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import eixo
from eixo.analyses.scores.figures import colouring
from tests.inference.tables import factors

pytestmark = pytest.mark.filterwarnings("ignore::eixo.EixoWarning")

NAMES = [f"plot {letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWX"]


@pytest.fixture(params=[range(1, 25), NAMES], ids=["numbers", "words"])
def plots(request):
    return factors(24, 4, 1).assign(parcela=request.param)[["parcela", "x0", "x1", "x2", "x3"]]


def tables_of_rows(result, new):
    rotation = result.rotate(n_components=2)
    return [
        result.scores,
        result.standardized,
        result.rows.cos2,
        result.rows.estimated,
        result.coordinates(2).rows,
        result.reconstruct(),
        result.project(new),
        result.outliers().rows,
        result.outliers(new=new).q_contributions,
        rotation.scores,
        rotation.project(new),
    ]


def test_scores_go_back_beside_their_own_rows(plots):
    result = eixo.pca(plots)
    values = plots.iloc[:, 1:]
    expected = ((values - values.mean()) / values.std()) @ result.loadings["PC1"]
    assert_allclose(plots.assign(PC1=result.scores["PC1"])["PC1"], expected)


@pytest.mark.parametrize("shuffled", [False, True])
def test_every_table_of_rows_keeps_the_index_of_the_frame(plots, shuffled):
    plots = plots.sample(frac=1, random_state=0) if shuffled else plots
    for table in tables_of_rows(eixo.pca(plots), plots):
        pd.testing.assert_index_equal(table.index, plots.index)


def test_chosen_labels_index_every_table_of_rows(plots, tmp_path):
    plots = plots.sample(frac=1, random_state=0)
    result = eixo.pca(plots, labels="parcela")
    saved = eixo.load(result.save(tmp_path / "model.eixo")).project(plots)
    for table in [*tables_of_rows(result, plots), saved]:
        assert table.index.tolist() == plots["parcela"].tolist()


def test_a_guessed_column_still_names_the_rows(plots):
    result = eixo.pca(plots, supplementary_rows=[plots["parcela"][4]])
    assert result.supplementary.scores.index.tolist() == [4]
    top = plots["parcela"][result.scores["PC1"].idxmax()]
    assert f"At its high end: '{top}'" in result.describe().sentences["PC1"]


def test_rows_picked_from_an_index_or_by_a_mask_are_those_rows(plots):
    for picked in (plots.index[[3, 7]], pd.Series(plots.index.isin([3, 7]))):
        result = eixo.pca(plots, supplementary_rows=picked)
        assert result.supplementary.scores.index.tolist() == [3, 7]


def as_used(argument, table, values, **options):
    """What each argument that takes a value for each row makes of them."""
    if argument == "weights":
        return eixo.pca(table, weights=values, **options).center.tolist()
    if argument == "labels":
        return eixo.pca(table, labels=values).scores.index.tolist()
    result = eixo.pca(table, **options)
    if argument == "target":
        return result.cross_validate(values, folds=4).scores["rmse"].tolist()
    return colouring.read(result._fit.data, values).values.tolist()


ARGUMENTS = ["weights", "labels", "target", "color"]
VALUES = np.linspace(1, 9, 24) ** 2


@pytest.mark.parametrize("argument", ARGUMENTS)
@pytest.mark.parametrize("named", [False, True])
def test_a_series_is_joined_by_its_index(plots, argument, named):
    table = plots.set_index("parcela") if named else plots
    shuffled = pd.Series(VALUES, table.index).sample(frac=1, random_state=1)
    assert as_used(argument, table, shuffled) == as_used(argument, table, VALUES)


@pytest.mark.parametrize("argument", ["weights", "target", "color"])
@pytest.mark.parametrize("source", ["frame", "chosen", "file"])
def test_a_series_can_be_indexed_by_the_column_of_labels(plots, argument, source, tmp_path):
    plots.to_csv(tmp_path / "plots.csv", index=False)
    table = tmp_path / "plots.csv" if source == "file" else plots
    options = {"labels": "parcela"} if source == "chosen" else {}
    expected = as_used(argument, table, VALUES, **options)
    by_label = pd.Series(VALUES, plots["parcela"]).sample(frac=1, random_state=1)
    assert as_used(argument, table, by_label, **options) == expected
    assert as_used(argument, table, pd.Series(VALUES), **options) == expected


@pytest.mark.parametrize("argument", ARGUMENTS)
def test_a_mismatch_is_an_error_that_names_the_labels(argument):
    table = factors(24, 4, 1).set_axis(NAMES)
    values = pd.Series(VALUES, NAMES)
    with pytest.raises(eixo.EixoError, match=r"no value for 'plot C'.*label 'plot c'"):
        as_used(argument, table, values.rename({"plot C": "plot c"}))
    with pytest.raises(eixo.EixoError, match="repeats 'plot A'"):
        as_used(argument, table, pd.concat([values, values[:1]]))
    with pytest.raises(eixo.EixoError, match="to_numpy"):
        as_used(argument, table, pd.Series(VALUES))


def test_repeated_labels_in_the_same_order_need_no_join():
    table = factors(24, 4, 1).set_axis(NAMES[:12] * 2)
    given = pd.Series(VALUES, table.index)
    assert as_used("color", table, given) == VALUES.tolist()


def test_an_array_has_no_labels_to_match():
    table, given = factors(24, 4, 1).to_numpy(), pd.Series(VALUES, NAMES)
    assert as_used("color", table, given) == VALUES.tolist()


def test_supplementary_rows_need_no_colour(plots):
    result = eixo.pca(plots, supplementary_rows=plots.index[:2])
    first = result.scores["PC1"]
    values = colouring.read(result._fit.data, first.sort_values()).values
    assert_allclose(values, [np.nan, np.nan, *first])


def test_a_target_with_too_many_classes_is_refused_at_once():
    table = factors(30_000, 3, 1)
    with pytest.raises(eixo.EixoError, match="15,000 classes, and the limit is 2,000"):
        eixo.pca(table).cross_validate([f"c{row // 2}" for row in range(30_000)], folds=2)


@pytest.mark.parametrize("as_mask", [lambda marks: marks, np.asarray])
def test_a_mask_picks_its_own_rows_where_labels_repeat(as_mask):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 3)), np.arange(20) % 10)
    marks = pd.Series(np.arange(20) < 3, frame.index)
    result = eixo.pca(frame, supplementary_rows=as_mask(marks))
    np.testing.assert_allclose(result.center, frame.iloc[3:].mean())
