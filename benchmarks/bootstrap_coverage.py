"""How often a 95% interval holds the truth: `python -m benchmarks.bootstrap_coverage`."""

import sys

import numpy as np
import pandas as pd

import eixo
from benchmarks.false_structure import autoregressive
from benchmarks.retention_rates import DISTRIBUTIONS

AXES = 2
DESIGNS = [  # rows, variables, distribution, correlation PCA, the second factor's strength
    (50, 6, "normal", True, 0.4),
    (200, 6, "normal", True, 0.4),
    (1000, 6, "normal", True, 0.4),
    (200, 6, "normal", False, 0.4),
    (200, 6, "skewed", True, 0.4),
    (200, 6, "heavy tails", False, 0.4),
    (500, 24, "normal", True, 0.4),
    (40, 24, "normal", True, 0.4),
    (200, 6, "normal", True, 0.6),
    (200, 6, "normal", True, 1.0),
    (40, 24, "normal", True, 0.25),
    (50, 100, "normal", True, 0.2),
    (50, 100, "normal", True, 0.0),
    (200, 12, "normal", True, 0.0),
    (300, 10, "gaps", True, 0.4),
    (2000, 10, "gaps", True, 0.4),
    (200, 6, "AR(1), 0.5", True, 0.4),
    (200, 6, "AR(1), 0.8", True, 0.4),
    (200, 6, "AR(1), 0.8", False, 0.4),
]


def coverage(n, p, distribution, scale, second, tables, random):
    half = np.arange(p) < p // 2
    pattern = np.column_stack([half, second * ~half]) * np.linspace(1.6, 1.5, p)[:, None]
    truth = eixo.from_matrix(pattern @ pattern.T + np.eye(p), n_components=AXES, scale=scale)
    draw, hits = DISTRIBUTIONS.get(distribution, DISTRIBUTIONS["normal"]), []
    options = {"missing": "impute"} if distribution == "gaps" else {}
    if distribution.startswith("AR"):
        options["ordered"], rho = True, float(distribution.split()[1])

        def draw(random, shape):
            return autoregressive(random, *shape, rho)

    for seed in range(tables):
        table = draw(random, (n, AXES)) @ pattern.T + draw(random, (n, p))
        if distribution == "gaps":
            table[random.random(table.shape) < 0.2] = np.nan
        result = eixo.pca(table, AXES, scale=scale, **options)
        found = result.bootstrap(200 if distribution == "gaps" else 500, seed=seed)
        signs = np.sign(np.sum(result.loadings.to_numpy() * truth.loadings.to_numpy(), axis=0))
        values = {
            "eigenvalues": truth.eigenvalues,
            "proportions": truth.variance["proportion"][:AXES],
            "loadings": truth.loadings * signs,
            "correlations": truth.variables.correlations * signs,
        }
        held = {name: holds(getattr(found, name), value) for name, value in values.items()}
        hits.append(held | {"called stable": found.stability["stable"].mean()})
    return pd.DataFrame(hits).mean()


def holds(interval, truth):
    lower, upper, truth = map(np.asarray, (interval["lower"], interval["upper"], truth))
    return np.mean((lower <= truth) & (truth <= upper))


def main(tables=400):
    def rate(design):
        count = tables // 4 if "gaps" in design else tables  # each of their draws iterates
        return coverage(*design, count, np.random.default_rng(10_000))

    rates = pd.DataFrame({design: rate(design) for design in DESIGNS}).T
    rates.index.names = ["rows", "variables", "distribution", "scale", "second"]
    print(f"{tables} tables each, in percent\n{(100 * rates).round(1).to_string(sparsify=False)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
