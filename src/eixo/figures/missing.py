"""The map of missing cells."""

from dataclasses import dataclass, replace

import numpy as np

from eixo.arrays import FloatArray, IndexArray
from eixo.messages import InputError, _, ngettext
from eixo.model.fit import Fit
from eixo.model.gaps import find_gaps
from eixo.plots.picking import largest
from eixo.plots.text import labels

MOST_VARIABLES, MOST_STRIPS = 30, 300


@dataclass(frozen=True, eq=False)
class GapMap:
    variables: tuple[str, ...]  # those with gaps
    counts: IndexArray
    shares: FloatArray  # variables × strips of consecutive rows: the share that is missing
    rows_per_strip: int
    n_rows: int
    caption: tuple[str, ...]


def has_gaps(fit: Fit) -> bool:
    return fit.data is not None and (len(fit.data.incomplete) > 0 or fit.data.filled is not None)


def gap_map(fit: Fit) -> GapMap:
    """From the table as it was given, before any transform or imputation."""
    data = fit.require_all_rows(_("the map of missing cells"))
    if not has_gaps(replace(fit, data=data)):
        raise InputError(_("The variables have no missing cell, so there is no map to draw."))
    data.values()  # refuses a table that has changed since the fit
    table = data.table
    # The gaps may all be in a column that turned out constant in the rows that were left.
    for variables in (fit.variables, fit.inputs):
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
    names = labels(variables[column] for column in shown.tolist())
    return GapMap(names, counts[shown], np.array(shares), per_strip, table.n_rows, tuple(caption))
