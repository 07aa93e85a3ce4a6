"""Labelled views of retention, the bootstrap, the permutation test and cross-validation."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from eixo.api.shown import Shown
from eixo.arrays import AnyArray
from eixo.model.frames import columns_frame, component_index, series, variable_index
from eixo.report.parts.adequacy import Suitability
from eixo.report.parts.bootstrap import Intervals, stability
from eixo.report.parts.cross_validation import Prediction
from eixo.report.parts.permutation import Permutations
from eixo.report.parts.retention import AllRules, remark
from eixo.stats import adequacy, permutation
from eixo.stats.bootstrap import intervals
from eixo.stats.cross_validation import validate
from eixo.stats.retention import rules

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False)
class Retention(Shown):
    """How many components to keep."""

    _found: rules.Retention

    @property
    def recommended(self) -> int:
        """0 where the table shows no structure."""
        return self._found.recommendation.count

    @property
    def reason(self) -> str:
        return str(self._found.recommendation.reason)

    @property
    def by_rule(self) -> pd.Series[int]:
        """The count that each rule keeps; missing where it does not apply, and `table` says why."""
        return self.table["components"]

    @property
    def table(self) -> pd.DataFrame:
        """For each rule, its `components` and its `note`."""
        import pandas as pd

        verdicts = self._found.verdicts
        counts = pd.array([verdict.count for verdict in verdicts.values()], dtype="Int64")
        columns = {"components": counts, "note": list(map(remark, verdicts.values()))}
        return columns_frame(columns, pd.Index(verdicts, name="rule"))

    @property
    def curves(self) -> pd.DataFrame:
        """Each eigenvalue, and what it must exceed under the rules that compare it with a curve."""
        curves = self._found.curves(("kaiser", "broken_stick", "parallel", "permutation"))
        table = _ragged({"eigenvalue": self._fit.spectrum, **curves})
        return table.set_axis(component_index(len(table)))

    @property
    def criteria(self) -> pd.DataFrame:
        """For 0, 1, 2, ... components: `map` and `reconstruction`, each best where it is least."""
        found = {rule: self._found.verdict(rule).criterion for rule in ("map", "reconstruction")}
        applied = {rule: values for rule, values in found.items() if values is not None}
        return _ragged(applied).rename_axis("components")

    def _part(self) -> AllRules:
        return AllRules(self._found)


@dataclass(frozen=True, repr=False)
class Bootstrap(Shown):
    """Intervals, each as `estimate`, `lower` and `upper`."""

    _found: intervals.Bootstrap

    @property
    def eigenvalues(self) -> pd.DataFrame:
        return self._by_component(vars(self._found.eigenvalues))

    @property
    def proportions(self) -> pd.DataFrame:
        """Each component's share of the variance."""
        return self._by_component(vars(self._found.proportions))

    @property
    def cumulative(self) -> pd.DataFrame:
        return self._by_component(vars(self._found.cumulative))

    @property
    def loadings(self) -> pd.DataFrame:
        """`.loadings["lower"]` is a table of variables × components, as are the other two."""
        return self._side_by_side(self._found.loadings)

    @property
    def correlations(self) -> pd.DataFrame:
        """Of the variables with the components, laid out as `loadings`."""
        return self._side_by_side(self._found.correlations)

    @property
    def stability(self) -> pd.DataFrame:
        """The `angle` by which each axis can turn, how often it `swapped` rank, and if `stable`."""
        return self._by_component(stability(self._found))

    @property
    def notes(self) -> list[str]:
        return list(map(str, self._found.notes))

    def _by_component(self, columns: dict[str, AnyArray]) -> pd.DataFrame:
        return columns_frame(columns, component_index(len(self._found.angles)))

    def _side_by_side(self, interval: intervals.Interval) -> pd.DataFrame:
        import pandas as pd

        ends = {end: self._by_variable(values.copy()) for end, values in vars(interval).items()}
        return pd.concat(ends, axis=1)

    def _part(self) -> Intervals:
        return Intervals(self._fit, self._found)


@dataclass(frozen=True, repr=False)
class PermutationTest(Shown):
    """The table against itself with each column shuffled."""

    _found: permutation.PermutationTest

    @property
    def p_value(self) -> float:
        """Of the structure as a whole."""
        return self._found.p_value

    @property
    def axes(self) -> pd.DataFrame:
        """Each axis's `eigenvalue`, that `expected` by chance, and its `p_value`."""
        return columns_frame(self._part().axes(), component_index(len(self._found.eigenvalues)))

    @property
    def notes(self) -> list[str]:
        return list(map(str, self._found.notes))

    def _part(self) -> Permutations:
        return Permutations(self._found)


@dataclass(frozen=True, repr=False)
class CrossValidation(Shown):
    """How well each number of components predicts a target."""

    _found: validate.CrossValidation

    @property
    def scores(self) -> pd.DataFrame:
        """For 0, 1, 2, ... components: `rmse`, `accuracy` or the scorer, and `standard_error`."""
        return _ragged(self._part().columns()).rename_axis("components")

    @property
    def best(self) -> int:
        return self._found.best

    @property
    def one_standard_error(self) -> int:
        """The fewest components that come within one standard error of the best."""
        return self._found.one_standard_error

    @property
    def notes(self) -> list[str]:
        return list(map(str, self._found.notes))

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """The score of each count, with its standard error and the two choices."""
        from eixo.figures.cross_validation import validation_curve
        from eixo.plots.mpl.figure import show

        return show(validation_curve(self._found), ax)

    def _part(self) -> Prediction:
        return Prediction(self._found)


@dataclass(frozen=True, repr=False)
class Adequacy(Shown):
    """Whether the variables share enough for a PCA."""

    _found: adequacy.Adequacy

    @property
    def kmo(self) -> float:
        """Kaiser, Meyer and Olkin's measure, from 0 to 1."""
        return self._found.kmo

    @property
    def kmo_by_variable(self) -> pd.Series[float]:
        return series(self._found.kmo_by_variable.copy(), variable_index(self._fit), "kmo")

    @property
    def bartlett(self) -> adequacy.Bartlett | None:
        """`.statistic`, `.df` and `.p_value`; None for a matrix given without `n_rows`."""
        return self._found.bartlett

    @property
    def advice(self) -> str:
        """On covariances against correlations."""
        return str(self._found.advice)

    @property
    def notes(self) -> list[str]:
        return list(map(str, self._found.notes))

    def _part(self) -> Suitability:
        return Suitability(self._fit, self._found)


def _ragged(columns: dict[str, Any]) -> pd.DataFrame:
    """Columns that may differ in length, from position 0."""
    import pandas as pd

    return pd.DataFrame({name: pd.Series(values) for name, values in columns.items()})
