"""The comparison of groups: its speed, and how often it finds a difference where there is none.

`python -m benchmarks groups` times it, and `python -m benchmarks.groups` gives the rates.
"""

import sys

import numpy as np

import eixo
from benchmarks.harness import added_memory, alternate, factor_table, report

VEGAN_SECONDS = 7.9  # of adonis2 on this workload, measured once on two cores, and not run here


def permanova():
    result, groups = eixo.pca(factor_table(1000, 30)), np.arange(1000) % 4

    def everything():
        found = result.compare_groups(groups)
        return found.dispersion, found.pairs

    alone, whole = alternate(lambda: result.compare_groups(groups).p_value, everything, calls=3)
    name = "PERMANOVA: 1,000 × 30, 999 permutations"
    report(name, alone.seconds, VEGAN_SECONDS, 100, "the peer's time is a recorded one")
    report("The same, with the dispersions and 6 pairs", whole.seconds)


def many_rows():
    result, groups = eixo.pca(factor_table(50_000, 30)), np.arange(50_000) % 4
    [timing] = alternate(lambda: result.compare_groups(groups), rounds=1)
    remark = f"adds {added_memory(lambda: result.compare_groups(groups, 99)) / 1e6:.0f} MB"
    report("PERMANOVA: 50,000 × 30, 999 permutations", timing.seconds, remark=remark)


WORKLOADS = [permanova, many_rows]

SIZES = (8, 16, 36)
CASES = [
    "unequal sizes",
    "skewed variables",
    "the small group twice as dispersed",
    "different centroids",
    "different centroids, 5 + 5 rows of 200 variables",
    "lognormal weights",
    "weights that depend on the group",
    "weights that depend on the values",
    "imputed gaps",
    "imputed gaps in the large group only",
    "periods of an autocorrelated series",
]


def simulated(case, random):
    """Compare groups that are alike, except as the name of the case says."""
    groups, options = np.repeat(np.arange(3), SIZES), {}
    n_rows = len(groups)
    table = random.standard_normal((n_rows, 8)) + random.standard_normal((n_rows, 1))
    if case == "skewed variables":
        table = np.exp(0.7 * table)
    elif case == "the small group twice as dispersed":
        table[groups == 0] *= 2
    elif case == "different centroids":
        table[groups == 0] += 3
    elif case == "different centroids, 5 + 5 rows of 200 variables":
        groups, table = np.repeat([0, 1], 5), random.standard_normal((10, 200))
        table[groups == 0] += 1
    elif case == "lognormal weights":
        options["weights"] = random.lognormal(0, 1, n_rows)
    elif case == "weights that depend on the group":
        options["weights"] = random.lognormal(0, 0.5, n_rows) * np.array([8, 2, 1])[groups]
    elif case == "weights that depend on the values":
        options["weights"] = np.exp(0.7 * table[:, 0])
    elif case.startswith("imputed gaps"):
        shares = 0.15 if case == "imputed gaps" else 0.3 * (groups == 2)[:, None]
        table[:, 1:][random.random((n_rows, 7)) < shares] = np.nan
        options = {"missing": "impute", "n_components": 1}
    elif case == "periods of an autocorrelated series":
        for row in range(1, n_rows):
            table[row] = 0.7 * table[row - 1] + np.sqrt(1 - 0.7**2) * table[row]
        options["ordered"] = True
    return eixo.pca(table, **options).compare_groups(groups, 99, seed=int(random.integers(2**31)))


def rejection_rates(case, tables):
    """Give the share of tables with p ≤ 0.05: of PERMANOVA, its classical form, and dispersion."""
    random = np.random.default_rng(0)
    found = (simulated(case, random) for _ in range(tables))
    p_values = [(one.p_value, one.classical_p_value, one.dispersion.p_value) for one in found]
    return np.mean(np.array(p_values) <= 0.05, axis=0)


if __name__ == "__main__":
    print("| Case | `p_value` | `classical_p_value` | `dispersion.p_value` |\n|---|--:|--:|--:|")
    for case in CASES:
        rates = rejection_rates(case, int(sys.argv[1]) if sys.argv[1:] else 1000)
        print(f"| {case.capitalize()} |", *(f"{100 * rate:.1f} |" for rate in rates), flush=True)
