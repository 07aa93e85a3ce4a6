"""One request serves every front end, and the layout holds."""

import inspect
import json
from dataclasses import dataclass
from graphlib import TopologicalSorter

import grimp
import pandas as pd
import pytest

import eixo
from eixo import workflow
from eixo.analyses.common.analysis import Analysis
from eixo.cli.analyze import analyze
from eixo.document.blocks import Chapter, Method
from eixo.document.part import Part
from eixo.document.sheet import Sheet
from eixo.messages.progress import reporting_to
from eixo.model.settings import Settings
from eixo.options import Takes, declarations, option
from eixo.tables.sources import as_table
from tests.inference.tables import factors

TABLE = factors(60, 6, 2).assign(y=lambda table: table.x0 + table.x1)


def test_the_function_and_the_command_have_the_declared_options():
    parameters = inspect.signature(eixo.pca).parameters
    for name, (_declared, default) in declarations(Settings).items():
        assert name == "n_rows" or parameters[name].default == default
    declared = {name for record in workflow.RECORDS for name in declarations(record)}
    assert declared <= {parameter.name for parameter in analyze.params}


def test_a_request_is_plain_data():
    options = {"n_components": 2, "exclude": ("x0",), "rotate": "promax", "bootstrap": 50}
    request = workflow.Request.of(json.loads(json.dumps(options)))
    assert request.options() == options
    assert workflow.Request.of(request.options()) == request


def test_python_exports_what_the_command_does(eixo_command, tmp_path):
    TABLE.to_csv(tmp_path / "table.csv", index=False)
    options = {"rotate": "oblimin", "bootstrap": 50, "permutations": 39, "target": "y"}
    options |= {"folds": 4, "seed": 7, "level": 0.9}
    typed = [word for name, value in options.items() for word in (f"--{name}", value)]
    eixo_command(
        "analyze", tmp_path / "table.csv", *typed, "--figures", "none", "--out", tmp_path / "a"
    )
    eixo.pca(TABLE, exclude="y").export(tmp_path / "b", "none", **options)
    names = sorted(path.name for path in (tmp_path / "a").glob("*.csv"))
    assert {"rotated_loadings.csv", "bootstrap_loadings.csv", "permutation_test.csv"} < set(names)
    for name in names:
        first, second = (pd.read_csv(tmp_path / folder / name) for folder in "ab")
        pd.testing.assert_frame_equal(
            *(one.iloc[:, 1:].select_dtypes("number") for one in (first, second))
        )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rotation": "varimax"}, "no option rotation=.*nearest are rotate="),
        ({"scale": False}, "no option scale="),
        ({"folds": 5}, "folds= needs target="),
        ({"bootstrap": 3}, "bootstrap= cannot be '3'"),
        ({"rotate": "varymax"}, "choices are varimax"),
    ],
)
def test_a_wrong_option_is_named(options, message, tmp_path):
    with pytest.raises(eixo.EixoError, match=message):
        eixo.pca(TABLE).report(tmp_path / "page.html", **options)


def test_a_callback_follows_the_work_and_can_cancel_it():
    request, calls = workflow.Request.of({"bootstrap": 1000}), []
    with reporting_to(lambda *call: calls.append(call)):
        workflow.run(as_table(TABLE), request)
    assert ("Bootstrap", 1000, 1000) in calls

    def cancel(_task, _done, _total):
        raise TimeoutError

    with reporting_to(cancel), pytest.raises(TimeoutError):
        workflow.run(as_table(TABLE), request)


def test_an_analysis_in_the_list_reaches_every_output(monkeypatch, tmp_path):
    @dataclass
    class Trace(Part):
        value: float

        def sheets(self):
            yield Sheet.of("trace", {"trace": [self.value]})

    @dataclass(frozen=True)
    class TraceAnalysis(Analysis):
        trace: bool = option(False, Takes.FLAG, "Give the trace.")

        def part(self, fit, seed):
            return Trace(fit.total_variance) if self.trace else None

        def on_page(self, page):
            yield Chapter("trace", "The trace", "", [f"It is {page.part(Trace).value:.0f}."])
            yield Method("The trace was computed.")

    monkeypatch.setattr(workflow, "RECORDS", (*workflow.RECORDS, TraceAnalysis))
    eixo.pca(TABLE).export(tmp_path, "none", trace=True)
    assert pd.read_csv(tmp_path / "trace.csv")["trace"].item() == pytest.approx(7)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "It is 7." in page
    assert "The trace was computed." in page


def test_no_files_import_each_other_in_a_circle():
    graph = grimp.build_graph("eixo", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)
