"""Limits of T² and Q from the bulk of the fitted rows, where those of normal theory fail.

The textbook's limits are for normal rows of equal weight. Skewed variables, or very unequal
weights, put many ordinary rows past them. That shows in the quartiles of the distances, which a few
true outliers cannot move.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from eixo.arrays import NOTHING, FloatArray
from eixo.messages import _
from eixo.model.components import with_components
from eixo.model.fit import Fit
from eixo.model.projection import scores_of, squared_distances

QUARTILES, NORMAL_QUARTILE = np.array([0.25, 0.5, 0.75]), 0.6744897501960817
# The textbook is in doubt when its limits at this level flag more than this share of the rows.
CHECKED_LEVEL, TOO_MANY = 0.99, 0.05
DEPARTURE = 2.0  # standard errors, of the share of the rows below a quartile
# Distances are counted in narrow bins of their logarithm, as counts add up over a stream.
EDGES = np.linspace(-30, 10, 40 * 128 + 1)

Textbook = Callable[[int, float], FloatArray]


def lognormal_laws(fit: Fit, counts: Sequence[int], textbook: Textbook) -> FloatArray:
    """Fit a lognormal distribution to T² and to Q, for each count of components that needs one.

    `textbook(count, level)` gives the normal-theory limits of T² and Q for fitted rows. The result
    is counts × (T², Q) × (mean, standard deviation) of the logarithm. It is zero wherever those
    limits hold.
    """
    levels = [*QUARTILES, CHECKED_LEVEL]
    limits = np.array([[textbook(count, level) for level in levels] for count in counts])
    units = np.where(limits[:, -1] > 0, limits[:, -1], np.inf)
    kept = with_components(fit, max(counts))
    histograms = kept.rows.total(kept, partial(_histograms, counts, units), _("Measuring the rows"))
    laws = np.zeros((len(counts), 2, 2))
    for law, histogram, expected, unit in zip(laws, histograms, limits, units, strict=True):
        n_rows = histogram[0].sum()
        below = np.cumsum(np.pad(histogram, [(0, 0), (1, 0)]), axis=1) / n_rows
        flagged = sum(1 - np.interp(0, EDGES, shares) for shares in below)
        if flagged <= TOO_MANY + np.sqrt(2 * (1 - CHECKED_LEVEL) / n_rows):
            continue
        for which in np.flatnonzero(unit < np.inf):
            found = np.interp(np.log(expected[:3, which] / unit[which]), EDGES, below[which])
            errors = np.sqrt(QUARTILES * (1 - QUARTILES) / n_rows)
            if np.any(np.abs(found - QUARTILES) > DEPARTURE * errors):
                quartiles = EDGES[np.searchsorted(below[which], QUARTILES - 1e-12)]
                law[which] = _lognormal(quartiles + np.log(unit[which]), n_rows)
    return laws


def _lognormal(quartiles: FloatArray, n_rows: float) -> tuple[float, float]:
    """Fit a normal law through the upper quartile of the logarithms, with a generous spread."""
    low, median, high = quartiles
    spread = max((high - low) / 2, high - median) / NORMAL_QUARTILE * (1 + 1 / np.sqrt(n_rows))
    return high - NORMAL_QUARTILE * spread, spread


def _histograms(counts: Sequence[int], units: FloatArray, fit: Fit) -> FloatArray:
    """Count the fitted rows in bins of log(distance / unit), as counts × (T², Q) × bins."""
    data = fit.require_data(_("outliers"))
    values = data.values(data.fitted)
    squares = scores_of(fit, values, NOTHING) ** 2
    residual = squared_distances(fit, values, fit.n_components)
    histograms = np.empty((len(counts), 2, len(EDGES) - 1))
    for place, count in enumerate(counts):
        t2 = squares[:, :count] @ (1 / fit.eigenvalues[:count])
        q = residual + squares[:, count:].sum(axis=1)
        for which, distances in enumerate([t2, q] / units[place][:, None]):
            logarithms = np.log(distances.clip(1e-300)).clip(EDGES[0], EDGES[-1])
            histograms[place, which] = np.histogram(logarithms, len(EDGES) - 1, (-30, 10))[0]
    return histograms
