"""Hotelling's T², how far a row lies within the components, and Q, how far it lies from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from eixo.analyses.outliers.bulk_limits import lognormal_laws
from eixo.analyses.retention.working_count import working_count, working_fit
from eixo.arrays import AnyArray, BoolArray, FloatArray, IndexArray
from eixo.messages import InputError, Option, _
from eixo.model.components import with_components
from eixo.model.fit import WORST_KEPT, Fit, remember
from eixo.model.new_rows import NewRows
from eixo.model.projection import scores_of, squared_distances
from eixo.model.residual_spectrum import whole_spectrum
from eixo.model.row_labels import RowLabels
from eixo.options import require_level

LEVEL = 0.99
COUNTS_SAVED = 10
SMALLEST_POWER = 0.05
# If the fitted rows obey an exact relation, such as a total of its parts, they have no residual.
# A new row is then flagged when its Q passes this share of the total variance, far above rounding.
EXACT_RELATION_TOLERANCE = 1e-4


@dataclass(frozen=True)
class Limits:
    """The limits of T² and Q. A share 1 - level of clean, normal rows exceeds each."""

    n_components: int
    level: float
    t2: float  # for the rows that were fitted
    t2_new: float  # for any other
    q: float  # zero where the components leave nothing out
    q_new: float
    from_bulk: tuple[str, ...] = ()  # "T²" or "Q", where the textbook's limit did not hold

    @property
    def false_alarm_rate(self) -> float:
        """The share of clean, normal rows past either limit. T² and Q are independent."""
        return 1 - self.level ** (2 if self.q else 1)

    def __call__(self, fit: Fit) -> FloatArray:
        """Return each row's larger ratio of distance to limit, by which outliers are ranked."""
        found = judge(fit, self)
        return np.maximum(found.t2_excess, found.q_excess)


@dataclass(frozen=True, eq=False)
class Outliers:
    """The distances of every row of a table. A row with no value has NaN distances."""

    fit: Fit  # with just the components that the distances use
    limits: Limits
    t2: FloatArray
    q: FloatArray
    fitted: BoolArray
    mostly_missing: IndexArray  # rows with too few measured cells to be called outliers
    labels: RowLabels
    new: NewRows | None  # None where the table is the fit's own

    @property
    def whole(self) -> tuple[int, int] | None:
        """The numbers of rows flagged and judged in the whole table, if these are a sample."""
        data = self.fit.data if self.new is None else None
        return None if data is None or data.part_of is None else (data.n_extreme, data.part_of)

    @property
    def columns(self) -> dict[str, AnyArray]:
        return {"t2": self.t2, "q": self.q, "flagged": self.flagged}

    @property
    def t2_limit(self) -> float:
        return self.limits.t2 if self.new is None else self.limits.t2_new

    @property
    def q_limit(self) -> float:
        return self.limits.q if self.new is None else self.limits.q_new

    @property
    def t2_excess(self) -> FloatArray:
        """Each row's T² divided by the limit that applies to that row."""
        return self._excess(self.t2, self.limits.t2, self.limits.t2_new)

    @property
    def q_excess(self) -> FloatArray:
        return self._excess(self.q, self.limits.q or np.inf, self.limits.q_new or np.inf)

    def _excess(self, distances: FloatArray, limit: float, limit_new: float) -> FloatArray:
        excess = distances / np.where(self.fitted, limit, limit_new)
        excess[self.mostly_missing] = 0
        return excess

    @property
    def flagged(self) -> BoolArray:
        return (self.t2_excess > 1) | (self.q_excess > 1)

    @property
    def counts(self) -> tuple[int, int]:
        """The numbers of rows that were flagged and that were judged."""
        return self.whole or (int(self.flagged.sum()), len(self.t2))

    def explained(self) -> IndexArray:
        """Return the flagged rows whose contributions are given: of a stream, only the worst."""
        return self.worst_first()[: None if self.whole is None else WORST_KEPT]

    def worst_first(self) -> IndexArray:
        """Return the flagged rows, starting with the one that is furthest past a limit."""
        rows = np.flatnonzero(self.flagged)
        return rows[np.argsort(-np.maximum(self.t2_excess, self.q_excess)[rows], kind="stable")]


def find_outliers(
    fit: Fit, n_components: int | None = None, level: float = LEVEL, new: NewRows | None = None
) -> Outliers:
    """Judge new rows, or the fit's own. Of a stream, all are counted but only some are kept."""
    limits = limits_of(fit, n_components, level)
    if new is None:
        fit.rows.remembered["ranking"] = limits
        fit = replace(fit, rows=fit.rows.sample(fit, limits))
    return judge(fit, limits, new)


@remember
def sampled(fit: Fit) -> Fit:
    """Return the fit with rows in memory for a figure: all, or a sample and the worst outliers."""
    if fit.data is not None or not fit.rows.exist:
        return fit
    limits = fit.rows.remembered.get("ranking") or (limits_of(fit) if has_limits(fit) else None)
    return replace(fit, rows=fit.rows.sample(fit, limits))


def judge(fit: Fit, limits: Limits, new: NewRows | None = None) -> Outliers:
    """Measure the fit's own rows, or new ones, against limits that are already known."""
    if new is not None:
        return _judge(fit, limits, new)
    if limits not in fit.remembered:
        fit.remembered[limits] = _judge(fit, limits, None)
    found: Outliers = fit.remembered[limits]
    return found


def _judge(fit: Fit, limits: Limits, new: NewRows | None) -> Outliers:
    fit = with_components(fit, limits.n_components)
    if new is None:
        data = fit.require_data(_("outliers among the fitted rows"))
        values, incomplete, labels = data.values(), data.incomplete, data.labels
        mostly_missing = data.mostly_missing
    else:
        values, incomplete, labels = new.values, new.incomplete, new.labels
        mostly_missing = new.mostly_missing
    fitted = np.zeros(values.shape[0], dtype=bool)
    if new is None:
        fitted[data.fitted] = True

    t2 = scores_of(fit, values, incomplete) ** 2 @ (1 / fit.eigenvalues)
    spans_everything = fit.n_components == len(fit.variables)
    q = 0 * t2 if spans_everything else squared_distances(fit, values, fit.n_components)
    return Outliers(fit, limits, t2, q, fitted, mostly_missing, labels, new)


def limits_of(fit: Fit, n_components: int | None = None, level: float = LEVEL) -> Limits:
    """Compute the normal-theory limits, and raise any that the bulk of the rows contradicts."""
    from scipy.special import ndtri

    require_level(level)
    fit.require_center(_("outliers"))
    kept = working_fit(fit, n_components)
    fit, count = fit if fit.n_components >= kept.n_components else kept, kept.n_components
    textbook = _limits(fit, count, level)
    [laws] = bulk_laws(fit, [count])
    own = np.array([textbook.t2, textbook.q])
    bulk = np.exp(laws[:, 0] + ndtri(level) * laws[:, 1]) * (laws[:, 1] > 0)
    t2, q = np.maximum(bulk / np.where(own > 0, own, 1), 1).tolist()
    return replace(
        textbook,
        t2=textbook.t2 * t2,
        t2_new=textbook.t2_new * t2,
        q=textbook.q * q,
        q_new=textbook.q_new * q,
        from_bulk=tuple(name for name, rise in (("T²", t2), ("Q", q)) if rise > 1),
    )


def bulk_laws(fit: Fit, counts: Sequence[int]) -> FloatArray:
    """Return the `lognormal_laws` for each count, computed once or read from a saved model."""
    if not fit.rows.exist:
        saved = fit.rows.remembered.get("bulk", ())
        return np.array([saved[k - 1] if k <= len(saved) else np.zeros((2, 2)) for k in counts])

    def textbook(count: int, level: float) -> FloatArray:
        limits = _limits(fit, count, level)
        return np.array([limits.t2, limits.q])

    known = fit.rows.remembered.setdefault("laws", {})
    if wanted := [count for count in counts if count not in known]:
        if not fit.rows.are_all_at_hand:  # a later call would cost another pass
            wanted = sorted({*wanted, *usual_counts(fit)})
        known.update(zip(wanted, lognormal_laws(fit, wanted, textbook), strict=True))
    return np.array([known[count] for count in counts])


def usual_counts(fit: Fit) -> list[int]:
    """List the counts of components for which a saved model holds the `bulk_laws`."""
    counts = range(1, min(max(working_count(fit), COUNTS_SAVED), fit.n_components) + 1)
    return [count for count in counts if has_limits(fit, count)]


def has_limits(fit: Fit, n_components: int | None = None) -> bool:
    """Whether there are enough rows for limits, which is two more than the components."""
    return (fit.effective_rows or 0) >= (n_components or working_count(fit)) + 2


def _limits(fit: Fit, k: int, level: float) -> Limits:
    """Compute the normal-theory limits for `k` components."""
    from scipy.special import betaincinv, fdtri

    n = fit.effective_rows or 0
    if not has_limits(fit, k):
        raise InputError(
            _(
                "The limits need at least {fewest} rows, and the fit has the weight of {n:.3g}. "
                "Use more rows, more even weights, or fewer components with {option}.",
                fewest=k + 2,
                n=n,
                option=Option("n_components"),
            )
        )
    # A fitted row has pulled the axes its way, so its T² follows a beta law and not Fisher's F.
    fitted = (n - 1) / n * betaincinv(k / 2, (n - k - 1) / 2, level)
    new = k * (n + 1) / (n * (n - k)) * fdtri(k, n - k, level)
    divisor = n - fit.decomposition.ddof
    q = _q_limit(fit, k, level)
    q_new = q and q * _q_growth(fit, k, n)
    if q == 0 and k < len(fit.variables):
        q_new = EXACT_RELATION_TOLERANCE * fit.total_variance
    return Limits(k, level, float(divisor * fitted), float(divisor * new), q, q_new)


def _q_growth(fit: Fit, k: int, n: float) -> float:
    """Estimate the ratio of a new row's Q to that of a fitted row.

    Along a fitted axis, new rows have the variance λ / |1 + pull|² (Ledoit and Péché, 2011). What
    they lack there is in their residuals. The imaginary part smooths over nearly tied eigenvalues.
    """
    kept, rest = np.split(whole_spectrum(fit) / fit.total_variance, [k])
    pulls = np.array([np.sum(rest / (value * (1 + 1j / np.sqrt(n)) - rest)) for value in kept])
    lacking = np.sum(kept * (1 - np.abs(1 + pulls / (n - k - 1)) ** -2))
    # The centre is an estimate too, and so are the standard deviations that scale a row.
    ddof, scaled = fit.decomposition.ddof, fit.standardisation.scaled
    estimated = (n + 1) / n * (n - ddof) / (n - 1) * (1 + 2 * scaled / n)
    return float((1 + max(lacking, 0) / rest.sum()) * estimated)


def _q_limit(fit: Fit, k: int, level: float) -> float:
    """Compute Jackson and Mudholkar's (1979) limit, which takes a power h of Q as normal."""
    from scipy.special import ndtri

    rest = whole_spectrum(fit)[k:]
    if len(rest) == 0:
        return 0.0
    t1 = float(rest.sum())
    t2, t3 = np.sum((rest / t1) ** 2), np.sum((rest / t1) ** 3)
    h = 1 - 2 * t3 / (3 * t2**2)
    root = 1 + ndtri(level) * h * np.sqrt(2 * t2) + t2 * h * (h - 1)
    if h < SMALLEST_POWER or root <= 0:
        return t1 * _saddlepoint_quantile(rest / t1, float(ndtri(level)))
    return float(t1 * root ** (1 / h))


def _saddlepoint_quantile(weights: FloatArray, z: float) -> float:
    """Approximate the quantile of Σ weight · χ²₁ that matches the normal quantile `z`.

    It is needed when a few weights are far larger than the others, as no power is then normal.
    """
    from scipy.optimize import brentq

    def quantile(tilt: float) -> float:
        return float(np.sum(weights / (1 - 2 * tilt * weights)))

    def excess(tilt: float) -> float:
        shrunk = 1 - 2 * tilt * weights
        root = np.sqrt(np.sum(np.log(shrunk) + 1 / shrunk - 1))
        score = abs(tilt) * np.sqrt(2 * np.sum((weights / shrunk) ** 2))
        return float(np.sign(tilt) * (root + np.log(score / root) / root) - z)

    # Barndorff-Nielsen's formula is 0/0 at the mean, so search on one side of it.
    near, far = 1e-4 / weights[0], (0.5 - 1e-9) / weights[0]
    if excess(near) > 0:
        near, far = -near, -1e30
    if excess(near) * excess(far) > 0:
        return 1.0
    return quantile(brentq(excess, near, far, maxiter=500))
