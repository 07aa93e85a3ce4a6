"""The result of an analysis: labelled views of one frozen fit."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eixo.analyses.common.views import SummaryMixin, warn_of
from eixo.analyses.overview.diagnostics import all_notes
from eixo.analyses.scores.result import Coordinates, Rows
from eixo.analyses.scores.scalings import as_scaling
from eixo.analyses.supplementary.result import Supplementary
from eixo.analyses.variables import formulas as variables
from eixo.analyses.variables.result import Variables
from eixo.api.calls import written_call
from eixo.api.projecting import projected
from eixo.arrays import ALL
from eixo.messages import _, language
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
from eixo.model.new_rows import match_scores, new_rows
from eixo.model.row_labels import RowLabels
from eixo.model.settings import SEED
from eixo.tables.sources import as_new_table
from eixo.workflow import Outcome, Request, analyse

if TYPE_CHECKING:
    import pandas as pd

    from eixo.analyses.adequacy.result import Adequacy
    from eixo.analyses.bootstrap.result import Bootstrap
    from eixo.analyses.cross_validation.result import CrossValidation
    from eixo.analyses.description.result import Description
    from eixo.analyses.outliers.result import Outliers
    from eixo.analyses.permutation.result import PermutationTest
    from eixo.analyses.retention.result import Retention
    from eixo.analyses.rotation.result import Rotation
    from eixo.api.plotting import Plots
    from eixo.document.sections import Section
    from eixo.outputs import PathLike


class Result(SummaryMixin):
    """A principal component analysis. It never changes, whatever is done to its tables."""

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
        """A biplot's `.rows`, `.variables` and `.angles`: "distance" or 1, "correlation" or 2."""
        return Coordinates(self._fit, as_scaling(scaling))

    def project(self, new: Any, **read_options: Any) -> pd.DataFrame:
        """The scores of new rows, given as anything that `pca` takes. Columns match by name."""
        table = as_new_table(new, True, self._fit.provenance.label, **read_options)
        scores, notes = projected(self._fit, table)
        warn_of(notes)
        return scores

    def reconstruct(self, scores: Any = None) -> pd.DataFrame:
        """Rows in the variables' own units, from scores on any kept components, or from its own."""
        table = as_new_table(self.scores if scores is None else scores)
        rows = projection.reconstruct(self._fit, *match_scores(self._fit, table))
        return frame(rows, RowLabels.of(table, None).index, variable_index(self._fit))

    def retention(
        self,
        shares: float | Sequence[float] = (0.8, 0.9),
        *,
        draws: int | None = None,
        seed: int = SEED,
    ) -> Retention:
        """How many components to keep: `.recommended` and its `.reason`, and `.by_rule`.

        `shares` are of the variance. The `draws` of parallel analysis suit the size by default.
        """
        from eixo.analyses.retention.result import Retention
        from eixo.analyses.retention.rules import retention

        return Retention(self._fit, retention(self._fit.in_memory_if_room(), shares, draws, seed))

    def cross_validate(
        self,
        target: Any,
        folds: int = 10,
        *,
        max_components: int | None = None,
        estimator: Any = None,
        scoring: Any = None,
        seed: int = SEED,
    ) -> CrossValidation:
        """How well 0, 1, 2, ... components predict a column, or a value given for each row.

        By default a regression predicts numbers and a linear discriminant predicts categories.
        `estimator` and `scoring` take scikit-learn's. As many `folds` as rows leave one out.
        """
        from eixo.analyses.cross_validation.result import CrossValidation
        from eixo.analyses.cross_validation.validate import cross_validate

        found = cross_validate(self._fit, target, folds, max_components, estimator, scoring, seed)
        warn_of(found.notes)
        return CrossValidation(self._fit, found)

    def bootstrap(
        self,
        draws: int = 1000,
        *,
        level: float = 0.95,
        n_components: int | None = None,
        seed: int = SEED,
    ) -> Bootstrap:
        """Intervals for eigenvalues, shares, loadings and correlations; each axis's stability."""
        from eixo.analyses.bootstrap.intervals import bootstrap
        from eixo.analyses.bootstrap.result import Bootstrap

        return Bootstrap(self._fit, bootstrap(self._fit, draws, level, n_components, seed))

    def permutation_test(self, draws: int = 999, *, seed: int = SEED) -> PermutationTest:
        """Whether the structure, and each axis, is more than shuffled columns would give."""
        from eixo.analyses.permutation.formulas import permutation_test
        from eixo.analyses.permutation.result import PermutationTest

        return PermutationTest(self._fit, permutation_test(self._fit, draws, seed))

    def adequacy(self) -> Adequacy:
        """`.kmo`, `.kmo_by_variable`, `.bartlett`, and `.advice` on scaling."""
        from eixo.analyses.adequacy.formulas import adequacy
        from eixo.analyses.adequacy.result import Adequacy

        return Adequacy(self._fit, adequacy(self._fit))

    def describe(self, n_components: int | None = None) -> Description:
        """What the components mean: `.sentences`, and the `.tests` behind them.

        The sentences are for those you chose to keep or, if you kept all, those recommended.
        """
        from eixo.analyses.description.result import Description
        from eixo.analyses.retention.working_count import working_fit

        fit = self._fit.in_memory_if_room()
        if n_components is not None:
            fit = working_fit(fit, n_components).with_decomposition(chosen_count=n_components)
        return Description(fit)

    def outliers(
        self, n_components: int | None = None, level: float = 0.99, *, new: Any = None
    ) -> Outliers:
        """Hotelling's T² and Q, for the table's rows or for `new` ones, with their limits.

        The components are those you chose to keep or, if you kept all, those recommended.
        """
        from eixo.analyses.outliers.distances import find_outliers
        from eixo.analyses.outliers.result import Outliers

        if new is None:
            return Outliers(self._fit, find_outliers(self._fit, n_components, level))
        rows = new_rows(self._fit, new)
        warn_of(rows.notes)
        return Outliers(self._fit, find_outliers(self._fit, n_components, level, rows))

    def rotate(
        self,
        method: str = "varimax",
        n_components: int | None = None,
        *,
        normalize: bool = True,
        seed: int = SEED,
    ) -> Rotation:
        """Rotate by "varimax", "quartimax", "promax" or "oblimin"; `normalize` is Kaiser's.

        The components are those you chose to keep or, if you kept all, those recommended.
        """
        from eixo.analyses.rotation.formulas import rotate
        from eixo.analyses.rotation.result import Rotation

        rotation = rotate(self._fit, method, n_components, normalize, seed)
        warn_of(rotation.notes)
        return Rotation(self._fit, rotation)

    def save_scores(self, path: PathLike) -> Path:
        """Write the scores as CSV or, to a `.parquet` path, as Parquet, in constant memory."""
        from eixo.analyses.scores.part import scores_of_any_rows
        from eixo.report.row_tables import save_row_sheet

        return save_row_sheet(self._fit, scores_of_any_rows(self._fit), path)

    def save(self, path: PathLike, **options: Any) -> Path:
        """Write the model, without any of the rows, for `eixo.load` and `eixo project`."""
        from eixo.report.assemble import save_model

        return save_model(self._analysed(options).fit if options else self._fit, path)

    def report(self, path: PathLike, lang: str | None = None, **options: Any) -> Path:
        """Write one self-contained HTML page, in "en", "pt-BR" or the language in use.

        The options are those of the analyses of `eixo analyze`, such as `color`, `rotate`,
        `target`, `folds`, `bootstrap`, `permutations`, `level` and `seed`.
        """
        call = written_call("result.report", Result.report, locals())
        from eixo.report.assemble import save_report

        with language(lang):
            return save_report(self._analysed(options), path, self._script(call))

    def export(
        self,
        folder: PathLike,
        figures: str = "png",
        *,
        lang: str | None = None,
        csv: str = "standard",
        **options: Any,
    ) -> list[Path]:
        """Write the report, tables and figures, replacing only eixo's own earlier outputs there.

        `figures` is "png", "svg", "pdf" or "none". `lang` and the options are as in `report`.
        `csv="excel-br"` writes the semicolons and decimal commas of a Brazilian Excel.
        """
        call = written_call("result.export", Result.export, locals())
        from eixo.report.assemble import export

        with language(lang):
            return export(self._analysed(options), folder, self._script(call), figures, csv)

    def _analysed(self, options: dict[str, Any]) -> Outcome:
        return analyse(
            self._fit, Request.of({**self._fit.provenance.options, **options}, fitted=True)
        )

    def _script(self, last_call: str) -> str:
        return f"import eixo\n\nresult = {self._fit.provenance.call}\n{last_call}"

    def _summary(self) -> list[Section]:
        return [section for part in self._analysed({}).parts for section in part.sections()]
