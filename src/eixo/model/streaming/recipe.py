"""Apply to each chunk of a stream the choices that were made on its first rows."""

from dataclasses import dataclass, replace

import numpy as np

from eixo.arrays import Dense, IndexArray, subset
from eixo.model.columns import Roles, require_numeric
from eixo.model.data import Data
from eixo.model.excluded_rows import ExcludedRows
from eixo.model.missing import find_gaps, refuse_any
from eixo.model.preparation import choose_rows, fitting, read_columns
from eixo.model.settings import Settings
from eixo.tables.table import Table


@dataclass(frozen=True)
class Recipe:
    """How to prepare a chunk. Columns are given by position, which is the same in every chunk."""

    roles: Roles
    settings: Settings
    analysed: IndexArray  # positions among the active columns, without the empty ones
    variables: IndexArray  # positions among `analysed`, without any constant ones left out
    mean_weight: float = 1  # the mean weight of the fitted rows, once it is known

    @classmethod
    def of(cls, roles: Roles, settings: Settings) -> "Recipe":
        every = np.arange(len(roles.active))
        # Drop the values of the first rows, or they would be sent to every worker.
        return cls(replace(roles, values=Dense(np.empty((0, 0)))), settings, every, every)

    def read(self, table: Table, assume_complete: bool = False) -> tuple[Data, ExcludedRows]:
        """Prepare the rows of a chunk, and record those that are left out.

        `assume_complete` skips the search for gaps, for a caller whose sums will reveal any NaN.
        """
        active = self.roles.active
        require_numeric(table, active)
        data = read_columns(table, replace(self.roles, values=table.numbers(active)), self.settings)
        data, names = data.keeping(self.analysed), table.names_at(active[self.analysed])
        searched = subset(data.blocks, slice(0, 0)) if assume_complete else data.blocks
        gaps = find_gaps(searched, names, data.labels)
        if self.settings.missing == "error":
            refuse_any(gaps, names, data.labels)
        data, fitted, excluded = choose_rows(data, gaps, imputing=False)
        return fitting(data, fitted, self.mean_weight).keeping(self.variables), excluded
