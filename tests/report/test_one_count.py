"""The summary, the tables, the page and the model use one number of components."""

import html
import json
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import eixo
from tests.inference.tables import factors
from tests.references import DATA

GASOLINE = DATA / "reference" / "gasoline" / "data.csv"


def words(path):
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", path.read_text("utf-8"))).split())


@pytest.mark.parametrize(("rank", "used"), [(3, 3), (1, 2)])
def test_a_rotated_export_has_one_count(eixo_command, tmp_path, rank, used):
    table, out = factors(300, 12, rank), tmp_path / "out"
    table.to_csv(tmp_path / "t.csv", index=False)
    options = ["--rotate", "varimax", "--describe", "--figures", "none", "--json"]
    found = json.loads(eixo_command("analyze", tmp_path / "t.csv", *options, "--out", out).stdout)
    eigenvalues, vectors = np.linalg.eigh(table.corr())
    expected = vectors[:, -used:] ** 2 @ eigenvalues[-used:]
    assert_allclose(pd.read_csv(out / "variables.csv")["communality"], expected)
    assert_allclose(found["communalities"], expected)
    assert len(found["description"]) == len(found["rotation"]["correlations"]) == used
    assert f"The first {used} components were retained" in words(out / "report.html")
    assert eixo.load(out / "model.eixo").outliers(new=table).n_components == used


@pytest.mark.parametrize("seed", range(6))
def test_the_methods_name_a_rule_only_with_its_count(tmp_path, seed):
    result = eixo.pca(factors(40, 24, 6, 1.1, seed), scale=False)
    text, retention = words(result.report(tmp_path / "page.html")), result.retention()
    named = {"parallel": "by parallel analysis", "reconstruction": "by cross-validation of the"}
    for rule, phrase in named.items():
        assert phrase not in text or retention.by_rule[rule] == retention.recommended


def test_a_target_sets_the_count_everywhere(eixo_command, tmp_path):
    page = tmp_path / "page.html"
    shown = eixo_command("analyze", GASOLINE, "--no-scale", "--target", "octane", "--report", page)
    for text in (" ".join(shown.stdout.split()), words(page)):
        assert "4 components are used here" in text
        assert not re.search(r"Keep \d|Recommended: \d", text)


def test_too_few_components_do_not_hide_that_more_predict(eixo_command):
    shown = eixo_command("analyze", GASOLINE, "--no-scale", "--target", "octane", "-k", 2).stdout
    assert "takes 4 components, more than the 2" in " ".join(shown.split())
    assert "No number" not in shown


def test_sentences_stop_where_the_recommendation_does():
    result = eixo.pca(factors(300, 12, 3))
    assert len(result.describe().sentences) == 3
    assert len(result.describe(5).sentences) == 5
    assert "PC4" not in repr(result.describe())
