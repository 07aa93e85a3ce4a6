import numpy as np
import pandas as pd
import pytest
from scipy.stats import t as student

import eixo
from tests.inference.tables import factors, noise, with_gaps
from tests.references import as_frame, assert_close, case, cases_with, quiet_pca, source


def beside_factominer(name):
    """Each component's tables from R, ours, and the sign between them."""
    found = case(name).fit(ddof=0).describe()
    for component, tables in source(name, "FactoMineR::dimdesc").items():
        tables = {key: as_frame(matrix) for key, matrix in tables.items()}
        ours = found.tests.loc[component].loc[tables["quanti"].index]
        yield found, component, tables, np.sign(ours.correlation @ tables["quanti"].correlation)


def assert_p_values(ours, theirs):
    np.testing.assert_allclose(ours, theirs, rtol=1e-6, atol=1e-290)


@pytest.mark.parametrize("name", cases_with("FactoMineR::dimdesc"))
def test_tables_match_dimdesc(name):
    weighted = case(name).setup["row_weights"] is not None
    for found, component, tables, sign in beside_factominer(name):
        pairs = [(found.tests.loc[component].correlation * sign, "quanti", found.tests)]
        if "quali" in tables:
            tables["category"].index = tables["category"].index.str.split("=").str[-1]
            pairs.append((found.groupings.loc[component].eta2, "quali", found.groupings))
            pairs.append(
                (found.categories.loc[component].estimate * sign, "category", found.categories)
            )
        for values, key, table in pairs:
            theirs = tables[key]
            assert_close(values[theirs.index], theirs.iloc[:, 0], 1e-8)
            if not weighted:
                assert_p_values(table.loc[component].p_value[theirs.index], theirs["p.value"])


def test_weighted_rows_count_as_kish_says():
    decathlon = case("decathlon_weighted")
    weights = decathlon.table[decathlon.setup["row_weights"]]
    found = decathlon.fit().describe()
    freedom, r = weights.sum() ** 2 / (weights**2).sum() - 2, found.tests.correlation
    assert_p_values(
        found.tests.p_value, 2 * student.sf(abs(r) * np.sqrt(freedom / (1 - r**2)), freedom)
    )
    larger = decathlon.fit(weights=1000 * weights).describe()
    for table in ("tests", "groupings", "categories"):
        assert_p_values(getattr(larger, table).p_value, getattr(found, table).p_value)


def test_imputed_cells_are_not_observations():
    table = with_gaps(factors(50, 5, 2), 0.2)
    tests = quiet_pca(table, 2, missing="impute").describe().tests.loc["PC2"]
    freedom, r = table.count() - 2, tests.correlation
    assert_p_values(tests.p_value, 2 * student.sf(abs(r) * np.sqrt(freedom / (1 - r**2)), freedom))


def test_the_sentences_of_iris():
    sentence = case("iris").fit().describe().sentences["PC1"]
    assert sentence.startswith(
        "PC1 (73.0% of the variance) is a contrast: it rises with 'Petal.Length' (0.99), "
        "'Petal.Width' (0.96) and 'Sepal.Length' (0.89), and falls with 'Sepal.Width' (-0.46)."
    )
    assert "98% of the variance of 'Petal.Length'" in sentence
    assert "(eta² = 0.93), from 'setosa', the lowest on average, to 'virginica'" in sentence


def test_the_ends_are_fitted_rows_in_order():
    table = factors(30, 4, 1)
    table.loc[0] = 50
    result = eixo.pca(table, 1, supplementary_rows=[0])
    ranked = result.scores["PC1"].sort_values()
    ends = result.describe().ends
    assert ends["row"].tolist() == [*ranked.index[:-4:-1], *ranked.index[:3]]
    assert ends["score"].tolist() == ranked[ends["row"]].tolist()
    assert f"At its low end: '{ranked.index[0]}'" in result.describe().sentences["PC1"]


def test_weak_and_tied_components_are_called_so():
    sentence = eixo.pca(noise(5000, 100), 2).describe().sentences["PC1"]
    assert "follows no variable closely" in sentence
    assert "nearly tied with PC2" in sentence


def test_a_matrix_has_sentences_but_no_ends():
    found = eixo.from_matrix(factors(50, 4, 1).corr()).describe()
    assert "rises with" in found.sentences["PC1"]
    assert found.tests.p_value.isna().all()
    with pytest.raises(eixo.EixoError, match="rows of the table are needed"):
        _ = found.ends


@pytest.mark.parametrize(
    ("sizes", "weights"), [([10, 290], [20, 1]), ([50, 50, 50, 50], [1, 1, 1, 20])]
)
def test_weighted_groups_with_no_effect_are_rejected_at_the_stated_rate(sizes, weights):
    random, groups = np.random.default_rng(0), np.repeat(list("abcd")[: len(sizes)], sizes)
    p_values = []
    for _table in range(200):
        values = random.normal(size=(len(groups), 1)) + random.normal(size=(len(groups), 4))
        table = pd.DataFrame(values).assign(g=groups)
        found = eixo.pca(table, 1, supplementary="g", weights=np.repeat(weights, sizes)).describe()
        p_values.append([found.groupings.p_value.iloc[0], found.categories.p_value.iloc[0]])
    rates = np.mean(np.array(p_values) < 0.1, axis=0)
    assert np.all((rates > 0.03) & (rates < 0.16))
