"""What finding the layout costs, beside polars' own parse: `python -m benchmarks reading`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from benchmarks.harness import alternate, duration, factor_table
from eixo.tables.sources import as_table

BRAZILIAN = {"separator": ";", "decimal_comma": True}


def long():
    frame = pl.DataFrame(factor_table(400_000, 50).round(4))
    _compare("400,000 × 50", frame, rounds=5)


def labelled():
    frame = pl.DataFrame(factor_table(400_000, 20).round(4))
    names = pl.Series("município", [f"São João {row}" for row in range(frame.height)])
    _compare("400,000 × 20, accented labels", frame.insert_column(0, names), rounds=5)


def wide():
    _compare("100 × 100,000", pl.DataFrame(factor_table(100, 100_000).round(4)), rounds=2)


def _compare(workload, frame, rounds):
    """The semicolon, decimal-comma file should take at most 1.3 times as long as the clean one."""
    with TemporaryDirectory() as folder:
        clean, brazilian = Path(folder, "clean.csv"), Path(folder, "brazilian.csv")
        frame.write_csv(clean)
        frame.write_csv(brazilian, **BRAZILIAN)
        megabytes = clean.stat().st_size / 1e6
        parser, plain, local = alternate(
            lambda: pl.read_csv(clean),
            lambda: as_table(clean).frame,
            lambda: as_table(brazilian).frame,
            rounds=rounds,
        )
    for timing in (plain, local):
        np.testing.assert_array_equal(timing.answer[-1].row(0), frame[-1].row(0))
    print(
        f"{f'CSV of {megabytes:.0f} MB: {workload}':<52}  polars {duration(parser.seconds)}  "
        f"clean {duration(plain.seconds)} ({plain.seconds / parser.seconds:.2f}× polars)  "
        f"semicolons {duration(local.seconds)} ({local.seconds / plain.seconds:.2f}× clean)",
        flush=True,
    )


WORKLOADS = [long, labelled, wide]
