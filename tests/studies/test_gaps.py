"""Gaps that would change the answer, and filled cells that must not be believed."""

import html
import json

import dask.array
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import eixo
from tests.inference.tables import factors, noise, with_gaps
from tests.references import shared

pytestmark = pytest.mark.filterwarnings("ignore::eixo.EixoWarning")


def selective(n, pattern="high", seed=0):
    table = factors(n, 6, 1, seed=seed)
    others = table.iloc[:, 1:].mean(axis=1)
    others = others.abs() if pattern == "extreme" else others
    return table.assign(x0=table.x0.mask(others > others.quantile(0.55)))


@pytest.mark.parametrize("n", [150, 2000])
@pytest.mark.parametrize("pattern", ["high", "extreme"])
@pytest.mark.parametrize("scale", [True, False])
def test_selective_gaps_stop_the_default_alone(n, pattern, scale):
    table = selective(n * (2 if pattern == "extreme" else 1), pattern)
    with pytest.raises(eixo.EixoError, match=r"change the answer.*'x0'.*impute.*exclude.*complete"):
        eixo.pca(table, scale=scale)
    expected = np.linalg.eigvalsh(table.dropna().corr())[::-1]
    assert_allclose(eixo.pca(table, missing="complete").eigenvalues, expected)


def test_a_stream_stops_too():
    with pytest.raises(eixo.EixoError, match="change the answer"):
        eixo.pca(dask.array.from_array(selective(2000).to_numpy(), chunks=(300, 6)))


@pytest.mark.parametrize("n", [12, 40, 300])
@pytest.mark.parametrize("skewed", [False, True])
def test_gaps_at_random_never_stop_it(n, skewed):
    for seed in range(40):
        table = np.exp(2 * factors(n, 6, 1, seed=seed)) if skewed else factors(n, 6, 1, seed=seed)
        table.iloc[np.random.default_rng(seed).permutation(n)[: int(0.45 * n)], 0] = np.nan
        assert eixo.pca(table).n_rows == n - int(0.45 * n)


def test_selective_gaps_that_change_little_do_not():
    table = factors(5000, 6, 1).assign(apart=noise(5000, 1, 9).x0)
    assert eixo.pca(table.assign(x0=table.x0.mask(table.apart > 0.5))).n_rows < 4000


def test_complete_goes_on_under_half():
    table = with_gaps(factors(200, 6, 1), 0.2)
    with pytest.raises(eixo.EixoError, match='missing="complete"'):
        eixo.pca(table)
    assert eixo.pca(table, missing="complete").n_rows == len(table.dropna())


@pytest.fixture
def towns():
    """The first town has three values, one of them wild, so its filled ones are wild too."""
    table = (10 + factors(80, 8, 1) * [-1, *[1] * 7]).set_axis([f"town {n}" for n in range(80)])
    table.iloc[0] = [np.nan, 60, 50, 55, *[np.nan] * 4]
    return table


def test_a_mostly_filled_row_is_no_example_and_no_outlier(towns):
    result = eixo.pca(towns, 1, missing="impute")
    assert result.scores["PC1"].abs().idxmax() == "town 0"
    assert "town 0" not in result.describe().sentences["PC1"]
    assert not result.outliers().rows.loc["town 0", "flagged"]
    assert "town 0" not in [text.get_text() for text in result.plot.scores().texts]


def test_the_findings_say_what_was_filled(towns, tmp_path):
    result = eixo.pca(towns, 1, missing="impute")
    assert result.imputed["value"].iloc[0] < 0
    result.export(tmp_path, "none")
    page = html.unescape((tmp_path / "report.html").read_text(encoding="utf-8"))
    findings = page[page.index('id="findings"') : page.index('id="data"')]
    assert "5 cells, 0.8% of the table" in findings
    assert "impossible, to judge by the measured ones: 'x0' of 'town 0' is -" in findings
    assert pd.read_csv(tmp_path / "imputed.csv")["impossible"].tolist() == [True] + [False] * 4
    variables = pd.read_csv(tmp_path / "variables.csv")
    assert_allclose(variables["measured_mean"], towns.mean())
    assert_allclose(variables["measured_std"], towns.std())
    assert f">{towns.x7.std():.2f}<" in page


def test_the_world(eixo_command):
    path = shared("files", "world_data_2023.csv")
    arguments = ["--missing", "impute", "--describe", "--outliers", "--json"]
    found = json.loads(eixo_command("analyze", path, *arguments).stdout)
    assert "Monaco" not in " ".join([*found["description"], *found["outliers"]["flagged"]])
    assert "'Urban_population' of 'Eswatini' is -7,992,972" in " ".join(found["notes"])
