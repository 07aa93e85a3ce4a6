"""Which columns and rows are analysed, and what the user is told."""

import datetime
import decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose

import eixo
from eixo.tables.words import is_identifier_name
from tests.oracles import by_svd, correlated
from tests.references import quiet_pca

NUMBERS = correlated(30, 4).round(3)
TOWNS = [f"town {letter}" for letter in "abcdefghijklmnopqrstuvwxyzáéíó"]


@pytest.fixture
def table():
    return pd.DataFrame(NUMBERS, columns=list("wxyz"))


def notes(result):
    return " ".join(result.notes)


def assert_is_of(result, numbers, scale=True):
    eigenvalues, loadings, _ = by_svd(numbers, scale)
    assert_allclose(result.eigenvalues, eigenvalues, rtol=1e-9)
    assert_allclose(result.loadings, loadings, atol=1e-8)


HOLDERS = {
    "pandas": lambda frame: frame,
    "nullable": lambda frame: frame.convert_dtypes(),
    "arrow-backed": lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    "objects": lambda frame: frame.astype(object),
    "polars": pl.from_pandas,
    "lazy": lambda frame: pl.from_pandas(frame).lazy(),
    "arrow": pa.Table.from_pandas,
    "batch": lambda frame: pa.Table.from_pandas(frame).combine_chunks().to_batches()[0],
    "dictionary": lambda frame: frame.to_dict("list"),
    "records": lambda frame: frame.to_dict("records"),
}


@pytest.mark.parametrize("holder", HOLDERS)
@pytest.mark.parametrize("copies", [1, 2500])
def test_any_frame_gives_the_same_result(table, holder, copies):
    table = table.assign(region=["north", "south"] * 15, town=TOWNS, count=np.arange(30) ** 2)
    table = pd.concat([table] * copies, ignore_index=True)
    table.loc[3, "x"] = np.nan
    with pytest.warns(eixo.EixoWarning, match="'town d'"):
        result = eixo.pca(HOLDERS[holder](table))
    complete = table.dropna()[[*"wxyz", "count"]]
    assert_is_of(result, complete)
    is_pandas = isinstance(HOLDERS[holder](table[:1]), pd.DataFrame)
    assert list(result.scores.index[:30]) == (list(range(30)) if is_pandas else TOWNS)
    assert_allclose(result.scores.iloc[:3], by_svd(complete)[2][:3], atol=1e-8)


def test_arrays_of_every_sort():
    masked = np.ma.masked_array(np.vstack([NUMBERS, [9, 9, 9, 9]]))
    masked[-1, 0] = np.ma.masked
    records = np.rec.fromarrays(NUMBERS.T, names="a,b,c,d")
    for data in (NUMBERS.tolist(), NUMBERS.astype(">f8"), NUMBERS.astype(object), masked, records):
        assert_is_of(quiet_pca(data), NUMBERS)


def test_decimals_are_numbers(table):
    table["w"] = [decimal.Decimal(str(value)) for value in table["w"]]
    assert_is_of(eixo.pca(table), NUMBERS)
    assert_is_of(eixo.pca(pa.Table.from_pandas(table)), NUMBERS)


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_paths(table, tmp_path, suffix):
    path = tmp_path / f"table.{suffix}"
    getattr(table.assign(town=TOWNS), f"to_{suffix}")(path, index=False)
    assert_is_of(eixo.pca(path), NUMBERS)
    assert list(eixo.pca(str(path)).scores.index) == TOWNS


def test_text_dates_and_categories_are_left_out_by_name(table):
    days = [datetime.date(2020, 1, day) for day in range(1, 31)]
    table = table.assign(
        day=days, grade=pd.Categorical([1, 2, 3] * 10), town=TOWNS, ok=[True, False] * 15
    )
    result = eixo.pca(table)
    assert_is_of(result, NUMBERS)
    assert "'town' labels the rows" in notes(result)
    assert "'day' and 'grade' are not measurements" in notes(result)
    assert "'ok' is not analysed" in notes(result)


def test_a_table_of_presence_and_absence():
    present = np.median(NUMBERS, axis=0) < NUMBERS
    assert_is_of(eixo.pca(pd.DataFrame(present).add_prefix("species ")), present)


def test_numbers_stored_as_text_are_not_dropped_in_silence(table):
    table["v"] = [f"{value},5" for value in range(30)]
    with pytest.warns(eixo.EixoWarning, match="'v' holds numbers stored as text"):
        eixo.pca(table)


@pytest.mark.parametrize(
    "name",
    ["id", "ID", "SampleID", "patient_id", "Código", "Cód.", "cod_ibge", "Sample", "sample no"],
)
def test_identifier_names(name):
    assert is_identifier_name(name)


@pytest.mark.parametrize(
    "name", ["acid", "idade", "sample size", "lines of code", "body mass index", "codeine", "n"]
)
def test_measurement_names(name):
    assert not is_identifier_name(name)


@pytest.mark.parametrize(
    ("name", "values"),
    [("Unnamed: 0", NUMBERS[:, 0] ** 2), ("n", np.arange(1, 31)), ("Código", np.arange(30) ** 2)],
)
def test_identifiers_label_the_rows_unless_asked_for(table, name, values):
    table.insert(0, name, values)
    with pytest.warns(eixo.EixoWarning, match=f"'{name}' looks like an identifier.*columns="):
        result = eixo.pca(table)
    assert_is_of(result, NUMBERS)
    assert f"'{values[result.scores['PC1'].argmax()]}'" in result.describe().sentences["PC1"]
    assert_is_of(eixo.pca(table, columns=table.columns), table)


def test_what_only_resembles_an_identifier_is_analysed(table):
    table["code"] = np.r_[np.ones(29), 0.5]
    table["rank"] = np.r_[1:29, 30, 29]
    assert_is_of(eixo.pca(table), table)
    counted = np.column_stack([np.arange(30), NUMBERS])
    assert_is_of(eixo.pca(counted), counted)


def test_choosing_columns_and_labels(table):
    table = table.assign(town=TOWNS, region=["north", "south"] * 15)
    assert_is_of(eixo.pca(table, columns=["z", "W "]), NUMBERS[:, [3, 0]])
    assert_is_of(eixo.pca(table, exclude="x"), NUMBERS[:, [0, 2, 3]])
    assert_is_of(eixo.pca(NUMBERS, exclude=[0]), NUMBERS[:, 1:])
    assert list(eixo.pca(table, labels="region").scores.index) == list(table["region"])
    assert list(eixo.pca(NUMBERS, labels=TOWNS).scores.index) == TOWNS
    assert eixo.pca(table.set_index("region")).scores.index.name == "region"


def test_a_column_is_constant_once_incomplete_rows_are_out(table):
    table["dose"] = np.r_[5, [0.1 + 0.2, 0.3] * 14, 0.3]
    table.loc[0, "x"] = np.nan
    table["empty"] = np.nan
    with pytest.warns(eixo.EixoWarning) as warned:
        result = eixo.pca(table)
    assert len(warned) == 1
    assert warned[0].filename == __file__
    assert_is_of(result, NUMBERS[1:])
    assert "'dose' is constant" in notes(result)
    assert "'empty' has no value" in notes(result)


def test_a_covariance_pca_keeps_a_constant_column(table):
    result = eixo.pca(table.assign(dose=0.1), scale=False)
    assert (result.variables.correlations.loc["dose"] == 0).all()
    assert_allclose(result.reconstruct()["dose"], 0.1)


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("kept", [2, None])
def test_incomplete_rows_are_scored_by_regression_on_their_cells(table, scale, kept):
    table.loc[4, "x"] = table.loc[9, ["w", "z"]] = np.nan
    complete, filled = table.dropna(), table.copy()
    for row in (4, 9):
        known = table.loc[row].notna()
        design = np.column_stack([np.ones(28), complete.loc[:, known]])
        slopes = np.linalg.lstsq(design, complete.loc[:, ~known])[0]
        filled.loc[row, ~known] = np.r_[1, table.loc[row, known]] @ slopes
    centred = (filled - complete.mean()) / (complete.std() if scale else 1)

    result = quiet_pca(table, kept, scale=scale)
    assert result.n_rows == 28
    assert_allclose(result.scores, centred @ by_svd(complete, scale)[1][:, :kept], atol=1e-8)
    assert list(np.flatnonzero(result.rows.estimated)) == [4, 9]
    assert (result.rows.contributions.loc[[4, 9]] == 0).all(axis=None)


def test_an_incomplete_row_of_a_wide_table_is_recovered():
    random = np.random.default_rng(0)
    whole = random.normal(size=(10, 3)) @ random.normal(size=(3, 50))
    gappy = whole.copy()
    gappy[0, :20] = np.nan
    assert_allclose(quiet_pca(gappy).reconstruct().iloc[0], whole[0], atol=1e-6)


def test_a_row_with_no_value_gets_no_scores(table):
    table.loc[7] = np.nan
    with pytest.warns(eixo.EixoWarning, match="no scores: '7'"):
        scores = eixo.pca(table).scores
    assert list(np.flatnonzero(scores.isna().any(axis=1))) == [7]


def test_too_few_complete_rows_names_just_the_columns_responsible(table):
    table.loc[:19, "x"] = table.loc[14:, "y"] = table.loc[0, "w"] = np.nan
    with pytest.raises(ValueError, match=r"'x' \(67% missing\) and 'y' \(53% missing\)\. .*impute"):
        eixo.pca(table)


def test_near_ties_are_noted_only_where_they_matter():
    close, apart = (eixo.from_matrix(np.diag(v)) for v in ([5, 4.8, 1, 0.5], [5, 3, 1, 0.99]))
    assert "PC1 and PC2 are nearly tied" in notes(close)
    assert "tied" not in notes(apart)


@pytest.mark.parametrize("missing", ["complete", "impute"])
def test_a_gap_in_a_constant_column_costs_no_row(missing):
    values = np.random.default_rng(0).normal(size=(12, 3))
    table = pd.DataFrame(values, columns=list("abc")).assign(checked=[1, np.nan, np.nan] * 4)
    with pytest.warns(eixo.EixoWarning, match="'checked' is constant"):
        result = eixo.pca(table, missing=missing)
    assert result.n_rows == 12
    assert_allclose(result.eigenvalues, np.linalg.eigvalsh(np.corrcoef(values.T))[::-1])


def test_the_report_maps_the_gaps_of_a_column_that_was_left_out(tmp_path):
    values = np.random.default_rng(0).normal(size=(12, 3))
    table = pd.DataFrame(values, columns=list("abc")).assign(k=[np.nan, *[1] * 11])
    with pytest.warns(eixo.EixoWarning, match="'k' is constant"):
        result = eixo.pca(table.head(4))
    assert "Missing cells: 1," in result.report(tmp_path / "page.html").read_text(encoding="utf-8")


def test_a_mask_chooses_columns():
    table, mask = np.random.default_rng(0).normal(size=(30, 5)), np.arange(5) >= 2
    assert eixo.pca(table, columns=mask).loadings.index.tolist() == [2, 3, 4]
    assert eixo.pca(table, exclude=mask.tolist()).loadings.index.tolist() == [0, 1]
    named, backward = pd.DataFrame(table, columns=list("abcde")), pd.Series(mask, list("edcba"))
    assert set(eixo.pca(named, columns=backward).loadings.index) == set("abc")
    with pytest.raises(eixo.EixoError, match="no such column"):
        eixo.pca(table, columns=[True, False])


def test_a_first_component_of_mere_size_gets_a_note():
    random = np.random.default_rng(0)
    counts = random.poisson(np.outer(random.lognormal(5, 1, 27), random.uniform(1, 2, 8)))
    assert any("how large each row is" in note for note in eixo.pca(counts).notes)
    for other in (eixo.pca(counts, transform="hellinger"), eixo.pca(counts + 1e4)):
        assert not any("how large" in note for note in other.notes)
