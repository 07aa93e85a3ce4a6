"""Turn the components towards a simple structure, in which each variable loads on few."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from eixo.analyses.orientation.formulas import is_rotated, wished_signs
from eixo.analyses.retention.working_count import working_fit
from eixo.analyses.rotation.gradient_projection import minimise
from eixo.arrays import FloatArray
from eixo.messages import EixoError, InputError, Note, Option, _, note
from eixo.model.derived import DerivedModel
from eixo.model.fit import Fit
from eixo.model.frames import component_names
from eixo.model.projection import scores
from eixo.options import require_choice, whole_number
from eixo.solvers.conventions import TIED_LOADINGS, fix_signs

METHODS = ("varimax", "quartimax", "promax", "oblimin")
WORST_CONDITION = 1e7  # past it, the rotated components are one and the same
PROMAX_POWER = 4
STARTS = 8  # the criteria have local optima
MOST_SEARCHED = 2000  # variables that choose among the starts; all of them finish the best
CUTOFF = 0.3  # the usual size under which a table leaves a loading blank
KEY = "rotation"


@dataclass(frozen=True, eq=False)
class Rotation:
    """The pattern is U Λ^½ M, and the scores, of variance 1, are F Λ^-½ M⁻ᵀ."""

    fit: Fit  # with just the components that were rotated
    method: str
    normalized: bool
    matrix: FloatArray  # M

    @property
    def oblique(self) -> bool:
        """Whether the rotated components may be correlated."""
        return self.method in ("promax", "oblimin")

    @property
    def names(self) -> list[str]:
        """The names of the rotated components."""
        return component_names(len(self.matrix), "RC")

    @property
    def pattern(self) -> FloatArray:
        """The rotated loadings, with a line for each variable."""
        return self.fit.loadings * np.sqrt(self.fit.eigenvalues) @ self.matrix

    @property
    def correlations(self) -> FloatArray:
        """The correlations between the rotated components."""
        if not self.oblique:
            return np.eye(len(self.matrix))
        return np.asarray(np.linalg.inv(self.matrix.T @ self.matrix))

    @property
    def structure(self) -> FloatArray:
        """The covariances of the variables, as analysed, with the rotated components."""
        return self.pattern @ self.correlations

    @property
    def variance(self) -> dict[str, FloatArray]:
        """The variance of each component. If they are oblique, `ss_loadings` counts some twice."""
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
        """A warning, if the components came out nearly the same."""
        if self.variance["proportion"].min() >= 0:
            return ()
        said = note(
            "The rotated components are so alike that their shares of the variance, one of which "
            "is negative, mean nothing. Rotate fewer or by varimax, or give {option}.",
            option=Option("scale", True),
        )
        return (said.as_warning(),)

    def turn(self, unrotated: FloatArray) -> FloatArray:
        """Turn scores on the first principal components into rotated scores."""
        standard = unrotated[:, : len(self.matrix)] / np.sqrt(self.fit.eigenvalues)
        return standard @ np.linalg.inv(self.matrix).T

    @property
    def axes(self) -> FloatArray:
        """What a standardised row is multiplied by, to give its rotated scores."""
        return self.turn(self.fit.loadings)

    def kept_by(self, fit: Fit) -> Fit:
        """Give the fit this rotation, so that its model and `augment` have the rotated scores."""
        return fit.with_derived(KEY, DerivedModel(self.axes, facts={"method": self.method}))

    @property
    def scores(self) -> FloatArray:
        """The rotated scores of every row of the table."""
        return self.turn(scores(self.fit))


def rotate(
    fit: Fit,
    method: str = "varimax",
    n_components: int | None = None,
    normalize: bool = True,
    seed: int = 0,
) -> Rotation:
    """Rotate the first components. `Result.rotate` describes the arguments."""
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
    rotation = Rotation(fit, method, bool(normalize), _in_order(loadings, matrix))
    saved = fit.derived.get(KEY)
    if saved and saved.facts.get("method") == method and saved.axes.shape == fit.loadings.shape:
        # A model keeps the directions that its components had when it was saved.
        signs = np.where(np.sum(saved.axes * rotation.axes, axis=0) < 0, -1, 1)
        rotation = replace(rotation, matrix=rotation.matrix * signs)
    wishes = fit.provenance.options.get("orient", {})
    return oriented(rotation, {key: wish for key, wish in wishes.items() if is_rotated(key)})


def oriented(rotation: Rotation, wishes: Mapping[str, str]) -> Rotation:
    """Flip each component named so that it rises with a column, or falls with "-column"."""
    signs = wished_signs(rotation.fit, wishes, np.asarray(np.linalg.inv(rotation.matrix).T))
    return replace(rotation, matrix=rotation.matrix * signs)


def as_cutoff(given: object) -> float:
    """Read a cutoff, which may have been typed with a decimal comma."""
    with suppress(ValueError):
        if 0 <= (cutoff := float(str(given).replace(",", "."))) < 1:
            return cutoff
    raise InputError(
        _(
            "{option} cannot be {value!q}. Give a number from 0 to below 1, such as {usual}.",
            option=Option("cutoff"),
            value=str(given),
            usual=CUTOFF,
        )
    )


def _varimax(loadings: FloatArray) -> tuple[float, FloatArray]:
    """Each criterion gives the value to minimise, and its gradient."""
    squares = loadings**2
    centred = squares - np.full(len(squares), 1 / len(squares)) @ squares
    return -float(np.vdot(centred, centred)) / 4, -loadings * centred


def _quartimax(loadings: FloatArray) -> tuple[float, FloatArray]:
    squares = loadings**2
    return -float(np.vdot(squares, squares)) / 4, -loadings * squares


def _quartimin(loadings: FloatArray) -> tuple[float, FloatArray]:
    """This is the criterion of direct oblimin with γ = 0."""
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
    reached = list(filter(None, (minimise(some, start, criterion, oblique) for start in starts)))
    if reached and some is not target:
        best = min(reached, key=lambda end: end[0])[1]
        axes = np.asarray(np.linalg.inv(best).T)  # which for an orthogonal matrix is itself
        reached = list(filter(None, [minimise(target, axes, criterion, oblique)]))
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
    """Sort the components by falling sum of squared loadings, and make their sums positive.

    Where the loadings add up to zero, the largest one is made positive.
    """
    matrix = matrix[:, np.argsort(-np.sum((loadings @ matrix) ** 2, axis=0), kind="stable")]
    pattern = loadings @ matrix
    signed = pattern.copy()
    fix_signs(signed)
    sums = pattern.sum(axis=0)
    is_tied = np.abs(sums) < TIED_LOADINGS * np.abs(pattern).sum(axis=0)
    return np.asarray(matrix * np.sign(np.where(is_tied, np.sum(pattern * signed, axis=0), sums)))
