"""The whole process, from a file to its report or its folder: `python -m benchmarks report`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from benchmarks.harness import alternate, factor_table, python, report

MUNICIPALITIES = Path(__file__).parents[2] / "shared" / "files" / "dados_indicadores.rds"


def time_command(workload, table, *options, seconds=None, megabytes=None):
    """`table` is a file, or an array to save as Parquet. The last option names the output."""
    with TemporaryDirectory() as scratch:
        output = Path(scratch, "output")
        if not isinstance(table, Path):
            pl.DataFrame(table).write_parquet(table := Path(scratch, "table.parquet"))
        command = "-m", "eixo", "analyze", table, *options, output
        [timing] = alternate(lambda: python(*command), rounds=3)
        remark = ""
        if megabytes is not None:
            size = output.stat().st_size / 1e6
            remark = f"{size:.2f} MB, target {megabytes}{' MISSED' * (size > megabytes)}"
        report(workload, timing.seconds, target=seconds, remark=remark)


def municipalities():
    """A simulated table of the same size stands in where the file is absent."""
    real = MUNICIPALITIES.exists()
    table = MUNICIPALITIES if real else factor_table(5570, 11)
    name = "the municipalities" if real else "5,570 × 11, simulated"
    time_command(f"Report of {name}", table, "--report", seconds=3, megabytes=4)


def million():
    table = factor_table(1_000_000, 30)
    time_command("Report of 1,000,000 × 30", table, "--report", seconds=10, megabytes=8)


def wide_export():
    table = factor_table(60, 20_000)
    time_command("Tables and report of 60 × 20,000", table, "--figures", "none", "--out")


WORKLOADS = [municipalities, million, wide_export]
