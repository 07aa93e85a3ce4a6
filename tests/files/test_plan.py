"""Evidence acts and a name only suggests; the plan can be seen, stored and replayed."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array

import eixo
from eixo import workflow
from tests.files.helpers import PLOTS
from tests.files.test_researchers_files import COUNTS, SHUFFLED, SITES, X, assert_is_of, line, lines
from tests.oracles import by_svd, correlated
from tests.references import DATA, quiet_pca

pytestmark = pytest.mark.filterwarnings("ignore::eixo.EixoWarning")

TABLE = pd.DataFrame(X, columns=list("abcd"))
HEADER = "site,a,b,c,d\n"


def said(result):
    return " ".join(result.notes)


@pytest.mark.parametrize("name", ["id", "Code churn", "Dia", "Batch", "Tratamento", "Sample no"])
@pytest.mark.parametrize("place", [0, 4])
def test_a_name_alone_drops_no_column(name, place):
    table = TABLE.copy()
    table.insert(place, name, COUNTS[:, 0])
    assert_is_of(result := eixo.pca(table), table.to_numpy())
    assert f"'{name}' is named as an identifier" in said(result)


@pytest.mark.parametrize(
    "codes",
    [np.argsort(SHUFFLED) + 1, np.sort(SHUFFLED) * 9973 + 100_000, np.repeat([1, 2, 3], 10)],
    ids=["shuffled counter", "sorted records", "blocks"],
)
def test_values_that_do_not_decide_are_analysed_with_a_warning(codes):
    table = TABLE.copy()
    table.insert(0, "Folio", codes)
    with pytest.warns(eixo.EixoWarning, match='exclude="Folio"'):
        assert_is_of(eixo.pca(table), table.to_numpy())


@pytest.mark.parametrize("row", [0, 29])
def test_a_row_named_total_needs_numbers_that_agree(row):
    table = TABLE.set_axis([*SITES[:row], "Total", *SITES[row + 1 :]])
    assert_is_of(result := eixo.pca(table), X)
    assert 'totals="drop"' in said(result)
    assert_is_of(eixo.pca(table, totals="drop"), np.delete(X, row, axis=0))


def test_values_for_each_row_may_include_a_total_that_is_left_out():
    table = pd.DataFrame([*COUNTS, COUNTS.sum(axis=0)], [*SITES, "Total"], list("abcd"))
    weights = pd.Series([*SHUFFLED + 1, 5], table.index)
    for given in (weights, weights[::-1], weights.to_numpy(), weights[:30]):
        result = eixo.pca(table, weights=given)
        assert_allclose(result.center, np.average(COUNTS, axis=0, weights=SHUFFLED + 1))


def test_a_rare_code_in_a_large_frame_stops_too():
    table = pd.DataFrame(correlated(300_000, 8)).add_prefix("x")
    table.loc[[1001, 200_003], "x3"] = -9999
    with pytest.raises(eixo.EixoError, match="'x3' holds -9999 in 2 rows"):
        eixo.pca(table)


def test_a_frame_of_correlations_is_a_matrix_as_its_file_is():
    assert_allclose(eixo.pca(TABLE.corr()).eigenvalues, by_svd(X)[0])
    assert eixo.pca(TABLE.corr(), matrix=False).n_rows == 4


@pytest.mark.parametrize("holder", ["parquet", "feather", "arrow"])
@pytest.mark.parametrize("index", [["ring"], ["ring", "dose"], pd.RangeIndex(7, 37, name="t")])
def test_the_index_and_categories_that_pandas_declares(tmp_path, holder, index):
    table = TABLE.assign(dose=pd.Categorical(SHUFFLED % 5), ring=COUNTS[:, 0])
    table = table.set_index(index) if isinstance(index, list) else table.set_axis(index)
    source = pa.Table.from_pandas(table := table.drop(columns="ring", errors="ignore"))
    if holder != "arrow":
        getattr(table, f"to_{holder}")(source := tmp_path / "table")
    assert_is_of(result := eixo.pca(source), X)
    expected = [" ".join(map(str, np.atleast_1d(label))) for label in table.index]
    assert list(map(str, result.scores.index)) == expected


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_variable_labels_are_display_names(tmp_path, write, eixo_command):
    write(TABLE, path := tmp_path / "survey", column_labels={"a": "Trust in others"})
    result = eixo.load(eixo.pca(path).save(tmp_path / "model.eixo"))
    assert result.loadings.index.tolist() == list("abcd")
    assert result.display_names["a"] == eixo.inspect(path).columns[0]["display_name"]
    assert "Trust in others" in eixo_command("analyze", path).stdout


def test_a_workspace_may_hold_anything_else():
    assert eixo.read(DATA / "workspace.RData").to_dict("list") == PLOTS


@pytest.mark.parametrize("error", ["#DIV/0!", "#VALOR!", "#REF!"])
def test_the_errors_of_formulas_are_missing(saved, error):
    result = eixo.pca(saved(HEADER + lines(X) + f"S99,1,{error},2,3\n"))
    assert_is_of(result, X)
    assert f"'{error}' was read as missing" in said(result)


def test_a_row_of_zeros_has_no_hellinger_transform():
    table = pd.DataFrame([*COUNTS, *np.zeros((40, 4))], columns=list("abcd"))
    result = eixo.pca(table, transform="hellinger")
    assert_is_of(result, np.sqrt(COUNTS / COUNTS.sum(axis=1, keepdims=True)))
    assert "only zeros" in said(result)


def test_one_column_is_said_to_label_the_rows(saved):
    table = TABLE.assign(site=SITES)
    table.insert(0, "year", range(1990, 2020))
    for options in ({}, {"labels": "site"}):
        notes = said(eixo.pca(saved(table.to_csv(index=False)), **options))
        assert notes.count("label the rows") + notes.count("labels the rows") == 1 - len(options)
    assert "''" not in said(eixo.pca(saved(TABLE.set_axis(SITES).to_csv())))


def test_a_ragged_row_is_one_of_another_length(saved):
    with pytest.raises(eixo.EixoError, match="has 4 cells, but the table has 3"):
        eixo.pca(saved("a,b,c\n1,2,3\n1,5,6,7\n1,2,4,5\n2,3,1,1\n"))


@pytest.mark.parametrize(
    ("typed", "meant"), [("n_component", "n_components"), ("standardize", "scale")]
)
def test_a_mistyped_keyword_gets_the_nearest(typed, meant):
    with pytest.raises(eixo.EixoError, match=f"Did you mean '{meant}'"):
        eixo.pca(X, **{typed: 2})


def test_inspect_shows_each_decision(saved, eixo_command):
    rows = lines(np.column_stack([np.arange(1, 31), COUNTS[:, :3]]))
    path = saved("Soils\nsite,n,b,c,Day\n" + rows + line("Total", [465, *COUNTS.sum(axis=0)[:3]]))
    plan = json.loads(eixo_command("inspect", path, "--json", "--weights", "b").stdout)
    assert [one["role"] for one in plan["columns"]] == [
        "label",
        "left out",
        "weight",
        "variable",
        "variable",
    ]
    assert plan["columns"][1]["reason"] == "'n' counts the rows."
    assert (plan["layout"]["header"], plan["layout"]["first_line"], plan["n_rows"]) == ([2], 3, 30)
    assert [(row["row"], row["label"]) for row in plan["rows_left_out"]] == [(31, "Total")]
    assert (len(plan["doubts"]), plan["stops"], plan["first_rows"][0][:2]) == (1, [], ["S0", "1"])
    assert eixo.inspect(path, weights="b").columns == plan["columns"]
    assert "counts the rows" in eixo_command("inspect", path).stdout


def test_inspect_shows_what_it_can_where_the_analysis_stops(saved):
    plan = eixo.inspect(saved("a;b\n1.234;5\n2.345;7\n"))
    assert (plan.first_rows[0], "decimal=" in plan.stops[0]) == (["a;b"], True)
    plan = eixo.inspect(TABLE, pivot="a=e")
    assert (len(plan.columns), "'e'" in plan.stops[0], "would stop" in str(plan)) == (4, True, True)


@pytest.mark.parametrize(
    ("options", "written", "meant"),
    [({"na": -999}, "-999", np.nan), ({"dash": "zero"}, "-", 0), ({"not_na": 999}, "999", 999)],
)
def test_a_model_reads_new_cells_as_it_read_its_own(saved, tmp_path, options, written, meant):
    model = eixo.load(eixo.pca(saved(HEADER + lines(X)), **options).save(tmp_path / "m.eixo"))
    new = TABLE.assign(b=[written] * 2 + list(X[2:, 1]))
    values = TABLE.assign(b=[meant] * 2 + list(X[2:, 1]))
    expected = eixo.pca(X).project(values.to_numpy())
    assert_allclose(model.project(saved(new.to_csv(index=False), "new.csv")), expected, atol=1e-9)
    assert_allclose(model.project(values), expected, atol=1e-9)


def test_years_that_were_analysed_are_numbers_in_new_rows(saved, eixo_command, tmp_path):
    table = TABLE.assign(year=range(1990, 2020))
    path, model = saved(table.to_csv(index=False)), tmp_path / "m.eixo"
    eixo_command("analyze", path, "--years", "numbers", "--save", model)
    scores = eixo.load(model).project(path)
    assert_allclose(scores, by_svd(table.to_numpy())[2], atol=1e-9)
    assert "years or dates" not in eixo_command("project", model, path).stderr


def test_the_layout_of_one_file_is_not_forced_on_another(saved):
    result = quiet_pca(path := saved("x,y\n" + HEADER + lines(X)), header=2, last_line=22)
    assert len(result.project(path)) == 20
    assert len(result.project(saved(HEADER + lines(X), "new.csv"))) == 30


def test_new_rows_need_not_have_the_shape_of_the_fitted_ones(saved):
    long = TABLE.assign(site=SITES).melt("site")
    result = eixo.pca(long, pivot="variable=value")
    for new in (long, TABLE, saved(HEADER + lines(X))):
        assert_allclose(result.project(new), by_svd(X)[2], atol=1e-9)


def test_a_sparse_matrix_is_not_made_dense_for_an_option():
    with pytest.raises(eixo.EixoError, match="na= does not apply"):
        eixo.pca(csr_array(X), na=-999)
    assert_allclose(eixo.pca(X, na=-999).project(csr_array(X)), by_svd(X)[2], atol=1e-9)


def test_the_margins_of_a_pandas_cross_table():
    table = pd.DataFrame(COUNTS, SITES, list("abcd")).stack().reset_index(name="n")
    table = table.pivot_table("n", "level_0", "level_1", "sum", margins=True)
    assert_is_of(eixo.pca(table), COUNTS)


def test_a_request_holds_the_reading_options():
    long = TABLE.assign(town=SITES[:10] * 3, wave=np.repeat([7, 3, 5], 10)).melt(["town", "wave"])
    options = {"pivot": "variable=value", "labels": "town,wave"}
    request = workflow.Request.of(options)
    assert request.options() == options
    assert_allclose(workflow.run(request.open(long), request).fit.eigenvalues, by_svd(X)[0])


def test_the_command_takes_every_shape(saved, eixo_command):
    keys = {"town": SITES[:10] * 3, "wave": np.repeat([7, 3, 5], 10)}
    long = saved(TABLE.assign(**keys).melt(list(keys)).to_csv(index=False))
    sheet = saved(pd.DataFrame({**keys, "y": SHUFFLED})[::-1].to_csv(index=False), "sheet.csv")
    options = ["--pivot", "variable=value", "--labels", "town,wave", "--annotations", sheet]
    facts = json.loads(eixo_command("analyze", long, *options, "--target", "y", "--json").stdout)
    assert_allclose(facts["eigenvalues"], by_svd(X)[0])
    assert (
        "is the input"
        in eixo_command("analyze", long, *options, "--scores", sheet, status=1).stderr
    )
