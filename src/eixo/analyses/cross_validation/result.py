"""What `result.cross_validate()` gives."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from eixo.analyses.common.views import SummaryMixin, ragged_frame
from eixo.analyses.cross_validation import validate
from eixo.analyses.cross_validation.part import CrossValidationPart

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False)
class CrossValidation(SummaryMixin):
    """How well each number of components predicts a target."""

    _found: validate.CrossValidation

    @property
    def scores(self) -> pd.DataFrame:
        """For 0, 1, 2, ... components: `rmse`, `accuracy` or the scorer, and `standard_error`."""
        return ragged_frame(self._part().columns()).rename_axis("components")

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
        from eixo.analyses.cross_validation.figure import validation_curve
        from eixo.plots.mpl.figure import show

        return show(validation_curve(self._found), ax)

    def _part(self) -> CrossValidationPart:
        return CrossValidationPart(self._found)
