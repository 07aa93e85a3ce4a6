"""What `result.cross_validate()` gives."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from eixo.analyses.common.views import SummaryMixin, ragged_frame
from eixo.analyses.cross_validation import validate
from eixo.analyses.cross_validation.part import CrossValidationPart
from eixo.messages import _
from eixo.model.frames import columns_frame
from eixo.options import require_choice

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False)
class CrossValidation(SummaryMixin):
    """How well each number of components predicts a target, on rows that the fit had not seen.

    References
    ----------
    Hastie, T., Tibshirani, R. and Friedman, J. (2009). *The Elements of Statistical Learning*,
    sections 3.5.1 and 7.10.

    Examples
    --------
    >>> import eixo
    >>> result = eixo.pca(eixo.example("decathlon"), exclude=["Rank", "Points"])
    >>> validation = result.cross_validate("Points")
    >>> list(validation.scores), validation.one_standard_error <= validation.best
    (['rmse', 'standard_error'], True)
    """

    _found: validate.CrossValidation

    @property
    def scores(self) -> pd.DataFrame:
        """The score and `standard_error` of 0, 1, 2, ... components.

        The score's column is named `rmse`, `accuracy`, or after the scorer that you gave.
        """
        return ragged_frame(self._part().columns()).rename_axis("components")

    @property
    def best(self) -> int:
        """The fewest components that reach the best score."""
        return self._found.best

    @property
    def one_standard_error(self) -> int:
        """The fewest components that come within one standard error of the best."""
        return self._found.one_standard_error

    @property
    def predictions(self) -> pd.DataFrame:
        """The `observed` target of each row, and the value `predicted` while the row was held out.

        The predictions come from the built-in model. It uses the number of components that you kept
        or, if you chose none, `one_standard_error` (at least 1).
        """
        task, data = self._found.task, self._fit.rows.whole(_("cross-validation"))
        both = {"observed": task.target.values, "predicted": self._found.predictions(self._count)}
        columns = {name: task.target.as_given(values) for name, values in both.items()}
        return columns_frame(columns, data.labels.index[task.rows])

    @property
    def notes(self) -> list[str]:
        """What was left out, and what to be careful about."""
        return list(map(str, self._found.notes))

    def plot(self, kind: str = "scores", *, ax: Axes | None = None) -> Axes:
        """Draw the score of each count, or the held-out predictions.

        Parameters
        ----------
        kind : {"scores", "predictions"}, default "scores"
            The score of each count with its standard error, or predicted against observed.
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default, a new figure is made.

        Returns
        -------
        matplotlib.axes.Axes
        """
        from eixo.analyses.cross_validation import figure
        from eixo.plots.mpl.figure import show

        require_choice("kind", kind, ("scores", "predictions"))
        if kind == "scores":
            return show(figure.validation_curve(self._found), ax)
        predicted = self._found.predictions(self._count)
        return show(figure.predicted_against_observed(self._found, predicted, self._count), ax)

    @property
    def _count(self) -> int:
        return self._fit.decomposition.chosen_count or max(self.one_standard_error, 1)

    def _part(self) -> CrossValidationPart:
        return CrossValidationPart(self._found)
