"""Odd tables and options, through the whole product: a right answer or a message, and no other."""

import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import pyplot
from numpy.testing import assert_allclose
from scipy import sparse

import eixo
from eixo.cli.main import main
from tests.oracles import by_svd, correlated

pytestmark = pytest.mark.filterwarnings("error", "ignore::eixo.EixoWarning")

ODDITIES = {
    "constant column": lambda x: np.column_stack([x[:, 1:], np.full(len(x), 3)]),
    "repeated column": lambda x: np.column_stack([x[:, 1:], x[:, -1]]),
    "repeated rows": lambda x: np.where(np.arange(len(x))[:, None] <= len(x) / 2, x[0], x),
    "ties": lambda x: x.round(),
    "huge": lambda x: x * 1e100,
    "tiny": lambda x: x * 1e-100,
    "one huge unit": lambda x: x * np.r_[1e15, np.ones(x.shape[1] - 1)],
    "far row": lambda x: x * np.r_[1e6, np.ones(len(x) - 1)][:, None],
    "gaps": lambda x: np.where(np.arange(x.size).reshape(x.shape) % 23 == 5, np.nan, x),
    "empty row": lambda x: np.vstack([x, np.full(x.shape[1], np.nan)]),
}
NAMES = [
    list("abcde"),
    ["^a$", "*", "^.*$", "(", "\\"],
    ["<b>a</b>", "$a^$", "[red]b[/]", "{c}", "=1+1"],
    ["PC1", "t2", "variable", "é", "a" * 200],
    [5, 2.5, "5 ", ("a", 1), pd.Timestamp("2020")],
]
INDEXES = [
    pd.RangeIndex,
    lambda n: ["$_^$</script>"] * n,
    lambda n: pd.date_range("2020", periods=n, tz="UTC"),
    lambda n: pd.MultiIndex.from_arrays([["a"] * n, range(n)]),
]
OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "scale": st.just(False),
        "ddof": st.just(0),
        "n_components": st.sampled_from([1, 2, 0.9, "parallel"]),
        "transform": st.sampled_from(["log1p", "hellinger", "snv"]),
    },
) | st.sampled_from([{"robust": True}, {"robust": True, "scale": False}, {"missing": "impute"}])

OF_VARIABLES = [
    lambda result: result.variance,
    lambda result: result.loadings,
    lambda result: result.variables.correlations,
    lambda result: result.variables.angles,
    lambda result: result.rotate("promax", n_components=2).structure,
]
OF_ROWS = [
    lambda result: result.scores,
    lambda result: result.rows.cos2,
    lambda result: result.reconstruct(result.scores),
    lambda result: result.outliers().rows,
]
SAID = [
    lambda result: result,
    lambda result: result.describe(),
    lambda result: result.adequacy(),
    lambda result: result.retention(draws=30),
    lambda result: result.permutation_test(draws=20),
]
FIGURES = ["scree", "biplot", "circle", "loadings", "outliers", "contributions"]
CELLS = [
    *("", "1", "2", "0", "-1", "1.5", "2,5", "1.234", "-1e308", "inf", "NA", "-", "Total", "Mean"),
    *("n", "LOD", "2020", "<1", "5%", "a", "id", "year", "^a$", '"', "Fonte: x", "#", "-99", "é"),
]


@st.composite
def tables(draw):
    n_rows, n_columns = (
        draw(st.sampled_from([14, 40, 2, 3, 5])),
        draw(st.sampled_from([5, 3, 2, 1])),
    )
    values = correlated(n_rows, n_columns, draw(st.integers(0, 99)))
    for oddity in draw(st.lists(st.sampled_from(list(ODDITIES)), max_size=2, unique=True)):
        values = ODDITIES[oddity](values)
    names = pd.Index(draw(st.sampled_from(NAMES))[:n_columns], dtype=object, tupleize_cols=False)
    return pd.DataFrame(values, draw(st.sampled_from(INDEXES))(len(values)), names)


def answer(work, *arguments, **options):
    """None where eixo refuses, with a message."""
    try:
        return work(*arguments, **options)
    except eixo.EixoError:
        return None


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("odd")


@settings(max_examples=80)
@given(tables(), OPTIONS, st.sampled_from(["en", "pt-BR"]))
def test_a_result_is_finite_and_can_be_told(folder, table, options, lang):
    with eixo.language(lang):
        if (result := answer(eixo.pca, table, **options)) is None:
            return
        is_complete = table.notna().all(axis=None)
        for part in OF_VARIABLES + OF_ROWS * int(is_complete):
            if (frame := answer(part, result)) is not None:
                assert np.isfinite(frame.to_numpy(float)).all()
        for part in SAID:
            assert str(answer(part, result))
        result.save(folder / "model.eixo")
        assert_allclose(eixo.load(folder / "model.eixo").eigenvalues, result.eigenvalues)


@settings(max_examples=60)
@given(tables(), st.sampled_from([pd.DataFrame.copy, pd.DataFrame.to_numpy, sparse.csr_array]))
def test_the_first_eigenvalue_is_that_of_the_complete_rows(table, form):
    if (result := answer(eixo.pca, form(table))) is not None:
        complete = table.dropna(axis=1, how="all").dropna()
        varying = complete.loc[:, (complete.nunique() > 1).to_numpy()]
        assert result.eigenvalues.iloc[0] == pytest.approx(by_svd(varying)[0][0], rel=1e-8)


@settings(max_examples=10)
@given(tables(), st.sampled_from(FIGURES), st.sampled_from(["en", "pt-BR"]))
def test_figures_and_reports(folder, table, figure, lang):
    if (result := answer(eixo.pca, table)) is not None:
        result.report(folder / "report.html", lang=lang)
        if (ax := answer(getattr(result.plot, figure))) is not None:
            ax.figure.canvas.draw()
        pyplot.close("all")


@settings(max_examples=150)
@given(
    st.integers(1, 4).flatmap(
        lambda width: st.lists(
            st.lists(
                st.integers(0, 99).map(str) | st.sampled_from(CELLS), min_size=width, max_size=width
            ),
            max_size=8,
        )
    ),
    st.sampled_from(",;\t "),
    st.sampled_from(["--json", "--transpose", "--outliers", "--header=none", "--lang=pt-BR"]),
)
def test_the_command_on_any_text(rows, separator, option):
    text = "\n".join(map(separator.join, rows))
    outcome = CliRunner().invoke(main, ["analyze", "-", option], text, catch_exceptions=False)
    assert outcome.stdout if outcome.exit_code == 0 else outcome.stderr
    if option == "--json" and outcome.exit_code == 0:
        json.loads(outcome.stdout, parse_constant=pytest.fail)


def test_a_robust_fit_where_most_rows_are_one_and_the_same():
    values = np.abs(correlated(300, 35) - 25)
    values[:151] = values[0]
    with pytest.raises(eixo.EixoError, match="most rows are the same"):
        eixo.pca(values, scale=False, robust=True)


def test_spellings_of_missing_may_repeat_or_be_empty(tmp_path):
    (path := tmp_path / "table.csv").write_text("site,a,b\nx,1,5\ny,-9,7\nz,3,2\n")
    for na in (["", "-9", "-9"], np.int64(-9)):
        assert eixo.read(path, na=na)["a"].isna().tolist() == [False, True, False]


def test_weighted_noise_with_one_dominant_variable_has_no_structure():
    random = np.random.default_rng(0)
    values, weights = random.normal(size=(200, 4)) * [1e90, 1, 1, 1], random.uniform(1, 3, 200)
    assert eixo.pca(values, scale=False, weights=weights).retention().recommended == 0
