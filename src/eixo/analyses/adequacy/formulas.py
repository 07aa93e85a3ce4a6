"""Whether the variables share enough for a PCA, and on which matrix to run it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from eixo.analyses.common.noise import rows_are_centred
from eixo.analyses.common.observed import as_observed, caveats, lost_gaps
from eixo.analyses.missing.filled_cells import means_and_spreads
from eixo.analyses.variables.formulas import dispersion
from eixo.arrays import FloatArray
from eixo.messages import InputError, Note, Option, _, note
from eixo.model.fit import Fit
from eixo.solvers.matrix import correlation_of

# Standard deviations this many times apart give their variables a very unequal say.
UNLIKE_SPREADS = 3
SINGULAR = 1e-13


class Bartlett(NamedTuple):
    """Bartlett's test of sphericity, which tests that all the correlations are zero.

    Attributes
    ----------
    statistic : float
        The chi-square statistic.
    df : int
        Its degrees of freedom.
    p_value : float
        The chance of so large a statistic if the variables are normal and unrelated.
    """

    statistic: float
    df: int
    p_value: float


@dataclass(frozen=True, eq=False)
class Adequacy:
    """The measures of sampling adequacy. Arrays have NaN for a variable that is constant."""

    kmo: float
    kmo_by_variable: FloatArray
    anti_image: FloatArray  # minus the partial correlations, with each KMO on the diagonal
    unexplained: FloatArray  # 1 - R² of each variable on all the others
    bartlett: Bartlett | None  # None without the number of rows
    advice: Note
    notes: tuple[Note, ...]

    @property
    def anti_image_covariances(self) -> FloatArray:
        """The covariances of the parts of the standardised variables that the others leave."""
        covariances = self.anti_image * np.sqrt(np.outer(self.unexplained, self.unexplained))
        np.fill_diagonal(covariances, self.unexplained)
        return np.asarray(covariances)


def adequacy(fit: Fit) -> Adequacy:
    """Compute KMO and Bartlett's test from the correlations, whichever matrix was analysed."""
    if (reason := singularity(fit)) is not None:
        raise _undefined(reason)
    correlation = varying_correlations(as_observed(fit))
    eigenvalues, vectors = np.linalg.eigh(correlation)
    if eigenvalues[0] < SINGULAR * eigenvalues[-1]:
        raise _undefined(_dependent())
    inverse = vectors / eigenvalues @ vectors.T
    partial = correlation_of(inverse)
    np.fill_diagonal(correlation, 0)
    np.fill_diagonal(partial, 0)
    shared, paired = np.sum(correlation**2, axis=0), np.sum(partial**2, axis=0)
    # As correlations vanish, partial ones come to equal them, and the measure tends to a half.
    shared, paired = shared + 1e-24, paired + 1e-24
    varies = fit.variances > 0
    by_variable, unexplained = np.full((2, len(varies)), np.nan)
    by_variable[varies], unexplained[varies] = shared / (shared + paired), 1 / inverse.diagonal()
    anti_image = np.full((len(varies), len(varies)), np.nan)
    anti_image[np.ix_(varies, varies)] = partial
    np.fill_diagonal(anti_image, by_variable)
    bartlett = _bartlett(eigenvalues, fit.effective_rows)
    kmo = float(shared.sum() / (shared + paired).sum())
    advice = scaling_advice(fit)
    return Adequacy(kmo, by_variable, anti_image, unexplained, bartlett, advice, caveats(fit))


def varying_correlations(fit: Fit) -> FloatArray:
    """Make a new correlation matrix of the variables that are not constant."""
    varies = np.flatnonzero(fit.variances)
    return correlation_of(dispersion(fit)[np.ix_(varies, varies)])


def singularity(fit: Fit) -> Note | None:
    """Say why the partial correlations do not exist, or give None if the fit shows no reason."""
    if (reason := lost_gaps(fit)) is not None:
        return reason
    varying = int(np.count_nonzero(fit.variances))
    if varying < 2:
        return note("There is only one variable that varies, so there are no correlations.")
    if fit.n_rows is not None and fit.n_rows <= varying:
        return note(
            "The correlation matrix is singular: {p:,} variables need more than {n:,} rows.",
            p=varying,
            n=fit.n_rows,
        )
    if rows_are_centred(fit):
        return note(
            "The correlation matrix is singular, as {option} makes every row add up to zero.",
            option=Option("transform", fit.preprocessing.transform),
        )
    return _dependent() if fit.decomposition.complete and len(fit.spectrum) < varying else None


def scaling_advice(fit: Fit) -> Note:
    """Advise on covariances or correlations, from the standard deviations of the variables."""
    if fit.preprocessing.mixes_columns:
        return note(
            "{transform} puts all the variables in one unit, so covariances ({covariances}) are "
            "the usual choice. Correlations would give the faintest variables as much say as the "
            "others.",
            transform=Option("transform", fit.preprocessing.transform),
            covariances=Option("scale", False),
        )
    _means, std = means_and_spreads(fit)
    spreads = np.where(std > 0, std, np.nan)
    widest, narrowest = int(np.nanargmax(spreads)), int(np.nanargmin(spreads))
    ratio = float(spreads[widest] / spreads[narrowest])
    if ratio < 1.01:
        return note("The variables have the same spread, so covariances and correlations agree.")
    if ratio < UNLIKE_SPREADS:
        return note(
            "The standard deviations are within a factor of {ratio:.2f}, so no variable would "
            "swamp the others. Covariances ({covariances}) suit variables in one unit, and "
            "correlations ({correlations}) suit any.",
            ratio=ratio,
            covariances=Option("scale", False),
            correlations=Option("scale", True),
        )
    return note(
        "The standard deviation of {widest!q} is {ratio:,.1f} times that of {narrowest!q}, and in "
        "the variables' own units it holds {share:.1%} of the variance. Use correlations "
        "({option}), unless all share one unit and a wider spread should count for more.",
        widest=fit.variables[widest],
        narrowest=fit.variables[narrowest],
        ratio=ratio,
        share=float(1 / np.nansum((spreads / spreads[widest]) ** 2)),
        option=Option("scale", True),
    )


def _bartlett(eigenvalues: FloatArray, n_rows: float | None) -> Bartlett | None:
    if n_rows is None:
        return None
    from scipy.special import chdtrc

    p = len(eigenvalues)
    statistic = max(n_rows - 1 - (2 * p + 5) / 6, 0) * max(-float(np.log(eigenvalues).sum()), 0)
    df = p * (p - 1) // 2
    return Bartlett(statistic, df, float(chdtrc(df, statistic)))


def _dependent() -> Note:
    return note(
        "The correlation matrix is singular, as some variables are exact combinations of others. "
        "Leave one of them out, with {option}.",
        option=Option("exclude"),
    )


def _undefined(reason: Note) -> InputError:
    return InputError(_("KMO and Bartlett's test cannot be computed. {reason}", reason=reason))
