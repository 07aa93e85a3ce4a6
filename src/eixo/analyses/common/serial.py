"""Measures of the serial dependence of rows in order of time. Tables are variables × rows."""

import numpy as np

from eixo.arrays import FloatArray, positions, subset
from eixo.messages import _
from eixo.model.fit import Fit, remember
from eixo.model.time_order import time_order
from eixo.model.weights import effective_rows

SAMPLED_CELLS, FEWEST_SAMPLED_VARIABLES = 2**18, 4
BLOCKS, VARIABLES_AVERAGED = 2048, 16
PERSISTENT = 0.5  # a series is if its rows are worth less than this share of independent ones


def cosine_coefficients(table: FloatArray) -> FloatArray:
    """Compute each variable's discrete cosine transform, from the lowest frequency above zero.

    SciPy has this, but importing it would take longer than the whole summary.
    """
    n = table.shape[-1]
    mirrored = np.fft.rfft(np.concatenate([table, table[..., ::-1]], axis=-1))[..., 1:n]
    return np.asarray((mirrored / _half_step(n)).real)


def from_cosines(coefficients: FloatArray) -> FloatArray:
    """Invert `cosine_coefficients`, which gives centred series."""
    n = coefficients.shape[-1] + 1
    waves = np.zeros((*coefficients.shape[:-1], n + 1), dtype=complex)
    waves[..., 1:n] = coefficients * _half_step(n)
    return np.fft.irfft(waves)[..., :n]


def autocorrelation(centred: FloatArray) -> float:
    """Estimate the variables' mean lag-1 autocorrelation, corrected for small-sample bias."""
    steps = np.diff(centred)
    rho = 1 - np.mean(np.vecdot(steps, steps) / np.vecdot(centred, centred).clip(1e-300)) / 2
    return float(rho + (1 + 4 * rho) / centred.shape[1])


@remember
def power_spectrum(fit: Fit) -> FloatArray | None:
    """Estimate the variables' mean periodogram, scaled to mean 1, if the rows are in time.

    The cosine coefficients are nearly independent, so a series acts like independent rows that have
    these powers as their weights.
    """
    if (order := time_order(fit)) is None or (data := fit.rows.first) is None:
        return None
    values, varies = data.values(data.fitted), np.flatnonzero(fit.variances)
    count = max(SAMPLED_CELLS // max(values.shape[0], 1), FEWEST_SAMPLED_VARIABLES)
    rows = positions(order, values.shape[0])[:SAMPLED_CELLS]
    if len(rows) < 4:
        return None
    table = subset(values, rows, varies[:: -(-len(varies) // count)]).read().T
    power = cosine_coefficients((table - table[:, :1]).astype(np.float64)) ** 2
    power = np.sum(power / power.sum(axis=1, keepdims=True).clip(1e-300), axis=0)
    return (power / power.mean()).clip(1e-12) if power.any() else None


@remember
def effective_length(fit: Fit) -> float:
    """Count the independent rows that would say as much about correlations as the fit's do."""
    n, power = fit.effective_rows or 0, power_spectrum(fit)
    if power is None:
        return n
    share = effective_rows(power) / len(power)
    if share < PERSISTENT and len(power) + 1 < (fit.n_rows or 0):
        # The spectrum is that of the first rows, which cannot show a slow drift.
        means = [block for block, _shift in fit.rows.each(fit, _block_means)]
        slow = cosine_coefficients(np.concatenate(means).T)
        shares = np.mean(slow**2, axis=0) / (2 * (slow.shape[1] + 1) ** 2)
        return max(min(n * share, 1 / max(shares @ shares, 1e-300)), 2)
    return max(n * share, 2)


def _block_means(fit: Fit) -> FloatArray:
    """Average a few standardised variables over each run of consecutive rows."""
    data, varies = fit.require_data(_("scores")), np.flatnonzero(fit.variances)
    chosen = varies[:: -(-len(varies) // VARIABLES_AVERAGED)]
    values = subset(data.values(data.fitted), columns=chosen).read()
    starts = np.arange(0, len(values), -(-(fit.n_rows or 1) // BLOCKS))
    means = np.add.reduceat(values, starts, dtype=np.float64) if len(values) else values
    means = means / np.diff(starts, append=len(values))[:, None]
    return np.asarray(
        (means - fit.require_center(_("scores"))[chosen]) / fit.standardisation.std[chosen]
    )


def _half_step(n: int) -> np.ndarray[tuple[int], np.dtype[np.complex128]]:
    return np.exp(0.5j * np.pi * np.arange(1, n) / n)
