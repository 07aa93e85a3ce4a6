"""New rows, scored by a model."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from eixo.analyses.outliers.distances import LEVEL, Outliers, find_outliers, has_limits
from eixo.analyses.outliers.part import OutliersPart
from eixo.arrays import AnyArray, FloatArray
from eixo.document.part import Part
from eixo.document.sheet import Sheet, labelled
from eixo.model.fit import Fit
from eixo.model.frames import component_names
from eixo.model.new_rows import NewRows
from eixo.model.projection import scores_of


@dataclass(frozen=True)
class Projected(Part):
    rows: NewRows
    scores: FloatArray
    outliers: Outliers | None
    derived: Mapping[str, AnyArray]  # the columns of an index, of clusters or of a prediction

    @classmethod
    def of(
        cls,
        fit: Fit,
        rows: NewRows,
        n_components: int | None,
        level: float | None,
        derived: Mapping[str, AnyArray],
    ) -> "Projected":
        """A model of too few rows to have limits still gives scores."""
        outliers = None
        if level is not None or has_limits(fit, n_components):
            outliers = find_outliers(fit, n_components, level or LEVEL, rows)
        return cls(rows, scores_of(fit, rows.values, rows.incomplete), outliers, derived)

    @property
    def notes(self) -> list[str]:
        return [str(note) for note in (*self.rows.labels.table.notes, *self.rows.notes)]

    def limit_sentences(self) -> list[str]:
        return [] if self.outliers is None else list(OutliersPart(self.outliers).limit_sentences())

    def facts(self) -> dict[str, object]:
        return {
            "rows": self.rows.labels.texts(),
            "components": component_names(self.scores.shape[1]),
            "scores": self.scores,
            **self._marks(),
            **({} if self.outliers is None else OutliersPart(self.outliers).facts()),
            "notes": self.notes,
        }

    def sheets(self) -> Iterator[Sheet]:
        marks = self._marks()
        headings = [*component_names(self.scores.shape[1]), *marks]
        yield labelled("scores", self.rows.labels, headings, [*self.scores.T, *marks.values()])

    def _marks(self) -> dict[str, AnyArray]:
        estimated = np.isin(np.arange(len(self.scores)), self.rows.incomplete)
        distances = {} if self.outliers is None else self.outliers.columns
        return {**self.derived, **distances, "estimated": estimated}
