"""Small made-up files that are easy to misread. data/README.md describes them."""

import json
from itertools import pairwise

import pandas as pd
import pytest
from numpy.testing import assert_allclose

import eixo
from tests.references import DATA, quiet_pca

CASES = {path.parent.name: json.loads(path.read_bytes()) for path in DATA.glob("cases/*/*.json")}


def cases_with(key):
    return pytest.mark.parametrize("name", sorted(name for name in CASES if key in CASES[name]))


def input_of(name):
    return next(DATA.glob(f"cases/{name}/input.*"))


def options_of(name):
    words = [*CASES[name]["args"], "--"]
    return {a[2:]: b.startswith("--") or b for a, b in pairwise(words) if a.startswith("--")}


def assert_is_right(data, name):
    case, result = CASES[name], quiet_pca(data, **options_of(name))
    if analysed := [one for one in case.get("doubtful", []) if one in result.loadings.index]:
        assert all(f"'{one}'" in " ".join(result.notes) for one in analysed)
        result = quiet_pca(data, exclude=analysed)
    assert (result.n_rows, list(result.loadings.index)) == (case["n_rows"], case["variables"])
    assert_allclose(result.eigenvalues[:3], case["eigenvalues"], rtol=1e-8)


@cases_with("eigenvalues")
def test_the_right_analysis(name, eixo_command):
    assert_is_right(input_of(name), name)
    eixo_command("analyze", input_of(name), *CASES[name]["args"])


@cases_with("every_source")
def test_the_same_from_a_frame_and_from_parquet(name, tmp_path):
    assert_is_right(frame := pd.read_csv(input_of(name)), name)
    frame.to_parquet(tmp_path / "table.parquet")
    assert_is_right(tmp_path / "table.parquet", name)


@cases_with("stops_naming")
def test_what_stops_says_why(name, eixo_command):
    said = eixo_command("analyze", input_of(name), *CASES[name]["args"], status=1).stderr
    shown = json.loads(eixo_command("inspect", input_of(name), "--json").stdout)["stops"]
    assert all(word in said and word in shown[0] for word in CASES[name]["stops_naming"])


@cases_with("suggests")
def test_what_is_suggested(name, eixo_command):
    assert CASES[name]["suggests"] in eixo_command("analyze", input_of(name)).output


@cases_with("eigenvalues")
@pytest.mark.filterwarnings("ignore::eixo.EixoWarning")
def test_a_saved_model_scores_its_own_file_with_no_option(name, tmp_path):
    result = quiet_pca(input_of(name), 3, **options_of(name))
    model = eixo.load(result.save(tmp_path / "model.eixo"))
    pd.testing.assert_frame_equal(model.project(input_of(name)), result.scores, atol=1e-9)
