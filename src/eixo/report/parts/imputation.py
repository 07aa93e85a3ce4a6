"""The cells that imputation filled."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from eixo.model.fit import Fit
from eixo.model.imputation import filled_cells
from eixo.report.part import Part
from eixo.report.sheet import Sheet
from eixo.stats.filled_cells import impossible_cells, measured


@dataclass(frozen=True)
class Imputed(Part):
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
