"""The scree plot."""

from collections.abc import Iterator

import numpy as np

from eixo.analyses.bootstrap.intervals import Bootstrap
from eixo.analyses.retention.recommendation import advice
from eixo.analyses.retention.rules import Retention
from eixo.analyses.variables.formulas import proportions
from eixo.arrays import FloatArray
from eixo.messages import _, ngettext, number
from eixo.model.fit import Fit
from eixo.plots import palette
from eixo.plots.chart import Axis, Chart, Legend, Swatch, Ticks
from eixo.plots.marks import Bars, Line, Mark, Rule, error_bars, rectangle, xy
from eixo.plots.palette import SMALL

MOST_BARS, BARS_OF_A_LONGER = 25, 20
MOST_ROOMY_BARS = 14
HEADROOM = 1.1


def scree(
    fit: Fit, retention: Retention | None = None, bootstrap: Bootstrap | None = None
) -> Chart:
    """Draw the eigenvalues, with the cumulative share on a scale whose 100% is near the top."""
    shown = len(fit.spectrum) if len(fit.spectrum) <= MOST_BARS else BARS_OF_A_LONGER
    numbers, eigenvalues = np.arange(1, shown + 1), fit.spectrum[:shown]
    shares = proportions(fit)[:shown]
    caption = _caption(fit, shown, rest=max(1 - float(shares.sum()), 0))
    references = list(_references(fit, retention, shown))
    heights = [eigenvalues, *(one.at[:, 1] for one, _name in references if isinstance(one, Line))]
    recommended = 0 if retention is None else retention.recommendation.count
    title = _("Recommended: {count}", count=recommended)
    if retention is not None and fit.decomposition.chosen_count not in (None, recommended):
        recommended = fit.decomposition.chosen_count or 0
        title = _("Kept: {count}", count=recommended)
    if retention is not None and not 0 < recommended <= shown:
        caption += (str(advice(fit)),)
    intervals: list[Mark] = []
    if bootstrap is not None:
        lower, upper = bootstrap.eigenvalues.lower[:shown], bootstrap.eigenvalues.upper[:shown]
        intervals = error_bars(1, numbers[: len(lower)], lower, upper)
        heights.append(upper)
        caption += (describe_intervals(bootstrap),)
    top = HEADROOM * float(np.nanmax(np.concatenate(heights)))

    colours = [palette.STEEL if one <= fit.n_components else palette.MIST for one in numbers]
    elbow = Line(xy(numbers, eigenvalues), "o", role="elbow")
    rising = xy(numbers, top * shares.cumsum())
    cumulative = Line(rising, "s", colour=palette.ORANGE, width=1.1, role="cumulative")
    entries = [(elbow, _("Eigenvalue")), (cumulative, _("Cumulative variance")), *references]
    marks = [Bars(1, numbers, eigenvalues, colours), *intervals, *(one for one, _name in entries)]
    if 0 < recommended <= shown:
        marks.insert(0, shade := rectangle(0.4, recommended + 0.5, 0, 1.03 * top, palette.CREAM))
        entries.append((shade, title))
    fifths = np.linspace(0, 1, 6)
    percents = Ticks(top * fifths, [number(share, ".0%") for share in fifths])
    return Chart(
        marks,
        _components_axis(shares),
        Axis((0, 1.03 * top), _("Eigenvalue")),
        (float(np.clip(0.46 * shown, 4.4, 6.4)), 3.1),
        caption,
        Legend(entries, columns=2 if len(entries) == 4 else 3),
        right=Axis((0, 1.03 * top), _("Cumulative variance"), percents),
    )


def _references(fit: Fit, retention: Retention | None, shown: int) -> Iterator[tuple[Swatch, str]]:
    """Draw and name the eigenvalue that each component must exceed under each rule."""
    if len(fit.variables) > 1:
        mean = fit.total_variance / len(fit.variables)
        yield (
            Rule(1, mean, colour=palette.MUTED, width=0.9, dashes=palette.DASHED, role="kaiser"),
            _("Kaiser (eigenvalue 1)") if np.isclose(mean, 1) else _("Kaiser (mean eigenvalue)"),
        )
    rules = {
        "parallel": (_("Parallel analysis"), palette.GREEN, palette.DASH_DOT),
        "broken_stick": (_("Broken stick"), palette.PLUM, palette.DOTTED),
    }
    for rule, curve in ({} if retention is None else retention.curves(tuple(rules))).items():
        name, colour, dashes = rules[rule]
        points = xy(np.arange(1, len(curve) + 1), curve)[:shown]
        yield Line(points, colour=colour, width=1.4, dashes=dashes), name


def _components_axis(shares: FloatArray) -> Axis:
    """Write each component's percentage under its bar, where no curve can cross it."""
    roomy = len(shares) <= MOST_ROOMY_BARS
    texts = [
        f"{component}\n{number(share, '.1%') if roomy else number(100 * share, '.1f')}"
        for component, share in enumerate(shares, start=1)
    ]
    ticks = Ticks(range(1, len(texts) + 1), texts, SMALL if roomy else SMALL - 1)
    return Axis((0.4, len(texts) + 0.6), _("Component, and its percentage of the variance"), ticks)


def describe_intervals(bootstrap: Bootstrap) -> str:
    return _(
        "Intervals are at {level:g}%, from {draws:,} resamples of the rows.",
        level=100 * bootstrap.level,
        draws=bootstrap.draws,
    )


def _caption(fit: Fit, shown: int, rest: float) -> tuple[str, ...]:
    lines = []
    if not fit.decomposition.complete:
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
