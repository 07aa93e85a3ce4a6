"""The choices made on a stream's head, applied to any of its rows."""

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
    """Columns go by position, which is the same in every chunk."""

    roles: Roles
    settings: Settings
    analysed: IndexArray  # among the active columns: all but the empty ones
    variables: IndexArray  # among those: all but the constant ones, where they are left out
    mean_weight: float = 1  # of the fitted rows, once it is known

    @classmethod
    def of(cls, roles: Roles, settings: Settings) -> "Recipe":
        every = np.arange(len(roles.active))
        # The head's own values would travel to every worker.
        return cls(replace(roles, values=Dense(np.empty((0, 0)))), settings, every, every)

    def read(self, table: Table, assume_complete: bool = False) -> tuple[Data, ExcludedRows]:
        """`assume_complete` skips the search for gaps, for a caller whose sums will show one."""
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
