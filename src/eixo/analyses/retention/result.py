"""What `result.retention()` gives."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from eixo.analyses.common.views import SummaryMixin, ragged_frame
from eixo.analyses.retention import rules
from eixo.analyses.retention.part import AllRules, remark
from eixo.model.frames import columns_frame, component_index

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Retention(SummaryMixin):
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
        table = ragged_frame({"eigenvalue": self._fit.spectrum, **curves})
        return table.set_axis(component_index(len(table)))

    @property
    def criteria(self) -> pd.DataFrame:
        """For 0, 1, 2, ... components: `map` and `reconstruction`, each best where it is least."""
        found = {rule: self._found.verdict(rule).criterion for rule in ("map", "reconstruction")}
        applied = {rule: values for rule, values in found.items() if values is not None}
        return ragged_frame(applied).rename_axis("components")

    def _part(self) -> AllRules:
        return AllRules(self._found)
