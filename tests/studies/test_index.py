"""The direction of a component, and the index that is made of it."""

import io
import json

import dask.array
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import eixo
from tests.inference.tables import factors, noise, weights_for, with_gaps

pytestmark = pytest.mark.filterwarnings("ignore::eixo.EixoWarning")

TOWNS = (factors(200, 6, 2) * [1, 2, 3, 4, 5, 6] + 20).set_axis([f"t{n}" for n in range(200)])
TOWNS["income"] = -TOWNS.x0 - TOWNS.x2 / 3 + noise(200, 1, 5).x0.to_numpy()


def first_component(table, rising):
    """The scores on the first axis of the correlations, rising with a column."""
    standard = (table - table.mean()) / table.std()
    scores = standard @ np.linalg.eigh(table.corr())[1][:, -1]
    return scores * np.sign(scores.corr(rising))


@pytest.mark.parametrize("role", [{}, {"supplementary": "income"}, {"exclude": "income"}])
@pytest.mark.parametrize(("wish", "sign"), [("income", 1), ("-income", -1), ("INCOME", 1)])
def test_a_component_follows_the_column_named(role, wish, sign):
    turned = eixo.pca(TOWNS, **role).orient(PC1=wish)
    analysed = TOWNS[turned.loadings.index]
    assert_allclose(turned.scores["PC1"], first_component(analysed, sign * TOWNS.income))


def test_the_sign_reaches_everything(tmp_path):
    result = eixo.pca(TOWNS, 2, supplementary="income")
    before = result.supplementary.correlations
    turned = result.orient(PC1="income").orient(PC2="-x1")
    flips = np.sign((turned.loadings * result.loadings).sum())
    assert flips.tolist() == [-1, -1]
    assert_allclose(turned.supplementary.correlations, -before)
    assert_allclose(turned.bootstrap(50).loadings["lower"], -result.bootstrap(50).loadings["upper"])
    assert_allclose(eixo.load(turned.save(tmp_path / "m.eixo")).project(TOWNS), -result.scores)
    assert_allclose(
        turned.describe(3).tests.loc["PC1"].correlation[:6], turned.variables.correlations.PC1
    )
    assert "falls with 'x" in turned.describe().sentences["PC1"]
    page = turned.report(tmp_path / "page.html").read_text(encoding="utf-8")
    assert "PC2 was oriented to fall with" in page
    assert ".orient(PC1=" in page


def test_a_component_can_be_named(tmp_path):
    named = eixo.pca(TOWNS).orient({"PC1": "wealth"}, PC1="income")
    model = eixo.load(named.save(tmp_path / "m.eixo"))
    assert model.plot.circle().get_xlabel().startswith("PC1: wealth (")
    assert "PC1 is called 'wealth'" in repr(model)


@pytest.mark.parametrize(
    ("wishes", "message"),
    [
        ({"PC1": "incme"}, "no such column. Did you mean 'income'"),
        ({"PC1": "apart"}, "'apart' is unrelated to PC1.*such as 'x"),
        ({"PC9": "income"}, "kept components are PC1 and PC2"),
        ({"PC1": "region"}, "does not hold numbers"),
    ],
)
def test_a_wish_that_cannot_be_met(wishes, message):
    table = TOWNS.assign(apart=noise(200, 1, 3).x0.to_numpy(), region="north")
    with pytest.raises(eixo.EixoError, match=message):
        eixo.pca(table, 2, exclude=["apart", "income"]).orient(**wishes)


def test_the_index_is_the_first_component_from_zero_to_one():
    index, scores = eixo.pca(TOWNS).composite("income"), first_component(TOWNS, TOWNS.income)
    assert_allclose(index.values, (scores - scores.min()) / np.ptp(scores), atol=1e-12)
    assert index.groups.tolist() == (pd.qcut(scores, 5, labels=False) + 1).tolist()
    assert_allclose(TOWNS @ index.coefficients + index.intercept, index.values, atol=1e-12)
    assert_allclose(index.means, TOWNS.groupby(index.groups).mean())
    assert index.ends["row"].tolist() == [*scores.nlargest(5).index, *scores.nsmallest(5).index]


def test_several_components_are_weighted_by_their_variance():
    result = eixo.pca(TOWNS, 2)
    signs = np.sign(result.scores.corrwith(TOWNS.income))
    total = result.scores @ (signs * result.eigenvalues)
    found = result.composite("income", n_components=2).values
    assert_allclose(found, (total - total.min()) / np.ptp(total), atol=1e-12)


def test_groups_have_equal_weight_and_measured_means():
    table, weights = with_gaps(TOWNS, 0.03), pd.Series(weights_for(TOWNS), TOWNS.index)
    table.iloc[7] = np.nan
    index = eixo.pca(table, weights=weights).composite("income", 4)
    assert pd.isna(index.groups.iloc[7])
    shares = weights.groupby(index.groups).sum()
    assert np.abs(shares - shares.mean()).max() <= weights.max()
    top = table.x1[index.groups == 4].dropna()
    assert index.means.loc[4, "x1"] == pytest.approx(np.average(top, weights=weights[top.index]))


def test_ties_stay_together_in_any_order():
    assets = (factors(500, 4, 1) > 0.5).astype(int)
    indices = [eixo.pca(rows).composite("x0") for rows in (assets, assets[::-1])]
    assert indices[0].groups.equals(indices[1].groups[::-1])
    assert indices[0].groups.groupby([assets[name] for name in assets]).nunique().eq(1).all()
    assert "tied" in repr(indices[0]).lower()


def test_intervals_of_rank_hold_the_true_rank():
    random, held = np.random.default_rng(0), []
    for _table in range(8):
        table = 1.2 * random.standard_normal((80, 1)) + random.standard_normal((80, 5))
        ranks = eixo.pca(table).composite(0).ranks(100)
        truth = pd.Series(table.sum(axis=1)).rank(ascending=False)
        held.append(truth.between(ranks["lower"], ranks["upper"]).mean())
        assert (ranks["upper"] - ranks["lower"]).median() < 20
    assert np.mean(held) > 0.9


def test_a_stream_gives_the_same_index():
    lazy = eixo.pca(dask.array.from_array(TOWNS.to_numpy(), chunks=(70, 7))).composite(6)
    index = eixo.pca(TOWNS.to_numpy()).composite(6)
    assert_allclose(lazy.values.compute(), index.values, atol=1e-10)
    assert_allclose(lazy.means, index.means)
    assert lazy.ends["row"].tolist() == index.ends["row"].tolist()


def test_a_saved_model_keeps_the_scale_and_the_cuts(eixo_command, tmp_path):
    TOWNS[:150].to_csv(tmp_path / "old.csv")
    new = TOWNS[150:].copy()
    new.iloc[0] = TOWNS.mean() + 9 * TOWNS.std() * np.sign(TOWNS.corrwith(TOWNS.income))
    new.to_csv(tmp_path / "new.csv")
    options = ["--orient", "PC1=income,PC2=-x1", "--index", "income", "--index-ranks", 20, "--json"]
    found = eixo_command("analyze", tmp_path / "old.csv", *options, "--out", tmp_path / "out")
    facts = json.loads(found.stdout)["index"]
    printed = eixo_command("project", tmp_path / "out" / "model.eixo", tmp_path / "new.csv").stdout
    placed = pd.read_csv(io.StringIO(printed))
    expected = new.to_numpy() @ facts["coefficients"] + facts["intercept"]
    assert_allclose(placed["index"], expected)
    assert placed["index"][0] > 1
    assert placed["index_group"].tolist() == (np.searchsorted(facts["cuts"], expected) + 1).tolist()
    assert pd.read_csv(tmp_path / "out" / "index_ranks.csv")["rank"].nunique() == 150
    assert (tmp_path / "out" / "index.png").exists()


def test_mistakes_are_named():
    with pytest.raises(eixo.EixoError, match="cannot have 300 groups"):
        eixo.pca(TOWNS).composite("income", 300)
    with pytest.raises(eixo.EixoError, match="groups= cannot be '1'"):
        eixo.pca(TOWNS).composite("income", 1)
    with pytest.raises(eixo.EixoError, match="rows of the table are needed for an index"):
        eixo.from_matrix(TOWNS.corr()).composite("income")


def test_a_weak_relation_is_warned_of():
    random = np.random.default_rng(0)
    factor = random.normal(size=(2000, 1))
    frame = pd.DataFrame(factor * [1, 1, 1, 0.1] + random.normal(size=(2000, 4)), columns=[*"abcd"])
    with pytest.warns(eixo.EixoWarning, match="only weakly related to 'd'") as said:
        index = eixo.pca(frame).composite("d")
    assert f"correlation {index.values.corr(frame['d']):.2f}" in str(said[0].message)


def test_a_later_component_keeps_the_direction_given_to_it():
    result = eixo.pca(eixo.example("decathlon"), 2, supplementary=["Rank", "Points", "Competition"])
    with pytest.warns(eixo.EixoWarning, match="too weakly related to PC2"):
        result.composite("Points", n_components=2)
    for wish in ("Discus", "-Discus"):
        turned = result.orient(PC1="Points", PC2=wish)
        index = turned.composite("Points", n_components=2)
        assert index.values.corr(turned.scores @ turned.eigenvalues) == pytest.approx(1)
