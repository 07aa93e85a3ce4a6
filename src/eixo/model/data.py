"""The rows behind a fit, while they are in memory."""

from dataclasses import dataclass, field, replace

import numpy as np

from eixo.arrays import ALL, NOTHING, Blocks, FloatArray, IndexArray, Selection, size, subset
from eixo.model.mutation_check import Sealed, Watched
from eixo.model.row_labels import RowLabels
from eixo.model.supplements import Grouping, Measure
from eixo.tables.table import Names, Table


@dataclass(frozen=True, eq=False)
class FilledCells:
    """The cells that imputation filled. `Data.values` has them in place."""

    rows: IndexArray  # the table row of each cell
    columns: IndexArray  # among `names`, which may hold a constant column that the fit left out
    names: Names
    values: FloatArray  # in the variables' own units
    axes: FloatArray  # `names` × components, as in `Imputation`
    converged: bool

    @property
    def n_components(self) -> int:
        return int(self.axes.shape[1])

    def columns_among(self, variables: Names) -> IndexArray:
        """Return the position of each cell's column among `variables`, or -1 if it is not there."""
        places = {name: place for place, name in enumerate(variables)}
        return np.array([places.get(name, -1) for name in self.names])[self.columns]


@dataclass(frozen=True, eq=False)
class Data:
    """A table with its variables chosen. Selections are positions among all of its rows."""

    table: Table
    labels: RowLabels
    blocks: Blocks  # all rows × the variables, transformed; read them through `values`
    precision: FloatArray | float  # the machine epsilon of each variable's stored type
    watched: Watched | Sealed | None = None
    supplements: tuple[Measure | Grouping, ...] = ()
    supplementary_rows: IndexArray = field(default_factory=lambda: NOTHING)
    all_weights: FloatArray | None = None  # one weight for each row of the table
    active: Selection = field(default_factory=lambda: ALL)  # every row but the supplementary
    fitted: Selection = field(default_factory=lambda: ALL)  # the active rows that shaped the axes
    weights: FloatArray | None = None  # of the fitted rows; over the whole table their mean is 1
    incomplete: IndexArray = field(default_factory=lambda: NOTHING)  # rows with a missing cell
    # These rows have half or more of their cells missing, and are never shown as examples.
    mostly_missing: IndexArray = field(default_factory=lambda: NOTHING)
    emptied: IndexArray = field(default_factory=lambda: NOTHING)  # see `Transformed.emptied`
    filled: FilledCells | None = None
    part_of: int | None = None  # the row count of the whole table, if these rows are only a part
    n_extreme: int = 0  # how many rows of that whole table a `Ranking` found extreme

    @property
    def n_fitted(self) -> int:
        return size(self.fitted, self.table.n_rows)

    def values(self, rows: Selection = ALL) -> Blocks:
        """Return the transformed, uncentred variables, after checking that they are unchanged."""
        if self.watched is not None:
            self.watched.require_unchanged()
        return subset(self.blocks, rows)

    def keeping(self, columns: IndexArray) -> "Data":
        """Return the same rows with only the given variables."""
        precision = self.precision if isinstance(self.precision, float) else self.precision[columns]
        return replace(self, blocks=subset(self.blocks, columns=columns), precision=precision)
