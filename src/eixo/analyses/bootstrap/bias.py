"""Allow for the bias of sample eigenvalues in their bootstrap intervals.

Sample eigenvalues are more spread out than the true ones, and resampling spreads them again. So the
percentile interval of a leading eigenvalue lies too high, especially with many variables for each
row. Each interval is extended towards an estimate that errs in the opposite direction.
"""

import numpy as np

from eixo.analyses.common.serial import effective_length
from eixo.analyses.retention.recommendation import recommend
from eixo.arrays import FloatArray
from eixo.model.fit import Fit

# The formula for the bias assumes many rows and many variables. In other tables it moves a limit by
# at most `SMALL_SHIFT` standard errors, unless it finds a bias of over `GROSS_SHIFT` of them.
FEWEST_ROWS, FEWEST_VARIABLES_PER_ROW = 30, 0.3
SMALL_SHIFT, GROSS_SHIFT = 0.6, 2.8


def bias_factors(fit: Fit, drawn: FloatArray, ends: FloatArray, spectrum: FloatArray) -> FloatArray:
    """Return the factors that multiply the lower and upper limits of each eigenvalue's interval.

    `drawn` is draws × components, and `spectrum` is that of the table from which they were drawn.
    """
    n_rows = min(effective_length(fit), fit.n_rows or 0)
    n_variables, count = np.count_nonzero(fit.variances), drawn.shape[1]
    unit, tiny = spectrum[0], 1e-300
    drawn, ends, spectrum = drawn / unit, ends / unit, spectrum / unit
    errors, middle = drawn.std(axis=0) + tiny, np.median(drawn, axis=0) + tiny

    ratios = variances_out_of_sample(spectrum, count, n_rows) / middle
    shifts = (ratios - 1) * np.where(ratios < 1, ends[0], ends[1]) / errors
    is_gross = (np.abs(shifts) > GROSS_SHIFT) & (n_rows >= FEWEST_ROWS)
    is_wide = n_rows >= FEWEST_ROWS and n_variables >= FEWEST_VARIABLES_PER_ROW * n_rows
    allowed = np.where(is_gross | is_wide, shifts, shifts.clip(-SMALL_SHIFT, SMALL_SHIFT))
    lower, upper = ends + np.array([allowed.clip(max=0), allowed.clip(min=0)]) * errors

    # After the recommended components, the true eigenvalues may all be equal to their mean.
    noise = np.flatnonzero(is_gross | ((shifts < -SMALL_SHIFT) & (n_rows >= 2 * FEWEST_ROWS)))
    if len(noise) and noise[-1] >= (real := recommend(fit).count):
        noise = noise[noise >= real]
        rest = np.cumsum(spectrum[::-1])[::-1][noise] / (n_variables - noise)
        level = spectrum[real:].sum() / (n_variables - real)
        lower[noise] = np.minimum(lower[noise], rest * ends[0, noise] / middle[noise])
        upper[noise] = np.maximum(upper[noise], level * ends[1, noise] / middle[noise])
    return np.asarray(np.divide([lower, upper], ends, out=np.ones_like(ends), where=ends > 0))


def variances_out_of_sample(spectrum: FloatArray, count: int, n_rows: float) -> FloatArray:
    """Estimate the true variance along each of the first sample axes (Ledoit and Péché, 2011).

    It is less extreme than the true eigenvalue, which is less extreme than the sample's. The
    imaginary part smooths over nearly tied eigenvalues.
    """
    points = spectrum[:count] * (1 + 1j / np.sqrt(n_rows))
    others = (np.delete(spectrum, rank) for rank in range(count))
    pulls = np.array([np.sum(rest / (z - rest)) for z, rest in zip(points, others, strict=True)])
    return np.asarray(spectrum[:count] / np.abs(1 + pulls / max(n_rows - 1, 1)) ** 2)
