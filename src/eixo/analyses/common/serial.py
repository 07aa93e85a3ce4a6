"""Measures of the serial dependence of rows in order of time. Tables are variables × rows."""

import numpy as np

from eixo.arrays import FloatArray, positions, subset
from eixo.model.fit import Fit, remember
from eixo.model.time_order import time_order

SAMPLED_CELLS, FEWEST_SAMPLED_VARIABLES = 2**18, 4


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


def _half_step(n: int) -> np.ndarray[tuple[int], np.dtype[np.complex128]]:
    return np.exp(0.5j * np.pi * np.arange(1, n) / n)
