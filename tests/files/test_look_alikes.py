"""Real rows and columns that look like bookkeeping stay, and the bookkeeping goes by its values."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import eixo

pytestmark = pytest.mark.filterwarnings("ignore::eixo.EixoWarning")


def measured(n=24):
    random = np.random.default_rng(n)
    values = (random.normal(10, 2, (n, 4)) + random.normal(0, 2, (n, 1))).round(2)
    return pd.DataFrame(values, columns=list("abcd"))


def labelled(table, labels=None):
    labels = labels or [f"plot {chr(97 + row % 26)}{row // 26}" for row in range(len(table))]
    return table.assign(nom=labels)[["nom", *table]]


def assert_means(result, table):
    assert_allclose(result.center, table.mean())


def test_a_total_without_a_label_can_come_first():
    table = measured()
    whole = labelled(pd.concat([table.sum().round(2).to_frame().T, table], ignore_index=True))
    whole.loc[0, "nom"] = None
    assert_means(eixo.pca(whole), table)


def test_a_mean_and_a_deviation_go_under_any_names():
    table = measured()
    last = labelled(table.agg(["mean", "std"]).round(1), ["Keskiarvo", "Keskihajonta"])
    assert_means(eixo.pca(pd.concat([labelled(table), last], ignore_index=True)), table)


def test_the_largest_place_can_be_named_like_a_sum():
    table = measured()
    table.iloc[-1] *= 0.5 * table.sum() / table.iloc[-1]
    whole = labelled(table)
    whole.loc[23, "nom"] = "Somme"
    assert_means(eixo.pca(whole), table)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Grain number", np.sort(np.random.default_rng(0).integers(5, 60, 24))),
        ("Alter", np.delete(np.arange(21, 47), [3, 10])),
        ("Druck", np.resize([997, 1000, 999, 1001, 998, 1000, 1001], 24)),
    ],
)
def test_a_measurement_stays_when_sorted_or_near_a_code(name, values):
    table = measured()
    table.insert(0 if name == "Alter" else 2, name, values)
    assert_means(eixo.pca(labelled(table)), table)


def test_the_year_of_building_is_a_measurement():
    table = measured(300)
    table.insert(0, "Year built", np.random.default_rng(0).integers(1950, 2010, 300))
    assert_means(eixo.pca(table), table)


def test_a_source_line_with_a_year_is_no_row(tmp_path):
    text = labelled(table := measured()).to_csv(index=False) + "Source: INE,2020,12,13,14\n"
    (tmp_path / "table.csv").write_text(text)
    assert_means(eixo.pca(tmp_path / "table.csv"), table)


def counts(samples):
    random = np.random.default_rng(0)
    values = random.poisson(random.lognormal(5, 1, (30, 1)), (30, len(samples)))
    return pd.DataFrame(values, [f"gene{row}x" for row in range(30)], samples)


@pytest.mark.parametrize("samples", [["ID_1", "ID_2", "K1", "K2"], ["Start", "S1", "S2", "End"]])
def test_a_sample_can_be_named_like_an_annotation(samples):
    assert list(eixo.pca(counts(samples), transpose=True).scores.index) == samples


def test_positions_on_a_chromosome_go_under_any_names():
    table, random = counts(list("ABCDE")), np.random.default_rng(1)
    start, length = random.integers(10**6, 10**8, 30), random.integers(100, 900, 30)
    places = pd.DataFrame({"Alku": start, "Loppu": start + length, "Pituus": length}, table.index)
    assert_means(eixo.pca(places.join(table), transpose=True), table.T)


def test_the_model_says_what_is_usual_in_new_rows():
    table = measured(60).assign(pay=np.linspace(900, 4000, 60)[np.arange(60) * 7 % 60])
    new = table[:8].assign(pay=[1000, 1000, 3000, 3001, 3002, 3003, 3001, 3002])
    result = eixo.pca(table)
    assert_allclose(result.project(new), (new - table.mean()) / table.std() @ result.loadings)
    with pytest.raises(ValueError, match="holds -999 in 2 rows"):
        result.project(new.replace(1000, -999))


@pytest.mark.parametrize("unit", [1e-40, 1e-3, 0.1, 1])
def test_ordinary_last_rows_are_never_a_mean_and_a_deviation(unit):
    for seed in range(100):
        values = np.random.default_rng(seed).exponential(size=(12, 3)).round(2) * unit
        assert eixo.pca(labelled(pd.DataFrame(values, columns=list("abc")))).n_rows == 12
