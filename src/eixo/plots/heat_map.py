"""A table of signed numbers as colours."""

from collections.abc import Sequence

import numpy as np

from eixo.arrays import FloatArray
from eixo.plots.marks import Cells, ColourScale, Mark, Segments, Texts, spans
from eixo.plots.palette import INK, SMALL, WHITE
from eixo.plots.text import figure

MOST_WRITTEN_COLUMNS = 16


def heat_map(values: FloatArray, scale: ColourScale) -> Sequence[Mark]:
    """Draw a coloured cell for each value, and write the number in it if the columns are few."""
    (rows, columns), limit = values.shape, scale.limits[1]
    marks: list[Mark] = [Cells(values, scale, (-0.5, columns - 0.5, rows - 0.5, -0.5))]
    if columns > MOST_WRITTEN_COLUMNS:
        return marks
    for axis, (along, count) in enumerate([(columns, rows), (rows, columns)]):
        borders = spans(axis, np.arange(0.5, count - 1), -0.5, along - 0.5)
        marks.append(Segments(borders, colour=WHITE))
    dark = np.abs(values) > 0.62 * limit
    for cells, colour in (~dark, INK), (dark, WHITE):
        texts = [figure(value, ".2f" if limit < 10 else ".3g") for value in values[cells]]
        at = np.argwhere(cells)[:, ::-1].astype(np.float64)
        marks.append(Texts(texts, at, colour, SMALL, role="cell"))
    return marks
