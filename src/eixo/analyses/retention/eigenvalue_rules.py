"""The rules that look at the eigenvalues alone."""

import numpy as np

from eixo.analyses.retention.verdict import (
    Verdict,
    keep_above,
    leading_above,
    needs_more_eigenvalues,
    not_applicable,
)
from eixo.messages import Note, note
from eixo.model.fit import Fit
from eixo.solvers.problem import count_wanted

NEAR_MISS = 0.95


def share_of_variance(fit: Fit, share: float) -> Verdict:
    """Keep the fewest components that hold this share of the variance."""
    count = count_wanted(share, fit.spectrum, fit.total_variance)
    if count > len(fit.spectrum) and not fit.decomposition.complete:
        return not_applicable(needs_more_eigenvalues(fit))
    return Verdict(min(count, len(fit.spectrum)))


def kaiser(fit: Fit) -> Verdict:
    """Keep the components above the mean eigenvalue, which is 1 for correlations."""
    mean = fit.total_variance / np.count_nonzero(fit.variances)
    count = leading_above(fit.spectrum, mean)
    missed = fit.spectrum[count : count + 1]
    notes = [_near_miss(count + 1, value, mean) for value in missed[missed >= NEAR_MISS * mean]]
    return keep_above(fit, np.array([mean]), *notes)


def elbow(fit: Fit) -> Verdict:
    """Keep the components before the point of the scree that is farthest below its chord."""
    if not fit.decomposition.complete:
        return not_applicable(needs_more_eigenvalues(fit))
    if len(fit.spectrum) < 3:
        return not_applicable(note("A scree of fewer than three eigenvalues has no elbow."))
    sag = np.linspace(fit.spectrum[0], fit.spectrum[-1], len(fit.spectrum)) - fit.spectrum
    return Verdict(int(sag.argmax()) if sag.max() > 1e-9 * fit.spectrum[0] else 0)


def broken_stick(fit: Fit) -> Verdict:
    """Keep the components above the expected pieces of a randomly broken stick, as vegan does."""
    pieces = len(fit.spectrum) if fit.decomposition.complete else largest_rank(fit)
    shares = np.cumsum(1 / np.arange(pieces, 0, -1))[::-1] / pieces
    return keep_above(fit, shares * fit.total_variance)


def largest_rank(fit: Fit) -> int:
    """Return how many components a table of this shape can have."""
    varying = int(np.count_nonzero(fit.variances))
    return max(min(varying, (fit.n_rows or varying + 1) - 1), len(fit.spectrum))


def _near_miss(component: int, eigenvalue: float, mean: float) -> Note:
    apart = (count for count in range(3, 7) if f"{eigenvalue:.{count}g}" != f"{mean:.{count}g}")
    return note(
        "PC{component} is a near miss: {eigenvalue:.{digits}g} against {mean:.{digits}g}.",
        component=component,
        eigenvalue=float(eigenvalue),
        mean=float(mean),
        digits=next(apart, 3),
    )
