"""The frozen record from which every table, test and figure is derived."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from eixo.arrays import ALL, NOTHING, Blocks, FloatArray, IndexArray, Selection, subset
from eixo.messages import InputError, Note, _
from eixo.model.row_labels import RowLabels
from eixo.model.supplements import Grouping, Measure
from eixo.model.watch import Sealed, Watched
from eixo.tables.table import Names, Table

if TYPE_CHECKING:
    from eixo.model.streaming.streamed import Streamed

Value = TypeVar("Value")

MOST_ROWS = 2**53  # that a float counts exactly


@dataclass(frozen=True, eq=False)
class Filled:
    """The cells that imputation filled. `Data.values` has them in place."""

    rows: IndexArray  # of the table, one for each cell
    columns: IndexArray  # among `names`, which may hold a constant column that the fit left out
    names: Names
    values: FloatArray  # in the variables' own units
    axes: FloatArray  # `names` × components, as in `Imputation`
    converged: bool

    @property
    def n_components(self) -> int:
        return int(self.axes.shape[1])


@dataclass(frozen=True, eq=False)
class Imputed:
    """What a model keeps of an imputation, to fill the gaps of other rows in the same way."""

    cells: int
    axes: FloatArray  # the fit's variables × components


@dataclass(frozen=True, eq=False)
class Data:
    """The table behind a fit. Selections are positions among all the rows of the table."""

    table: Table
    labels: RowLabels
    blocks: Blocks  # all rows × the variables, transformed; read them through `values`
    precision: FloatArray | float  # of the type in which each variable is stored
    watched: Watched | Sealed | None = None
    active: Selection = field(default_factory=lambda: ALL)  # every row but the supplementary
    fitted: Selection = field(default_factory=lambda: ALL)  # the active rows that shaped the axes
    weights: FloatArray | None = None  # of the fitted rows, with mean 1
    incomplete: IndexArray = field(default_factory=lambda: NOTHING)  # rows with a missing cell
    mostly_missing: IndexArray = field(default_factory=lambda: NOTHING)  # never used as examples
    all_weights: FloatArray | None = None  # of every row of the table
    supplementary_rows: IndexArray = field(default_factory=lambda: NOTHING)
    filled: Filled | None = None
    outlying: IndexArray = field(default_factory=lambda: NOTHING)  # left out by a robust fit
    part_of: int | None = None  # where these are only some rows of a stream, how many it has
    supplements: tuple[Measure | Grouping, ...] = ()

    def values(self, rows: Selection = ALL) -> Blocks:
        """The variables, transformed but not centred, after a check that they have not changed."""
        if self.watched is not None:
            self.watched.require_unchanged()
        return subset(self.blocks, rows)


@dataclass(frozen=True, eq=False)
class Fit:
    """With Z = (transformed table - center) × factor, the covariance matrix of Z is U Λ Uᵀ."""

    variables: Names
    center: FloatArray | None  # unknown for a matrix
    std: FloatArray  # in each variable's own units
    factor: FloatArray  # √(column weight), over the standard deviation if scaled; 0 for a constant
    spectrum: FloatArray  # every eigenvalue computed
    loadings: FloatArray  # U, for the kept components
    scaled: bool
    n_rows: int | None  # fitted; unknown for a matrix given without it
    effective_rows: float | None  # Kish's count, which is `n_rows` unless rows are weighted
    ddof: int = 1
    robust: bool = False
    ordered: bool | None = None  # whether the rows are in order of time; None leaves it to dates
    chosen_count: int | None = None  # of components, where the user or a saved model gave one
    chosen_by: str | None = None  # the rule that gave that count, or "target"
    recommended: int | None = None  # the count, saved while the rows were at hand
    imputed: Imputed | None = None
    complete: bool = True  # `spectrum` goes on to the numerical rank
    outline: FloatArray | None = None  # of a partial spectrum, saved while the rows were at hand
    bulk: FloatArray | None = None  # the laws of T² and Q, saved likewise
    dispersion: FloatArray | None = None  # the covariance matrix of Z, where it was formed
    transform: str | None = None
    column_weights: FloatArray | None = None
    inputs: Names = ()  # the columns chosen, before constant and empty ones were left out
    header: Names = ()  # every column of the table
    label: Hashable | None = None  # the name of the row labels
    label_chosen: bool = False  # by the user, so that it indexes new rows too
    source: str | None = None  # the path or pattern given
    files: tuple[str, ...] = ()  # that were read, and that no output may replace
    call: str | None = None  # the Python that made it, for the report
    notes: tuple[Note, ...] = ()
    data: Data | None = None  # None for a matrix, or a saved model
    streamed: "Streamed | None" = None  # then `data` is None, or a sample
    remembered: dict[str, Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def n_components(self) -> int:
        return int(self.loadings.shape[1])

    @property
    def eigenvalues(self) -> FloatArray:
        """Λ, for the kept components."""
        return self.spectrum[: self.n_components]

    @property
    def variances(self) -> FloatArray:
        """Of each variable as analysed: the diagonal of the dispersion matrix."""
        return (self.std * self.factor) ** 2

    @property
    def total_variance(self) -> float:
        return float(np.sum(self.variances))

    @property
    def has_rows(self) -> bool:
        return self.data is not None or self.streamed is not None

    def require_center(self, purpose: str) -> FloatArray:
        if self.center is None:
            raise InputError(
                _(
                    "The means of the variables are needed for {purpose}, and a matrix does not "
                    "have them. Analyse the table of rows itself.",
                    purpose=purpose,
                )
            )
        return self.center

    def require_all_rows(self, purpose: str) -> Data:
        """Like `require_data`, for what a sample of a stream cannot stand in for."""
        if self.data is not None and self.data.part_of is not None:
            return replace(self, data=None).require_data(purpose)
        return self.require_data(purpose)

    def require_data(self, purpose: str) -> Data:
        """The rows, or an error saying that `purpose`, such as "scores", needs them."""
        if self.data is None and self.streamed is not None:
            return self.streamed.whole(purpose)
        if self.data is None:
            raise InputError(
                _(
                    "The rows of the table are needed for {purpose}, and this result has none: it "
                    "comes from a matrix, a saved model, a pickled estimator or partial_fit. "
                    "Analyse the table itself.",
                    purpose=purpose,
                )
            )
        return self.data


def remember(derive: Callable[[Fit], Value]) -> Callable[[Fit], Value]:
    """Compute a function of a fit once. Callers share the answer, so they must not write to it."""
    key = f"{derive.__module__}.{derive.__qualname__}"

    @wraps(derive)
    def remembering(fit: Fit) -> Value:
        if key not in fit.remembered:
            fit.remembered[key] = derive(fit)
        answer: Value = fit.remembered[key]
        return answer

    return remembering
