"""`save`, `load` and `eixo project`."""

import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import eixo
from tests.oracles import correlated
from tests.references import (
    DATA,
    as_frame,
    assert_close,
    assert_matches,
    case,
    quiet_pca,
    signs,
    source,
)

VERSION_1 = DATA / "models" / "pottery-version-1.eixo"
ARRESTS = DATA / "reference" / "usarrests" / "data.csv"


def test_a_version_1_file_opens_whole():
    """It holds the clr, covariance PCA of the pottery, with 2 components."""
    model, table = eixo.load(VERSION_1), case("pottery_clr").table
    prcomp, distances = source("pottery_clr", "prcomp"), source("pottery_clr", "t2_q")
    assert_allclose(model.variance["eigenvalue"], prcomp["eigenvalues"][:5])
    assert_close(model.project(table).abs(), as_frame(prcomp["scores"]).abs().iloc[:, :2])
    found = model.outliers(level=0.95, new=table)
    assert_close(found.rows[["t2", "q"]], as_frame(distances["distances"]))
    assert found.t2_limit == pytest.approx(distances["limits"]["0.95"]["T2_F_new"])
    for_fitted_rows = found._outliers.limits.q
    assert for_fitted_rows == pytest.approx(distances["limits"]["0.95"]["Q_jackson_mudholkar"])


@pytest.mark.parametrize("shape", [(30, 5), (12, 40)])
@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(
    "options",
    [{}, {"n_components": 2, "scale": False, "ddof": 0}, {"transform": "snv"}, {"robust": True}],
)
@pytest.mark.filterwarnings("ignore::eixo.EixoWarning")
def test_a_loaded_model_gives_the_same_numbers(tmp_path, shape, named, options):
    table, new = correlated(*shape), correlated(*shape, seed=1)
    table[:, 2], new[0, 1] = 7, np.nan
    if named:
        table, new = (pd.DataFrame(rows).add_prefix("x") for rows in (table, new))
    result = eixo.pca(table, **options)
    model = eixo.load(result.save(tmp_path / "model.eixo"))
    pd.testing.assert_frame_equal(model.project(new), result.project(new), rtol=1e-12)
    pd.testing.assert_frame_equal(model.outliers(new=new).rows, result.outliers(new=new).rows)
    pd.testing.assert_frame_equal(model.variance, result.variance, check_exact=True)
    assert f"{result.n_rows} rows" in repr(model)


def test_a_matrix_can_be_saved(tmp_path):
    model = eixo.load(case("harman74").fit().save(tmp_path / "model.eixo"))
    expected = source("harman74", "eigen")["vectors"]
    assert_matches(model.loadings, expected, signs(model.loadings, expected))


def test_the_file_holds_none_of_the_rows(tmp_path):
    table = pd.DataFrame(correlated(5000, 3), index=[f"patient {n}" for n in range(5000)])
    table.iloc[0, 0] = np.nan
    saved = quiet_pca(table).save(tmp_path / "model.eixo").read_bytes()
    assert len(saved) < 4000
    assert b"patient" not in saved
    with pytest.raises(eixo.EixoError, match="saved model"):
        _ = eixo.load(tmp_path / "model.eixo").scores


def rewritten(path, header=None, members=None, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(VERSION_1) as old, zipfile.ZipFile(path, "w", compression) as new:
        contents = {name: old.read(name) for name in old.namelist()} | (members or {})
        contents["model.json"] = json.dumps(json.loads(contents["model.json"]) | (header or {}))
        for name, content in contents.items():
            if content is not None:
                new.writestr(name, content)
    return path


def npy(array):
    np.save(content := io.BytesIO(), array)
    return content.getvalue()


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    with pytest.raises(eixo.EixoError, match=r"format 2.*Upgrade"):
        eixo.load(rewritten(tmp_path / "m", {"version": 2}))


@pytest.mark.parametrize(
    "damage",
    [
        {"header": {"format": "other"}},
        {"header": {"variables": ["a"]}},
        {"header": {"transform": "exec"}},
        {"header": {"n_rows": "many"}},
        {"header": {"effective_rows": float("nan")}},
        {"header": {"chosen_count": 9}},
        {"members": {"loadings.npy": None}},
        {"members": {"std.npy": npy(np.full(6, np.nan))}},
        {"members": {"center.npy": npy(np.array([print] * 6))}},
        {"compression": zipfile.ZIP_DEFLATED},
    ],
)
def test_an_inconsistent_file_is_refused(tmp_path, damage):
    with pytest.raises(eixo.EixoError, match="damaged"):
        eixo.load(rewritten(tmp_path / "m", **damage))


@settings(max_examples=300)
@given(st.integers(0, VERSION_1.stat().st_size - 1), st.integers(1, 255), st.booleans())
def test_damage_is_refused_or_harmless(tmp_path_factory, place, flip, truncate):
    content = bytearray(VERSION_1.read_bytes())
    content[place] ^= flip
    path = tmp_path_factory.getbasetemp() / "damaged.eixo"
    path.write_bytes(content[:place] if truncate else content)
    try:
        model = eixo.load(path)
    except eixo.EixoError as error:
        outcome = "damaged" in str(error)
    else:
        table = case("pottery_clr").table
        outcome = model.project(table).equals(eixo.load(VERSION_1).project(table))
    assert outcome


def test_an_interrupted_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    before = case("usarrests").fit().save(tmp_path / "model.eixo").read_bytes()

    def interrupt(*_arguments, **_options):
        raise KeyboardInterrupt

    monkeypatch.setattr(np.lib.format, "write_array", interrupt)
    with pytest.raises(KeyboardInterrupt):
        case("iris").fit().save(tmp_path / "model.eixo")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_project_on_the_command_line(eixo_command, tmp_path):
    model, new = tmp_path / "model.eixo", tmp_path / "new.csv"
    eixo_command("analyze", ARRESTS, "-k", "2", "--save", model)
    case("usarrests").table.iloc[:, ::-1].to_csv(new, sep=";", decimal=",")
    printed = pd.read_csv(io.StringIO(eixo_command("project", model, new).stdout), index_col=0)
    assert list(printed) == ["PC1", "PC2", "t2", "q", "flagged", "estimated"]
    assert_close(
        printed.iloc[:, :2].abs(),
        as_frame(source("usarrests", "prcomp")["scores"]).abs().iloc[:, :2],
    )
    assert_close(printed[["t2", "q"]], as_frame(source("usarrests", "t2_q")["distances"]))

    facts = json.loads(
        eixo_command("project", model, new, "--json", "--out", tmp_path / "s.csv").stdout
    )
    assert_allclose(facts["scores"], pd.read_csv(tmp_path / "s.csv")[["PC1", "PC2"]])
    assert "is the input" in eixo_command("project", model, new, "--out", new, status=1).stderr
    assert "is the input" in eixo_command("analyze", new, "--save", new, status=1).stderr
    assert "not an eixo model" in eixo_command("project", new, model, status=1).stderr
    assert "'Murder'" in eixo_command("project", model, eixo.example("students"), status=1).stderr
