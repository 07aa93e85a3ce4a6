"""The map of missing cells."""

import numpy as np

from eixo.arrays import FloatArray
from eixo.messages import InputError, _, ngettext
from eixo.model.fit import Fit
from eixo.model.missing import find_gaps
from eixo.plots.chart import Axis, Chart, named_axis
from eixo.plots.marks import Cells, ColourScale, Mark, Segments, spans
from eixo.plots.palette import CLOUD, ORANGES, WHITE
from eixo.plots.picking import largest
from eixo.plots.text import label

MOST_VARIABLES, MOST_STRIPS = 30, 300


def has_gaps(fit: Fit) -> bool:
    return fit.data is not None and (len(fit.data.incomplete) > 0 or fit.data.filled is not None)


def missing_map(fit: Fit) -> Chart:
    """Map the gaps of the table as it was given, before any transform or imputation."""
    data = fit.rows.whole(_("the map of missing cells"))
    if not has_gaps(fit.with_data(data)):
        raise InputError(_("The variables have no missing cell, so there is no map to draw."))
    data.values()  # refuses a table that has changed since the fit
    table = data.table
    # The gaps may all be in a column that turned out constant in the rows that were left.
    for variables in (fit.variables, fit.preprocessing.inputs):
        gaps = find_gaps(table.numbers(table.locate(variables, "columns")), variables, data.labels)
        if len(gaps.rows):
            break
    counts = gaps.missing.sum(axis=0)
    shown = np.sort(largest(counts, min(int(np.count_nonzero(counts)), MOST_VARIABLES)))
    per_strip = -(-table.n_rows // MOST_STRIPS)
    sizes = np.bincount(np.arange(table.n_rows) // per_strip)
    strips = gaps.rows // per_strip
    shares = [np.bincount(strips, gaps.missing[:, column], len(sizes)) / sizes for column in shown]

    caption = [
        _(
            "Missing cells: {cells:,}, in {rows:,} of the {total:,} rows.",
            cells=int(counts.sum()),
            rows=len(gaps.rows),
            total=table.n_rows,
        ),
        _("Those rows are left out of the fit.")
        if data.filled is None
        else _("Cells filled by imputation: {count:,}.", count=len(data.filled.rows)),
    ]
    if per_strip > 1:
        caption.append(_("Each strip stands for {count:,} consecutive rows.", count=per_strip))
    if whole := int((counts == 0).sum()):
        caption.append(
            ngettext(
                "{count:,} variable has no gap and is not drawn.",
                "{count:,} variables have no gap and are not drawn.",
                whole,
            )
        )
    if len(shown) + whole < len(counts):
        caption.append(_("The {count} variables with most gaps are drawn.", count=len(shown)))
    names = [
        _("{name} ({count:,})", name=label(variables[column]), count=int(counts[column]))
        for column in shown.tolist()
    ]
    return _chart(names, 100 * np.array(shares), per_strip, table.n_rows, caption)


def _chart(
    names: list[str], percents: FloatArray, per_strip: int, n_rows: int, caption: list[str]
) -> Chart:
    """Draw the percentage that is missing for each variable and strip of consecutive rows."""
    count, strips = percents.shape
    scale = ColourScale(ORANGES, (0, percents.max()), _("Missing (%)"), blank=CLOUD)
    extent = (0.5, strips * per_strip + 0.5, count - 0.5, -0.5)
    marks: list[Mark] = [
        Cells(np.where(percents > 0, percents, np.nan), scale, extent),
        Segments(spans(0, np.arange(0.5, count - 1), *extent[:2]), colour=WHITE, width=2.5),
    ]
    x, size = Axis((0.5, n_rows + 0.5), _("Row"), whole=True), (5.2, max(0.26 * count, 0.9))
    return Chart(marks, x, named_axis(names), size, caption, scale if per_strip > 1 else None)
