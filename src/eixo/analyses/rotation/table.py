"""The numbers of a paper's table of loadings, for rotated or unrotated components."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eixo.analyses.retention.working_count import working_fit
from eixo.analyses.rotation.formulas import CUTOFF, Rotation, as_cutoff
from eixo.analyses.rotation.reliability import Reliability, reliability
from eixo.analyses.variables.formulas import communalities, dispersion
from eixo.arrays import BoolArray, FloatArray, IndexArray
from eixo.model.fit import Fit
from eixo.model.frames import component_names
from eixo.solvers.matrix import correlation_of


@dataclass(frozen=True, eq=False)
class LoadingsTable:
    """Arrays have a line for each variable, in the fit's order. `order` sorts them for print."""

    fit: Fit  # with just the components of the table
    rotation: Rotation | None
    cutoff: float

    @property
    def names(self) -> list[str]:
        """The names of the components."""
        rotation = self.rotation
        return component_names(self.fit.n_components) if rotation is None else rotation.names

    @cached_property
    def loadings(self) -> FloatArray:
        """The loadings of the standardised variables, so that one cutoff suits them all."""
        fit = self.fit
        pattern = fit.loadings * np.sqrt(fit.eigenvalues) @ self._matrix
        return np.asarray(pattern / self._std[:, None])

    @cached_property
    def salient(self) -> BoolArray:
        """Whether each loading reaches the cutoff."""
        return np.abs(self.loadings).round(12) >= self.cutoff

    @cached_property
    def main(self) -> IndexArray:
        """The component on which each variable loads most, or -1 if no loading is salient."""
        largest = np.abs(self.loadings).round(12).argmax(axis=1)
        return np.where(self.salient.any(axis=1) & (self.fit.variances > 0), largest, -1)

    @cached_property
    def order(self) -> IndexArray:
        """The variables by their main component, and then by the falling size of that loading."""
        sizes = np.abs(self.loadings).round(12).max(axis=1)
        return np.lexsort([-sizes, self.main % (len(self.names) + 1)])

    @cached_property
    def keys(self) -> FloatArray:
        """The sign of each variable's main loading, and 0 for its other loadings."""
        is_main = self.main[:, None] == np.arange(len(self.names))
        return np.where(is_main, np.sign(self.loadings), 0.0)

    @cached_property
    def cross_loadings(self) -> BoolArray:
        """Whether each loading is salient without being its variable's main one."""
        # With no cutoff every loading is shown, and marking them all would say nothing.
        large = np.abs(self.loadings).round(12) >= (self.cutoff or CUTOFF)
        return np.asarray(large & (self.keys == 0))

    @property
    def communalities(self) -> FloatArray:
        """h²: the share of each variable's variance that the components hold together."""
        return communalities(self.fit)

    @property
    def variance(self) -> dict[str, FloatArray]:
        """The variance of each component, its share of the total, and the cumulative share."""
        rotation = self.rotation
        variance = self.fit.eigenvalues if rotation is None else rotation.variance["variance"]
        shares = variance / self.fit.total_variance
        return {"variance": variance, "proportion": shares, "cumulative": np.cumsum(shares)}

    @cached_property
    def reliability(self) -> Reliability:
        """Cronbach's alpha of the variables whose main loading is on each component."""
        return reliability(self.fit, self.keys)

    def items(self, component: int, sign: int = 0) -> list[Hashable]:
        """Name a component's items in the table's order: all, or those whose loading has a sign."""
        keys = self.keys[self.order, component]
        chosen = self.order[keys == sign if sign else keys != 0]
        return [self.fit.variables[variable] for variable in chosen.tolist()]

    @property
    def score_coefficients(self) -> FloatArray:
        """The weights that turn standardised variables into scores of variance 1."""
        fit = self.fit
        weights = fit.loadings / np.sqrt(fit.eigenvalues) @ np.linalg.inv(self._matrix).T
        return np.asarray(weights * np.sqrt(fit.variances)[:, None])

    @property
    def residuals(self) -> FloatArray:
        """The correlations less those that the components reproduce. The diagonal is 1 - h²."""
        unrotated = self.fit.loadings * np.sqrt(self.fit.eigenvalues) / self._std[:, None]
        varies = self.fit.variances > 0
        residuals = correlation_of(dispersion(self.fit)) - unrotated @ unrotated.T
        return np.where(varies & varies[:, None], residuals, np.nan)

    @property
    def _matrix(self) -> FloatArray:
        return np.eye(self.fit.n_components) if self.rotation is None else self.rotation.matrix

    @property
    def _std(self) -> FloatArray:
        return np.sqrt(np.where(self.fit.variances > 0, self.fit.variances, np.inf))


def rotated_table(rotation: Rotation, cutoff: object = CUTOFF) -> LoadingsTable:
    """Make the table of a rotation."""
    return LoadingsTable(rotation.fit, rotation, as_cutoff(cutoff))


def unrotated_table(
    fit: Fit, cutoff: object = CUTOFF, n_components: int | None = None
) -> LoadingsTable:
    """Make the table of the principal components that are kept or, failing that, recommended."""
    return LoadingsTable(working_fit(fit, n_components), None, as_cutoff(cutoff))
