"""The `Fit` record, from which every table, test and figure is derived."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import Any, TypeAlias, TypeVar

from eixo.arrays import FloatArray
from eixo.messages import InputError, Note, _
from eixo.model.data import Data
from eixo.model.decomposition import Decomposition
from eixo.model.derived import DerivedModel
from eixo.model.preprocessing import Preprocessing, Standardisation, steps_of
from eixo.solvers.problem import Solution
from eixo.tables.table import Names

Answer = TypeVar("Answer")
Holder = TypeVar("Holder", bound=Any)  # a fit, or anything else with a `remembered` dictionary
# A ranking gives a number for each row. Rows above 1 are extreme, and a sample keeps the worst.
Ranking: TypeAlias = Callable[["Fit"], FloatArray]
WORST_KEPT = 200


@dataclass(frozen=True, eq=False)
class Provenance:
    """Where a fit came from, and what was chosen or decided on the way."""

    header: Names = ()  # the names of all the table's columns
    label: Hashable | None = None  # the name of the row labels
    label_chosen: bool = False  # whether the user chose the labels; if so, they index new rows too
    robust: bool = False
    ordered: bool | None = None  # whether the rows are in time order; if None, their dates decide
    source: str | None = None  # the path or pattern given
    files: tuple[str, ...] = ()  # the files that were read, which no output may overwrite
    # These are the options of the analyses that go with the fit.
    options: Mapping[str, Any] = field(default_factory=dict)
    call: str | None = None  # the Python call that made the fit, for the report
    notes: tuple[Note, ...] = ()
    plan: Mapping[str, Any] = field(default_factory=dict)  # the reading plan, reused for new rows


@dataclass(frozen=True, eq=False)
class RowSource:
    """Give a fit access to its rows: all in memory, or none for a matrix or a saved model.

    An analysis hands it `work`, a function of a fit with rows in memory. The source calls that once
    for a table in memory, and once for each chunk of a table that is too large to hold.
    """

    data: Data | None = None  # the rows that are in memory now: all of them, a sample, or none
    # This caches what was computed from the rows. A saved model restores some of the entries.
    remembered: dict[Any, Any] = field(default_factory=dict, repr=False)

    @property
    def exist(self) -> bool:
        return self.data is not None

    @property
    def are_all_at_hand(self) -> bool:
        """Whether `data` holds every row."""
        return self.data is not None and self.data.part_of is None

    @property
    def n_read(self) -> int | None:
        """How many rows the table has, fitted or not."""
        return None if self.data is None else self.data.table.n_rows

    @property
    def first(self) -> Data | None:
        """The first rows of the table, in order. For a table in memory, these are all its rows."""
        return self.data

    @property
    def have_gaps(self) -> bool:
        return self.data is not None and len(self.data.incomplete) > 0

    @property
    def have_supplementary(self) -> bool:
        return self.data is not None and len(self.data.supplementary_rows) > 0

    def whole(self, purpose: str) -> Data:
        """Return all the rows in memory, or raise an error which says that `purpose` needs them."""
        if self.data is None or not self.are_all_at_hand:
            raise no_rows_for(purpose)
        return self.data

    def in_memory_if_room(self) -> RowSource:
        return self

    def total(self, fit: Fit, work: Callable[[Fit], Answer], task: str) -> Answer:
        """Run `work` on all the rows. The answers of several chunks are added with `+`."""
        return work(fit)

    def gather(self, fit: Fit, work: Callable[[Fit], Answer]) -> Answer:
        """Run `work` on all the rows, and join the tables that it gives. With Dask this is lazy."""
        return work(fit)

    def each(
        self, fit: Fit, work: Callable[[Fit], Answer], ranking: Ranking | None = None
    ) -> Iterator[tuple[Answer, int]]:
        """Yield the answer of `work` for each chunk, with the offset to add to its row numbers.

        The same pass takes the `sample` for a `ranking`, which then costs no pass of its own.
        """
        yield work(fit), 0

    def sample(self, fit: Fit, ranking: Ranking | None) -> RowSource:
        """Return a source with rows for a figure: all, or a random sample and the most extreme."""
        return self


@dataclass(frozen=True, eq=False)
class Fit:
    """A fitted PCA. Its properties are shortcuts to the fields that most analyses read."""

    decomposition: Decomposition
    preprocessing: Preprocessing
    rows: RowSource = field(default_factory=RowSource)
    provenance: Provenance = field(default_factory=Provenance)
    derived: Mapping[str, DerivedModel] = field(default_factory=dict)  # by the analysis's `key`
    remembered: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def variables(self) -> Names:
        return self.decomposition.variables

    @cached_property
    def display_names(self) -> list[str]:
        """What figures and summaries call the variables: their labels in the file, if any."""
        labels = self.provenance.plan.get("display_names", {})
        return [labels.get(name) or str(name) for name in self.variables]

    @property
    def variances(self) -> FloatArray:
        return self.decomposition.variances

    @property
    def total_variance(self) -> float:
        return self.decomposition.total_variance

    @property
    def spectrum(self) -> FloatArray:
        return self.decomposition.spectrum

    @property
    def eigenvalues(self) -> FloatArray:
        return self.decomposition.eigenvalues

    @property
    def loadings(self) -> FloatArray:
        return self.decomposition.loadings

    @property
    def n_components(self) -> int:
        return self.decomposition.n_components

    @property
    def n_rows(self) -> int | None:
        return self.decomposition.n_rows

    @property
    def effective_rows(self) -> float | None:
        return self.decomposition.effective_rows

    @property
    def standardisation(self) -> Standardisation:
        return self.preprocessing.standardisation

    @property
    def data(self) -> Data | None:
        return self.rows.data

    def require_center(self, purpose: str) -> FloatArray:
        return self.standardisation.require_center(purpose)

    def require_data(self, purpose: str) -> Data:
        """Return the rows in memory, even if they are a sample.

        If there are none, read them all.
        """
        return self.rows.data or self.rows.whole(purpose)

    def with_decomposition(self, **changes: Any) -> Fit:
        return replace(self, decomposition=replace(self.decomposition, **changes))

    def with_provenance(self, **changes: Any) -> Fit:
        return replace(self, provenance=replace(self.provenance, **changes))

    def with_data(self, data: Data | None) -> Fit:
        """Return the same fit with other rows, or with none."""
        return replace(self, rows=RowSource(data))

    def with_solution(self, solution: Solution) -> Fit:
        """Return this fit with the means, eigenvalues and loadings of another solution."""
        columns = solution.columns
        standardisation = replace(
            self.standardisation, center=columns.mean, std=columns.std, factor=columns.factor
        )
        fit = replace(
            self, preprocessing=replace(self.preprocessing, standardisation=standardisation)
        )
        return fit.with_decomposition(
            variances=standardisation.variances,
            spectrum=solution.eigenvalues,
            loadings=solution.loadings,
            complete=solution.complete,
            dispersion=solution.dispersion,
        )

    def with_derived(self, key: str, model: DerivedModel) -> Fit:
        return replace(self, derived={**self.derived, key: model})

    def noting(self, *notes: Note) -> Fit:
        said = self.provenance.notes
        return self.with_provenance(notes=(*said, *(note for note in notes if note not in said)))

    def in_memory_if_room(self) -> Fit:
        """Load the rows if they fit in memory, for an analysis that can say more with them."""
        rows = self.rows.in_memory_if_room()
        return self if rows is self.rows else replace(self, rows=rows)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Restore a pickled fit. Estimators of model format 1 stored it as one flat record."""
        vars(self).update(state if "decomposition" in state else vars(from_flat_record(state)))


def no_rows_for(purpose: str) -> InputError:
    return InputError(
        _(
            "The rows of the table are needed for {purpose}, and this result has none: it "
            "comes from a matrix, a saved model, a pickled estimator or partial_fit. "
            "Analyse the table itself.",
            purpose=purpose,
        )
    )


def from_flat_record(flat: dict[str, Any]) -> Fit:
    """Build a fit without rows from named values, such as those of a model file."""

    def taken_by(record: Any) -> dict[str, Any]:
        return {name: flat[name] for name in record.__dataclass_fields__ if name in flat}

    standardisation = Standardisation(**taken_by(Standardisation))
    steps = steps_of(flat.get("transform"), flat["variables"])
    return Fit(
        Decomposition(**taken_by(Decomposition), variances=standardisation.variances),
        Preprocessing(flat.get("inputs", ()), steps, standardisation, flat.get("gap_filling")),
        provenance=Provenance(**taken_by(Provenance)),
    )


def remember(derive: Callable[[Holder], Answer]) -> Callable[[Holder], Answer]:
    """Compute a function of a fit once. Callers share the answer, so they must not write to it."""
    key = f"{derive.__module__}.{derive.__qualname__}"

    @wraps(derive)
    def remembering(fit: Holder) -> Answer:
        if key not in fit.remembered:
            fit.remembered[key] = derive(fit)
        answer: Answer = fit.remembered[key]
        return answer

    return remembering
