"""The result of an analysis: labelled views of one frozen fit."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

from eixo.analyses.common.projecting import projected
from eixo.analyses.common.views import SummaryMixin, warn_of
from eixo.analyses.overview.diagnostics import all_notes
from eixo.analyses.scores.result import Coordinates, Rows
from eixo.analyses.scores.scalings import as_scaling
from eixo.analyses.supplementary.result import Supplementary
from eixo.analyses.variables import formulas as variables
from eixo.analyses.variables.result import Variables
from eixo.api.applications import ApplicationMethods
from eixo.api.inference import InferenceMethods
from eixo.api.writing import WritingMethods
from eixo.arrays import ALL
from eixo.messages import _
from eixo.model import projection
from eixo.model.frames import (
    columns_frame,
    component_index,
    frame,
    row_index,
    series,
    unchanging,
    variable_index,
)
from eixo.model.imputation import filled_cells
from eixo.model.new_rows import match_scores
from eixo.model.row_labels import RowLabels
from eixo.tables.options import ReadKeywords
from eixo.tables.sources import as_rows, as_table

if TYPE_CHECKING:
    import pandas as pd

    from eixo.api.plotting import Plots
    from eixo.document.sections import Section


class Result(InferenceMethods, ApplicationMethods, WritingMethods, SummaryMixin):
    """A principal component analysis. It never changes, whatever is done to its tables.

    Printing it gives its summary. With Z the table as analysed, the covariance matrix of Z is
    U Λ Uᵀ, and the scores are F = Z U.

    References
    ----------
    Jolliffe, I. T. (2002). *Principal Component Analysis*, 2nd edition. Springer.

    Legendre, P. and Legendre, L. (2012). *Numerical Ecology*, 3rd edition, section 9.1. Elsevier.

    Examples
    --------
    >>> import eixo
    >>> result = eixo.pca(eixo.example("students"))
    >>> result.variance["proportion"].round(2).tolist()
    [0.94, 0.04, 0.02]
    >>> result.scores.shape, result.loadings.shape
    ((10, 3), (3, 3))
    """

    @property
    @unchanging
    def eigenvalues(self) -> pd.Series[float]:
        """Λ: the variance of each kept component."""
        return series(self._fit.eigenvalues, component_index(self.n_components), "eigenvalue")

    @property
    @unchanging
    def loadings(self) -> pd.DataFrame:
        """U: variables × components, each column an eigenvector of length 1."""
        return self._by_variable(self._fit.loadings)

    @property
    @unchanging
    def scores(self) -> pd.DataFrame:
        """F: rows × components."""
        return self._by_row(projection.scores)

    @property
    def variance(self) -> pd.DataFrame:
        """Eigenvalue, std, proportion and cumulative proportion of every component computed."""
        components = component_index(len(self._fit.spectrum))
        return columns_frame(variables.variance_table(self._fit), components)

    @property
    @unchanging
    def center(self) -> pd.Series[float]:
        """The mean of each variable."""
        return series(
            self._fit.require_center(_("the centre")), variable_index(self._fit), "center"
        )

    @property
    @unchanging
    def scale(self) -> pd.Series[float]:
        """The standard deviation of each variable. They are divided by it only if `scaled`."""
        return series(self._fit.standardisation.std, variable_index(self._fit), "scale")

    @property
    def display_names(self) -> dict[Any, str]:
        """What figures and the summary call each variable: its SPSS or Stata label, or its name."""
        return dict(zip(self._fit.variables, self._fit.display_names, strict=True))

    @property
    def scaled(self) -> bool:
        """True for a correlation PCA, and False for a covariance PCA."""
        return self._fit.standardisation.scaled

    @property
    @unchanging
    def dispersion(self) -> pd.DataFrame:
        """The matrix that was decomposed: the covariances S, or the correlations R."""
        return self._variable_by_variable(variables.dispersion(self._fit))

    @property
    def standardized(self) -> pd.DataFrame:
        """Z: the table as analysed, centred and, if `scaled`, standardised."""
        return self._by_row(partial(projection.standardised, rows=ALL), variable_index(self._fit))

    @property
    def n_rows(self) -> int | None:
        """How many rows were fitted."""
        return self._fit.n_rows

    @property
    def n_components(self) -> int:
        """How many components are kept."""
        return self._fit.n_components

    @property
    def notes(self) -> list[str]:
        """What was decided for you, and what to be careful about."""
        return [str(note) for note in all_notes(self._fit)]

    @property
    def variables(self) -> Variables:
        """`.correlations`, `.contributions`, `.cos2`, `.communalities` and `.angles`."""
        return Variables(self._fit)

    @property
    def rows(self) -> Rows:
        """`.contributions`, `.cos2`, `.distances` and `.estimated`."""
        return Rows(self._fit)

    @property
    def plot(self) -> Plots:
        """`.scree()`, `.biplot()`, `.circle()`, `.scores()`, `.loadings()`, `.pairs()` and more."""
        from eixo.api.plotting import Plots

        return Plots(self._fit)

    @property
    def supplementary(self) -> Supplementary:
        """`.correlations`, `.categories`, `.v_tests`, `.eta2`, `.scores` and their cos²."""
        return Supplementary(self._fit)

    @property
    def imputed(self) -> pd.DataFrame:
        """The cells that `missing="impute"` filled: for each, its row, `variable` and `value`."""
        rows, names, values = filled_cells(self._fit.require_data(_("the imputed cells")))
        return columns_frame({"variable": names, "value": values}, row_index(self._fit, rows))

    def coordinates(self, scaling: int | str = "distance") -> Coordinates:
        """Place the rows and the variables as a biplot does.

        Parameters
        ----------
        scaling : {"distance", "correlation", 1, 2}, default "distance"
            Scaling 1 keeps the distances between rows, and scaling 2 the angles between variables.

        Returns
        -------
        Coordinates
            With `.rows`, `.variables` and `.angles`.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("students"))
        >>> result.coordinates(2).variables["PC1"].round(2).tolist()
        [0.96, 0.97, 0.97]
        """
        return Coordinates(self._fit, as_scaling(scaling))

    def project(self, new: Any, **read_options: Unpack[ReadKeywords]) -> pd.DataFrame:
        """Compute the scores of new rows.

        Parameters
        ----------
        new : path, frame or array
            Anything that `eixo.pca` takes, or one row as a Series or a dict. Columns match by name.
        **read_options
            Those of `eixo.read`. By default, those with which the fitted table was read.

        Returns
        -------
        pandas.DataFrame
            Rows × components. The scores of a row with gaps are estimated from its other cells.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("students"))
        >>> result.project({"Frequencia": 80, "Estudo_horas": 5, "Nota_final": 7}).shape
        (1, 3)
        """
        scores, notes = projected(self._fit, new, read_options, None, frame)
        warn_of(notes)
        return scores

    def reconstruct(self, scores: Any = None) -> pd.DataFrame:
        """Turn scores back into rows, in the variables' own units.

        Parameters
        ----------
        scores : frame or array, optional
            Scores on any of the kept components. By default, those of the table itself.

        Returns
        -------
        pandas.DataFrame
            Rows × variables.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("students"))
        >>> result.reconstruct(result.scores[["PC1"]]).shape
        (10, 3)
        """
        table = as_table(
            as_rows(self.scores if scores is None else scores), matrix=False, totals="keep"
        )
        rows = projection.reconstruct(self._fit, *match_scores(self._fit, table))
        return frame(rows, RowLabels.of(table, None).index, variable_index(self._fit))

    def _summary(self) -> list[Section]:
        return [section for part in self._analysed({}).parts for section in part.sections()]
