import numpy as np
import pytest

import eixo
from tests.inference.tables import factors, with_gaps
from tests.references import assert_close, case, cases_with, quiet_pca, source


@pytest.mark.parametrize("name", cases_with("psych::KMO"))
def test_kmo_and_bartlett_match_psych(name):
    kmo, bartlett = source(name, "psych::KMO"), source(name, "psych::cortest.bartlett")
    found = case(name).fit().adequacy()
    assert found.kmo == pytest.approx(kmo["MSA"], rel=1e-9)
    assert_close(found.kmo_by_variable[list(kmo["MSAi"])], list(kmo["MSAi"].values()))
    expected = bartlett["chisq"], bartlett["df"], bartlett["p.value"]
    assert found.bartlett == pytest.approx(expected, rel=1e-8, abs=1e-300)


def test_a_singular_matrix_is_named_with_its_cause():
    table = factors(30, 4, 1)
    causes = {
        "exact combinations": eixo.pca(table.assign(total=table.sum(axis=1))),
        "4 variables need more than 4 rows": eixo.pca(table[:4]),
        "clr": eixo.pca(np.exp(table), transform="clr"),
    }
    for cause, result in causes.items():
        with pytest.raises(eixo.EixoError, match=f"singular.*{cause}"):
            result.adequacy()


def test_a_constant_column_takes_no_part():
    table = factors(30, 4, 1)
    found = eixo.pca(table.assign(same=2.0), scale=False).adequacy()
    assert found.bartlett == pytest.approx(eixo.pca(table).adequacy().bartlett)
    assert np.isnan(found.kmo_by_variable["same"])


def test_a_matrix_without_a_row_count():
    found = eixo.from_matrix(np.eye(3)).adequacy()
    assert (found.kmo, found.bartlett) == (0.5, None)
    assert "n_rows" in repr(found)


def test_imputed_cells_do_not_count_as_evidence():
    table = with_gaps(factors(80, 6, 2), 0.2)
    found = quiet_pca(table, 2, missing="impute").adequacy()
    assert found.bartlett == pytest.approx(eixo.pca(table.fillna(table.mean())).adequacy().bartlett)
    assert "column means" in found.notes[0]


def test_advice_follows_the_spreads():
    arrests = case("usarrests")
    variances = arrests.table[arrests.setup["active"]].var()
    advice = arrests.fit().adequacy().advice
    assert f"'Assault' is {np.sqrt(variances.Assault / variances.Murder):.1f} times" in advice
    assert f"{variances.Assault / variances.sum():.1%}" in advice
    assert "no variable would swamp" in eixo.pca(factors(99, 4, 2)).adequacy().advice
