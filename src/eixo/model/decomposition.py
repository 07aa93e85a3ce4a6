"""The eigenvalues and eigenvectors of a fit, from which most tables follow with no rows at all."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from eixo.arrays import FloatArray
from eixo.messages import Note
from eixo.tables.table import Names

MOST_ROWS = 2**53  # that a float counts exactly


@dataclass(frozen=True, eq=False)
class Decomposition:
    """With Z the table as analysed, the covariance matrix of Z is U Λ Uᵀ."""

    variables: Names
    variances: FloatArray  # of each variable as analysed: the diagonal of that matrix
    spectrum: FloatArray  # every eigenvalue computed
    loadings: FloatArray  # U, for the kept components
    n_rows: int | None  # fitted; unknown for a matrix given without it
    effective_rows: float | None  # Kish's count, which is `n_rows` unless rows are weighted
    ddof: int = 1
    complete: bool = True  # whether `spectrum` goes on to the numerical rank
    dispersion: FloatArray | None = None  # the matrix itself, where the solver formed it
    chosen_count: int | None = None  # of components, where the user or a saved model gave one
    chosen_by: str | Note | None = None  # the rule that gave it, or an analysis's sentence on why
    names: Mapping[str, str] = field(default_factory=dict)  # that the user gave, by "PC1", ...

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
