"""The size of the table, the method and the notes, in the summary and the JSON."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath

from eixo.analyses.overview.diagnostics import all_notes
from eixo.document.part import Part
from eixo.document.sections import Bullets, Section
from eixo.document.sheet import Sheet
from eixo.messages import _, ngettext
from eixo.model.fit import Fit


@dataclass(frozen=True)
class OverviewPart(Part):
    fit: Fit

    def sections(self) -> Iterator[Section]:
        fit = self.fit
        title = _("Principal component analysis")
        if (file := file_name(fit)) is not None:
            title = _("Principal component analysis of {file}", file=file)
        yield Section(title, [size_of(fit), method_of(fit)])
        if notes := self._notes():
            yield Section(_("Notes"), [Bullets(notes)])

    def facts(self) -> dict[str, object]:
        fit = self.fit
        return {
            "n_rows": fit.n_rows,
            "variables": list(map(str, fit.variables)),
            "n_components": fit.n_components,
            "matrix": "correlation" if fit.standardisation.scaled else "covariance",
            "ddof": fit.decomposition.ddof,
            "transform": fit.preprocessing.transform,
            "labels": None if fit.provenance.label is None else str(fit.provenance.label),
            "notes": self._notes(),
        }

    def sheets(self) -> Iterator[Sheet]:
        if notes := self._notes():
            yield Sheet.of("notes", {"note": notes})

    def _notes(self) -> list[str]:
        return [str(note) for note in all_notes(self.fit)]


def file_name(fit: Fit) -> str | None:
    return None if fit.provenance.source is None else PurePath(fit.provenance.source).name


def size_of(fit: Fit) -> str:
    variables = ngettext("{count:,} variable", "{count:,} variables", len(fit.variables))
    if fit.n_rows is None:
        return _("A matrix of {variables}.", variables=variables)
    if fit.standardisation.center is None:
        return _("A matrix of {variables}, from {n:,} rows.", variables=variables, n=fit.n_rows)
    read = fit.rows.n_read or fit.n_rows
    if read == fit.n_rows:
        return _("{n:,} rows and {variables}.", n=fit.n_rows, variables=variables)
    return _(
        "{n:,} rows fitted, of {read:,}, and {variables}.",
        n=fit.n_rows,
        read=read,
        variables=variables,
    )


def method_of(fit: Fit) -> str:
    divisor = "n - 1" if fit.decomposition.ddof else "n"
    if fit.standardisation.center is None:
        return _("Correlation PCA.") if fit.standardisation.scaled else _("Covariance PCA.")
    if fit.standardisation.scaled:
        return _("Correlation PCA: variables standardised, with divisor {d}.", d=divisor)
    return _("Covariance PCA: variables centred in their own units, with divisor {d}.", d=divisor)
