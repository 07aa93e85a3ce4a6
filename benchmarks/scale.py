"""Streamed files, each side a whole process, and Dask."""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
import psutil

import eixo
from benchmarks.harness import alternate, factor_table, relative_error, report, true_eigenvalues

PEER_SCRIPT = """
import sys, pandas
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
table = getattr(pandas, "read_" + sys.argv[1].rpartition(".")[2])(sys.argv[1])
eigenvalues = PCA().fit(StandardScaler().fit_transform(table)).explained_variance_
print((eigenvalues * (1 - 1 / len(table))).tolist())
"""
N_ROWS, N_COLUMNS = 945_000, 50  # 470 MB as text


def watched(*arguments):
    """What a whole process printed, and the most memory that it held."""
    command, peak = [sys.executable, *map(str, arguments)], 0
    with subprocess.Popen(command, stdout=subprocess.PIPE) as running:
        process = psutil.Process(running.pid)
        while True:
            try:
                return json.loads(running.communicate(timeout=0.02)[0]), peak
            except subprocess.TimeoutExpired:
                peak = max(peak, process.memory_info().rss)


def analyze(path):
    facts, peak = watched("-m", "eixo", "analyze", path, "--json")
    return facts["eigenvalues"], peak


def compare(workload, path, truth):
    ours, peer = alternate(
        lambda: analyze(path), lambda: watched("-c", PEER_SCRIPT, path), rounds=4
    )
    errors = [relative_error(side.answer[0], truth) for side in (ours, peer)]
    remark = f"{ours.answer[1] / 1e6:.0f} MB (peer {peer.answer[1] / 1e6:.0f})"
    remark += "  error {:.0e} (peer {:.0e})".format(*errors)
    report(workload, ours.seconds, peer.seconds, 2.5, remark)


def files():
    table = factor_table(N_ROWS, N_COLUMNS).round(6)
    frame, truth = pl.DataFrame(table), true_eigenvalues(table, scale=True)
    with TemporaryDirectory() as folder:
        frame.write_csv(csv := Path(folder, "table.csv"), float_precision=6)
        compare(f"CSV of {csv.stat().st_size / 1e6:.0f} MB", csv, truth)
        frame.to_pandas().to_parquet(parquet := Path(folder, "table.parquet"))
        compare("Parquet, as pandas writes it", parquet, truth)
        frame.write_parquet(parquet)
        compare("Parquet, as polars writes it", parquet, truth)


def long_files():
    """Needs 5.2 GB of disk."""
    frame = pl.DataFrame(factor_table(N_ROWS, N_COLUMNS).round(6))
    with TemporaryDirectory() as folder:
        for suffix in ("csv", "parquet"):
            for times in (1, 11):
                path, whole = Path(folder, f"table.{suffix}"), pl.concat([frame.lazy()] * times)
                whole.sink_csv(path, float_precision=6) if suffix == "csv" else whole.sink_parquet(
                    path
                )
                [timing] = alternate(lambda path=path: analyze(path), rounds=2)
                size, peak = path.stat().st_size / 1e9, timing.answer[1] / 1e6
                report(f"{suffix}, {size:.2f} GB", timing.seconds, remark=f"{peak:.0f} MB")
                path.unlink()


def cluster():
    import dask.array as da
    from dask_ml.decomposition import PCA
    from distributed import Client, wait

    from eixo.cli.cluster import local_cluster

    table = factor_table(2_000_000, 50)
    truth = true_eigenvalues(table, scale=False)

    def measure(workload, array):
        ours, peer = alternate(
            lambda: eixo.pca(array, scale=False).eigenvalues,
            lambda: PCA(50, svd_solver="full").fit(array).explained_variance_,
            rounds=3,
        )
        errors = [relative_error(side.answer, truth) for side in (ours, peer)]
        report(
            workload, ours.seconds, peer.seconds, 10, "error {:.0e} (peer {:.0e})".format(*errors)
        )

    measure("Dask: 2,000,000 × 50, threads", da.from_array(table, chunks=(100_000, -1)))
    with local_cluster(2) as started, Client(started) as client:
        blocks = client.scatter(
            [table[start:][:100_000] for start in range(0, len(table), 100_000)]
        )
        array = da.concatenate([da.from_delayed(b, (100_000, 50), float) for b in blocks]).persist()
        wait(array)
        measure("The same, on two worker processes", array)


WORKLOADS = [files, long_files, cluster]
