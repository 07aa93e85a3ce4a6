"""Probabilistic PCA: the kept components, plus the same noise in every other direction."""

from dataclasses import dataclass
from math import lgamma, log, pi
from typing import Any

import numpy as np

from eixo.arrays import FloatArray
from eixo.devices import HOST, Host
from eixo.solvers.conventions import TIED_EIGENVALUES
from eixo.solvers.passes import centred_product
from eixo.solvers.sparse_passes import centred_row_squares
from eixo.sparse import Sparse


@dataclass(frozen=True)
class Gaussian:
    """Tipping and Bishop's (1999) normal model, of rows whose columns are divided by `scale`."""

    axes: FloatArray  # variables × components, none of them past the rank
    variances: FloatArray
    noise: float
    scale: FloatArray

    def covariance(self) -> FloatArray:
        return self._matrix(self.variances, self.noise) * np.outer(self.scale, self.scale)

    def precision(self) -> FloatArray:
        """Invert the covariance matrix or, if it is singular, invert it within the components."""
        elsewhere = 1 / self.noise if self.noise else 0
        return self._matrix(1 / self.variances, elsewhere) / np.outer(self.scale, self.scale)

    def _matrix(self, along: FloatArray, elsewhere: float) -> FloatArray:
        return self.axes * (along - elsewhere) @ self.axes.T + elsewhere * np.eye(len(self.axes))

    def log_density(self, centred: Any, device: Host) -> Any:
        """Compute the log-density of rows that are already centred and scaled."""
        axes = device.put(self.axes)
        scores = centred @ axes
        return self._of_parts(
            scores, device.xp.sum((centred - scores @ axes.T) ** 2, axis=1), device
        )

    def sparse_log_density(self, values: Sparse, mean: FloatArray) -> FloatArray | None:
        """Compute the log-density of sparse rows, or None if it would be inexact or NaN."""
        with np.errstate(invalid="ignore"):
            lengths, sizes = centred_row_squares(values, mean, 1 / self.scale)
        if not np.all(self.noise > 1e-8 * sizes):
            return None
        scores = centred_product(values, mean, self.axes / self.scale[:, None])
        return np.asarray(self._of_parts(scores, lengths - np.vecdot(scores, scores), HOST))

    def _of_parts(self, scores: Any, residual_squares: Any, device: Host) -> Any:
        """Compute the log-density from scores and residuals. A singular model gives -∞."""
        distances = device.xp.sum(scores**2 / device.put(self.variances), axis=1)
        log_volume = float(np.sum(np.log(self.variances)) + 2 * np.sum(np.log(self.scale)))
        if left_out := len(self.axes) - len(self.variances):
            if not self.noise:
                return distances - np.inf
            distances += residual_squares / self.noise
            log_volume += left_out * log(self.noise)
        return -(distances + log_volume + len(self.axes) * log(2 * pi)) / 2


def most_likely_count(eigenvalues: FloatArray, n: float, p: int) -> int:
    """Find the count with the most evidence, by Minka's Laplace approximation (2000, eq. 30)."""
    if len(eigenvalues) < p or p == 1:
        return max(len(eigenvalues), 1)  # with no noise left over, the evidence is infinite
    eigenvalues = eigenvalues / eigenvalues[0]
    logs = np.log(eigenvalues)

    def log_gaps(larger: FloatArray | float, smaller: FloatArray | float) -> float:
        """Sum log(λ - λ′). At a tie this fails, so use the gap that chance would leave."""
        gaps = np.asarray(larger - smaller)
        return float(
            np.log(np.where(gaps > TIED_EIGENVALUES * larger, gaps, larger / n**0.5)).sum()
        )

    evidence, prior, among_kept = [], 0.0, 0.0
    for k in range(1, p):
        newest, rest, noise = eigenvalues[k - 1], p - k, float(eigenvalues[k:].mean())
        prior += lgamma((rest + 1) / 2) - (rest + 1) / 2 * log(pi) - log(2)
        # The Hessian has (λᵢ - λⱼ)(1/λⱼ - 1/λᵢ) for each pair, with the noise for a λⱼ not kept.
        among_kept += log_gaps(newest, eigenvalues[k:]) + log_gaps(eigenvalues[: k - 1], newest)
        among_kept -= logs[: k - 1].sum() + (k - 1) * logs[k - 1]
        with_noise = log_gaps(eigenvalues[:k], noise) - logs[:k].sum() - k * log(noise)
        pairs = p * k - k * (k + 1) / 2
        hessian = among_kept + rest * with_noise + pairs * log(n)
        likelihood = -n / 2 * (logs[:k].sum() + rest * log(noise))
        evidence.append(
            prior + likelihood + (pairs + k) / 2 * log(2 * pi) - hessian / 2 - k / 2 * log(n)
        )
    return int(np.argmax(evidence)) + 1
