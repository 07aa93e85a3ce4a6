"""Public files as they were published, and the clean tables that must come through untouched."""

import csv

import numpy as np
import pandas as pd
import pytest

import eixo
from tests.files.helpers import read
from tests.references import DATA, shared

pytestmark = pytest.mark.filterwarnings("ignore::eixo.EixoWarning")

WATER = [
    "TEMPERATURA_AR",
    "TEMPERATURA_AGUA",
    "PH",
    "OXIGENIO_DISSOLVIDO",
    "COND_ELETRICA_ESPECIFICA",
    "TURBIDEZ",
    "SALINIDADE",
]
USERS_CHOICES = {
    "dados_indicadores.rds": {},
    "tabnet_sih_uf_month.csv": {},
    "tabnet_leprosy_year_month.csv": {},
    "sidra_1612_rs.csv": {},
    "sidra_5457_uf.xlsx": {},
    "temperat_france.csv": {},
    "onu.sav": {"exclude": ["CLU3_1", "CLU3_2", "CLU5_3", "QCL_1"]},
    "substancias_corr_matrix.txt": {},
    "gasoline_nir.csv": {"exclude": ["octane"]},
    "octane_nir.xlsx": {"exclude": ["Octane number"]},
    "spellman_genes.csv": {"transpose": True},
    "world_data_2023.csv": {"exclude": ["Calling Code"]},
    "itapecuru_water.csv": {"columns": WATER},
}


@pytest.mark.parametrize(("name", "options"), USERS_CHOICES.items(), ids=USERS_CHOICES)
def test_published_file(name, options):
    with shared("files", "files.tsv").open(encoding="utf-8") as stream:
        [right] = (row for row in csv.DictReader(stream, delimiter="\t") if row["name"] == name)
    path, transpose = shared("files", name), options.get("transpose", False)
    result = eixo.pca(path, **options)
    assert len(eixo.read(path, transpose=transpose)) == int(right["rows"])
    assert len(result.loadings) == int(right["numeric_columns"])
    assert result.n_rows in (int(right["complete_rows"]), None)
    expected = [float(right[f"eig{k}"]) for k in (1, 2, 3)]
    np.testing.assert_allclose(result.eigenvalues[:3], expected, rtol=0, atol=1e-6)


def test_sparse_columns_are_named():
    with pytest.raises(eixo.EixoError, match="FLUORETO_TOTAL"):
        eixo.pca(shared("files", "itapecuru_water.csv"))


@pytest.mark.parametrize(
    "path", sorted(DATA.glob("[pr]*/*/*.csv")), ids=lambda path: path.parent.name
)
def test_clean_tables_read_as_pandas_reads_them(path):
    is_brazilian = path.parent.name == "decimal-comma-text"
    dialect = {"sep": ";", "decimal": ",", "encoding": "cp1252"} if is_brazilian else {}
    expected = pd.read_csv(path, **dialect).select_dtypes("number")
    found = read(path).numeric_columns()
    assert [column.name for column in found] == list(expected)
    np.testing.assert_array_equal(np.column_stack(found), expected)
