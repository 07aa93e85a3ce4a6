"""The LOWESS of the pairs figure, against statsmodels'."""

import numpy as np
import pytest
from statsmodels.nonparametric.smoothers_lowess import lowess as reference

from eixo.plots.smoothing import lowess


@pytest.mark.parametrize(("n_rows", "tolerance"), [(12, 1e-9), (45, 1e-9), (2000, 0.02)])
def test_lowess_is_clevelands(n_rows, tolerance):
    """Of many rows, lines are fitted at a few, and residuals are interpolated between them."""
    random = np.random.default_rng(n_rows)
    x = random.gamma(3, size=n_rows)
    y = np.sin(x) + 0.3 * random.standard_t(3, n_rows)
    [curve] = lowess(x, y[:, None], np.ones(n_rows))
    expected = np.interp(curve[:, 0], *reference(y, x).T)
    np.testing.assert_allclose(curve[:, 1], expected, atol=tolerance)


def test_lowess_of_two_values_joins_their_levels():
    x = np.repeat([0.0, 1], [90, 10])
    [curve] = lowess(x, (3 + 2 * x)[:, None], np.ones(100))
    np.testing.assert_allclose(curve, [[0, 3], [1, 5]])
