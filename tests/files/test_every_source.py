"""A random table gives one analysis from every source, whole or streamed."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyreadstat
import pytest
import rdata
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import eixo
from tests.files.test_formats import r_frame, write_xlsx
from tests.files.test_researchers_files import assert_is_of
from tests.oracles import correlated
from tests.references import quiet_pca
from tests.scale.conftest import small_chunks  # noqa: F401

N_ROWS = 400
ROWS = np.arange(N_ROWS)
# Columns that are not measurements, each of which some detector must find.
CODES = {
    "subj": np.delete(np.arange(1, N_ROWS + 2), 17),
    "patient_id": np.random.default_rng(0).permutation(9000)[:N_ROWS],
    "year": 1990 + ROWS // 20,
    "Bloco": ROWS % 4 + 1,
    "nothing": np.full(N_ROWS, np.nan),
}
# Measurements that their names or their first rows make look like codes.
MEASURES = {
    "Day": np.random.default_rng(1).poisson(30, N_ROWS),
    "Class": np.where(ROWS < 300, 0, ROWS % 7 / 4),
    "late": np.where(ROWS < 150, np.nan, ROWS % 11 / 4),
    "sample": np.where(ROWS < 300, ROWS // 10, ROWS % 9 + 0.5),
}


def sources(table, folder):
    yield table
    yield pl.from_pandas(table)
    yield pa.Table.from_pandas(table)
    cells = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    writers = {
        "csv": lambda path: table.to_csv(path, index=False),
        "txt": lambda path: table.to_csv(path, index=False, sep=";", decimal=","),
        "xlsx": lambda path: write_xlsx(path, data=[list(table), *cells]),
        "parquet": lambda path: table.to_parquet(path, row_group_size=70),
        "feather": table.to_feather,
        "rds": lambda path: rdata.write_rds(path, r_frame(table)),
        "sav": lambda path: pyreadstat.write_sav(table, path),
    }
    for suffix, write in writers.items():
        write(path := folder / f"table.{suffix}")
        yield path


@pytest.fixture(params=["whole", "streamed"])
def route(request):
    if request.param == "streamed":
        request.getfixturevalue("small_chunks")


@pytest.mark.usefixtures("route")
@settings(max_examples=12, suppress_health_check=list(HealthCheck))
@given(
    n_columns=st.integers(3, 6),
    codes=st.lists(st.sampled_from(list(CODES)), unique=True),
    measures=st.lists(st.sampled_from(list(MEASURES)), unique=True),
    total=st.sampled_from([None, "Total", "Brasil", "Mean"]),
    gaps=st.lists(st.integers(0, N_ROWS - 1), max_size=3),
)
def test_one_table_gives_one_analysis(tmp_path_factory, n_columns, codes, measures, total, gaps):
    numbers = pd.DataFrame(correlated(N_ROWS, n_columns).round(2) + 50).add_prefix("x")
    numbers = numbers.assign(**{name: MEASURES[name] for name in measures})
    numbers.loc[gaps, "x1"] = np.nan
    labels = {"town": [f"town {row}a" for row in ROWS], **{name: CODES[name] for name in codes}}
    table = pd.concat([pd.DataFrame(labels), numbers.fillna({"x1": -999})], axis=1)
    if total is not None:
        summary = numbers.mean() if total == "Mean" else numbers.sum()
        table = pd.concat([table, pd.DataFrame([{"town": total, **summary}])], ignore_index=True)
    for source in sources(table, tmp_path_factory.mktemp("sources")):
        result = quiet_pca(source, na=-999, missing="complete")
        assert_is_of(result, numbers.dropna().to_numpy())


@pytest.mark.usefixtures("route")
@pytest.mark.parametrize("code", [-9999, 999999, -32768, 1e20])
def test_a_late_repeated_code_stops_every_source(tmp_path, code):
    table = pd.DataFrame(correlated(N_ROWS, 4).round(2), columns=list("abcd"))
    table.loc[[200, 390], "c"] = code
    for source in sources(table, tmp_path):
        with pytest.raises(eixo.EixoError, match=r"'c' holds .* in 2 rows.* na=.* not_na="):
            eixo.pca(source)
        assert_is_of(quiet_pca(source, na=code), table.drop([200, 390]).to_numpy())
        assert quiet_pca(source, not_na=code).n_rows == N_ROWS
        assert_is_of(quiet_pca(source, exclude="c"), table.drop(columns="c").to_numpy())


@pytest.mark.usefixtures("route")
def test_a_code_that_later_rows_surround_is_a_number(tmp_path):
    table = pd.DataFrame(correlated(N_ROWS, 3).round(2), columns=list("abc"))
    table["d"] = np.where(ROWS < 300, ROWS % 5, ROWS * 7 % 2000)
    table.loc[[3, 9], "d"] = 999
    for source in sources(table, tmp_path):
        assert_is_of(quiet_pca(source), table.to_numpy())


@pytest.mark.usefixtures("route")
@pytest.mark.parametrize("row", [2, 390])
def test_one_cell_anywhere_shows_the_decimal_mark_of_its_column(saved, row):
    values = np.column_stack([correlated(N_ROWS, 3).round(2), 1.001 + ROWS % 97 / 1000])
    values[row, 3] = 0.95
    cells = (
        ";".join(f"{x}".replace(".", ",") for x in one[:3]) + f";{one[3]:.3f}" for one in values
    )
    assert_is_of(quiet_pca(saved("a;b;c;density\n" + "\n".join(cells))), values)


@pytest.mark.usefixtures("route")
def test_inch_marks_among_cells_of_several_lines(saved):
    values = correlated(N_ROWS, 3).round(2)
    labels = [f'{row}" pipe' if row % 7 == 0 else f'"row {row}\nin, two\nlines"' for row in ROWS]
    rows = (",".join([label, *map(str, one)]) for label, one in zip(labels, values, strict=True))
    assert_is_of(quiet_pca(saved("part,a,b,c\n" + "\n".join(rows) + "\n")), values)


@pytest.mark.usefixtures("route")
@pytest.mark.parametrize("n_empty", [100, 450, 3000])
def test_a_station_that_starts_late(saved, tmp_path, n_empty):
    values = correlated(40, 4).round(1)
    rows = [["LATITUDE:", "-3,12"], ["ALTITUDE:", "88,5"], ["Data", "Hora", *"abcd"]]
    rows += [["2022/01/01", f"{row:04d} UTC", *[""] * 4] for row in range(n_empty)]
    rows += [["2022/02/01", "0100 UTC", *(f"{x}".replace(".", ",") for x in one)] for one in values]
    text = saved("\n".join(map(";".join, rows)))
    for path in (text, write_xlsx(tmp_path / "station.xlsx", data=rows)):
        assert_is_of(quiet_pca(path), values)


def test_a_dask_frame_has_the_same_plan():
    import dask
    import dask.dataframe as dd

    table = pd.DataFrame(values := correlated(N_ROWS, 4).round(2) + 50, columns=list("abcd"))
    table = table.assign(year=CODES["year"], town=[f"town {row}a" for row in ROWS])
    table.loc[N_ROWS] = [*values.sum(axis=0), np.nan, "Total"]
    with dask.config.set(scheduler="synchronous"):
        assert_is_of(quiet_pca(dd.from_pandas(table, npartitions=3)), values)
