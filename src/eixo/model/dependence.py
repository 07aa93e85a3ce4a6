"""Name the variables that are exact combinations of one another."""

from collections.abc import Iterator

import numpy as np

from eixo.messages import Note, Option, counted_note
from eixo.model.fit import Fit
from eixo.model.transforms import TRANSFORMS
from eixo.tables.table import Names


def dependency(fit: Fit, dependent: Names) -> Iterator[Note]:
    by_construction = (
        fit.preprocessing.transform is not None
        and TRANSFORMS[fit.preprocessing.transform].row_offset is not None
    )
    lost = int(np.count_nonzero(fit.standardisation.std)) - len(fit.spectrum) - by_construction
    if lost > 0:
        yield counted_note(
            "The columns {names!q} are linearly dependent, as a total is with its parts, so there "
            "is {count:,} component fewer than variables. {option} leaves a column out.",
            "The columns {names!q} are linearly dependent, as a total is with its parts, so there "
            "are {count:,} components fewer than variables. {option} leaves a column out.",
            lost + by_construction,
            names=dependent,
            option=Option("exclude"),
        )
