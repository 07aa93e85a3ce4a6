"""Every analysis, on every kind of fit, through every way of showing it."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import eixo
from eixo.cli.main import main
from eixo.messages import progress
from eixo.report.assemble import as_json
from tests.inference.tables import factors, weights_for, with_gaps
from tests.references import DATA, assert_close, case, quiet_pca

TABLE = np.exp(factors(40, 6, 2) / 3)
TARGET = TABLE.x0 - TABLE.x1
GAPPY = with_gaps(TABLE, 0.05)
FITS = {
    "covariance": (TABLE.assign(same=1.0), {"scale": False, "ddof": 0}),
    "constant": (GAPPY.assign(same=GAPPY.x0 * 0), {"missing": "impute", "n_components": 2}),
    "weights": (TABLE, {"weights": weights_for(TABLE), "column_weights": {"x0": 2}}),
    "zero weights": (TABLE, {"weights": np.arange(40) % 5}),
    "log": (TABLE, {"transform": "log", "supplementary": "x5", "supplementary_rows": [3]}),
    "snv": (TABLE, {"transform": "snv"}),
    "complete rows": (GAPPY, {}),
    "impute": (GAPPY, {"missing": "impute", "weights": weights_for(TABLE)}),
    "impute, wide": (with_gaps(factors(40, 45, 2), 0.05), {"missing": "impute", "n_components": 2}),
    "robust": (TABLE, {"robust": True}),
    "dependent": (TABLE.assign(total=TABLE.sum(axis=1)), {}),
    "wide": (factors(40, 90, 2).astype(np.float32), {"scale": False}),
    "one variable": (TABLE[["x0"]], {}),
    "two variables": (TABLE[["x0", "x1"]], {}),
}
ANALYSES = {
    "retention": {"draws": 20},
    "bootstrap": {"draws": 20},
    "permutation_test": {"draws": 20},
    "cross_validate": {"target": TARGET, "folds": 3},
    "adequacy": {},
    "describe": {},
}
REFUSED = {
    "bootstrap": {"impute, wide"},
    "permutation_test": {"snv", "one variable"},
    "adequacy": {"snv", "one variable", "dependent", "wide", "impute, wide"},
}


def run(*arguments):
    return CliRunner().invoke(main, ["analyze", *map(str, arguments)], catch_exceptions=False)


@pytest.mark.parametrize("kind", FITS)
@pytest.mark.parametrize("analysis", ANALYSES)
def test_each_combination_works_or_is_refused(kind, analysis):
    table, options = FITS[kind]
    method = getattr(quiet_pca(table, **options), analysis)
    if kind in REFUSED.get(analysis, ()):
        with pytest.raises(eixo.EixoError):
            method(**ANALYSES[analysis])
        return
    view = method(**ANALYSES[analysis])
    assert "nan" not in repr(view).split()
    assert view._repr_html_().startswith("<div")
    assert json.loads(as_json([view._part()]))
    assert all(len({*map(len, sheet.columns)}) == 1 for sheet in view._part().sheets())
    for name, member in vars(type(view)).items():
        if isinstance(member, property):
            getattr(view, name)


@pytest.mark.parametrize("n", [2, 3, 4, 5, 6])
@pytest.mark.parametrize("p", [1, 2, 8])
def test_the_smallest_tables(n, p):
    result = eixo.pca(factors(n, p, 1))
    assert 0 <= result.retention().recommended <= result.n_components
    assert repr(result.retention())
    assert repr(result.describe())


def test_only_the_ratios_of_weights_matter():
    small, large = (eixo.pca(TABLE, weights=weights_for(TABLE) * size) for size in (1e-3, 1e3))
    assert_close(small.retention().curves, large.retention().curves)
    assert_close(small.bootstrap(50).eigenvalues, large.bootstrap(50).eigenvalues)
    assert_close(small.adequacy().bartlett, large.adequacy().bartlett)


@pytest.mark.parametrize("unit", [1e-120, 1e120])
def test_the_unit_changes_no_conclusion(unit):
    def conclusions(table):
        result = eixo.pca(table, scale=False)
        retention, test = result.retention(), result.permutation_test(99)
        return retention.reason, *retention.by_rule, test.p_value, result.cross_validate("x0").best

    assert conclusions(TABLE * unit) == conclusions(TABLE)


def test_a_transform_is_the_same_as_transforming_first():
    within, before = eixo.pca(TABLE, transform="log"), eixo.pca(np.log(TABLE))
    assert_close(within.bootstrap(50).eigenvalues, before.bootstrap(50).eigenvalues)
    assert_close(within.cross_validate(TARGET).scores, before.cross_validate(TARGET).scores)


def test_the_command_line_keeps_the_target_out():
    path, gasoline = DATA / "reference" / "gasoline" / "data.csv", case("gasoline")
    printed = run(path, "--no-scale", "-k", 10, "--target", "Octane", "--folds", 60, "--json")
    found = json.loads(printed.stdout)
    assert found["variables"] == gasoline.setup["active"]
    expected = gasoline.expected["pls::pcr"]["unscaled"]["rmsep_loo"]
    assert_close(found["cross_validation"]["scores"], expected)


def test_the_command_line_exports_every_analysis(tmp_path):
    asked = ["--retention", "--describe", "--adequacy", "--bootstrap", "--permutations", 99]
    path = DATA / "reference" / "iris" / "data.csv"
    printed = run(path, "-k", "kaiser", "--target", "Species", *asked, "--out", tmp_path).stdout
    for title in ("Retention rules", "Adequacy", "Bootstrap", "Permutation test", "Predicting"):
        assert title in printed
    stems = ["retention", "description", "kmo", "bootstrap_loadings", "permutation_test"]
    names = {path.name for path in tmp_path.rglob("*")}
    assert {*(f"{stem}.csv" for stem in stems), "cross_validation.png"} <= names
    assert pd.read_csv(tmp_path / "retention.csv", index_col="rule").components["kaiser"] == 1


def test_the_seed_option():
    def lower(seed):
        printed = run("--example", "students", "--bootstrap", 50, "--seed", seed, "--json")
        return json.loads(printed.stdout)["bootstrap"]["eigenvalues"]["lower"]

    assert lower(1) == lower(1) != lower(2)


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--folds", 3], "give --target"), (["--target", "z"], "--target names 'z'")],
)
def test_mistakes_on_the_command_line(options, message):
    printed = run("--example", "students", *options)
    assert printed.exit_code != 0
    assert message in printed.stderr


def test_the_summary_recommends_without_heavy_imports():
    script = (
        "import sys; from eixo.cli.main import main;"
        "main(['analyze', '--example', 'decathlon'], standalone_mode=False);"
        "assert not {'pandas', 'scipy', 'sklearn', 'matplotlib'} & set(sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert b"How many components" in printed.stdout


def test_the_plot_marks_both_choices():
    found = case("gasoline").fit(n_components=10).cross_validate("octane", 60)
    expected = case("gasoline").expected["pls::pcr"]["unscaled"]["rmsep_loo"]
    ax = found.plot()
    lines = {line.get_label(): line for line in ax.lines}
    assert_close(lines["_scores"].get_ydata(), expected)
    legend = [text.get_text() for text in ax.get_legend().get_texts()]
    assert legend == ["Best: 9", "Fewest within one standard error: 4"]


@pytest.mark.parametrize(
    ("terminal", "patience", "shown"), [(True, 0, True), (True, 99, False), (False, 0, False)]
)
def test_progress_shows_only_for_long_runs_on_a_terminal(
    terminal, patience, shown, monkeypatch, capsys
):
    monkeypatch.setattr(progress, "PATIENCE", patience)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setenv("TERM", "xterm")
    eixo.pca(TABLE).bootstrap(20)
    printed = capsys.readouterr()
    assert ("Bootstrap" in printed.err, printed.out) == (shown, "")
