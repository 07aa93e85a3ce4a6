"""Fit a checked array, and compute the values of the estimator's attributes."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from eixo.arrays import AnyArray, FloatArray
from eixo.estimator.likelihood import most_likely_count
from eixo.messages import InputError, Option, _
from eixo.model.build import Solved, as_fit, solve_table
from eixo.model.columns import Roles
from eixo.model.fit import Fit, RowSource
from eixo.model.settings import Settings
from eixo.model.weights import weighted_divisor
from eixo.solvers.problem import Solution
from eixo.tables.sources import plain_table
from eixo.tables.table import Table

# The estimator shows only the kept components, so even a small saving justifies a partial solver.
PATIENCE = 1e-4
# Few callers ask for `result_`, so a larger table is not copied, and is only checked for changes.
COPIED_CELLS = 2**14


@dataclass(frozen=True)
class Request:
    """The estimator's parameters that affect the fit."""

    n_components: int | float | str | None
    scale: bool
    device: Any = None

    def check(self, n_rows: float, n_columns: int) -> None:
        if self.n_components == "mle" and n_rows < n_columns:
            raise InputError(
                _(
                    "{option} is only supported if n_samples >= n_features. Give a count, or a "
                    "share of the variance.",
                    option="n_components='mle'",
                )
            )
        most = int(min(np.ceil(n_rows), n_columns))
        if isinstance(self.n_components, int) and self.n_components > most:
            raise InputError(
                _(
                    "{option} must be between 0 and min(n_samples, n_features)={most}.",
                    option=Option("n_components", self.n_components),
                    most=most,
                )
            )

    @property
    def wanted(self) -> int | float | None:
        given = self.n_components
        return None if given is None or isinstance(given, str) else given or 1

    def count(self, solution: Solution, n_rows: float) -> int:
        """Return how many columns `transform` gives, which can exceed the rank."""
        n_columns = len(solution.loadings)
        if self.n_components is None:
            return int(min(np.ceil(n_rows), n_columns))
        if isinstance(self.n_components, str):
            return most_likely_count(solution.eigenvalues, n_rows, n_columns)
        if isinstance(self.n_components, float):
            return max(solution.loadings.shape[1], 1)
        return self.n_components


@dataclass(frozen=True)
class Fitted:
    """A solution for every column, constant ones too, and the analysis that `result_` shows."""

    solution: Solution
    analysis: Fit | None  # None where nothing varies
    count: int
    n_rows: float  # the count of rows that limits the number of components
    weight: float  # the number of rows, or the sum of their weights
    divisor: float  # the divisor of the solution's variances, for the weights as they were given

    def attributes(self, scale: bool) -> dict[str, FloatArray | None]:
        solution, columns = self.solution, self.solution.columns
        found = min(self.count, solution.loadings.shape[1])
        components, eigenvalues = np.zeros((self.count, len(columns.mean))), np.zeros(self.count)
        components[:found] = solution.loadings[:, :found].T
        eigenvalues[:found] = solution.eigenvalues[:found]
        variances = eigenvalues * (1 if scale else self._frequency_correction)
        std = np.where(columns.varies, columns.std * np.sqrt(self._frequency_correction), 1)
        return {
            "mean_": columns.mean.copy(),
            "scale_": std if scale else None,
            "components_": components,
            "explained_variance_": variances,
            "explained_variance_ratio_": eigenvalues / (columns.total_variance or 1),
            "singular_values_": np.sqrt(variances * max(self.weight - 1, 0)),
        }

    def noise_variance(self, scale: bool) -> float:
        """Average the eigenvalues that were left out, of the min(rows, columns) in all."""
        eigenvalues, columns = self.solution.eigenvalues, self.solution.columns
        left_out = min(self.n_rows, len(columns.mean)) - self.count
        rest = eigenvalues[self.count :].sum()
        if not self.solution.complete:
            rest += max(columns.total_variance - eigenvalues.sum(), 0)
        return (
            float(rest / left_out * (1 if scale else self._frequency_correction))
            if left_out > 0
            else 0.0
        )

    @property
    def _frequency_correction(self) -> float:
        """The factor from eixo's variances, with relative weights, to frequency-weighted ones."""
        return self.divisor / (self.weight - 1) if self.weight > 1 else 1.0


def named_table(array: Any, names: AnyArray | None, index: Any = None) -> Table:
    table = plain_table(array)
    if names is not None and len(set(names)) == len(names):
        table.names = tuple(names.tolist())
    table.index = table.own_index = index
    return table


def settings_of(table: Table, request: Request, weights: FloatArray | None) -> Settings:
    return Settings(
        request.wanted,
        request.scale,
        columns=tuple(table.names) if table.has_names else None,
        weights=weights,
        missing="error",
        device=request.device,
    )


def every_column(table: Table) -> Roles:
    """Mark every column as a variable, since the estimator leaves none out."""
    every = np.arange(len(table.names))
    return Roles(every, table.numbers(every))


def fit_rows(table: Table, request: Request, weights: FloatArray | None) -> Fitted:
    """Fit a table that is in memory. A missing or infinite cell raises `RowError`."""
    weight = table.n_rows if weights is None else total_weight(weights)
    n_rows = table.n_rows if weights is None else max(weight, int(np.sum(weights > 0)))
    request.check(max(n_rows, table.n_rows), len(table.names))
    settings = settings_of(table, request, weights)
    solved = solve_table(table, every_column(table), settings, COPIED_CELLS, PATIENCE)
    divisor = weighted_divisor(weight, solved.effective_rows, settings.ddof)
    return fitted(solved, settings, request, n_rows, weight, divisor)


def fitted(
    solved: Solved,
    settings: Settings,
    request: Request,
    n_rows: float,
    weight: float,
    divisor: float,
    rows: RowSource | None = None,
) -> Fitted:
    """Settle the count of components, and build the analysis with that count."""
    solution = solved.solution
    count, analysis = request.count(solution, n_rows), None
    if len(solution.eigenvalues):
        kept = replace(solution, loadings=solution.loadings[:, : max(count, 1)])
        if request.n_components is not None and settings.n_components != kept.loadings.shape[1]:
            settings = replace(settings, n_components=kept.loadings.shape[1])
        analysis = as_fit(replace(solved, solution=kept), settings, rows)
    return Fitted(solution, analysis, count, n_rows, weight, divisor)


def total_weight(weights: FloatArray) -> float:
    if 0 < (total := float(weights.sum())) <= 1 + 1e-9:
        raise InputError(
            _(
                "A weight in {option} counts its row so many times, and these add up to {total:g}, "
                "which is too few rows. Multiply them by the number of rows.",
                option=Option("sample_weight"),
                total=total,
            )
        )
    return total
