"""What the page says, for every kind of fit."""

import html
import re
import runpy
import shlex
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import eixo
from tests.oracles import correlated
from tests.references import quiet_pca, shared
from tests.report.tables import by_numpy, numbers, towns

TOWNS = towns()
MEASURES = TOWNS.iloc[:, :5]
GAPPY = MEASURES.mask(np.arange(300).reshape(60, 5) % 37 == 0)


def text_of(page, chapter=""):
    markup = page.read_text(encoding="utf-8")
    if chapter:
        [markup] = re.findall(f'<section id="{chapter}">.*?</section>', markup, re.S)
    markup = re.sub(r"<(script|style).*?</\1>|</?code>", "", markup, flags=re.S)
    return " ".join(html.unescape(re.sub("<.*?>", " ", markup)).split())


def chapters_of(page):
    return re.findall('<section id="(.*?)">', page.read_text(encoding="utf-8"))


def code_in(page):
    [markup] = re.findall("<pre>(.*?)</pre>", page.read_text(encoding="utf-8"), re.S)
    return html.unescape(re.sub("</?code>", "", markup))


def test_findings_come_first_and_state_the_count_and_its_share(tmp_path):
    page = eixo.pca(TOWNS).report(tmp_path / "r.html", rotate="varimax", target="region")
    assert " ".join(chapters_of(page)) == (
        "findings data correlations scaling variance loadings biplots explore groups outliers "
        "rotation prediction methods"
    )
    share = by_numpy(TOWNS)[0][:2].sum() / 5
    page = eixo.pca(TOWNS, 2).report(tmp_path / "r.html")
    assert f"2 components are kept, with {share:.2%}" in text_of(page, "findings")
    assert f"first 2 components were retained, explaining {share:.1%}" in text_of(page, "methods")


def test_decisions_name_their_options(tmp_path, eixo_command):
    eixo_command("analyze", "--example", "students", "--report", tmp_path / "r.html")
    assert "'Aluno' labels the rows; --labels chooses" in text_of(tmp_path / "r.html", "data")


def test_both_matrices_are_compared(tmp_path):
    table = MEASURES * [1, 1, 30, 1, 1]
    covariances, correlations = (np.linalg.eigvalsh(m) for m in (table.cov(), table.corr()))
    text = text_of(eixo.pca(table).report(tmp_path / "r.html"), "scaling")
    assert f"PC1 {covariances[-1] / covariances.sum():.1%} c {correlations[-1] / 5:.1%}" in text


def test_groups_have_their_mean_scores(tmp_path):
    means = pd.DataFrame(by_numpy(TOWNS)[2]).groupby(TOWNS["region"].to_numpy()).mean()
    text = text_of(eixo.pca(TOWNS).report(tmp_path / "r.html"), "groups")
    assert "south 20 {:.2f} {:.2f}".format(*means.loc["south"]) in text


def saved(tmp_path):
    return eixo.load(eixo.pca(MEASURES).save(tmp_path / "m.eixo"))


# The fit, what its page must say, and the chapters that it must not have.
FITS = {
    "one variable": (lambda _: eixo.pca(MEASURES[["a"]]), "There is one component", "explore"),
    "one kept": (lambda _: eixo.pca(MEASURES, 1), "PC2 is drawn for reference", ""),
    "rank one": (lambda _: eixo.pca(np.outer(range(9), [1, 2])), "linearly dependent", "explore"),
    "three rows": (lambda _: eixo.pca(MEASURES[:3]), "needs at least 5 rows", ""),
    "noise": (
        lambda _: eixo.pca(np.random.default_rng(1).random((200, 14))),
        "0 components above chance",
        "",
    ),
    "spectra": (
        lambda _: eixo.pca(pd.DataFrame(numbers(12, 2000), columns=range(900, 4900, 2))),
        "Of 2,000 variables",
        "",
    ),
    "matrix": (lambda _: eixo.from_matrix(MEASURES.cov()), "by Kaiser's rule", "explore outliers"),
    "saved": (saved, 'eixo.load("m.eixo")', "explore outliers groups"),
    "weights": (
        lambda _: eixo.pca(MEASURES, weights=[1, 3] * 30, column_weights={"a": 2}),
        "effective size 48.0",
        "",
    ),
    "transform": (
        lambda _: eixo.pca(np.exp(MEASURES), transform="clr"),
        "the centred log-ratio",
        "",
    ),
    "gaps": (lambda _: quiet_pca(GAPPY), "Missing cells: 9, in 9 of the 60 rows", ""),
    "imputed": (lambda _: quiet_pca(GAPPY, missing="impute"), "Missing cells (9) were imputed", ""),
    "robust": (lambda _: quiet_pca(MEASURES, robust=True), "a robust search", ""),
    "supplementary": (
        lambda _: eixo.pca(TOWNS, supplementary=["e", "region"], supplementary_rows="Vitória"),
        "'e' and 'region' were treated as supplementary",
        "",
    ),
    "constant": (lambda _: eixo.pca(MEASURES.assign(k=7), scale=False), "'k' is constant", ""),
    "tiny units": (lambda _: eixo.pca(MEASURES * 1e-40, scale=False), "covariance matrix", ""),
    "100,000 variables": (lambda _: eixo.pca(numbers(8, 100_000)), "Of 100,000 variables", ""),
    "no groups": (lambda _: eixo.pca(TOWNS.assign(k=None), supplementary="k"), "60 rows", ""),
    "sparse": (lambda _: eixo.pca(sparse.csr_array(numbers(40, 6).clip(0)), 2), "40 rows", ""),
}


@pytest.mark.parametrize("kind", FITS)
def test_every_kind_of_fit_has_a_sound_page(kind, tmp_path, visit):
    analyse, said, absent = FITS[kind]
    page = analyse(tmp_path).report(tmp_path / "r.html")
    assert said in text_of(page)
    assert not set(absent.split()) & set(chapters_of(page))
    assert not re.search(r"\b(nan|inf|None)\b", text_of(page))
    visit(page)  # a browser complains of any coordinate that is not a number


def test_a_partial_spectrum_is_not_completed(tmp_path, monkeypatch):
    result = eixo.pca(numbers(1200, 1300), 2)
    assert len(result.variance) < 100
    monkeypatch.setattr("eixo.model.components.solve", None)
    monkeypatch.setattr("eixo.model.residual_spectrum.LONGEST_EXACT_SECONDS", 0)
    text = text_of(result.report(tmp_path / "r.html"))
    assert "past a limit" in text
    assert "Intervals are left out" in text


def test_the_intervals_of_a_long_table_are_of_a_stated_sample(tmp_path):
    text = text_of(eixo.pca(numbers(40_000, 16)).report(tmp_path / "r.html"), "loadings")
    assert "a random 5,000 of the 40,000 rows" in text


def test_a_stream_is_shown_by_a_stated_sample_and_its_worst_rows(tmp_path, visit, monkeypatch):
    monkeypatch.setattr("eixo.tables.streams.paths.STREAMED_BYTES", 0)
    table = towns(50_000).rename_axis("town")
    table.iloc[41_000, :5] = [50, -50, 50, 50, -50]
    table.iloc[::500, 0] = np.nan
    for part in range(2):
        table[25_000 * part : 25_000 * (part + 1)].to_csv(tmp_path / f"part-{part}.csv")
    result = quiet_pca(tmp_path / "part-*.csv", supplementary="e")
    report = result.report(tmp_path / "r.html")
    assert "read a part at a time" in text_of(report, "findings")
    assert "49,900 observations" in text_of(report, "methods")
    assert "rows of 50,000 are past a limit" in text_of(report, "outliers")
    assert "of the 50,000 rows" in text_of(report, "explore")
    assert "a random 5,000 of the 49,900 rows" in text_of(report, "loadings")
    page = visit(report)
    page.get_by_label("Find a row").fill("town 41000")
    assert page.locator(".details h4").inner_text() == "town 41000"


def test_a_stream_that_its_sample_covers_is_shown_whole(tmp_path, monkeypatch):
    TOWNS.rename_axis("town").to_csv(tmp_path / "t.csv")
    whole = text_of(eixo.pca(tmp_path / "t.csv").report(tmp_path / "r.html"), "groups")
    monkeypatch.setattr("eixo.tables.streams.paths.STREAMED_BYTES", 0)
    page = eixo.pca(tmp_path / "t.csv").report(tmp_path / "r.html")
    assert text_of(page, "groups") == whole
    assert "random sample" not in text_of(page)


def test_the_python_shown_reproduces_the_page(tmp_path, monkeypatch):
    TOWNS.rename_axis("town").to_csv(tmp_path / "my towns.csv", sep="|")
    result = eixo.pca(tmp_path / "my towns.csv", 2, scale=False, exclude=["b"], separator="|")
    page = result.report(tmp_path / "r.html", color="region", rotate="promax", bootstrap=99)
    first = page.read_text(encoding="utf-8")
    assert str(tmp_path) not in first
    (tmp_path / "again.py").write_text(code_in(page), encoding="utf-8")
    page.unlink()
    monkeypatch.chdir(tmp_path)
    runpy.run_path("again.py")
    assert page.read_text(encoding="utf-8") == first


def test_the_command_shown_reproduces_the_page(tmp_path, monkeypatch, eixo_command):
    table, page = tmp_path / "my towns.csv", tmp_path / "r.html"
    TOWNS.rename_axis("town").to_csv(table)
    options = "--no-scale -k 2 --exclude a --exclude b --color region --lang pt-BR --permutations"
    eixo_command("analyze", table, "--report", page, *options.split())
    first, command = page.read_text(encoding="utf-8"), shlex.split(code_in(page))
    assert str(tmp_path) not in first
    page.unlink()
    monkeypatch.chdir(tmp_path)
    eixo_command(*command[1:])
    assert page.read_text(encoding="utf-8") == first


def test_a_refusal_leaves_the_earlier_page_and_the_input(tmp_path):
    TOWNS.rename_axis("town").to_csv(tmp_path / "t.csv")
    result, page = eixo.pca(tmp_path / "t.csv"), tmp_path / "r.html"
    page.write_text("earlier")
    with pytest.raises(eixo.EixoError, match="no such column"):
        result.report(page, color="state")
    with pytest.raises(eixo.EixoError, match="is the input"):
        result.report(tmp_path / "t.csv")
    assert page.read_text() == "earlier"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["r.html", "t.csv"]


def test_the_report_loads_no_heavy_library(tmp_path):
    heavy = "{'matplotlib', 'statsmodels', 'sklearn', 'scipy.stats'}"
    code = (
        "import sys, eixo, eixo.examples as e; eixo.pca(e.example('students')).report('r.html');"
        f"sys.exit(', '.join({heavy} & sys.modules.keys()) or None)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


def test_the_municipalities_are_light_and_can_be_searched(tmp_path, visit):
    report = eixo.pca(shared("files", "dados_indicadores.rds")).report(tmp_path / "r.html")
    assert report.stat().st_size < 4e6
    page = visit(report)
    page.get_by_label("Find a row").fill("Vitória")
    assert page.locator(".details h4").inner_text() == "VITORIA"


def test_the_methods_say_who_chose_the_count(tmp_path):
    table, page = pd.DataFrame(correlated(60, 6), columns=list("abcdef")), tmp_path / "page.html"
    table["f"] = table.sum(axis=1) + 3 * table["a"]
    eixo.pca(table, 1, supplementary="f").report(page, target="f")
    text = page.read_text("utf-8")
    assert "That is the fewest" not in text
    assert "the largest that was tried" in text
    eixo.pca(table, "kaiser").report(page)
    assert "chosen by the rule" in page.read_text("utf-8")
