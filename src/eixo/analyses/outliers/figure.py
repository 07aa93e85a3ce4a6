"""The distance plot: each row's Q against its T²."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from eixo.analyses.outliers.distances import Outliers
from eixo.analyses.scores.figures.cloud import Cloud, describe, describe_blank, describe_sample
from eixo.analyses.scores.figures.cloud_marks import cloud_marks, obstacles, paint, row_names
from eixo.analyses.scores.figures.colouring import Groups
from eixo.arrays import BoolArray, FloatArray, IndexArray
from eixo.messages import _, ngettext
from eixo.model.data import Data
from eixo.plots.chart import Chart, Legend, bent_axis
from eixo.plots.marks import NOWHERE, Labels, Rule
from eixo.plots.palette import DASH_DOT, DASHED, DOTTED, MUTED
from eixo.plots.text import labels
from eixo.plots.view import View

MOST_ALL_NAMED, NAMED_OF_MORE = 20, 10
FARTHEST_LINEAR = 5  # times the limit
WIDTH, SHAPE = 5.8, 0.6  # inches, and height over width
DASHES = DASHED, DOTTED, DASH_DOT, (7, 2, 1, 2, 1, 2)


def distance_plot(outliers: Outliers) -> Chart:
    """Draw Q against T², or T² against the row where the components leave nothing out."""
    limits, has_q = outliers.limits, outliers.limits.q > 0
    rows = np.flatnonzero(~np.isnan(outliers.t2))
    t2_title = ngettext(
        "Hotelling's T², within {count} component",
        "Hotelling's T², within {count} components",
        outliers.fit.n_components,
    )
    titles = (t2_title, _("Q, the squared residual")) if has_q else (_("Row"), t2_title)
    points = np.column_stack([outliers.t2, outliers.q][: 1 + has_q])[rows]
    cloud = _cloud(outliers, rows, points if has_q else np.column_stack([rows + 1, points]))
    found = _limits(outliers, outliers.fitted[rows], t2_axis=0 if has_q else 1)
    lines = {
        Rule(axis, value, width=0.8, dashes=dashes, role="limit"): name
        for (axis, value, name), dashes in zip(found, DASHES, strict=False)
    }

    ends = np.array([line.value * np.eye(2)[line.axis] for line in lines])
    high, limit = View.around(cloud.points, 1.3 * ends).high, ends.max(axis=0)
    # The far rows are the subject here, so an axis turns logarithmic instead of leaving them out.
    bends = np.where(high > FARTHEST_LINEAR * limit, limit / 2, 0)
    view = View(-np.where(bends, 0.1 * bends, 0.02 * high), high * np.where(bends, 1.6, 1.08))
    rate = _(
        "Each limit is at the {level:g}% level: {rate:.1%} of clean, normal rows are flagged.",
        level=100 * limits.level,
        rate=limits.false_alarm_rate,
    )
    bent = [_("Far distances are on a logarithmic scale.")] if bends.any() else []
    caption = (rate, *bent, *describe(cloud, view))

    x, y = map(bent_axis, view.corners.T, titles, bends)
    painted = paint(cloud.colouring, len(rows))
    assert isinstance(painted.key, Legend)
    names = Labels(
        [row_names(cloud, cloud.points[cloud.named])], obstacles(cloud, view), NOWHERE, NOWHERE
    )
    marks = [*cloud_marks(cloud, painted, x, y, SHAPE), *lines, names]
    key = Legend([*painted.key.entries, *lines.items()])
    return Chart(marks, replace(x, whole=not has_q), y, (WIDTH, WIDTH * SHAPE), caption, key, MUTED)


def _cloud(outliers: Outliers, rows: IndexArray, points: FloatArray) -> Cloud:
    flagged, worst = outliers.flagged[rows], outliers.worst_first()
    named = worst if len(worst) <= MOST_ALL_NAMED else worst[:NAMED_OF_MORE]
    levels = (
        _("Within the limits ({count:,})", count=len(rows) - len(worst)),
        _("Flagged ({count:,})", count=len(worst)),
    )
    source = outliers.new or outliers.fit.require_data(_("outliers"))
    caption = [*describe_blank(len(outliers.t2) - len(rows))]
    if isinstance(source, Data):
        caption += describe_sample(source)
    if len(named) < len(worst):
        caption.append(_("The {count} furthest past a limit are named.", count=len(named)))
    return Cloud(
        rows,
        points,
        np.isin(rows, source.incomplete),
        np.isin(rows, source.supplementary_rows if isinstance(source, Data) else []),
        Groups("", flagged.astype(np.intp), levels, ""),
        np.searchsorted(rows, named),
        labels(outliers.labels.texts(named)),
        tuple(caption),
    )


def _limits(
    outliers: Outliers, fitted: BoolArray, t2_axis: int
) -> Iterator[tuple[int, float, str]]:
    """Give the axis, the value and the name of each limit that applies to some row."""
    if fitted.any():
        yield t2_axis, outliers.limits.t2, _("T² limit")
    if not fitted.all():
        yield t2_axis, outliers.limits.t2_new, _("T² limit, rows not fitted")
    if outliers.limits.q and fitted.any():
        yield 1, outliers.limits.q, _("Q limit")
    if outliers.limits.q and not fitted.all():
        yield 1, outliers.limits.q_new, _("Q limit, rows not fitted")
