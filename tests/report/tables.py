"""Tables to report on, and their analysis by NumPy alone."""

import numpy as np
import pandas as pd

AWKWARD = ["</script><b>x", "$$x$$", "[red]", "=1+1", "<r>x</r>", "{{ 7 * 7 }}"]


def numbers(n_rows, n_columns, seed=0):
    random = np.random.default_rng(seed)
    factors = random.standard_normal((n_rows, 2)) * [3, 1.5]
    noise = random.standard_normal((n_rows, n_columns))
    return factors @ random.standard_normal((2, n_columns)) + noise


def towns(n_rows=60):
    """With a name, five measures and a region."""
    names = ["Vitória", "Vitória da Conquista", *(f"town {n}" for n in range(2, n_rows))]
    table = pd.DataFrame(numbers(n_rows, 5).round(3), names, list("abcde"))
    return table.assign(region=np.resize(["north", "south", "west"], n_rows))


def awkward():
    names = [*AWKWARD, "-5", *(f"row {n}" for n in range(13))]
    table = pd.DataFrame(numbers(20, len(AWKWARD)), names, AWKWARD)
    return table.assign(**{"<i>kind": np.resize(AWKWARD[:2], 20)})


def by_numpy(table):
    """Eigenvalues, eigenvectors and scores of the correlations, the largest loading positive."""
    values = table.select_dtypes("number").to_numpy()
    z = (values - values.mean(axis=0)) / values.std(axis=0, ddof=1)
    _left, singular, right = np.linalg.svd(z, full_matrices=False)
    axes = right.T * np.sign(right[np.arange(len(right)), np.abs(right).argmax(axis=1)])
    return singular**2 / (len(z) - 1), axes, z @ axes
