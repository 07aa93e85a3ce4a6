"""The scree plot."""

from dataclasses import dataclass

import numpy as np

from eixo.arrays import FloatArray
from eixo.messages import _, ngettext
from eixo.model.fit import Fit
from eixo.stats.bootstrap.intervals import Bootstrap
from eixo.stats.retention.rules import Retention
from eixo.stats.variables import proportions

MOST_BARS, BARS_OF_A_LONGER = 25, 20


@dataclass(frozen=True, eq=False)
class Reference:
    """The eigenvalue that each component must exceed under some rule."""

    name: str
    eigenvalues: FloatArray


@dataclass(frozen=True, eq=False)
class Scree:
    eigenvalues: FloatArray
    shares: FloatArray
    cumulative: FloatArray
    kept: int
    kaiser: float | None
    kaiser_name: str
    caption: tuple[str, ...]
    references: tuple[Reference, ...] = ()
    recommended: int | None = None
    intervals: FloatArray | None = None  # lower and upper, for the first components


def scree(
    fit: Fit, retention: Retention | None = None, bootstrap: Bootstrap | None = None
) -> Scree:
    computed = len(fit.spectrum)
    shown = computed if computed <= MOST_BARS else BARS_OF_A_LONGER
    shares = proportions(fit)[:shown]
    mean = fit.total_variance / len(fit.variables)
    caption = _caption(fit, shown, rest=max(1 - float(shares.sum()), 0))
    names = {"parallel": _("Parallel analysis"), "broken_stick": _("Broken stick")}
    curves = {} if retention is None else retention.curves(tuple(names))
    recommended = None if retention is None else retention.recommendation.count
    if retention is not None and not 0 < retention.recommendation.count <= shown:
        caption += (str(retention.recommendation.reason),)
    intervals = None
    if bootstrap is not None:
        intervals = np.array([bootstrap.eigenvalues.lower, bootstrap.eigenvalues.upper])[:, :shown]
        caption += (describe_intervals(bootstrap),)
    return Scree(
        fit.spectrum[:shown],
        shares,
        np.cumsum(shares),
        fit.n_components,
        mean if len(fit.variables) > 1 else None,
        _("Kaiser (eigenvalue 1)") if np.isclose(mean, 1) else _("Kaiser (mean eigenvalue)"),
        caption,
        tuple(Reference(names[rule], curve[:shown]) for rule, curve in curves.items()),
        recommended,
        intervals,
    )


def describe_intervals(bootstrap: Bootstrap) -> str:
    return _(
        "Intervals are at {level:g}%, from {draws:,} resamples of the rows.",
        level=100 * bootstrap.level,
        draws=bootstrap.draws,
    )


def _caption(fit: Fit, shown: int, rest: float) -> tuple[str, ...]:
    lines = []
    if not fit.complete:
        lines.append(_("Later components, not drawn, hold the other {rest:.1%}.", rest=rest))
    elif shown < len(fit.spectrum):
        lines.append(
            _(
                "{count:,} more components, not drawn, hold the other {rest:.1%}.",
                count=len(fit.spectrum) - shown,
                rest=rest,
            )
        )
    if fit.n_components < shown:
        lines.append(
            ngettext(
                "The darker bar is the kept component.",
                "The darker bars are the {count} kept components.",
                fit.n_components,
            )
        )
    return tuple(lines)
