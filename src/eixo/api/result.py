"""The result of an analysis: labelled views of one frozen fit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eixo.api.calls import written_call
from eixo.api.notices import warn_of
from eixo.api.projecting import new_rows, projected
from eixo.api.shown import Shown
from eixo.api.supplementary import Supplementary
from eixo.api.views import Coordinates, Rows, Variables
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
from eixo.model.new_rows import match_scores
from eixo.model.row_labels import RowLabels
from eixo.model.streaming.streamed import in_memory_if_room
from eixo.stats import variables
from eixo.stats.chance import SEED
from eixo.stats.diagnostics import all_notes
from eixo.stats.scalings import as_scaling
from eixo.tables.sources import as_new_table

if TYPE_CHECKING:
    import pandas as pd

    from eixo.api.description import Description
    from eixo.api.inference import Adequacy, Bootstrap, CrossValidation, PermutationTest, Retention
    from eixo.api.outliers import Outliers
    from eixo.api.plotting import Plots
    from eixo.api.rotation import Rotation
    from eixo.outputs import PathLike
    from eixo.report.document import Section


class Result(Shown):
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
        return series(self._fit.std, variable_index(self._fit), "scale")

    @property
    def scaled(self) -> bool:
        """True for a correlation PCA, and False for a covariance PCA."""
        return self._fit.scaled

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
        table = as_new_table(new, True, self._fit.label, **read_options)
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
        from eixo.api.inference import Retention
        from eixo.stats.retention.rules import retention

        return Retention(self._fit, retention(in_memory_if_room(self._fit), shares, draws, seed))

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
        from eixo.api.inference import CrossValidation
        from eixo.stats.cross_validation.validate import cross_validate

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
        from eixo.api.inference import Bootstrap
        from eixo.stats.bootstrap.intervals import bootstrap

        return Bootstrap(self._fit, bootstrap(self._fit, draws, level, n_components, seed))

    def permutation_test(self, draws: int = 999, *, seed: int = SEED) -> PermutationTest:
        """Whether the structure, and each axis, is more than shuffled columns would give."""
        from eixo.api.inference import PermutationTest
        from eixo.stats.permutation import permutation_test

        return PermutationTest(self._fit, permutation_test(self._fit, draws, seed))

    def adequacy(self) -> Adequacy:
        """`.kmo`, `.kmo_by_variable`, `.bartlett`, and `.advice` on scaling."""
        from eixo.api.inference import Adequacy
        from eixo.stats.adequacy import adequacy

        return Adequacy(self._fit, adequacy(self._fit))

    def describe(self, n_components: int | None = None) -> Description:
        """What the components mean: `.sentences`, and the `.tests` behind them.

        The sentences are for those you chose to keep or, if you kept all, those recommended.
        """
        from eixo.api.description import Description
        from eixo.stats.working_count import working_fit

        fit = in_memory_if_room(self._fit)
        if n_components is not None:
            fit = replace(working_fit(fit, n_components), chosen_count=n_components)
        return Description(fit)

    def outliers(
        self, n_components: int | None = None, level: float = 0.99, *, new: Any = None
    ) -> Outliers:
        """Hotelling's T² and Q, for the table's rows or for `new` ones, with their limits.

        The components are those you chose to keep or, if you kept all, those recommended.
        """
        from eixo.api.outliers import Outliers
        from eixo.stats.outliers import find_outliers
        from eixo.stats.survey import own_outliers

        if new is None:
            return Outliers(self._fit, own_outliers(self._fit, n_components, level))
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
        from eixo.api.rotation import Rotation
        from eixo.stats.rotation import rotate

        rotation = rotate(self._fit, method, n_components, normalize, seed)
        warn_of(rotation.notes)
        return Rotation(self._fit, rotation)

    def save_scores(self, path: PathLike) -> Path:
        """Write the scores as CSV or, to a `.parquet` path, as Parquet, in constant memory."""
        from eixo.report.long_tables import save_scores

        return save_scores(self._fit, path)

    def save(self, path: PathLike) -> Path:
        """Write the model, without any of the rows, for `eixo.load` and `eixo project`."""
        from eixo.store import save

        return save(self._fit, path)

    def report(
        self,
        path: PathLike,
        lang: str | None = None,
        *,
        color: Any = None,
        rotate: str | None = None,
        target: Any = None,
        bootstrap: int | None = None,
    ) -> Path:
        """Write one self-contained HTML page, in "en", "pt-BR" or the language in use.

        `color` is as in `plot.scores`, `rotate` is a method, `target` is as in `cross_validate`,
        and `bootstrap` asks for so many resamples of all the rows, however long they take.
        """
        call = written_call("result.report", Result.report, locals())
        from eixo.api.reporting import asked_parts, report, script

        with language(lang):
            fit, parts = asked_parts(self._fit, color, rotate, target, bootstrap)
            return report(fit, parts, path, script(fit, call))

    def export(
        self,
        folder: PathLike,
        figures: str = "png",
        *,
        color: Any = None,
        lang: str | None = None,
        csv: str = "standard",
    ) -> list[Path]:
        """Write the report, tables and figures, replacing only eixo's own earlier outputs there.

        `figures` is "png", "svg", "pdf" or "none". `color` and `lang` are as in `report`.
        `csv="excel-br"` writes the semicolons and decimal commas of a Brazilian Excel.
        """
        call = written_call("result.export", Result.export, locals())
        from eixo.api.exporting import export
        from eixo.api.reporting import script
        from eixo.report.assemble import standard_parts

        with language(lang):
            parts = standard_parts(self._fit, color)
            return export(self._fit, parts, folder, script(self._fit, call), figures, csv)

    def _summary(self) -> list[Section]:
        from eixo.report.assemble import standard_parts, summary

        return summary(standard_parts(self._fit))
