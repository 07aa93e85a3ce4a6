"""Turn the components towards a simple structure, in which each variable loads on few."""

from dataclasses import dataclass

import numpy as np

from eixo.analyses.retention.working_count import working_fit
from eixo.analyses.rotation.gradient_projection import descend
from eixo.arrays import FloatArray
from eixo.messages import EixoError, InputError, Note, Option, _, note
from eixo.model.fit import Fit
from eixo.model.projection import scores
from eixo.options import require_choice, whole_number
from eixo.solvers.conventions import fix_signs

METHODS = ("varimax", "quartimax", "promax", "oblimin")
WORST_CONDITION = 1e7  # past it, the rotated components are one and the same
PROMAX_POWER = 4
STARTS = 8  # the criteria have local optima
MOST_SEARCHED = 2000  # variables that choose among the starts; all of them finish the best


@dataclass(frozen=True, eq=False)
class Rotation:
    """The pattern is U Λ^½ M, and the scores, of variance 1, are F Λ^-½ M⁻ᵀ."""

    fit: Fit  # with just the components that were rotated
    method: str
    normalized: bool
    matrix: FloatArray  # M

    @property
    def oblique(self) -> bool:
        return self.method in ("promax", "oblimin")

    @property
    def names(self) -> list[str]:
        return [f"RC{number}" for number in range(1, len(self.matrix) + 1)]

    @property
    def pattern(self) -> FloatArray:
        return self.fit.loadings * np.sqrt(self.fit.eigenvalues) @ self.matrix

    @property
    def correlations(self) -> FloatArray:
        """Between the rotated components."""
        if not self.oblique:
            return np.eye(len(self.matrix))
        return np.asarray(np.linalg.inv(self.matrix.T @ self.matrix))

    @property
    def structure(self) -> FloatArray:
        """Covariances of the variables, as analysed, with the rotated components."""
        return self.pattern @ self.correlations

    @property
    def variance(self) -> dict[str, FloatArray]:
        """Only `variance` adds up to what the components explained, if they are oblique."""
        explained = np.sum(self.pattern * self.structure, axis=0)
        shares = explained / self.fit.total_variance
        return {
            "ss_loadings": np.sum(self.pattern**2, axis=0),
            "variance": explained,
            "proportion": shares,
            "cumulative": np.cumsum(shares),
        }

    @property
    def notes(self) -> tuple[Note, ...]:
        if self.variance["proportion"].min() >= 0:
            return ()
        said = note(
            "The rotated components are so alike that their shares of the variance, one of which "
            "is negative, mean nothing. Rotate fewer or by varimax, or give {option}.",
            option=Option("scale", True),
        )
        return (said.as_warning(),)

    def turn(self, unrotated: FloatArray) -> FloatArray:
        """Rotated scores, from scores on the first components."""
        standard = unrotated[:, : len(self.matrix)] / np.sqrt(self.fit.eigenvalues)
        return standard @ np.linalg.inv(self.matrix).T

    @property
    def scores(self) -> FloatArray:
        """For every row of the table."""
        return self.turn(scores(self.fit))


def rotate(
    fit: Fit,
    method: str = "varimax",
    n_components: int | None = None,
    normalize: bool = True,
    seed: int = 0,
) -> Rotation:
    require_choice("method", method, METHODS)
    fit = working_fit(fit, n_components, fewest=2)
    if fit.n_components < 2:
        raise InputError(
            _(
                "A rotation needs two components or more: see {option}.",
                option=Option("n_components"),
            )
        )
    loadings = fit.loadings * np.sqrt(fit.eigenvalues)
    # Kaiser's normalisation gives every variable the same say, whatever its communality.
    lengths = np.linalg.norm(loadings, axis=1, keepdims=True)
    typical = np.sqrt(np.mean(lengths**2))
    present = lengths[:, 0] > 1e-12 * np.sqrt(fit.variances)
    target = (loadings / np.where(present[:, None] & bool(normalize), lengths, typical))[
        fit.variances > 0
    ]

    matrix = _best_of_starts(target, method, np.random.default_rng(whole_number("seed", seed, 0)))
    if method == "promax":
        matrix = matrix @ _promax(loadings @ matrix / typical)
        if not np.linalg.cond(matrix) < WORST_CONDITION:
            raise InputError(
                _(
                    "The components differ too much in size for promax to keep them apart. "
                    "Rotate fewer, with {option}, or standardise the variables, with {scale}.",
                    option=Option("n_components"),
                    scale=Option("scale", True),
                )
            )
    return Rotation(fit, method, bool(normalize), _in_order(loadings, matrix))


def _varimax(loadings: FloatArray) -> tuple[float, FloatArray]:
    """Each criterion gives the value to minimise, and its gradient."""
    squares = loadings**2
    centred = squares - np.full(len(squares), 1 / len(squares)) @ squares
    return -float(np.vdot(centred, centred)) / 4, -loadings * centred


def _quartimax(loadings: FloatArray) -> tuple[float, FloatArray]:
    squares = loadings**2
    return -float(np.vdot(squares, squares)) / 4, -loadings * squares


def _quartimin(loadings: FloatArray) -> tuple[float, FloatArray]:
    """Direct oblimin with γ = 0."""
    squares = loadings**2
    others = squares @ (1 - np.eye(loadings.shape[1]))
    return float(np.vdot(squares, others)) / 4, loadings * others


def _best_of_starts(target: FloatArray, method: str, random: np.random.Generator) -> FloatArray:
    criterion = {"quartimax": _quartimax, "oblimin": _quartimin}.get(method, _varimax)
    count = target.shape[1]
    starts = [np.eye(count), *np.linalg.qr(random.standard_normal((STARTS - 1, count, count)))[0]]
    oblique, some = method == "oblimin", target
    if len(target) > MOST_SEARCHED:
        some = target[random.choice(len(target), MOST_SEARCHED, replace=False)]
    reached = list(filter(None, (descend(some, start, criterion, oblique) for start in starts)))
    if reached and some is not target:
        best = min(reached, key=lambda end: end[0])[1]
        axes = np.asarray(np.linalg.inv(best).T)  # which for an orthogonal matrix is itself
        reached = list(filter(None, [descend(target, axes, criterion, oblique)]))
    if not reached:
        raise EixoError(
            _(
                "The {method} rotation did not converge. Rotate fewer components, with {option}.",
                method=method,
                option=Option("n_components"),
            )
        )
    lowest = min(value for value, _matrix in reached)
    return next(matrix for value, matrix in reached if value <= lowest + 1e-10)


def _promax(varimax: FloatArray) -> FloatArray:
    """Regress on the loadings raised to a power, which drives the small ones to zero."""
    sharpened = varimax * np.abs(varimax) ** (PROMAX_POWER - 1)
    matrix = np.linalg.lstsq(varimax, sharpened / np.linalg.norm(sharpened, axis=0))[0]
    return np.asarray(matrix * np.linalg.norm(np.linalg.pinv(matrix), axis=1))


def _in_order(loadings: FloatArray, matrix: FloatArray) -> FloatArray:
    """By falling sum of squared loadings, each with its largest loading positive."""
    matrix = matrix[:, np.argsort(-np.sum((loadings @ matrix) ** 2, axis=0), kind="stable")]
    pattern = loadings @ matrix
    signed = pattern.copy()
    fix_signs(signed)
    return np.asarray(matrix * np.sign(np.sum(pattern * signed, axis=0)))
