"""The scatter plot matrix of every variable against every other."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from eixo.analyses.correlations.heat_map import chosen_variables, correlations, imputation_caption
from eixo.analyses.outliers.distances import sampled
from eixo.arrays import FloatArray, positions
from eixo.messages import _
from eixo.model.fit import Fit
from eixo.plots.chart import NO_TICKS, Axis, Chart, Matrix, Ticks, round_numbers
from eixo.plots.marks import (
    Area,
    Line,
    Mark,
    Points,
    Segments,
    Stipple,
    Texts,
    rectangle,
    spans,
    xy,
)
from eixo.plots.palette import FAINT, INK, PALE, ROW_NAMES, ROWS, SMALL, VERMILION, WHITE, tint
from eixo.plots.picking import sample
from eixo.plots.smoothing import kernel_density, lowess
from eixo.plots.text import figure, folded, tick_texts
from eixo.solvers.threads import SINGLE_THREADED_BLAS

MOST_PAIRED, MOST_ROWS = 12, 6000
MOST_VECTOR_DOTS = 12_000  # in all the panels
GAP = 0.07  # between panels, as a share of one
DENSITY_POINTS = 80


@dataclass(frozen=True, eq=False)
class Margin:
    """One variable's distribution, and the LOWESS curve of each later variable against it."""

    limits: tuple[float, float]
    edges: FloatArray
    heights: FloatArray  # of the histogram, as a density
    density: FloatArray  # points of the curve
    trends: tuple[FloatArray, ...]  # points of a curve for each later variable


def can_pair(fit: Fit, variables: Any = None) -> bool:
    return fit.rows.exist and len(chosen_variables(fit, variables)) <= MOST_PAIRED


def pairs(fit: Fit, variables: Any = None, inches: float = 0) -> Matrix:
    """Draw the fitted rows as they were analysed, with their weights, `inches` wide if given."""
    data = sampled(fit).require_data(_("the pairs figure"))
    chosen = chosen_variables(fit, variables)
    fitted = positions(data.fitted, data.table.n_rows)
    drawn = sample(len(fitted), MOST_ROWS)
    values = np.asarray(data.values().read(fitted[drawn], chosen), dtype=np.float64)
    weights = np.ones(len(drawn)) if data.weights is None else data.weights[drawn]
    caption = [
        _("Below the diagonal, the rows and a LOWESS curve; above it, Pearson's r."),
        *imputation_caption(fit),
    ]
    if len(drawn) < (n_fitted := fit.n_rows or len(fitted)):
        caption.append(
            _(
                "A random {count:,} of the {total:,} rows are drawn; r comes from them all.",
                count=len(drawn),
                total=n_fitted,
            )
        )
    if fit.preprocessing.transform is not None:
        caption.append(
            _("Values are after the {name} transform.", name=fit.preprocessing.transform)
        )
    with SINGLE_THREADED_BLAS.held():  # the products are too small to share out
        margins = tuple(
            _margin(x, values[:, place + 1 :], weights) for place, x in enumerate(values.T)
        )
    low, high = np.array([margin.limits for margin in margins]).T
    if outside := int(((values < low) | (values > high)).sum()):
        caption.append(_("Far values, marked at the edges: {count:,}.", count=outside))

    found, count = correlations(fit, variables), len(margins)
    whole = inches or float(np.clip(1.5 * count, 3, 0.95 * max(count, 7.5)))
    side, panels = whole / (count * (1 + GAP) - GAP), {}
    stippled = len(values) * count**2 / 2 > MOST_VECTOR_DOTS
    for row, column in np.transpose(np.tril_indices(count)).tolist():
        across, up = margins[column], margins[row]
        if row == column:
            marks, y = _distribution(across, found.variables[row], side)
        else:
            marks = _scatter(values[:, [column, row]], across, up, stippled)
            trend = across.trends[row - column - 1]
            marks.append(Line(trend, colour=VERMILION, width=1.1, role="lowess"))
            y = Axis(up.limits, ticks=_ticks(up) if column == 0 else NO_TICKS)
        x = Axis(across.limits, ticks=_ticks(across, side) if row == count - 1 else NO_TICKS)
        panels[row, column] = Chart(marks, x, y, (side, side), border=FAINT)
    return Matrix(_coefficients(found.values, whole, caption), panels, count, GAP)


def _coefficients(values: FloatArray, inches: float, caption: list[str]) -> Chart:
    """Write Pearson's r above the diagonal, all on one frame, as frames are slow to make."""
    marks: list[Mark] = []
    for row, column in np.transpose(np.triu_indices(len(values), 1)):
        r, x, y = values[row, column], (1 + GAP) * column, (1 + GAP) * row
        text = Texts([figure(r, ".2f")], xy([x + 0.5], y + 0.5), size=8 + 5 * abs(r))
        marks += [rectangle(x, x + 1, y, y + 1, tint(r)), text]
    side = len(values) * (1 + GAP) - GAP
    across, down = (Axis(ends, ticks=NO_TICKS, line=False) for ends in ((0, side), (side, 0)))
    return Chart(marks, across, down, (inches, inches), caption)


def _distribution(margin: Margin, name: str, inches: float) -> tuple[list[Mark], Axis]:
    """Draw a histogram and a density curve, low enough to leave room for the name."""
    size = SMALL if inches < 1.1 else SMALL + 1
    lines = folded(name, int(inches * 72 / (0.68 * size)))
    tallest = max(margin.heights.max(), margin.density[:, 1].max(initial=0))
    top = tallest / max(0.9 - 1.25 * size * len(lines) / (inches * 72), 0.25)
    middle = xy([np.mean(margin.limits)], 0.95 * top)
    marks: list[Mark] = [
        Area(xy(margin.edges.repeat(2), np.pad(margin.heights.repeat(2), 1)), PALE),
        Segments(spans(1, margin.edges[:-1], 0, margin.heights), colour=WHITE, width=0.3),
        Line(margin.density, colour=ROW_NAMES, width=0.9, role="density"),
        Texts(["\n".join(lines)], middle, size=size, bold=True, side="below"),
    ]
    return marks, Axis((0, top), ticks=NO_TICKS)


def _scatter(points: FloatArray, across: Margin, up: Margin, stippled: bool) -> list[Mark]:
    """Draw the rows, with a cross at the edge for each that lies beyond it."""
    within = points.clip(*np.transpose([across.limits, up.limits]))
    outside, digits = (within != points).any(axis=1), np.log10(len(points))
    opacity = float(np.interp(digits, [1.5, 3.7], [0.9, 0.3]))
    size = float(np.interp(digits, [1, 3.7], [4, 1.3]))
    dots = Points(points[~outside], ROWS, size, opacity=opacity)
    crosses = Points(within[outside], INK, 2.4, "X", clipped=False)
    return [Stipple(points, ROWS, opacity) if stippled else dots, crosses]


def _ticks(margin: Margin, width: float = np.inf) -> Ticks:
    """Choose a few ticks, clear of the next panel's, and fewer if a `width` in inches is tight."""
    low, high = margin.limits
    at = round_numbers(low, high - 0.1 * (high - low), 3)
    texts = tick_texts(at)
    room = 72 * width * np.diff(at).min(initial=np.inf) / (high - low)
    step = 2 if room < 0.6 * (SMALL - 1) * (1 + max(map(len, texts), default=0)) else 1
    return Ticks(at[::step], texts[::step], SMALL - 1, length=2)


def _margin(x: FloatArray, later: FloatArray, weights: FloatArray) -> Margin:
    low, high = _range(x)
    if low == high:
        low, high = low - (abs(low) or 1) / 2, high + (abs(low) or 1) / 2
    bins = int(np.clip(np.sqrt(len(x)) + 1, 4, 24))
    heights, edges = np.histogram(x, bins, (low, high), weights=weights)
    limits = (low - 0.06 * (high - low), high + 0.06 * (high - low))
    along, density = np.linspace(*limits, DENSITY_POINTS), np.empty((0, 2))
    if np.ptp(x) > 0:
        density = np.column_stack([along, kernel_density(x, along, weights)])
    trends = lowess(x, later, weights)
    return Margin(limits, edges, heights / weights.sum() / np.diff(edges), density, trends)


def _range(x: FloatArray) -> tuple[float, float]:
    """Find the range without the few far values that would squeeze the others."""
    low, high = np.quantile(x, [0.005, 0.995], method="nearest")
    near = x[(x >= low - (high - low) / 2) & (x <= high + (high - low) / 2)]
    body = near if 0 < 2 * np.ptp(near) < np.ptp(x) else x
    return float(body.min()), float(body.max())
