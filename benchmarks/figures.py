"""From a result to a saved PNG, with matplotlib imported: `python -m benchmarks.figures`."""

import io
from pathlib import Path

from matplotlib import pyplot

import eixo
from benchmarks.harness import alternate, factor_table, report

MUNICIPALITIES = Path(__file__).parents[2] / "shared" / "files" / "dados_indicadores.rds"


def time_figure(workload, table, draw, target):
    """Each round has a fit of its own, so the scores are computed within the time."""
    results = [eixo.pca(table) for _ in range(3)]

    def save():
        draw(results.pop().plot).get_figure(root=True).savefig(io.BytesIO(), format="png")
        pyplot.close("all")

    [timing] = alternate(save, rounds=len(results))
    report(workload, timing.seconds, target=target)


def municipalities():
    """A simulated table of the same size stands in where the file is absent."""
    real = MUNICIPALITIES.exists()
    table = MUNICIPALITIES if real else factor_table(5570, 11)
    name = "the municipalities" if real else "5,570 × 11, simulated"
    time_figure(f"Biplot of {name}", table, lambda plot: plot.biplot(), 1)
    time_figure(f"Pairs of {name}", table, lambda plot: plot.pairs(), 5)


def million():
    table = factor_table(1_000_000, 30)
    time_figure("Biplot of 1,000,000 × 30", table, lambda plot: plot.biplot(), 3)


WORKLOADS = [municipalities, million]

if __name__ == "__main__":
    for workload in WORKLOADS:
        workload()
