"""Options, errors, exports, and living beside the rest of matplotlib."""

import subprocess
import sys

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot

import eixo
from eixo.plots.mpl.figure import draw
from tests.plots.canvas import caption, decathlon, exported_figures, render, simulated, students
from tests.references import quiet_pca

ON_AXES = ["scree", "scores", "biplot", "circle", "loadings", "contributions", "correlations"]


def python(*arguments):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True)


def test_figures_draw_on_the_callers_axes_and_leave_no_trace():
    before, plot = dict(matplotlib.rcParams), students().plot
    page, frames = pyplot.subplots(2, 4, figsize=(14, 7), layout="constrained")
    for name, ax in zip([*ON_AXES, "outliers"], frames.flat, strict=True):
        assert getattr(plot, name)(ax=ax) is ax
    render(page, dpi=40)
    assert pyplot.get_fignums() == [page.number]
    assert dict(matplotlib.rcParams) == before


def test_a_new_figure_is_the_current_one_of_pyplot():
    assert students().plot.biplot() is pyplot.gca()
    assert students().plot.pairs() is pyplot.gcf()
    assert len(pyplot.get_fignums()) == 2


def test_a_notebook_that_shows_a_grid_as_a_value_does_not_show_it_again(monkeypatch):
    page = students().plot.pairs()
    monkeypatch.setattr(pyplot, "get_backend", lambda: "module://matplotlib_inline.backend_inline")
    page._repr_mimebundle_(include=None, exclude=None)
    assert pyplot.get_fignums() == []


def test_the_summary_and_the_report_do_not_load_matplotlib(tmp_path):
    code = (
        "import sys, eixo\n"
        "repr(result := eixo.pca(eixo.example('students')))\n"
        f"result.report({str(tmp_path / 'page.html')!r}, rotate='varimax')\n"
        "print('matplotlib' in sys.modules)"
    )
    assert python("-c", code).stdout.strip() == "False"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda plot: plot.biplot((1, 4)), "'4'.*PC1, PC2 and PC3"),
        (lambda plot: plot.circle((0, 1)), "'0'.*PC1, PC2 and PC3"),
        (lambda plot: plot.loadings("RC1"), "'RC1'.*PC1, PC2 and PC3"),
        (lambda plot: plot.biplot((1, 1)), r"different components, as in \(1, 2\)"),
        (lambda plot: plot.scores_3d((1, 2)), r"as in \(1, 2, 3\)"),
        (lambda plot: plot.scores(color="turma"), "'turma'.*'Aluno', 'Frequencia'"),
        (lambda plot: plot.scores(color=[1, 2]), "each of the 10 rows"),
        (lambda plot: plot.scores(outline="hull"), "needs groups"),
        (lambda plot: plot.scores(outline="blob"), "ellipse, confidence, hull"),
        (lambda plot: plot.scores(labels=["Zeca"]), "'Zeca'.*'Ana'"),
        (lambda plot: plot.scores(labels=-1), "negative"),
        (lambda plot: plot.biplot(scaling=3), "distance"),
        (lambda plot: plot.circle(variables=["Idade"]), "'Idade'.*'Frequencia'"),
        (lambda plot: plot.pairs([]), "empty"),
        (lambda plot: plot.loadings(kind="pie"), "bars, heatmap, curves"),
        (lambda plot: plot.loadings(kind="heatmap", intervals=True), "cannot show intervals"),
        (lambda plot: plot.scree(intervals=decathlon().bootstrap(100)), "same result"),
        (lambda plot: plot.contributions(of="cells"), "variables, rows"),
        (lambda plot: plot.missing(), "no missing cell"),
        (lambda plot: plot.scores_3d(ax=matplotlib.figure.Figure().gca()), "3-D"),
    ],
)
def test_a_mistake_gets_a_message_and_leaves_no_figure(call, message):
    with pytest.raises(eixo.EixoError, match=message):
        call(students().plot)
    assert pyplot.get_fignums() == []


def test_one_kept_component_still_has_a_plane():
    assert "PC2 is drawn for reference" in caption(students(n_components=1).plot.biplot())


def test_one_variable_has_no_plane():
    plot = students(columns=["Nota_final"]).plot
    assert plot.scores().get_ylabel() == "PC1 (100.0%)"
    with pytest.raises(eixo.EixoError, match="needs 2 components"):
        plot.biplot()


def test_a_matrix_has_the_figures_of_its_variables():
    plot = eixo.from_matrix(simulated(50).corr()).plot
    for name in ("scree", "circle", "loadings", "contributions", "pairs"):
        render(getattr(plot, name)(), dpi=30)
    with pytest.raises(eixo.EixoError, match="rows of the table are needed"):
        plot.biplot()


AWKWARD = {
    "two rows": lambda: quiet_pca(simulated(2, 3)),
    "one variable": lambda: quiet_pca(simulated(9, 1)),
    "constant": lambda: quiet_pca(simulated(9, 2).assign(flat=5.0), scale=False),
    "tiny units": lambda: quiet_pca(simulated(60, 3) * 1e-12, scale=False),
    "mostly zeros": lambda: quiet_pca((simulated(300, 3) > 2.5).astype(float).to_numpy()),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_tables_have_every_figure_of_an_export(name):
    for describe in exported_figures(AWKWARD[name]()).values():
        assert np.isfinite(draw(describe()).get_figure(root=True).get_size_inches()).all()


def test_an_export_writes_figures_and_keeps_none_open(tmp_path):
    result, before = students(columns=["Frequencia", "Nota_final"]), dict(matplotlib.rcParams)
    written = {path.name for path in result.export(tmp_path, figures="svg")}
    assert written >= {"scree.svg", "biplot_distance.svg", "biplots.svg", "pairs.svg"}
    assert pyplot.get_fignums() == []
    assert dict(matplotlib.rcParams) == before
    result.export(tmp_path, figures="none")
    assert not list(tmp_path.glob("*.svg"))
    with pytest.raises(eixo.EixoError, match="png, svg, pdf, none"):
        result.export(tmp_path, figures="gif")


def test_the_command_line_writes_figures(tmp_path, eixo_command):
    command = ["analyze", "--example", "students", "--columns", "Nota_final", "--out", tmp_path]
    eixo_command(*command, "--figures", "pdf", "--color", "Frequencia")
    assert (tmp_path / "scores.pdf").read_bytes().startswith(b"%PDF")
    refused = python("-m", "eixo", *command, "--color", "turma")
    assert refused.returncode != 0
    assert "--color names 'turma'" in refused.stderr
