"""Long tables, samples in columns, a second table, and several columns of labels."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose

import eixo
from tests.files.test_researchers_files import COUNTS, SHUFFLED, SITES, X, assert_is_of
from tests.oracles import by_svd
from tests.references import quiet_pca

pytestmark = pytest.mark.filterwarnings("ignore::eixo.EixoWarning")

WIDE = pd.DataFrame(X, columns=["pH", "clay", "C", "Al"])
SAMPLES, GENES = ["s1", "s2", "s3", "s4"], [f"g{row}x" for row in range(30)]
SHEET = pd.DataFrame({"name": SITES, "soil": ["sand", "loam"] * 15, "depth": SHUFFLED / 4})


@pytest.fixture(params=["pandas", "polars", "csv"])
def given(request, tmp_path):
    def as_source(frame, name="table.csv"):
        if request.param == "csv":
            frame.to_csv(tmp_path / name, index=False)
            return tmp_path / name
        return frame if request.param == "pandas" else pl.from_pandas(frame)

    return as_source


def long(**keys):
    return WIDE.assign(**keys).melt(list(keys), var_name="parâmetro", value_name="medida")


@pytest.mark.parametrize(
    "keys",
    [
        {"site": SITES},
        {"plot_id": SHUFFLED},
        {"Folio": SHUFFLED + 100},
        {"town": SITES[:10] * 3, "year": np.repeat([2019, 2020, 2021], 10)},
        {"farm": ["a", "b"] * 15, "site": SITES, "altitude": SHUFFLED + 0.5},
    ],
)
def test_a_long_table(given, keys):
    table = long(**keys).sample(frac=1, random_state=0)
    table["unit"] = table["parâmetro"].map({"pH": "none", "clay": "pct", "C": "g", "Al": "g"})
    assert_is_of(eixo.pca(given(table), pivot="parâmetro=medida"), X)
    if "altitude" not in keys:
        with pytest.raises(eixo.EixoError, match='pivot="parâmetro=medida"'):
            eixo.pca(given(table))


def test_a_repeated_cell_is_named_even_if_a_flag_differs(given):
    table = long(site=SITES).assign(flag="ok")
    table.loc[120] = ["S7", "clay", 1.5, "again"]
    with pytest.raises(
        eixo.EixoError, match=r"'S7' has more than one value of 'clay'.* 38 and 121"
    ):
        eixo.pca(given(table), pivot="parâmetro=medida")


def test_a_cell_with_no_row_is_missing(given):
    result = eixo.pca(given(long(site=SITES).drop(37)), pivot="parâmetro=medida")
    assert_is_of(result, np.delete(X, 7, axis=0))
    assert result.scores.index.tolist() == SITES


@pytest.mark.parametrize(
    "before",
    [
        {"gene": GENES},
        {"#OTU ID": SHUFFLED},
        {"ref": 50_000 + 7 * SHUFFLED},
        {"symbol": GENES, "chr": "X", "start": SHUFFLED * 999, "Gene length": SHUFFLED + 100},
        {
            "Gen": GENES,
            "von": SHUFFLED * 99,
            "bis": SHUFFLED * 101,
            "Strang": "+",
            "L": SHUFFLED * 2,
        },
        {"gene": GENES, "m/z": SHUFFLED / 7, "RT": SHUFFLED / 11},
    ],
)
def test_annotation_columns_never_become_samples(given, before):
    table = pd.concat([pd.DataFrame(before), pd.DataFrame(COUNTS, columns=SAMPLES)], axis=1)
    result = eixo.pca(given(table.assign(taxonomy="k__Bacteria")), transpose=True)
    assert result.scores.index.tolist() == SAMPLES
    assert result.loadings.index.tolist() == list(map(str, table.iloc[:, 0]))
    assert_allclose(result.eigenvalues, by_svd(COUNTS.T)[0][:3])


def test_codes_of_the_size_of_the_counts_name_the_variables(given):
    counts = COUNTS + 10 * np.arange(30)[:, None]
    table = pd.DataFrame(counts, SHUFFLED + 100, SAMPLES).reset_index(names="ref")
    assert eixo.pca(given(table), transpose=True).scores.index.tolist() == SAMPLES
    assert len(eixo.pca(given(table[SAMPLES]), transpose=True).scores) == 4


def test_a_frame_is_transposed_by_its_index_and_an_array_as_it_is():
    result = eixo.pca(pd.DataFrame(COUNTS, GENES, SAMPLES), transpose=True)
    assert (result.scores.index.tolist(), result.loadings.index.tolist()) == (SAMPLES, GENES)
    assert_allclose(eixo.pca(COUNTS, transpose=True).eigenvalues, by_svd(COUNTS.T)[0][:3])


def test_exclude_takes_samples_and_variables(given):
    table = pd.DataFrame(X, GENES, SAMPLES).reset_index(names="gene")
    result = eixo.pca(given(table), transpose=True, exclude=["s2", "g0x"])
    assert_allclose(result.eigenvalues, by_svd(X[1:, [0, 2, 3]].T)[0][:2])


@pytest.mark.parametrize("place", [0, 30])
def test_a_row_of_classes_becomes_a_column(given, place):
    rows = np.column_stack([GENES, X]).tolist()
    rows.insert(place, ["Diet", "fat", "fat", "lean", "lean"])
    source = given(pd.DataFrame(rows, columns=["Sample", *SAMPLES]))
    result = eixo.pca(source, transpose=True, supplementary="Diet")
    assert_allclose(result.eigenvalues, by_svd(X.T)[0][:3])
    assert eixo.read(source, transpose=True)["Diet"].tolist() == ["fat", "fat", "lean", "lean"]


@pytest.mark.parametrize(
    "first", [{"Wellenzahl": 1800 - 2 * np.arange(30)}, {"gene_id": GENES}, {"#OTU ID": GENES}]
)
def test_transposing_is_suggested(given, first):
    table = pd.concat([pd.DataFrame(first), pd.DataFrame(X, columns=SAMPLES)], axis=1)
    assert "transpose=True" in " ".join(eixo.pca(given(table)).notes)


def test_annotations_are_joined_by_label_and_never_analysed(given):
    table, sheet = given(WIDE.assign(site=SITES)), given(SHEET[::-1], "sheet.csv")
    result = eixo.pca(table, annotations=sheet, supplementary=["depth", "soil"])
    assert_is_of(eixo.pca(table, annotations=sheet), X)
    expected = np.corrcoef(SHEET["depth"], by_svd(X)[2][:, 0])[0, 1]
    assert_allclose(result.supplementary.correlations.loc["depth", "PC1"], expected)
    with pytest.raises(eixo.EixoError, match="'depth' cannot be analysed"):
        eixo.pca(table, annotations=sheet, columns=["pH", "depth"])


def test_labels_without_a_match_are_named(given):
    table = given(WIDE.assign(site=SITES))
    with pytest.raises(eixo.EixoError, match=r"no row for 'S3'\. No row has the label 'S03'"):
        eixo.pca(table, annotations=SHEET.replace("S3", "S03"))
    with pytest.raises(eixo.EixoError, match="more than one row for 'S3'"):
        eixo.pca(table, annotations=pd.concat([SHEET, SHEET[3:4]]))
    result = eixo.pca(given(WIDE.assign(site=SITES)[:29]), annotations=SHEET)
    assert "'S29' match no row" in " ".join(result.notes)


def test_a_sample_sheet_for_a_transposed_table(given):
    table = given(pd.DataFrame(X, GENES, SAMPLES).reset_index(names="gene"))
    sheet = given(pd.DataFrame({"id": SAMPLES[::-1], "diet": list("aabb")}), "sheet.csv")
    assert eixo.read(table, transpose=True, annotations=sheet)["diet"].tolist() == list("bbaa")


@pytest.mark.parametrize("labels", [["town", "wave"], "town,wave"])
def test_several_columns_of_labels(given, labels, tmp_path):
    table = given(WIDE.assign(town=SITES[:10] * 3, wave=np.repeat([7, 3, 5], 10)))
    result = quiet_pca(table, labels=labels)
    assert_is_of(result, X)
    expected = [f"S{town} {wave}" for wave in (7, 3, 5) for town in range(10)]
    model = eixo.load(result.save(tmp_path / "model.eixo"))
    assert result.scores.index.tolist() == model.project(table).index.tolist() == expected


def test_annotations_by_several_labels(given):
    keys = {"town": SITES[:10] * 3, "wave": np.repeat([7, 3, 5], 10)}
    sheet = pd.DataFrame({**keys, "depth": SHEET["depth"]})[::-1]
    result = eixo.pca(
        given(WIDE.assign(**keys)), labels=list(keys), annotations=sheet, weights="depth"
    )
    assert_allclose(result.center, np.average(X, axis=0, weights=SHEET["depth"]))


def test_a_series_is_joined_to_several_labels(given):
    table = given(WIDE.assign(town=SITES[:10] * 3, wave=np.repeat([7, 3, 5], 10)))
    labels = [f"S{town} {wave}" for wave in (7, 3, 5) for town in range(10)]
    result = eixo.pca(table, labels="town,wave", weights=pd.Series(SHUFFLED + 1, labels)[::-1])
    assert_allclose(result.center, np.average(X, axis=0, weights=SHUFFLED + 1))


def test_curves_along_an_axis_of_small_steps_are_spectra(given):
    axis = np.linspace(9, 0.5, 30).round(4)
    table = pd.DataFrame(
        np.outer(np.exp(-((axis - 4) ** 2)), [1, 2, 3, 4]) + X / 1000, axis, SAMPLES
    )
    assert "transpose=True" in " ".join(eixo.pca(given(table.reset_index(names="ppm"))).notes)
    assert "transpose=True" not in " ".join(
        eixo.pca(given(WIDE.set_axis(axis).reset_index())).notes
    )
