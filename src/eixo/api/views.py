"""The groups of tables on a result."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from eixo.arrays import AnyArray
from eixo.messages import _
from eixo.model.fit import Fit
from eixo.model.frames import frame, row_index, series, variable_index
from eixo.model.projection import scores
from eixo.model.streaming.streamed import gathered
from eixo.stats import rows, scalings, variables
from eixo.stats.scalings import Scaling

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class View:
    _fit: Fit

    def __repr__(self) -> str:
        tables = [name for name, member in vars(type(self)).items() if isinstance(member, property)]
        return f"<{type(self).__name__}: {', '.join(tables)}>"

    def _by_variable(self, values: AnyArray) -> pd.DataFrame:
        return frame(values, variable_index(self._fit))

    def _variable_by_variable(self, values: AnyArray) -> pd.DataFrame:
        return frame(values, variable_index(self._fit), variable_index(self._fit))

    def _by_row(self, derive: Callable[[Fit], AnyArray], columns: Any = None) -> pd.DataFrame:
        """`derive` gives a line for every row of the fit that it gets, which may be a chunk."""
        return gathered(self._fit, lambda fit: frame(_active(fit, derive), row_index(fit), columns))

    def _row_series(self, derive: Callable[[Fit], AnyArray], name: str) -> pd.Series[Any]:
        return gathered(self._fit, lambda f: series(_active(f, derive).copy(), row_index(f), name))


def _active(fit: Fit, derive: Callable[[Fit], AnyArray]) -> AnyArray:
    return derive(fit)[fit.require_data(_("scores")).active]


class Variables(View):
    """How the variables relate to the components."""

    @property
    def correlations(self) -> pd.DataFrame:
        """Of each variable with each component."""
        return self._by_variable(variables.correlations(self._fit))

    @property
    def contributions(self) -> pd.DataFrame:
        """The percentage of each component that each variable makes up."""
        return self._by_variable(variables.contributions(self._fit))

    @property
    def cos2(self) -> pd.DataFrame:
        """The share of each variable's variance that each component holds."""
        return self._by_variable(variables.cos2(self._fit))

    @property
    def communalities(self) -> pd.Series[float]:
        """The share of each variable's variance that the kept components hold together."""
        return series(variables.communalities(self._fit), variable_index(self._fit), "communality")

    @property
    def angles(self) -> pd.DataFrame:
        """Between the variables, in degrees: the arc cosines of their correlations."""
        return self._variable_by_variable(scalings.angles(variables.dispersion(self._fit)))


class Rows(View):
    """How the rows relate to the components."""

    @property
    def contributions(self) -> pd.DataFrame:
        """The percentage of each component that each row makes up."""
        return self._by_row(rows.contributions)

    @property
    def cos2(self) -> pd.DataFrame:
        """The share of each row's squared distance from the centre that each component holds."""
        return self._by_row(rows.cos2)

    @property
    def distances(self) -> pd.Series[float]:
        """From the centre, over all the variables."""
        return self._row_series(rows.distances, "distance")

    @property
    def estimated(self) -> pd.Series[bool]:
        """True where a row had missing cells, so that its scores are estimates."""
        return self._row_series(rows.estimated, "estimated")


@dataclass(frozen=True, repr=False)
class Coordinates(View):
    """Where a biplot puts rows and variables, on the kept components."""

    _scaling: Scaling

    @property
    def rows(self) -> pd.DataFrame:
        """F in scaling 1, and F Λ^-½ in scaling 2."""
        scaling = self._scaling
        return self._by_row(lambda fit: scalings.row_coordinates(fit, scores(fit), scaling))

    @property
    def variables(self) -> pd.DataFrame:
        """U in scaling 1, and U Λ^½ in scaling 2."""
        return self._by_variable(scalings.variable_coordinates(self._fit, self._scaling))

    @property
    def angles(self) -> pd.DataFrame:
        """Between the variables' arrows, in degrees."""
        return self._variable_by_variable(scalings.arrow_angles(self._fit, self._scaling))
