"""Every public call on four kinds of table, then at ten times the size, worst first.

A call that takes far more than the fit, or grows by much more than ten, is the next to look at.
"""

import contextlib
import io
import time
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from matplotlib import pyplot
from scipy import sparse

import eixo
from benchmarks.harness import added_memory, duration, factor_table
from eixo.cli.main import main

SHOWN, TRACED_UP_TO_SECONDS = 14, 1
OF_A_RESULT = [
    *("eigenvalues", "loadings", "scores", "variance", "center", "scale", "notes"),
    *(f"variables.{name}" for name in ("correlations", "contributions", "cos2", "communalities")),
    *(f"rows.{name}" for name in ("contributions", "cos2", "distances", "estimated")),
    *("coordinates(2).rows", "project(table)", "__repr__()", "_repr_html_()"),
    *("retention().table", "describe().sentences", "adequacy().kmo", "bootstrap(30).loadings"),
    *("outliers().rows", "outliers().contributions", "rotate('oblimin').scores"),
    *("permutation_test(19).__repr__()", "cross_validate(target).scores"),
    *("save(out / 'model.eixo')", "save_scores(out / 'scores.parquet')"),
    *("report(out / 'page.html')", "export(out / 'tables', 'none')"),
]
FIGURES = ["scree", "scores", "scores_3d", "biplot", "circle", "loadings", "contributions"]
FIGURES += ["correlations", "outliers", "pairs"]
OF_THE_ESTIMATOR = ["transform(table)", "score(table)", "fit_transform(table)"]
CALLS = [
    "eixo.pca(table, 5)",
    *(f"result.{call}" for call in OF_A_RESULT),
    *(f"saved(result.plot.{name}())" for name in FIGURES),
    *(f"estimator.{call}" for call in OF_THE_ESTIMATOR),
]
# Their answers, or their work, are as large as a dense table.
DENSE_CALLS = [
    *("result.standardized", "result.reconstruct()", "eixo.PCA(5).partial_fit(table)"),
    *("eixo.pca(table, 5, robust=True)", "eixo.pca(gappy, 5).scores"),
    *("eixo.pca(gappy, 5, missing='impute')", "eixo.pca(table, 5, transform='snv')"),
    *("command('analyze', csv)", "command('project', out / 'of_file.eixo', csv)"),
]


def sparse_table(n_rows, n_columns):
    """Word counts of a sort: each row mostly uses the columns of one of seven topics."""
    random = np.random.default_rng(3)
    rows = np.repeat(np.arange(n_rows), 30)
    columns = (random.zipf(1.2, len(rows)) + rows % 7 * 200) % n_columns
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=(n_rows, n_columns))


TABLES = {
    "small": lambda times: factor_table(43 * times, 9, factors=3, seed=3),
    "tall": lambda times: factor_table(37_000 * times, 23, factors=6, seed=3),
    "wide": lambda times: factor_table(70, 3_100 * times, factors=6, seed=3),
    "sparse": lambda times: sparse_table(4_300 * times, 2_900),
}


def saved(drawn):
    drawn.figure.savefig(io.BytesIO(), format="png")
    pyplot.close("all")


def command(*arguments):
    silent = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
    with contextlib.redirect_stdout(silent), contextlib.redirect_stderr(silent):
        main(list(map(str, arguments)), standalone_mode=False)


def setting(table, out):
    names = {"eixo": eixo, "saved": saved, "command": command, "table": table, "out": out}
    names["estimator"] = eixo.PCA(5).fit(table)
    names["target"] = table @ np.random.default_rng(0).normal(size=table.shape[1])
    if not sparse.issparse(table):
        names["gappy"], names["csv"] = table.copy(), out / "table.csv"
        names["gappy"][::9, 2] = np.nan
        pd.DataFrame(table).add_prefix("x").to_csv(names["csv"], index=False, float_format="%.5f")
        eixo.pca(names["csv"], 5).save(out / "of_file.eixo")
    return names


def measure(call, names):
    """Seconds and bytes, on a fresh result each time so that nothing is remembered."""

    def prepared():
        fresh = names | {"result": eixo.pca(names["table"], 5)}
        return lambda: eval(call, fresh)

    run, start = prepared(), time.perf_counter()
    try:
        run()
    except eixo.EixoError:
        return None
    seconds = time.perf_counter() - start
    return seconds, added_memory(prepared()) if seconds < TRACED_UP_TO_SECONDS else None


def sweep(kind):
    found = []
    for times in (1, 10):
        table = TABLES[kind](times)
        calls = CALLS if sparse.issparse(table) else CALLS + DENSE_CALLS
        with TemporaryDirectory() as out, warnings.catch_warnings(action="ignore"):
            names = setting(table, Path(out))
            found.append({call: measure(call, names) for call in calls})
    size = table.data.nbytes if sparse.issparse(table) else table.nbytes
    print(f"{kind}: {table.shape[0]:,} × {table.shape[1]:,}, {size / 1e6:.1f} MB")
    timed = [(*large, found[0][call], call) for call, large in found[1].items() if large]
    for seconds, memory, small, call in sorted(timed, key=lambda line: -line[0])[:SHOWN]:
        growth = f"{seconds / small[0]:5.1f}× a tenth" if small else ""
        held = "" if memory is None else f"{memory / 1e6:.0f} MB"
        print(f"  {call:<52}{duration(seconds):>9}  {growth:<15}{held:>8}")
    most, call = max((memory or 0, call) for _seconds, memory, _small, call in timed)
    print(f"  Most memory: {call}, {most / 1e6:.0f} MB")
    if refused := [call for call, outcome in found[1].items() if outcome is None]:
        print("  Refused:", ", ".join(refused), flush=True)


def small():
    sweep("small")


def tall():
    sweep("tall")


def wide():
    sweep("wide")


def scattered():
    sweep("sparse")


WORKLOADS = [small, tall, wide, scattered]
