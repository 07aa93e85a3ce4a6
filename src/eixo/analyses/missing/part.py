"""The cells that imputation filled."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from eixo.analyses.missing.filled_cells import impossible_cells, measured
from eixo.document.part import Drawing, Part
from eixo.document.sheet import Sheet
from eixo.model.fit import Fit
from eixo.model.imputation import filled_cells


@dataclass(frozen=True)
class MissingCellsPart(Part):
    fit: Fit

    def facts(self) -> dict[str, object]:
        if self.fit.data is None or (filled := self.fit.data.filled) is None:
            return {}
        return {
            "imputation": {
                "cells": len(filled.rows),
                "n_components": filled.n_components,
                "converged": filled.converged,
            },
            "measured": {"mean": measured(self.fit).mean, "std": measured(self.fit).std},
            "impossible_cells": len(impossible_cells(self.fit)),
        }

    def sheets(self) -> Iterator[Sheet]:
        if (data := self.fit.data) is not None and data.filled is not None:
            rows, names, values = filled_cells(data)
            columns = {"row": data.labels.texts(rows), "variable": list(map(str, names))}
            impossible = np.isin(np.arange(len(rows)), impossible_cells(self.fit))
            yield Sheet.of("imputed", {**columns, "value": values, "impossible": impossible})

    def figures(self) -> Iterator[tuple[str, Drawing]]:
        from eixo.analyses.missing.figure import has_gaps, missing_map

        if has_gaps(self.fit):
            yield "missing", partial(missing_map, self.fit)
