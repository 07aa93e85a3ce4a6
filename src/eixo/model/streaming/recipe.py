"""The choices made on a stream's head, applied to any of its rows."""

from dataclasses import dataclass

import numpy as np

from eixo.arrays import IndexArray, compact, subset
from eixo.model.columns import Roles, require_numeric
from eixo.model.fit import Data
from eixo.model.gaps import find_gaps, refuse_any
from eixo.model.omissions import Omissions
from eixo.model.row_labels import RowLabels, as_text
from eixo.model.settings import Settings
from eixo.model.supplements import read_supplements
from eixo.model.transforms import transformed
from eixo.model.weights import raw_weights
from eixo.tables.table import Table


@dataclass(frozen=True)
class Recipe:
    """Columns go by position, which is the same in every chunk."""

    inputs: IndexArray
    analysed: IndexArray  # among the inputs: all but the empty ones
    variables: IndexArray  # among those: all but the constant ones, where they are left out
    label: int | None
    weight: int | None
    supplementary: IndexArray
    supplementary_rows: frozenset[str]
    transform: str | None
    refuses_gaps: bool
    label_chosen: bool
    mean_weight: float = 1  # of the fitted rows, once it is known

    @classmethod
    def of(cls, roles: Roles, settings: Settings) -> "Recipe":
        every = np.arange(len(roles.active))
        return cls(
            roles.active,
            every,
            every,
            roles.label,
            roles.weight,
            roles.supplementary,
            frozenset(map(as_text, settings.supplementary_rows)),
            settings.transform,
            refuses_gaps=settings.missing == "error",
            label_chosen=settings.labels is not None,
        )

    def read(self, table: Table, hopeful: bool = False) -> tuple[Data, Omissions]:
        """`hopeful` takes it that no cell is missing, for a caller whose sums will show one."""
        require_numeric(table, self.inputs)
        labels = RowLabels.of(table, self.label, self.label_chosen)
        names = table.names_at(self.inputs)
        values = transformed(table.numbers(self.inputs), self.transform, names, labels)
        values = subset(values, columns=self.analysed)
        names = table.names_at(self.inputs[self.analysed])
        gaps = find_gaps(subset(values, slice(0, 0)) if hopeful else values, names, labels)
        if self.refuses_gaps:
            refuse_any(gaps, names, labels)

        extra = np.zeros(table.n_rows, dtype=bool)
        if self.supplementary_rows:
            extra[:] = [text in self.supplementary_rows for text in labels.texts()]
        weights = raw_weights(table, self.weight, None, labels)
        usable = ~extra if weights is None else ~extra & (weights > 0)
        omissions = Omissions.of(gaps.among(usable), labels, np.flatnonzero(~extra & ~usable))
        usable[gaps.rows] = False
        fitted = compact(np.flatnonzero(usable))
        data = Data(
            table,
            labels,
            subset(values, columns=self.variables),
            table.precision(self.inputs[self.analysed][self.variables]),
            active=compact(np.flatnonzero(~extra)),
            fitted=fitted,
            weights=None if weights is None else weights[fitted] / self.mean_weight,
            incomplete=gaps.rows,
            mostly_missing=gaps.mostly_missing,
            all_weights=weights,
            supplementary_rows=np.flatnonzero(extra),
            supplements=read_supplements(table, self.supplementary, labels),
        )
        return data, omissions
