"""The eigenvalues and eigenvectors of a fit. Most tables follow from them, without the rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from eixo.arrays import FloatArray
from eixo.messages import Note
from eixo.tables.table import Names

MOST_ROWS = 2**53  # the largest count that a float holds exactly


@dataclass(frozen=True, eq=False)
class Decomposition:
    """The decomposition U Λ Uᵀ of the covariance matrix of Z, the table as analysed."""

    variables: Names
    variances: FloatArray  # the diagonal of that covariance matrix
    spectrum: FloatArray  # every eigenvalue computed
    loadings: FloatArray  # U, for the kept components
    n_rows: int | None  # the number of fitted rows; None for a matrix given without it
    effective_rows: float | None  # Kish's count, which is `n_rows` unless rows are weighted
    ddof: int = 1
    complete: bool = True  # whether `spectrum` goes on to the numerical rank
    dispersion: FloatArray | None = None  # the covariance matrix of Z, if the solver formed it
    chosen_count: int | None = None  # the number of components that the user or a saved model set
    chosen_by: str | Note | None = None  # the rule that chose that number, or a note on why
    names: Mapping[str, str] = field(default_factory=dict)  # the user's names for "PC1", ...

    @property
    def n_components(self) -> int:
        return int(self.loadings.shape[1])

    @property
    def eigenvalues(self) -> FloatArray:
        """Λ, for the kept components."""
        return self.spectrum[: self.n_components]

    @property
    def total_variance(self) -> float:
        return float(np.sum(self.variances))
