"""The request, and the list of analyses that it runs. Every front end goes through here."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eixo.analyses.adequacy import AdequacyAnalysis
from eixo.analyses.bootstrap import BootstrapAnalysis
from eixo.analyses.clusters import ClustersAnalysis
from eixo.analyses.common.analysis import Analysis
from eixo.analyses.comparison import ComparisonAnalysis
from eixo.analyses.composite import CompositeAnalysis
from eixo.analyses.correlations import CorrelationsAnalysis
from eixo.analyses.cross_validation import CrossValidationAnalysis
from eixo.analyses.description import DescriptionAnalysis
from eixo.analyses.missing import MissingCellsAnalysis
from eixo.analyses.orientation import OrientationAnalysis
from eixo.analyses.outliers import OutliersAnalysis
from eixo.analyses.overview import OverviewAnalysis
from eixo.analyses.permutation import PermutationAnalysis
from eixo.analyses.retention import RetentionAnalysis
from eixo.analyses.rotation import RotationAnalysis
from eixo.analyses.scores import ScoresAnalysis
from eixo.analyses.supplementary import SupplementaryAnalysis
from eixo.analyses.variables import VariablesAnalysis
from eixo.analyses.variance import VarianceAnalysis
from eixo.arrays import AnyArray, Blocks, IndexArray
from eixo.document.part import Part
from eixo.messages import InputError, Option, _
from eixo.messages.progress import progress
from eixo.model.build import fit_table
from eixo.model.fit import Fit
from eixo.model.matrix import fit_matrix
from eixo.model.projection import scores_of
from eixo.model.settings import Settings
from eixo.options import declarations, given_in, require_partners
from eixo.tables.options import ReadOptions
from eixo.tables.sources import open_table
from eixo.tables.table import Table

if TYPE_CHECKING:
    from eixo.document.blocks import PageItem

# In the order of the summary and of the page.
ANALYSES: tuple[type[Analysis], ...] = (
    OverviewAnalysis,
    CorrelationsAnalysis,
    VarianceAnalysis,
    RetentionAnalysis,
    OrientationAnalysis,
    VariablesAnalysis,
    ScoresAnalysis,
    SupplementaryAnalysis,
    ComparisonAnalysis,
    MissingCellsAnalysis,
    OutliersAnalysis,
    DescriptionAnalysis,
    AdequacyAnalysis,
    BootstrapAnalysis,
    PermutationAnalysis,
    RotationAnalysis,
    CrossValidationAnalysis,
    CompositeAnalysis,
    ClustersAnalysis,
)
RECORDS: tuple[type, ...] = (Settings, *ANALYSES)


@dataclass(frozen=True)
class Request:
    """Every option of the reading, of the fit and of its analyses, as plain data."""

    settings: Settings = field(default_factory=Settings)
    analyses: tuple[Analysis, ...] = field(default_factory=lambda: tuple(a() for a in ANALYSES))
    reading: ReadOptions = field(default_factory=ReadOptions)

    @classmethod
    def of(cls, options: Mapping[str, Any], fitted: bool = False) -> "Request":
        """Build a request from named options. Once `fitted`, those of the fit come too late."""
        known = [name for record in RECORDS[fitted:] for name in declarations(record)] + ["seed"]
        known += [] if fitted else declarations(ReadOptions)
        if unknown := [name for name in options if name not in known]:
            from difflib import get_close_matches

            raise InputError(
                _(
                    "There is no option {option} here. The nearest are {nearest}.",
                    option=Option(unknown[0]),
                    nearest=list(map(Option, get_close_matches(unknown[0], set(known), cutoff=0))),
                )
            )
        for record in RECORDS:
            require_partners(record, options)
        reading, settings, *analyses = (
            record(**{name: options[name] for name in declarations(record) if name in options})
            for record in (ReadOptions, *RECORDS)
        )
        for analysis in analyses:
            analysis.check_among(options)
        return cls(settings, tuple(analyses), reading)

    def open(self, data: object) -> Table:
        """Read the table that this request is for. Of a large one, only the head is read yet."""
        return open_table(data, self.settings.reading(self.reading), streamed=True)

    def options(self) -> dict[str, Any]:
        """The options that are not at their defaults. `Request.of` takes them back."""
        records = (self.reading, self.settings, *self.analyses)
        return {name: value for record in records for name, value in given_in(record).items()}


@dataclass(frozen=True)
class Outcome:
    """A fit, and the parts that its analyses give to the summary, the JSON and the exports."""

    fit: Fit
    request: Request
    parts: tuple[Part, ...]

    def page_items(self) -> "Iterator[PageItem]":
        """What the analyses put on the report's page."""
        from eixo.analyses.common.page import Page

        page = Page(self.fit, self.parts, self.request.analyses, self.request.settings.seed)
        with progress(_("Writing the report"), len(self.request.analyses), bar=False) as advance:
            for analysis in self.request.analyses:
                yield from analysis.on_page(page)
                advance(1)


def run(table: Table, request: Request) -> Outcome:
    """Fit a table and analyse it. Within `progress.reporting_to`, a callback can cancel it."""
    settings = request.settings
    for analysis in request.analyses:
        settings = analysis.before_fit(settings, table)
    return analyse(fit(table, settings), request)


def fit(table: Table, settings: Settings, is_matrix: bool = False) -> Fit:
    """The one way from a table to a fit."""
    if isinstance(rule := settings.n_components, str):
        from eixo.analyses.retention.rules import keep_by_rule, require_rule

        require_rule(rule)
        whole = fit(table, replace(settings, n_components=None), is_matrix)
        return keep_by_rule(whole, rule, settings.seed)
    if is_matrix or table.is_matrix:
        return fit_matrix(table, settings)
    if settings.n_rows is not None:
        raise InputError(
            _(
                "{option} is for a covariance or correlation matrix, and this file is a table.",
                option=Option("n_rows"),
            )
        )
    if table.stream is not None:
        from eixo.model.streaming.fitting import fit_stream

        return fit_stream(table, settings)
    return fit_table(table, settings)


def analyse(fit: Fit, request: Request) -> Outcome:
    """Run the analyses. Those that change the fit, as by setting its count, go first."""
    analyses, parts = request.analyses, {}
    for place in sorted(range(len(analyses)), key=lambda place: -analyses[place].precedence):
        if (part := analyses[place].part(fit, request.settings.seed)) is not None:
            fit, parts[place] = part.applied_to(fit), part
    return Outcome(fit, request, tuple(parts[place] for place in sorted(parts)))


def derived_columns(fit: Fit, values: Blocks, incomplete: IndexArray) -> dict[str, AnyArray]:
    """For some rows, the columns of every model that is built on the fit, such as an index."""
    columns: dict[str, AnyArray] = {}
    for kind in ANALYSES:
        if (model := fit.derived.get(kind.key)) is not None:
            columns |= kind.columns(model, scores_of(fit, values, incomplete, model.axes))
    return columns


def write_model(fit: Fit, path: Path) -> None:
    """Write the model, with what the analyses will need to know of its rows."""
    from eixo.model import model_file

    learnt = {key: value for kind in ANALYSES for key, value in kind.saved(fit).items()}
    model_file.write_model(fit, path, **learnt)
